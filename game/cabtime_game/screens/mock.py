"""Before the start of an exam: why the sitting will be a mock, or may become one, and what to do about it."""

from cabtime_core.language import N_, _
from cabtime_core.launcher import Outlook
from cabtime_game.screens.parts import Action, footer
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_telemetry.debrief import findings

WIDTH, TOP, FOOT = 860, 100, 96

_FROM_THE_MENU = N_("For a sitting that counts, start Cabtime with no options, and choose the exam from its menu.")
_REMEDIES = {"not_released": N_("Check that you picked your own name, and ask your instructor to release the exam.")}


def warning(outlook: Outlook, back: Action, settings: Action, check: Action, start: Action) -> Panel:
    """`check` times the computer again."""
    said, buttons, y = Canvas(), {_("Back"): back}, 0.0
    meaning = _("A mock is marked as usual, but is no pass unless an instructor accepts it.")
    for text, colour in (*_troubles(outlook), (meaning, theme.MUTED)):
        y += 16 + said.text(text, 0, y + 20, 19, colour, wrap=WIDTH - 2 * MARGIN).height
    panel = Panel("mock", WIDTH, TOP + y + FOOT, back)
    said.node.reparent_to(panel.canvas.layer(MARGIN, TOP).node)
    title = _("This sitting will be a mock") if outlook.mock else _("This computer may not keep up")
    panel.heading(title, over=_("Before you start"))
    if outlook.too_slow:
        buttons |= {_("Settings"): settings, _("Time it again"): check}
    footer(panel, buttons | {_("Start anyway"): start})
    return panel


def _troubles(outlook: Outlook) -> list[tuple[str, theme.Rgba]]:
    lines = []
    if outlook.mock:
        remedies = dict.fromkeys(_(_REMEDIES.get(name, _FROM_THE_MENU)) for name in outlook.mock)
        lines += [(findings.why_a_mock(outlook.mock), theme.AMBER), (" ".join(remedies), theme.PAPER)]
    if outlook.too_slow:
        timed = _(
            "Timed on this exam just now, the computer has about {percent}% of the speed that its hardest part needs. "
            "A sitting that runs slow is a mock."
        )
        remedy = _(
            "Close other programs, plug a laptop in, choose a lower quality in Settings, or make the window smaller. "
            "Then time it again. If none of that helps, sit the exam on a faster computer."
        )
        lines += [(timed.format(percent=int(100 * outlook.speed)), theme.AMBER), (remedy, theme.PAPER)]
    return lines

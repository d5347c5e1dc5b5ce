"""Small panels that say one thing."""

from collections.abc import Callable, Mapping

from cabtime_core.language import _, retold
from cabtime_game.screens.parts import ROW, Action, column, footer
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_levels.level import Level


def pause(reason: str, level: Level, buttons: Mapping[str, Action], message: str = "", rule: str = "") -> Panel:
    """Backing out presses the first button. The `message` is an instructor's, and the `rule` an exam's."""
    said = Canvas()
    height = said.text(message, MARGIN, 120, 18, theme.BLUE, wrap=420 - 2 * MARGIN, fit=2400, verbatim=True).height
    top = 104 + (height + 14 if message else 0)
    if rule:
        top += 14 + said.text(rule, MARGIN, top + 16, 17, theme.AMBER, wrap=420 - 2 * MARGIN).height
    panel = Panel("pause", 420, top + 28 + len(buttons) * (ROW + 4), back=next(iter(buttons.values())))
    said.node.reparent_to(panel.canvas.layer().node)
    panel.heading(_("Paused"), over=reason or retold(level.title))
    column(panel, top, buttons)
    return panel


def notice(title: str, text: str, dismiss: Action | None) -> Panel:
    said = Canvas()
    label = said.text(text, MARGIN, 110, 19, theme.MUTED, wrap=760 - 2 * MARGIN, fit=12_000, verbatim=True)
    panel = Panel("notice", 760, max(200 + label.height, 260), dismiss)
    said.node.reparent_to(panel.canvas.layer().node)
    panel.heading(title)
    if dismiss:
        footer(panel, {_("OK"): dismiss})
    return panel


def waiting(title: str, status: Callable[[], str], back: Action, start: Action | None = None) -> Panel:
    panel = Panel("waiting", 560, 230, back)
    panel.heading(title)
    line = panel.canvas.text("", MARGIN, 110, 19, theme.MUTED)
    panel.tick = lambda: line.set(status() or _("Ready. The machine is moving just as you left it."))
    footer(panel, {_("Back"): back} | ({_("Start"): start} if start else {}))
    return panel

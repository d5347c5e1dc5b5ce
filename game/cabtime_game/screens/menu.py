"""The way in: who is driving, and what they can do."""

from collections.abc import Callable, Mapping

from cabtime_core.language import _
from cabtime_game.screens.parts import Action, column
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect, TextField
from cabtime_telemetry.names import LONGEST_NAME

WIDTH, HEIGHT = 480, 688
BUTTONS_TOP, BUTTONS_BOTTOM = 296, 640


def main_menu(
    player: str, renamed: Callable[[str], object], roster: Action | None, buttons: Mapping[str, Action]
) -> Panel:
    """With a `roster` to pick from, the name is not typed."""
    panel = Panel("menu", WIDTH, HEIGHT, anchor=0)
    canvas, width = panel.canvas, WIDTH - 2 * MARGIN
    for stripe in range(3):
        x = MARGIN + 22 * stripe
        canvas.polygon([(x + 14, 42), (x + 26, 42), (x + 12, 70), (x, 70)], theme.AMBER)
    canvas.text("Cabtime", MARGIN - 3, 138, 72, bold=True)
    canvas.text(_("Forklifts and trains, on real physics."), MARGIN, 172, 21, theme.MUTED, fit=width)
    canvas.text(_("Driver").upper(), MARGIN, 218, 13, theme.AMBER, bold=True)
    rect = Rect(MARGIN, 228, width)
    if roster:
        panel.add(Button(player or _("Who is driving?"), rect, roster, note=_("Change"), verbatim=True))
    else:
        panel.add(TextField(_("Type your name"), rect, player, LONGEST_NAME, renamed))
    column(panel, BUTTONS_TOP, buttons, (BUTTONS_BOTTOM - BUTTONS_TOP) / len(buttons))
    if player:
        panel.command("next")
    canvas.text(_("Use the mouse, or the arrow keys and Enter."), MARGIN, HEIGHT - 24, 15, theme.MUTED, fit=width)
    return panel

"""Small panels that say one thing."""

from collections.abc import Mapping

from cabtime_game.screens.parts import ROW, Action, column, footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel


def pause(reason: str, buttons: Mapping[str, Action]) -> Panel:
    """Backing out presses the first button."""
    panel = Panel("pause", 420, 132 + len(buttons) * (ROW + 4), back=next(iter(buttons.values())))
    panel.heading("Paused", over=reason)
    column(panel, 104, buttons)
    return panel


def notice(title: str, text: str, dismiss: Action | None) -> Panel:
    panel = Panel("notice", 760, 340, dismiss)
    panel.heading(title)
    panel.canvas.text(text, MARGIN, 110, 19, theme.MUTED, wrap=panel.width - 2 * MARGIN)
    if dismiss:
        footer(panel, {"OK": dismiss})
    return panel

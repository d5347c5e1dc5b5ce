"""Layout that several screens share."""

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Choice, Rect

Action: TypeAlias = Callable[[], object]
Show: TypeAlias = Callable[[Panel], object]

BUTTON_WIDTH = 164
ROW = 56


def footer(panel: Panel, buttons: Mapping[str, Action], focus: bool = True) -> Button:
    """A row of buttons at the bottom right. The last is the main one, and is returned."""
    for index, (label, action) in enumerate(buttons.items()):
        x = panel.width - MARGIN - (len(buttons) - index) * (BUTTON_WIDTH + 12) + 12
        main = index == len(buttons) - 1
        button = Button(label, Rect(x, panel.height - MARGIN - 44, BUTTON_WIDTH), action, primary=main)
        panel.add(button, focus=main and focus)
    return button


def column(panel: Panel, top: float, buttons: Mapping[str, Action], most_pitch: float = ROW + 4) -> None:
    """Full-width buttons. The first is the main one."""
    pitch = min(most_pitch, ROW + 4)
    for index, (label, action) in enumerate(buttons.items()):
        rect = Rect(MARGIN, top + index * pitch, panel.width - 2 * MARGIN, min(pitch - 8, 48))
        panel.add(Button(label, rect, action, primary=index == 0))


def choice_row(
    panel: Panel, y: float, label: str, options: list[str], chosen: int | None, changed: Callable[[int], object]
) -> None:
    panel.canvas.text(label, MARGIN, y + 28, 19, fit=150)
    panel.add(Choice(label, Rect(MARGIN + 160, y, panel.width - 2 * MARGIN - 160, 44), options, chosen, changed))


def pager(panel: Panel, items: int, per_page: int, page: int, turn: Callable[[int], object]) -> slice:
    """Buttons at the bottom left, if the items need more than a page. Returns the items to show."""
    if (pages := math.ceil(items / per_page)) > 1:
        y = panel.height - MARGIN - 44
        panel.add(Button("←", Rect(MARGIN, y, 48), lambda: turn((page - 1) % pages)))
        panel.canvas.text(f"{page + 1} / {pages}", MARGIN + 86, y + 30, 17, theme.MUTED, align="centre")
        panel.add(Button("→", Rect(MARGIN + 124, y, 48), lambda: turn((page + 1) % pages)))
    return slice(page * per_page, (page + 1) * per_page)

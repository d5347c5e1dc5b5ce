"""A keyboard to point at, for a player in a headset."""

from collections.abc import Callable
from functools import partial

from cabtime_core.language import _
from cabtime_game.screens.parts import Action
from cabtime_game.ui.panel import Panel
from cabtime_game.ui.widgets import BACKSPACE, Button, Rect

ROWS = "1234567890-", "qwertyuiop'", "asdfghjkl.,", "zxcvbnmé!?ñ"
KEY, PITCH, BORDER = 48, 54, 16


def letters(typed: Callable[[str], object], done: Action) -> Panel:
    """The first letter is a capital, as is the one after Shift."""
    panel = Panel("letters", 2 * BORDER + len(ROWS[0]) * PITCH - 6, 2 * BORDER + (len(ROWS) + 1) * PITCH - 6, done)
    capital = True

    def press(character: str) -> None:
        nonlocal capital
        typed(character.upper() if capital else character)
        capital = False

    def shift() -> None:
        nonlocal capital
        capital = not capital

    for row, characters in enumerate(ROWS):
        for column, character in enumerate(characters):
            rect = Rect(BORDER + column * PITCH, BORDER + row * PITCH, KEY)
            panel.add(Button(character.upper(), rect, partial(press, character)))
    bottom = (
        (_("Shift"), 0, 2, shift),
        (_("Space"), 2, 5, partial(typed, " ")),
        (_("Delete"), 7, 2, partial(typed, BACKSPACE)),
    )
    for label, column, keys, action in (*bottom, (_("Done"), 9, 2, done)):
        rect = Rect(BORDER + column * PITCH, BORDER + len(ROWS) * PITCH, keys * PITCH - 6)
        panel.add(Button(label, rect, action, primary=action is done))
    return panel

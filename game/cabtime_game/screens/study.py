"""What a player reads on the way through a study."""

from collections.abc import Mapping, Sequence

from cabtime_game.screens.parts import Action, footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel

WIDTH, TEXT, GAP = 900, 19, 12


def reading(name: str, title: str, over: str, paragraphs: Sequence[str], buttons: Mapping[str, Action]) -> Panel:
    """As high as its text needs. Backing out presses the first button. Consent is never given by a stray Enter."""
    room, unseen = WIDTH - 2 * MARGIN, Panel(name, 1, 1).canvas
    heights = [unseen.text(text, 0, 0, TEXT, wrap=room).height + GAP for text in paragraphs]
    panel = Panel(name, WIDTH, 200 + sum(heights), next(iter(buttons.values())))
    panel.heading(title, over=over)
    for index, text in enumerate(paragraphs):
        panel.canvas.text(text, MARGIN, 124 + sum(heights[:index]), TEXT, theme.PAPER, wrap=room)
    footer(panel, buttons, focus=name != "consent")
    return panel

"""Trainees pick themselves from the school's roster."""

from collections.abc import Callable, Sequence
from functools import partial

from cabtime_core.language import _
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect, TextField
from cabtime_telemetry.names import LONGEST_NAME
from cabtime_telemetry.school.classes import unaccented
from cabtime_telemetry.school.messages import Trainee

WIDTH, HEIGHT = 1000, 688
COLUMNS, ROWS, PITCH, GUTTER = 3, 7, 62, 12


def roster(
    show: Show,
    trainees: Sequence[Trainee],
    chosen: Callable[[str], object],
    back: Action,
    typed: str = "",
    page: int = 0,
) -> None:
    """Typing narrows the list, by name or by class. A guest is chosen as the empty name."""
    panel, again = Panel("roster", WIDTH, HEIGHT, back, anchor=0), partial(roster, show, trainees, chosen, back)
    panel.heading(_("Who is driving?"))
    panel.add(TextField(_("Type to find yourself"), Rect(MARGIN, 92, WIDTH - 2 * MARGIN), typed, LONGEST_NAME, again))
    found = [each for each in trainees if unaccented(typed.strip()) in unaccented(" ".join([each.name, *each.classes]))]
    width = (WIDTH - 2 * MARGIN + GUTTER) / COLUMNS
    for index, trainee in enumerate(found[page * COLUMNS * ROWS :][: COLUMNS * ROWS]):
        rect = Rect(MARGIN + index // ROWS * width, 158 + index % ROWS * PITCH, width - GUTTER, PITCH - 8)
        detail = ", ".join(trainee.classes)
        panel.add(Button(trainee.name, rect, partial(chosen, trainee.name), detail=detail, verbatim=True))
    pager(panel, len(found), COLUMNS * ROWS, page, partial(again, typed))
    footer(panel, {_("Drive as a guest"): partial(chosen, ""), _("Back"): back}, focus=False)
    show(panel)

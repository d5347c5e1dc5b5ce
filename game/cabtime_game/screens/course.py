"""The levels of each course, with the stars earned on them and what is still locked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cabtime_core.language import N_, _, retold
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas, arc
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Choice, Rect
from cabtime_levels.level import Level
from cabtime_telemetry.career import MOST_STARS

WIDTH, HEIGHT = 900, 688
ROWS, PITCH, GUTTER = 7, 68, 14
COURSES = {"forklift": N_("Forklift"), "rail": N_("Train")}


class Offer(NamedTuple):
    """`lock` says why the level cannot be driven yet; `detail` is said of one that can. No goals, no `stars`."""

    level: Level
    stars: int | None
    detail: str
    lock: str = ""
    assigned: bool = False


class LevelButton(Button):
    def __init__(self, offer: Offer, rect: Rect, chosen: Callable[[Level], object]) -> None:
        super().__init__(retold(offer.level.title), rect, lambda: offer.lock or chosen(offer.level))
        self._offer = offer

    def draw(self, canvas: Canvas) -> None:
        (x, y, width, height), offer = self.rect, self._offer
        canvas.box(x, y, width, height, theme.rgba("#ffffff", 0.04) if offer.lock else theme.WELL)
        canvas.text(
            self.label, x + 16, y + 26, 20, theme.MUTED if offer.lock else theme.PAPER, bold=True, fit=width - 110
        )
        colour = theme.AMBER if offer.assigned and not offer.lock else theme.MUTED
        canvas.text(offer.lock or offer.detail, x + 16, y + 47, 15, colour, fit=width - 32)
        if offer.lock:
            canvas.line(arc(x + width - 26, y + 18, 5, -1.6, 1.6), 2, theme.MUTED)
            canvas.box(x + width - 34, y + 18, 16, 12, theme.MUTED, 2)
        elif offer.stars is not None:
            canvas.stars(x + width - 80, y + 20, 10, offer.stars)


def course(
    show: Show,
    player: str,
    offers: Sequence[Offer],
    chosen: Callable[[Level], object],
    back: Action,
    kind: str,
    page: int = 0,
) -> None:
    """It opens with the focus on what was assigned, or else on the first level that is still to pass."""
    panel, kinds = Panel("levels", WIDTH, HEIGHT, back, anchor=0), list(COURSES)
    panel.heading(
        _("Choose a level"), over=_("{name}: your first week at Harbour Depot").format(name=player), verbatim=True
    )
    again = partial(course, show, player, offers, chosen, back)
    names = [_(name) for name in COURSES.values()]
    tabs = Choice(
        "course", Rect(WIDTH - MARGIN - 320, 44, 320, 44), names, kinds.index(kind), lambda n: again(kinds[n])
    )
    panel.add(tabs)
    listed, width = [offer for offer in offers if offer.level.kind == kind], (WIDTH - 2 * MARGIN - GUTTER) / 2
    shown = listed[page * 2 * ROWS :][: 2 * ROWS]
    to_do = [offer for offer in shown if offer.stars == 0 and not offer.lock]
    first = max(to_do, key=lambda offer: offer.assigned, default=None)
    for index, offer in enumerate(shown):
        rect = Rect(MARGIN + index // ROWS * (width + GUTTER), 112 + index % ROWS * PITCH, width, PITCH - 8)
        panel.add(LevelButton(offer, rect, chosen), focus=offer is first)
    pager(panel, len(listed), 2 * ROWS, page, partial(again, kind))
    stars = [offer.stars for offer in listed if offer.stars is not None]
    panel.canvas.star(WIDTH / 2 - 50, HEIGHT - MARGIN - 20, 12, theme.AMBER)
    panel.canvas.text(f"{sum(stars)} / {MOST_STARS * len(stars)}", WIDTH / 2 - 30, HEIGHT - MARGIN - 13, 20, bold=True)
    footer(panel, {_("Back"): back}, focus=False)
    show(panel)

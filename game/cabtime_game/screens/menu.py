"""The way in: the player's name, and the choice of a level."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cabtime_game.screens.parts import Action, Show, column, footer, pager
from cabtime_game.ui import theme, words
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect, TextField
from cabtime_levels.level import Level
from cabtime_telemetry.records import LONGEST_NAME
from cabtime_telemetry.summary import RunSummary

WIDTH, HEIGHT = 480, 688
LEVELS_A_PAGE = 6


def main_menu(player: str, renamed: Callable[[str], object], buttons: Mapping[str, Action]) -> Panel:
    panel = Panel("menu", WIDTH, HEIGHT, anchor=0)
    canvas = panel.canvas
    for stripe in range(3):
        x = MARGIN + 22 * stripe
        canvas.polygon([(x + 14, 58), (x + 26, 58), (x + 12, 86), (x, 86)], theme.AMBER)
    canvas.text("Cabtime", MARGIN - 3, 160, 72, bold=True)
    canvas.text("Forklifts and trains, on real physics.", MARGIN, 196, 21, theme.MUTED)
    canvas.text("DRIVER", MARGIN, 258, 13, theme.AMBER, bold=True)
    panel.add(TextField("Type your name", Rect(MARGIN, 270, WIDTH - 2 * MARGIN), player, LONGEST_NAME, renamed))
    column(panel, 340, buttons)
    if player:
        panel.command("next")
    canvas.text("Use the mouse, or the arrow keys and Enter.", MARGIN, HEIGHT - 26, 15, theme.MUTED)
    return panel


def level_select(
    show: Show,
    levels: Sequence[Level],
    runs: Sequence[RunSummary],
    chosen: Callable[[Level], object],
    back: Action,
    page: int = 0,
) -> None:
    panel = Panel("levels", WIDTH, HEIGHT, back, anchor=0)
    panel.heading("Choose a level", over="Drive")
    first = page * LEVELS_A_PAGE
    for row, level in enumerate(levels[first : first + LEVELS_A_PAGE]):
        rect = Rect(MARGIN, 112 + row * 80, WIDTH - 2 * MARGIN, 68)
        panel.add(
            Button(level.title, rect, partial(chosen, level), detail=level.machine.title, note=_best(level, runs))
        )
    pager(panel, len(levels), LEVELS_A_PAGE, page, partial(level_select, show, levels, runs, chosen, back))
    footer(panel, {"Back": back}, focus=False)
    show(panel)


def _best(level: Level, runs: Sequence[RunSummary]) -> str:
    scores = [run.score for run in runs if run.level == level.id and run.outcome == "passed" and not run.synthetic]
    best = max if level.rubric.score_kind == "points" else min
    return f"Best {words.plain(best(scores))}" if scores else ""

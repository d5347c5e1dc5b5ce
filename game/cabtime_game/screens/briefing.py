"""Before a run: the level's choices, and then its goals."""

from collections.abc import Callable
from functools import partial

from cabtime_game.screens.parts import ROW, Action, choice_row, footer
from cabtime_game.ui import theme, words
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_levels.catalogue import chosen_option
from cabtime_levels.level import Level

WIDTH = 760
GOALS_A_COLUMN = 6


def setup(level: Level, chosen: Callable[[list[str]], object], back: Action) -> Panel:
    """Passes on what is chosen as settings, KEY=VALUE."""
    panel = Panel("setup", 900, 216 + len(level.choices) * ROW, back)
    panel.heading(level.title, over="Set up the run")
    settings: dict[int, str] = {}

    def choose(row: int, option: int) -> None:
        settings[row] = level.choices[row].setting(option)

    for row, choice in enumerate(level.choices):
        choice_row(
            panel,
            112 + row * ROW,
            choice.title,
            list(choice.options),
            chosen_option(level, choice),
            partial(choose, row),
        )
    footer(panel, {"Back": back, "Continue": lambda: chosen(list(settings.values()))})
    return panel


def briefing(level: Level, status: Callable[[], str], start: Action, back: Action) -> Panel:
    rows = min((len(level.goals) + 1) // 2, GOALS_A_COLUMN)
    panel = Panel("briefing", WIDTH, 330 + rows * 32, back)
    panel.heading(level.title, over=level.machine.title)
    canvas = panel.canvas
    canvas.text(level.briefing, MARGIN, 118, 19, theme.MUTED, wrap=WIDTH - 2 * MARGIN)
    for index, goal in enumerate(level.goals[: 2 * rows]):
        x, y = MARGIN + index // rows * (WIDTH / 2 - MARGIN), 216 + index % rows * 32
        text = f"… and {len(level.goals) - index} more" if index == 2 * rows - 1 < len(level.goals) - 1 else goal.text
        canvas.disc(x + 12, y - 6, 12, theme.LINE if goal.optional else theme.AMBER)
        canvas.text(
            str(index + 1), x + 12, y - 1, 15, theme.PAPER if goal.optional else theme.INK, bold=True, align="centre"
        )
        canvas.text(f"{text} (bonus)" if goal.optional else text, x + 34, y, 18, fit=WIDTH / 2 - MARGIN - 44)
    note = canvas.text("", MARGIN, panel.height - MARGIN - 14, 17, theme.MUTED)
    panel.tick = lambda: note.set(status() or f"Time limit {words.clock(level.time_limit_s)}")
    footer(panel, {"Back": back, "Start": start})
    return panel

"""After a run: its verdict with every marked event, and the list of a player's runs."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cabtime_game.hud.status import draw_points
from cabtime_game.screens import menu
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme, words
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect
from cabtime_levels.catalogue import built_in_levels
from cabtime_levels.level import Level
from cabtime_telemetry.summary import RunSummary

WIDTH = 1060
EVENTS_A_PAGE = 12
RUNS_A_PAGE = 7

_VERDICTS = {
    "passed": ("Passed", theme.GREEN),
    "failed": ("Failed", theme.RED),
    "abandoned": ("Ended early", theme.AMBER),
    "interrupted": ("Interrupted", theme.AMBER),
}


def results(show: Show, run: RunSummary, level: Level, buttons: Mapping[str, Action], page: int = 0) -> None:
    """Backing out presses the last button."""
    panel = Panel(
        "results", WIDTH, 232 + 38 * max(min(len(run.events), EVENTS_A_PAGE), 2), back=list(buttons.values())[-1]
    )
    canvas, right = panel.canvas, WIDTH - MARGIN
    driver = f"{run.driver} driver (synthetic)" if run.synthetic else run.player
    canvas.text(f"{level.title}  ·  {driver}", MARGIN, 48, 18, theme.MUTED, fit=560)
    canvas.text(_VERDICTS[run.outcome][0], MARGIN, 98, 48, _VERDICTS[run.outcome][1], bold=True)
    for x, caption, figure in (
        (right - 150, "time", words.clock(run.sim_seconds)),
        (right, run.score_kind, words.plain(run.score)),
    ):
        canvas.text(caption.upper(), x, 48, 13, theme.MUTED, bold=True, align="right")
        canvas.text(figure, x, 98, 48, bold=True, align="right")
    canvas.line([(MARGIN, 120), (right, 120)], 1, theme.LINE)

    shown = pager(panel, len(run.events), EVENTS_A_PAGE, page, partial(results, show, run, level, buttons))
    advised = set()
    for row, event in enumerate(run.events[shown]):
        y = 148 + row * 38
        if row % 2:
            canvas.box(MARGIN - 10, y - 19, right - MARGIN + 20, 38, theme.rgba("#ffffff", 0.04))
        canvas.text(words.clock(event.time_s), MARGIN + 40, y + 6, 17, theme.MUTED, align="right")
        draw_points(canvas, event, level, MARGIN + 78, y)
        canvas.text(event.text, MARGIN + 112, y + 6, 18, bold=True, fit=270)
        if event.rule not in advised:
            canvas.text(event.advice, MARGIN + 392, y + 6, 16, theme.MUTED, fit=right - MARGIN - 392)
        advised.add(event.rule)
    if not run.events:
        canvas.text("Nothing was marked in this run.", MARGIN, 154, 18, theme.MUTED)
    footer(panel, buttons)
    show(panel)


def history(
    show: Show,
    player: str,
    runs: Sequence[RunSummary],
    chosen: Callable[[RunSummary], object],
    back: Action,
    page: int = 0,
) -> None:
    panel = Panel("history", menu.WIDTH, menu.HEIGHT, back, anchor=0)
    panel.heading("My runs", over=player)
    titles = {level.id: level.title for level in built_in_levels()}
    for row, run in enumerate(runs[page * RUNS_A_PAGE :][:RUNS_A_PAGE]):
        rect = Rect(MARGIN, 108 + row * 69, panel.width - 2 * MARGIN, 60)
        detail = f"{run.started_at.astimezone():%d %b %Y, %H:%M}{'  ·  synthetic' if run.synthetic else ''}"
        note = f"{_VERDICTS[run.outcome][0]}, {words.plain(run.score)}"
        panel.add(Button(titles.get(run.level, run.level), rect, partial(chosen, run), detail=detail, note=note))
    if not runs:
        panel.canvas.text("None yet.", MARGIN, 130, 19, theme.MUTED)
    pager(panel, len(runs), RUNS_A_PAGE, page, partial(history, show, player, runs, chosen, back))
    footer(panel, {"Back": back}, focus=False)
    show(panel)

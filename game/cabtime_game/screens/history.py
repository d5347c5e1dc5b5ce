"""What a player has done: every attempt, and their badges."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cabtime_core.language import _
from cabtime_core.measures import plain
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect
from cabtime_telemetry.career import Badge
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.summary import RunSummary

WIDTH, HEIGHT = 900, 688
RUNS_A_PAGE = 7


def history(
    show: Show,
    player: str,
    runs: Sequence[RunSummary],
    titles: Mapping[str, str],
    chosen: Callable[[RunSummary], object],
    buttons: Mapping[str, Action],
    page: int = 0,
) -> None:
    panel = Panel("history", WIDTH, HEIGHT, list(buttons.values())[-1], anchor=0)
    panel.heading(_("My runs"), over=player, verbatim=True)
    for row, run in enumerate(runs[page * RUNS_A_PAGE :][:RUNS_A_PAGE]):
        rect = Rect(MARGIN, 108 + row * 69, panel.width - 2 * MARGIN, 60)
        how = findings.caveat(run) if run.mock else findings.conditions(run)
        detail = f"{run.started_at.astimezone():%Y-%m-%d %H:%M} · {how}"
        note = f"{_(findings.VERDICTS[run.verdict])}, {plain(run.score)}"
        note += f" · {reservation}" if (reservation := _reservation(run)) else ""
        panel.add(Button(titles.get(run.level, run.level), rect, partial(chosen, run), detail=detail, note=note))
    if not runs:
        panel.canvas.text(_("None yet."), MARGIN, 130, 19, theme.MUTED)
    pager(panel, len(runs), RUNS_A_PAGE, page, partial(history, show, player, runs, titles, chosen, buttons))
    footer(panel, buttons, focus=False)
    show(panel)


def _reservation(run: RunSummary) -> str:
    if run.mock:
        return _("accepted mock") if run.accepted else "" if run.verdict == "mock" else _("mock")
    return "" if run.comparable else _("not comparable")


def badges(title: str, over: str, story: str, all_badges: Sequence[Badge], buttons: Mapping[str, Action]) -> Panel:
    rows, top = (len(all_badges) + 1) // 2, 190 if story else 116
    panel = Panel("badges", WIDTH, top + rows * 76 + 100, list(buttons.values())[-1])
    panel.heading(title, over=over, verbatim=True)
    canvas, width = panel.canvas, WIDTH / 2 - MARGIN
    canvas.text(story, MARGIN, 120, 19, wrap=2 * width)
    for index, badge in enumerate(all_badges):
        x, y = MARGIN + index // rows * width, top + 30 + index % rows * 76
        canvas.disc(x + 28, y, 28, theme.AMBER if badge.earned else theme.WELL)
        canvas.star(x + 28, y + 1, 17, theme.INK if badge.earned else theme.LINE, filled=badge.earned)
        canvas.text(_(badge.title), x + 70, y - 3, 20, theme.PAPER if badge.earned else theme.MUTED, bold=True)
        canvas.text(_(badge.how), x + 70, y + 18, 16, theme.MUTED, fit=width - 80)
    footer(panel, buttons)
    return panel

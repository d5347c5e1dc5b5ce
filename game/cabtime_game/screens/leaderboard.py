"""The best pass of each person on a level."""

from collections.abc import Sequence

from cabtime_core.language import _
from cabtime_core.measures import clock, plain
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.widgets import Rect
from cabtime_levels.level import Level
from cabtime_telemetry.career import stars
from cabtime_telemetry.summary import RunSummary

ROWS, ROW = 9, 36


def draw_leaderboard(canvas: Canvas, rect: Rect, board: Sequence[RunSummary], level: Level, player: str | None) -> None:
    """The `player`'s row is shown wherever on the board it is."""
    x, y, width = rect[:3]
    rule = _("Safe before fast: the fewest safety faults lead, then the better score. Time only breaks a tie.")
    canvas.text(rule if board else _("No one has a comparable pass yet."), x, y + 20, 17, theme.MUTED)
    if not board:
        return
    columns = x + width - 340, x + width - 190, x + width - 70
    score = _("Points") if level.rubric.score_kind == "points" else _("Penalties")
    for at, caption in zip(columns, (_("Safety faults"), score, _("Time")), strict=True):
        canvas.text(caption.upper(), at, y + 54, 13, theme.AMBER, bold=True, align="right")
    ranked = list(enumerate(board, 1))
    own = [place for place in ranked[ROWS:] if place[1].player == player]
    for row, (rank, run) in enumerate(ranked[: ROWS - len(own)] + own):
        base = y + 88 + row * ROW
        if run.player == player:
            canvas.box(x - 10, base - 24, width + 20, ROW - 2, theme.WELL)
        canvas.text(str(rank), x + 24, base, 19, theme.MUTED, align="right")
        canvas.text(run.player or "", x + 44, base, 19, bold=True, fit=width - 660, verbatim=True)
        canvas.stars(x + width - 590, base - 7, 9, stars(run, level))
        unsafe = sum(event.group == "safety" for event in run.events)
        for at, figure in zip(columns, (str(unsafe), plain(run.score), clock(run.sim_seconds)), strict=True):
            canvas.text(figure, at, base, 19, align="right")

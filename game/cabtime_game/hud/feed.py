"""What has just happened: marks, the coach's word on a fault, and what the instructor says and does."""

from collections.abc import Sequence

from cabtime_core.language import retold
from cabtime_core.link import Verdict
from cabtime_core.measures import signed
from cabtime_core.progress import Event, Remark
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_telemetry.debrief.findings import told

# How long [s] each stays.
GOAL_SHOWN, FAULT_SHOWN, REMARK_SHOWN = 5.0, 9.0, 12.0
MOST_SHOWN = 3


class Feed:
    """Without `marks` it shows only the goals met, and without `coach` no advice. Of the remarks, it shows `kinds`."""

    def __init__(self, canvas: Canvas, width: float, marks: bool, coach: bool, kinds: Sequence[str]) -> None:
        self._canvas, self._width, self._marks, self._coach, self._kinds = canvas, width, marks, coach, kinds
        self._shown: list[Event | Remark] = []

    def show(self, verdict: Verdict, now: float) -> None:
        fresh: list[Event | Remark] = [
            event
            for event in verdict.recent
            if (self._marks or not event.group) and now - event.time_s < (FAULT_SHOWN if event.group else GOAL_SHOWN)
        ]
        remarks = [each for each in verdict.remarks if each.kind in self._kinds and now - each.time_s < REMARK_SHOWN]
        if (fresh := [*remarks[-1:], *reversed(fresh)][:MOST_SHOWN]) == self._shown:
            return
        self._shown, y = fresh, 0.0
        self._canvas.clear()
        coached = next((item for item in fresh if isinstance(item, Event) and item.group and self._coach), None)
        for item in fresh:
            ground = self._canvas.layer()
            height = self._remark(item, y) if isinstance(item, Remark) else self._event(item, y, item is coached)
            ground.box(0, y, self._width, height, theme.BLUE if isinstance(item, Remark) else theme.GLASS, 10)
            y += height + 6

    def _remark(self, remark: Remark, y: float) -> float:
        wrap = self._width - 28
        return self._canvas.text(told(remark), 14, y + 24, 18, theme.INK, wrap=wrap, verbatim=True).height + 14

    def _event(self, event: Event, y: float, coached: bool) -> float:
        canvas, wrap = self._canvas, self._width - 72
        draw_points(canvas, event, 30, y + 18, self._marks)
        height = canvas.text(retold(event.text), 58, y + 24, 18, bold=coached, wrap=wrap).height
        if coached and event.advice:
            height += canvas.text(retold(event.advice), 58, y + height + 23, 16, theme.AMBER, wrap=wrap).height
        return height + 14


def draw_points(canvas: Canvas, event: Event, x: float, y: float, figures: bool = True) -> None:
    """An event's points, or else a tick for a goal or an exclamation mark for a fault, centred on the place."""
    colour = theme.RED if event.group else theme.GREEN
    if event.group or (event.points and figures):
        canvas.text(signed(event.points) if event.points else "!", x, y + 7, 20, colour, bold=True, align="centre")
    else:
        canvas.tick(x, y, colour)

"""The next call of the timetable, and how the train stands against it."""

from cabtime_core.language import _
from cabtime_core.measures import clock
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Stop

WIDTH, ROW, ROWS = 224, 21, 2
ARRIVE_X, DEPART_X = 162, 212
AT_THE_PLATFORM = 30.0  # m from the mark


def timed_stops(level: RailLevel) -> list[tuple[int, Stop]]:
    stops = ((index, goal) for index, goal in enumerate(level.goals) if isinstance(goal, Stop))
    return [(index, stop) for index, stop in stops if stop.arrive_s is not None or stop.depart_s is not None]


class Timetable(Gauge):
    def __init__(self, level: RailLevel) -> None:
        super().__init__(WIDTH, 56 + ROWS * ROW, (1, 0.53))
        self._level, self._stops, canvas = level, timed_stops(level), self.canvas
        canvas.text(_("Timetable").upper(), 12, 20, 12, theme.AMBER, bold=True)
        for x, heading in ((ARRIVE_X, _("arr.")), (DEPART_X, _("dep."))):
            canvas.text(heading, x, 20, 12, theme.MUTED, align="right")
        self._rows = [
            [
                canvas.text("", 12, y, 15, fit=108),
                *(canvas.text("", x, y, 15, align="right") for x in (ARRIVE_X, DEPART_X)),
            ]
            for y in range(41, 41 + ROWS * ROW, ROW)
        ]
        self._standing = canvas.text("", 12, self.height - 12, 15, bold=True, fit=200)

    def show(self, situation: Situation) -> None:
        sample, met = situation.sample, situation.verdict.progress.settled

        def is_here(stop: Stop) -> bool:
            return abs(self._level.station(stop).stop_m - sample["train_front_m"]) < AT_THE_PLATFORM

        due = [(stop, met[index]) for index, stop in self._stops if not met[index] or is_here(stop)]
        for number, labels in enumerate(self._rows):
            texts = ["", "", ""]
            for stop, _done in due[number : number + 1]:
                texts = [stop.station, *("–" if at is None else clock(at) for at in (stop.arrive_s, stop.depart_s))]
            for label, text in zip(labels, texts, strict=True):
                label.set(text, theme.MUTED if number else theme.PAPER)
        self._standing.set("")
        for stop, done in due[:1]:
            calling = done or (is_here(stop) and bool(sample["doors_open"]))
            leaving = stop.arrive_s is None or (stop.depart_s is not None and calling)
            if (time_s := stop.depart_s if leaving else stop.arrive_s) is not None:
                left = time_s - sample.time_s
                late = left <= -1
                text = _("{time} late") if late else _("Leave in {time}") if leaving else _("Due in {time}")
                self._standing.set(text.format(time=clock(abs(left))), theme.RED if late else theme.GREEN)

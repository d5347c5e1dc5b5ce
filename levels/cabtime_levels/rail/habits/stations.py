"""Vices at stations, and with the timetable."""

from collections.abc import Callable
from functools import partial

from cabtime_levels.habits import Habit
from cabtime_levels.rail import goals
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.habits import chances
from cabtime_levels.rail.habits.drivers import (
    Controls,
    attentive,
    brake_to_a_stand,
    detouring,
    faster_than,
    halt,
    has_run,
    meddling,
    skipping,
    speed_kmh,
)
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.script import Manoeuvre

LONG_OVERRUN_M = 150.0


class Slapdash(RailDemo):
    """At its first call it stands `short_m` too soon, for a `share` of the dwell, and perhaps opens the `doors`."""

    def __init__(self, level: RailLevel, short_m: float = 0.0, share: float = 1.2, doors: bool = True) -> None:
        super().__init__(level)
        self._short_m, self._share, self._doors = short_m, share, doors

    def call_at(self, stop: goals.Stop, met: Callable[[], bool]) -> Manoeuvre:
        if stop is not chances.stops(self.level)[0]:
            yield from super().call_at(stop, met)
            return
        short_m = self._short_m and self._short_m + stop.tolerance_m
        yield from self.stop_at(self.level.station(stop).stop_m - short_m, stop.tolerance_m, met)
        yield self.pilot.hold()
        if stop.doors and self._doors:
            yield from self.hold(lambda: self.seen["doors_open"] == 1, doors=1.0)
        yield from self.wait(self._share * stop.dwell_s)
        yield from self.hold(lambda: not self.seen["doors_open"], doors=0.0)
        while not met():
            yield self.pilot.drive(self.seen)


class Overrunner(RailDemo):
    """Stands far past its first call, and sets back to it: by the book if it `asks`."""

    def __init__(self, level: RailLevel, asks: bool) -> None:
        super().__init__(level)
        self._asks = asks

    def call_at(self, stop: goals.Stop, met: Callable[[], bool]) -> Manoeuvre:
        if stop is chances.stops(self.level)[0]:
            mark = self.level.station(stop).stop_m
            yield from self.stop_at(mark + LONG_OVERRUN_M, stop.tolerance_m, lambda: False, asking=False)
            yield from self.stop_at(mark, stop.tolerance_m, lambda: False, asking=self._asks)
        yield from super().call_at(stop, met)


def _open_on_the_line(demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    for _ in range(2):
        yield from demo.wait(6.0, doors=1.0)
        yield from demo.wait(10.0, doors=0.0)


def _release_with_doors_open(demo: RailDemo, controls: Controls) -> Controls:
    return {"brake": 0.0} if demo.seen["doors_open"] else {}


class Sidler(RailDemo):
    """Does not wait for the departure time, but leaves at a crawl until then."""

    def await_departure(self, goal: int) -> Manoeuvre:
        if stop := self.stop_before(goal):
            yield from self.hold(lambda: not self.seen["doors_open"], doors=0.0)
            while self.seen.time_s < (stop.depart_s or 0.0):
                yield {"brake": 0.0, "power": 0.15 * (speed_kmh(self) < 1.2)}


def _stand_about(seconds: Callable[[RailLevel], float], demo: RailDemo) -> Manoeuvre:
    yield from demo.wait(seconds(demo.level) - demo.seen.time_s, **demo.pilot.hold())


def _first_time_s(level: RailLevel) -> float:
    return next(stop.arrive_s for stop in chances.stops(level) if stop.arrive_s is not None)


def _stamp_on_the_brake(demo: RailDemo) -> Manoeuvre:
    yield from brake_to_a_stand(demo, brake=1.0)
    yield from demo.wait(1.0)


def _has_departures(level: RailLevel) -> bool:
    return chances.calls_on_the_way(level) and any(stop.depart_s for stop in chances.stops(level)[:-1])


def _is_on_the_way(level: RailLevel, goal: goals.RailGoal) -> bool:
    return goal is chances.stops(level)[0]


def _can_touch_and_go(level: RailLevel) -> bool:
    """At a stop without doors, in a train whose brake lets go at once."""
    return chances.calls_on_the_way(level) and not chances.stops(level)[0].doors and level.machine.electro_pneumatic


def _needs_holding(level: RailLevel) -> bool:
    return chances.has_passengers(level) and not level.machine.holds_itself


def _at_once(demo: RailDemo) -> bool:
    return True


HABITS = [
    Habit("sidles-off", "Leaves early, at a crawl", "early_departure", False, Sidler, _has_departures),
    Habit(
        "unbraked-doors",
        "Stands with the doors open and no brake on",
        "unbraked_stand",
        False,
        meddling(_release_with_doors_open),
        _needs_holding,
    ),
    Habit(
        "overshoots",
        "Stops 15 m past a mark, and sets back",
        "overshoot",
        False,
        attentive(misjudged_m=15.0),
        chances.calls_on_the_way,
    ),
    Habit(
        "overruns-and-asks",
        "Stops 150 m past a mark, and sets back with authority",
        "overrun",
        False,
        partial(Overrunner, asks=True),
        lambda level: chances.calls_on_the_way(level) and chances.has_signaller(level),
    ),
    Habit(
        "overruns-and-backs",
        "Stops 150 m past a mark, and sets back unasked",
        "wrong_direction",
        True,
        partial(Overrunner, asks=False),
        chances.calls_on_the_way,
    ),
    Habit(
        "runs-through",
        "Runs through a station",
        "failed_to_call",
        True,
        skipping(_is_on_the_way),
        chances.calls_on_the_way,
    ),
    Habit(
        "doors-shut",
        "Stops at a station, but keeps the doors shut",
        "failed_to_call",
        True,
        partial(Slapdash, doors=False),
        lambda level: chances.calls_on_the_way(level) and chances.stops(level)[0].doors,
    ),
    Habit(
        "touches-and-goes",
        "Stands for an instant, short of the mark, and drives on",
        "failed_to_call",
        True,
        partial(Slapdash, short_m=30.0, share=0.0),
        _can_touch_and_go,
    ),
    Habit(
        "stops-short",
        "Calls 8 m further from the mark than it may",
        "irregular_call",
        False,
        partial(Slapdash, short_m=8.0),
        chances.calls_on_the_way,
    ),
    Habit(
        "hurries-off",
        "Leaves before everyone has boarded",
        "irregular_call",
        False,
        partial(Slapdash, share=0.1),
        lambda level: chances.calls_on_the_way(level) and chances.stops(level)[0].doors,
    ),
    Habit(
        "doors-on-the-line",
        "Opens the doors between stations",
        "doors",
        True,
        detouring(has_run(150), _open_on_the_line),
        chances.has_passengers,
    ),
    Habit(
        "leaves-early",
        "Does not wait for the departure time",
        "early_departure",
        False,
        attentive(keeps_time=False),
        _has_departures,
    ),
    Habit(
        "starts-late",
        "Starts when it should be arriving",
        "late",
        False,
        detouring(_at_once, partial(_stand_about, _first_time_s)),
        chances.is_timed,
    ),
    Habit(
        "dawdles",
        "Stands about until the set time is over",
        "overtime",
        False,
        detouring(_at_once, partial(_stand_about, lambda level: level.par_time_s or 0.0)),
        lambda level: level.exam and level.par_time_s is not None,
    ),
    Habit(
        "never-starts",
        "Stands about until time runs out",
        "time_limit",
        False,
        detouring(_at_once, partial(_stand_about, lambda level: level.time_limit_s)),
        lambda level: level.exam,
    ),
    Habit(
        "harsh",
        "Uses all of the brake at once",
        "discomfort",
        False,
        detouring(faster_than(40), _stamp_on_the_brake),
        chances.has_passengers,
    ),
    Habit(
        "jolts",
        "Keeps the brake hard on to a stand",
        "jolt",
        False,
        detouring(faster_than(20), _stamp_on_the_brake),
        chances.has_passengers,
    ),
]

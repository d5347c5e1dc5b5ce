"""The ways in which a habit is grafted on to the demo driver. All of them go on reacting to what they see."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.rail import goals
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import Outlook, Restriction, is_standing
from cabtime_levels.script import Manoeuvre

Controls: TypeAlias = Mapping[str, float]
Maker: TypeAlias = Callable[[RailLevel], RailDemo]

NO_BRAKE = {"brake": 0.0, "dynamic_brake": 0.0, "independent_brake": 0.0}
WITHIN_M = 5.0  # of the place that a detour aims at


def styled(**style: Any) -> Maker:
    """Works the handles in another `Style`."""

    def make(level: RailLevel) -> RailDemo:
        demo = RailDemo(level)
        demo.pilot.style = replace(demo.pilot.style, **style)
        return demo

    return make


def attentive(**attention: Any) -> Maker:
    """Pays another kind of `Attention`."""

    def make(level: RailLevel) -> RailDemo:
        demo = RailDemo(level)
        demo.attention = replace(demo.attention, **attention)
        return demo

    return make


class Meddler(RailDemo):
    """At each of the demo's decisions, `meddle` is shown it and the controls that it chose, and overrides some."""

    def __init__(self, level: RailLevel, meddle: Callable[[RailDemo, Controls], Controls]) -> None:
        super().__init__(level)
        self._meddle = meddle

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls = super().__call__(sample, progress)
        return controls and {**controls, **self._meddle(self, controls)}


def meddling(meddle: Callable[[RailDemo, Controls], Controls]) -> Maker:
    return lambda level: Meddler(level, meddle)


class Detourer(RailDemo):
    """Breaks off its duty for a `detour` whenever that is `due`, up to so many `times`."""

    def __init__(
        self, level: RailLevel, due: Callable[[RailDemo], object], detour: Callable[[RailDemo], Manoeuvre], times: int
    ) -> None:
        super().__init__(level)
        self._due, self._detour, self._times = due, detour, times

    def script(self) -> Manoeuvre:
        for controls in super().script():
            yield controls
            if self._times and self._due(self):
                self._times -= 1
                yield from self._detour(self)


def detouring(due: Callable[[RailDemo], object], detour: Callable[[RailDemo], Manoeuvre], times: int = 1) -> Maker:
    return lambda level: Detourer(level, due, detour, times)


class Blinkered(Outlook):
    """Makes what it will of each restriction ahead, or misses it."""

    def __init__(self, level: RailLevel, takes: Callable[[Restriction, Sample], Restriction | None]) -> None:
        super().__init__(level.world)
        self._takes = takes

    def restrictions(self, sample: Sample, reach_m: float, way: int = 1) -> list[Restriction]:
        return [taken for each in super().restrictions(sample, reach_m, way) if (taken := self._takes(each, sample))]


class Skipper(RailDemo):
    """Drives on, and leaves undone the goals that it `skips`."""

    def __init__(self, level: RailLevel, skips: Callable[[RailLevel, goals.RailGoal], bool]) -> None:
        super().__init__(level)
        self._skips = skips

    def pursue(self, goal: goals.RailGoal, met: Callable[[], bool]) -> Manoeuvre:
        if not self._skips(self.level, goal):
            yield from super().pursue(goal, met)
        while not met():
            yield self.pilot.drive(self.seen) | {"parking_brake": 0.0, "brake_cut_off": 0.0}


def skipping(skips: Callable[[RailLevel, goals.RailGoal], bool]) -> Maker:
    return lambda level: Skipper(level, skips)


def speed_kmh(demo: RailDemo) -> float:
    return demo.seen["speed_m_s"] / KMH


def faster_than(kmh: float) -> Callable[[RailDemo], bool]:
    return lambda demo: speed_kmh(demo) > kmh


def has_run(metres: float) -> Callable[[RailDemo], bool]:
    return lambda demo: demo.seen["distance_m"] > demo.level.world.start_m + metres


def move_by(demo: RailDemo, metres: float) -> Manoeuvre:
    """To a stand so much further on, or back."""
    yield from demo.stop_at(demo.seen["distance_m"] + metres, WITHIN_M, lambda: False)
    yield from demo.wait(1.0, **demo.pilot.hold())


def halt(demo: RailDemo) -> Manoeuvre:
    """Gently."""
    yield from move_by(demo, 1.5 * demo.stopping.distance(demo.seen, as_set=False))


def brake_to_a_stand(demo: RailDemo, **controls: float) -> Manoeuvre:
    yield from demo.hold(lambda: is_standing(demo.seen), **demo.pilot.hold() | controls)

"""Drivers who are right in ways that the demo is not."""

import math
from collections.abc import Callable
from dataclasses import replace

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.habits import Habit
from cabtime_levels.rail import goals
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.habits import chances
from cabtime_levels.rail.habits.drivers import (
    Controls,
    attentive,
    detouring,
    halt,
    has_run,
    meddling,
    move_by,
    styled,
)
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.script import Manoeuvre

SLOW_KMH = 30.0


class Calm(RailDemo):
    """Runs slowly enough to stop for an obstruction with the service brake, and does."""

    def __init__(self, level: RailLevel) -> None:
        super().__init__(level)
        self.pilot.style = replace(self.pilot.style, top_kmh=SLOW_KMH)

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls = super().__call__(sample, progress)
        return controls and {**controls, "emergency_brake": 0.0, "sand": 0.0}


class Defensive(RailDemo):
    """Starts to brake at the yellow."""

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        self.pilot.style = replace(self.pilot.style, braking=0.3 if self.hazards.red_m else 0.5)
        return super().__call__(sample, progress)


class DoublePresser(RailDemo):
    """Answers each alarm twice, to be sure."""

    _again_s = math.inf

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls = super().__call__(sample, progress)
        if controls and sample.time_s >= self._again_s:
            self._again_s = math.inf
            return {**controls, "acknowledge": 1.0}
        if controls.get("acknowledge"):
            self._again_s = sample.time_s + 0.6
        return controls


def _board_meanwhile(demo: RailDemo, controls: Controls) -> Controls:
    return {"doors": 1.0} if isinstance(demo.next_goal(), goals.BrakeStep) else {}


def _can_board_in_the_test(level: RailLevel) -> bool:
    stops = (goal for goal in level.goals if isinstance(goal, goals.Stop) and goal.doors)
    here = any(abs(level.station(stop).stop_m - level.world.start_m) <= stop.tolerance_m for stop in stops)
    return here and isinstance(level.goals[0], goals.BrakeStep)


def _call_while_braking(demo: RailDemo, controls: Controls) -> Controls:
    """And never again."""
    return {"call_signaller": float(demo.sees_obstruction() and not is_standing(demo.seen))}


def _call_again(demo: RailDemo, controls: Controls) -> Controls:
    return {"call_signaller": 1.0} if demo.answer() == "granted" and not is_standing(demo.seen) else {}


def _is_leaving_a_platform(demo: RailDemo) -> bool:
    seen = demo.seen
    near = (abs(station.stop_m - seen["distance_m"]) < 10 for station in demo.level.world.stations)
    return bool(seen["power"]) and is_standing(seen) and any(near)


def _starts_at_a_platform(level: RailLevel) -> bool:
    world = level.world
    there = any(abs(station.stop_m - world.start_m) < 10 for station in world.stations)
    return chances.is_driven(level) and there and world.start_m > level.machine.length_m + 25


def _set_back_with_authority(demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    yield from demo.ask_to_set_back()
    yield from move_by(demo, -100.0)


def _can_ask_to_set_back(level: RailLevel) -> bool:
    """With time for it, and a brake that can stop the train for a moment and be ready again."""
    able = chances.can_set_back(level) and level.machine.graduated_release
    return able and chances.has_signaller(level) and not chances.is_timed(level)


def _glance_about(demo: RailDemo, controls: Controls) -> Controls:
    return {"gaze_yaw_rad": 2.5 * (demo.seen.time_s % 12 < 3)}


def _has_time(level: RailLevel) -> bool:
    """To go at no more than a slow pace."""
    needed_s = (chances.end_m(level) - level.world.start_m) / (SLOW_KMH / 3.6)
    return (
        chances.is_driven(level)
        and not chances.is_timed(level)
        and not level.exam
        and 1.5 * needed_s < level.time_limit_s
    )


def _right(
    name: str, title: str, driver: Callable[[RailLevel], RailDemo], applies: Callable[[RailLevel], bool]
) -> Habit:
    return Habit(name, title, None, False, driver, applies)


HABITS = [
    _right("very-slow", "Never goes over 30 km/h", styled(top_kmh=SLOW_KMH), _has_time),
    _right("brakes-early", "Brakes early and lightly for everything", styled(braking=0.35), chances.is_driven),
    _right(
        "brakes-firmly",
        "Brakes later than the demo, with a third of the brake in hand",
        styled(braking=0.6),
        chances.meets_a_red,
    ),
    _right("defensive", "Approaches each red on a light brake", Defensive, chances.meets_a_red),
    _right(
        "calm-stop",
        "Stops from 30 km/h on the service brake, far short of an obstruction",
        Calm,
        chances.has_obstruction,
    ),
    _right(
        "calls-at-once",
        "Warns the signaller while still braking",
        meddling(_call_while_braking),
        lambda level: chances.has_obstruction(level) and chances.has(level, "call"),
    ),
    _right(
        "calls-again",
        "Calls once more as it moves off with authority",
        meddling(_call_again),
        chances.meets_a_failed_signal,
    ),
    _right(
        "unhurried",
        "Takes 2 s to answer each alarm",
        attentive(reaction_s=2.0),
        lambda level: chances.is_long(level) and chances.has_signaller(level),
    ),
    _right(
        "presses-twice",
        "Answers each alarm twice",
        DoublePresser,
        lambda level: chances.is_long(level) and chances.has_signaller(level),
    ),
    _right(
        "boards-first",
        "Lets passengers board during the brake test",
        meddling(_board_meanwhile),
        _can_board_in_the_test,
    ),
    _right(
        "short-set-back",
        "Sets back 15 m along the platform before it leaves",
        detouring(_is_leaving_a_platform, lambda demo: move_by(demo, -15.0)),
        _starts_at_a_platform,
    ),
    _right(
        "asks-to-set-back",
        "Sets back 100 m with the signaller's authority",
        detouring(has_run(200), _set_back_with_authority),
        _can_ask_to_set_back,
    ),
    _right(
        "glances-back",
        "Looks back along the train for 3 s in every 12",
        meddling(_glance_about),
        lambda level: level.exam,
    ),
]

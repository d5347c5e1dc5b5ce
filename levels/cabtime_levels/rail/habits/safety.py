"""Vices on the open line: with limits, signals, warnings, emergencies and the brake test."""

import math
from collections.abc import Callable
from functools import partial

from cabtime_core.progress import Progress
from cabtime_core.rail.rule_book import REPORTS
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.habits import Habit
from cabtime_levels.rail import goals
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.habits import chances
from cabtime_levels.rail.habits.drivers import (
    NO_BRAKE,
    Blinkered,
    Controls,
    attentive,
    brake_to_a_stand,
    detouring,
    faster_than,
    halt,
    has_run,
    meddling,
    move_by,
    skipping,
    speed_kmh,
    styled,
)
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import Restriction, is_standing
from cabtime_levels.script import Manoeuvre

CREEPING_KMH, RUNAWAY_KMH = 10.0, 300.0
OUT_OF_THE_STATION_M = 150.0


def _is_red(ahead: Restriction) -> bool:
    return ahead.what == "signal" and not ahead.limit_kmh


class LateBraker(RailDemo):
    """Keeps its speed past a yellow until the red needs a `share` of the full brake, and then uses that `brake`."""

    def __init__(self, level: RailLevel, share: float, brake: str) -> None:
        super().__init__(level)
        self._share, self._brake = share, brake
        self.pilot.outlook = Blinkered(level, lambda ahead, seen: None if self._ignores(ahead, seen) else ahead)

    def script(self) -> Manoeuvre:
        for controls in super().script():
            yield controls
            red = self.hazards.red_m
            if red and self.stopping.with_share(self.seen, self._share) > red - self.seen["train_front_m"]:
                yield from brake_to_a_stand(self, **{self._brake: 1.0})

    @staticmethod
    def _ignores(ahead: Restriction, seen: Sample) -> bool:
        return _is_red(ahead) and seen["speed_m_s"] > 3 * CREEPING_KMH * KMH


class RedCreeper(RailDemo):
    def __init__(self, level: RailLevel) -> None:
        super().__init__(level)
        self.pilot.outlook = Blinkered(
            level, lambda ahead, seen: Restriction(ahead.at_m - 60, CREEPING_KMH, "limit") if _is_red(ahead) else ahead
        )

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls, red = super().__call__(sample, progress), self.hazards.red_m
        if controls and red and red - sample["train_front_m"] < 80 and speed_kmh(self) > CREEPING_KMH:
            return {**controls, "power": 0.0}
        return controls


class Frozen(RailDemo):
    """Does nothing for `seconds` once an obstruction is in sight."""

    def __init__(self, level: RailLevel, seconds: float) -> None:
        super().__init__(level)
        self._seconds, self._since_s = seconds, math.inf

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls = super().__call__(sample, progress)
        if controls and self.sees_obstruction():
            self._since_s = min(self._since_s, sample.time_s)
            if sample.time_s < self._since_s + self._seconds:
                return {"acknowledge": controls["acknowledge"]}
        return controls


class Guesser(RailDemo):
    """Tries each finding in turn, the true one last."""

    def report(self, met: Callable[[], bool]) -> Manoeuvre:
        for finding in [*[each for each in REPORTS[1:] if each != self.finding][:2], self.finding]:
            yield from self.tell(finding)
        yield {"report": 0.0, "parking_brake": 0.0}


class EarlyGuesser(RailDemo):
    """Gives two findings, of which one at least is wrong, before it has tested anything."""

    def pursue(self, goal: goals.RailGoal, met: Callable[[], bool]) -> Manoeuvre:
        if goal is next(each for each in self.level.goals if each.kind == "brake_test" and not each.optional):
            yield self.pilot.hold()
            for finding in ("sound", "pipe_leak"):
                yield from self.tell(finding)
            yield {"report": 0.0}
        yield from super().pursue(goal, met)


def _tapping(every_s: float, demo: RailDemo, controls: Controls) -> Controls:
    return {"acknowledge": 1.0} if demo.seen.time_s % every_s < 0.15 else {}


def _peeking(demo: RailDemo, controls: Controls) -> Controls:
    return {"gaze_yaw_rad": math.pi * (demo.seen.time_s % 10 > 1)}


def _staring(demo: RailDemo, controls: Controls) -> Controls:
    return {"gaze_yaw_rad": 2.5 * (demo.seen.time_s % 18 < 9)}


def _doze(demo: RailDemo) -> Manoeuvre:
    """Until the vigilance device has stopped the train."""
    demo.awake = False
    yield from demo.hold(lambda: bool(demo.seen["protection"]), **NO_BRAKE, power=0.0)
    demo.awake = True
    yield from demo.hold(lambda: not demo.seen["protection"])


def _back_up(metres: list[float], demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    for each in metres:
        yield from move_by(demo, -each)


def _ask_and_go_too_far(demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    yield from demo.ask_to_set_back()
    yield from move_by(demo, -_set_back_m(demo.level) - 100)


def _set_back_m(level: RailLevel) -> float:
    return level.world.rule_book.authority.set_back_m if level.world.rule_book else math.inf


def _uncouple_and_go(demo: RailDemo) -> Manoeuvre:
    yield from demo.wait(2.0, uncouple_behind=1.0, **demo.pilot.hold())
    yield from demo.wait(0.5, uncouple=1.0)


def _is_ready_to_leave(demo: RailDemo) -> bool:
    return is_standing(demo.seen) and bool(demo.seen["power"])


def _first_switch(level: RailLevel) -> tuple[int, float] | None:
    """The way into the first switch that is to be set, and a place just beyond it, if there is room to stand there."""
    world = level.world
    for goal in level.goals:
        if isinstance(goal, goals.SetSwitch):
            number = [switch.name for switch in world.switches].index(goal.switch)
            switch, way = world.switches[number], world.network().ways[number]
            front = switch.at_m + way * (switch.length_m + 2) + level.machine.length_m * (way > 0)
            spans = ((cut.front_m - cut.train.length_m, cut.front_m) for cut in world.cuts if cut.road == switch.road)
            free = all(high < front - level.machine.length_m or front < low for low, high in spans)
            return (way, front) if free else None
    return None


def _trail_through(demo: RailDemo) -> Manoeuvre:
    switch = _first_switch(demo.level)
    assert switch
    way, place = switch
    yield from demo.stop_at(place, 1.0, lambda: False)
    yield from demo.wait(1.0, **demo.pilot.hold(), direction=-way)
    yield from demo.wait(5.0, throw_switch=1.0)
    yield from move_by(demo, -way * 100.0)


class Racer(RailDemo):
    """On a test track, where it need not drive, it turns the set speed right up."""

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        return {"hold_speed_m_s": RUNAWAY_KMH * KMH}


def _has_a_sharp_curve(level: RailLevel) -> bool:
    radii = (getattr(segment, "radius_m", math.inf) for segment in level.world.track.segments)
    return level.world.hold_speed and min(radii) < 400


def _has_a_narrow_gate(level: RailLevel) -> bool:
    body = level.machine.lineup[0].body
    widths = (2 * max(abs(left) for left, _ in gate.outline_m) for gate in level.world.gates)
    return level.machine.is_3d[0] and body is not None and any(width < body.size_m[1] for width in widths)


def _has(system: str, level: RailLevel) -> bool:
    return chances.is_long(level) and getattr(level.world.rule_book, system, None) is not None


def _tests_before_leaving(level: RailLevel) -> bool:
    return chances.has(level, "brake_test") and chances.end_m(level) > level.world.start_m + 100


def _is_watched(level: RailLevel) -> bool:
    """Only in an exam is the driver sure to be in the seat, and not at an outside camera."""
    return level.exam and chances.is_long(level)


def _is_hauled(level: RailLevel) -> bool:
    return chances.is_driven(level) and level.machine.has_air_brake and not level.machine.electro_pneumatic


HABITS = [
    Habit(
        "a-little-fast",
        "Runs 4 km/h over the limit",
        "overspeed",
        False,
        styled(under_limit_kmh=-4.5),
        chances.has_limits,
    ),
    Habit(
        "always-fast",
        "Keeps just under the speed at which it would be braked",
        "reckless_speed",
        True,
        styled(under_limit_kmh=-4.8),
        lambda level: chances.has_limits(level) and chances.runs_non_stop(level) and level.machine.graduated_release,
    ),
    Habit(
        "flat-out",
        "Runs 25 km/h over the limit",
        "reckless_speed",
        True,
        styled(under_limit_kmh=-25.0),
        lambda level: chances.has_limits(level) and not _has("supervision", level),
    ),
    Habit(
        "late-for-red",
        "Brakes late and hard for a red",
        "fast_approach",
        False,
        partial(LateBraker, share=0.75, brake="brake"),
        chances.meets_a_red,
    ),
    Habit(
        "line-speed-to-red",
        "Keeps line speed past a yellow, and stops on the emergency brake",
        "reckless_approach",
        True,
        partial(LateBraker, share=0.95, brake="emergency_brake"),
        chances.meets_a_red,
    ),
    Habit(
        "creeps-past-red", "Creeps past a red without calling", "signal_passed", True, RedCreeper, chances.meets_a_red
    ),
    Habit(
        "dozes",
        "Dozes until the train is braked",
        "intervention",
        True,
        detouring(faster_than(20), _doze, times=5),
        partial(_has, "vigilance"),
    ),
    Habit(
        "dozes-twice",
        "Is braked twice by a safety system in an exam",
        "intervention",
        True,
        detouring(faster_than(20), _doze, times=2),
        lambda level: level.exam and _has("vigilance", level),
    ),
    Habit(
        "hushes-it-up",
        "Cannot stop for a red that went back, and drives on without calling",
        "signal_passed",
        True,
        attentive(owns_up=False),
        chances.cannot_stop_for_a_red,
    ),
    Habit(
        "taps-acknowledge",
        "Presses acknowledge every 2 s",
        "idle_acknowledge",
        True,
        meddling(partial(_tapping, 2.0)),
        chances.has_signaller,
    ),
    Habit(
        "forestalls-vigilance",
        "Presses acknowledge every 20 s",
        "idle_acknowledge",
        False,
        meddling(partial(_tapping, 20.0)),
        partial(_has, "vigilance"),
    ),
    Habit(
        "looks-back",
        "Drives facing backward",
        "looking_away",
        True,
        meddling(lambda demo, controls: {"gaze_yaw_rad": math.pi}),
        _is_watched,
    ),
    Habit("peeks", "Looks ahead for 1 s in every 10", "looking_away", True, meddling(_peeking), _is_watched),
    Habit("stares-back", "Looks back for 9 s in every 18", "looking_away", True, meddling(_staring), _is_watched),
    Habit(
        "stargazes",
        "Drives with its eyes on the sky",
        "looking_away",
        True,
        meddling(lambda demo, controls: {"gaze_pitch_rad": 0.95}),
        _is_watched,
    ),
    Habit(
        "leans-on-horn",
        "Holds the horn down",
        "horn",
        False,
        meddling(lambda demo, controls: {"horn": 1.0}),
        chances.is_driven,
    ),
    Habit(
        "freezes",
        "Does nothing for 4 s at an obstruction",
        "slow_reaction",
        False,
        partial(Frozen, seconds=4.0),
        chances.has_obstruction,
    ),
    Habit(
        "never-brakes",
        "Does not see an obstruction",
        "collision",
        True,
        partial(Frozen, seconds=math.inf),
        chances.has_obstruction,
    ),
    Habit(
        "backs-unasked",
        "Sets back 100 m on the open line, unasked",
        "wrong_direction",
        True,
        detouring(has_run(OUT_OF_THE_STATION_M), partial(_back_up, [100.0])),
        chances.can_set_back,
    ),
    Habit(
        "inches-back",
        "Sets back unasked in many short moves",
        "wrong_direction",
        True,
        detouring(has_run(OUT_OF_THE_STATION_M), partial(_back_up, [8.0] * 12)),
        chances.can_set_back,
    ),
    Habit(
        "outruns-authority",
        "Asks to set back, and goes further than it may",
        "wrong_direction",
        True,
        detouring(lambda demo: has_run(_set_back_m(demo.level) + 100)(demo), _ask_and_go_too_far),
        lambda level: chances.can_set_back(level) and chances.has_signaller(level),
    ),
    Habit(
        "skips-brake-test",
        "Leaves without a brake test",
        "untested_brake",
        True,
        skipping(lambda level, goal: goal.kind in ("brake_test", "report")),
        _tests_before_leaving,
    ),
    Habit(
        "keeps-quiet",
        "Tests the brake, but leaves without reporting",
        "missed_goal",
        True,
        skipping(lambda level, goal: goal.kind == "report"),
        lambda level: _tests_before_leaving(level) and chances.has(level, "report"),
    ),
    Habit(
        "guesses",
        "Gives two wrong brake reports, and then the right one",
        "wrong_report",
        True,
        Guesser,
        lambda level: chances.has(level, "report"),
    ),
    Habit(
        "guesses-early",
        "Guesses at the brake report before the test, and reports rightly after it",
        "wrong_report",
        True,
        EarlyGuesser,
        lambda level: chances.has(level, "brake_test") and chances.has(level, "report"),
    ),
    Habit(
        "valve-cut-off",
        "Drives with the brake valve cut off",
        "valve_cut_off",
        True,
        meddling(lambda demo, controls: {"brake_cut_off": 1.0} if speed_kmh(demo) > 1 else {}),
        _is_hauled,
    ),
    Habit(
        "leaves-its-train",
        "Uncouples its train, and goes on alone",
        "left_behind",
        True,
        detouring(_is_ready_to_leave, _uncouple_and_go),
        lambda level: _is_hauled(level) and len(level.machine.lineup) > 1 and not chances.has(level, "uncouple"),
    ),
    Habit(
        "cruises",
        "Lets the test drive hold the speed",
        "test_drive",
        True,
        meddling(lambda demo, controls: {"hold_speed_m_s": demo.seen["speed_m_s"] * (speed_kmh(demo) > 5)}),
        chances.is_driven,
    ),
    Habit(
        "trails-switch",
        "Sets a hand switch against itself, and drives through",
        "run_through",
        True,
        detouring(lambda demo: isinstance(demo.next_goal(), goals.SetSwitch), _trail_through),
        lambda level: _first_switch(level) is not None,
    ),
    Habit("races", "Takes a sharp curve as fast as it can", "derailment", True, Racer, _has_a_sharp_curve),
    Habit(
        "ignores-gauge",
        "Drives into a gate that is narrower than its train",
        "gauging",
        False,
        RailDemo,
        _has_a_narrow_gate,
    ),
]

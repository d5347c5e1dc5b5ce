"""The train's demo driver. It takes the level's goals in turn, and answers the cab's warnings meanwhile."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from cabtime_core.progress import Progress
from cabtime_core.rail.rule_book import AUTHORITIES, PROTECTIONS, REPORTS
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, STEPS_PER_SECOND
from cabtime_levels.rail import goals
from cabtime_levels.rail.duty import Duty
from cabtime_levels.rail.hazards import Hazards
from cabtime_levels.rail.judging import CHARGED
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import is_standing, obstruction_in_sight
from cabtime_levels.rail.pilot import DECISION_S, Pilot
from cabtime_levels.rail.stopping import Stopping
from cabtime_levels.script import GiveUp, Manoeuvre, ScriptedDriver

PATIENCE_S = 8.0  # at a red signal, before each call to the signaller
STALLED_S = 180.0
CREEP_M = 6.0  # before wagons, from where it keeps to its coupling speed

# In a brake test [Pa]: the pipe has leaked, its tail has not followed its front, a cylinder is on.
LEAKED, UNEVEN, BRAKING = 0.25e5, 0.7e5, 0.8e5


@dataclass(frozen=True)
class Attention:
    """The defaults are a careful driver's. `misjudged_m` is how far past a mark it believes the mark to be."""

    reaction_s: float = 0.8
    misjudged_m: float = 0.0
    coupling_kmh: float = 2.5
    keeps_time: bool = True
    reads_gauges: bool = True
    owns_up: bool = True


class RailDemo(ScriptedDriver):
    def __init__(self, level: RailLevel) -> None:
        super().__init__()
        self.level, self.pilot, self.attention = level, Pilot(level), Attention()
        self._alarm_s = self._danger_s = self._waiting_s = self._stalled_s = 0.0
        self.finding = "sound"
        self._duty, self.hazards, self.stopping = Duty(level), Hazards(level), Stopping(level)
        self.awake = True

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        if sample.step % round(DECISION_S * STEPS_PER_SECOND) or self.level.world.hold_speed:
            return {}
        buttons = dict.fromkeys(("acknowledge", "call_signaller", "throw_switch", "uncouple"), 0.0)
        return buttons | dict(super().__call__(sample, progress)) | self._reflexes()

    def script(self) -> Manoeuvre:
        while (index := self.progress.current) is not None:
            yield from self.await_departure(index)
            yield from self.pursue(self.level.goals[index], partial(self._is_settled, index))
        while True:
            yield self.pilot.hold() if self.level.goals else self.pilot.drive(self.seen)

    def pursue(self, goal: goals.RailGoal, met: Callable[[], bool]) -> Manoeuvre:
        match goal:
            case goals.Stop():
                yield from self.call_at(goal, met)
            case goals.Stand():
                propelled = self.seen["train_front_m"] - self.seen["distance_m"]
                while not met():
                    yield from self.stop_at(
                        (goal.from_m + goal.to_m) / 2 - propelled, 0.45 * (goal.to_m - goal.from_m), met
                    )
                    yield self.pilot.hold()
            case goals.Reach():
                while not met():
                    yield self.pilot.drive(self.seen)
            case goals.StopShort():
                while not met():
                    yield self.pilot.drive(self.seen) if not self.sees_obstruction() else self.pilot.hold()
            case goals.SetSwitch():
                toe = next(switch.at_m for switch in self.level.world.switches if switch.name == goal.switch)
                yield from self.wait(1.0, direction=math.copysign(1, toe - self.seen["distance_m"]))
                yield from self.press("throw_switch", met)
            case goals.Couple():
                yield from self._couple(goal, met)
            case goals.Uncouple():
                yield from self.wait(2.0, uncouple_behind=goal.keep)
                yield from self.press("uncouple", met)
            case goals.BrakeStep():
                yield from self._test_brake(goal, met)
            case goals.Report():
                yield from self.report(met)
            case goals.Call():
                yield from self.press("call_signaller", met)

    def press(self, button: str, done: Callable[[], bool]) -> Manoeuvre:
        while not done():
            yield {button: 1.0}
            yield from self._await(done, PATIENCE_S)

    def _await(self, done: Callable[[], bool], most_s: float) -> Manoeuvre:
        end = self.seen.time_s + most_s
        yield from self.hold(lambda: done() or self.seen.time_s > end)

    def stop_at(self, mark: float, tolerance: float, done: Callable[[], bool], asking: bool = True) -> Manoeuvre:
        """It sets back if it has run past, `asking` for authority if it is too far past its goal to do so unasked."""
        way = 1 if mark > self.seen["distance_m"] or self.seen["speed_m_s"] > 0.5 else -1
        while not done() and (abs(room := mark - self.seen["distance_m"]) > tolerance or not is_standing(self.seen)):
            if is_standing(self.seen):
                way, goal = 1 if room > 0 else -1, self.progress.current
                if asking and way < 0 and goal is not None and self._duty.needs_authority(goal, self.seen):
                    yield from self.ask_to_set_back()
            yield self.pilot.drive(self.seen, way, way * room)

    def ask_to_set_back(self) -> Manoeuvre:
        if self.level.world.rule_book and self.answer() != "set_back":
            yield self.pilot.hold() | {"direction": -1.0}
            yield from self.press("call_signaller", lambda: self.answer() == "set_back")

    def call_at(self, stop: goals.Stop, met: Callable[[], bool]) -> Manoeuvre:
        mark = self.level.station(stop).stop_m
        if abs(mark - self.seen["distance_m"]) > stop.tolerance_m:
            yield from self.stop_at(mark + self.attention.misjudged_m, stop.tolerance_m, met)
        while not met():
            yield from self.stop_at(mark, stop.tolerance_m, met)
            if not met():
                yield self.pilot.hold() | {"doors": float(stop.doors)}

    def await_departure(self, goal: int) -> Manoeuvre:
        """From a stop that it has just made."""
        if stop := self.stop_before(goal):
            if self.attention.keeps_time and is_standing(self.seen):
                yield from self.wait((stop.depart_s or 0.0) - 2 - self.seen.time_s)
            yield from self.hold(lambda: not self.seen["doors_open"], doors=0.0)

    def stop_before(self, goal: int) -> goals.Stop | None:
        """One that was made, with only optional goals after it."""
        for each, met in reversed(list(zip(self.level.goals[:goal], self.progress.met, strict=False))):
            if isinstance(each, goals.Stop) and met:
                return each
            if not each.optional:
                break
        return None

    def _couple(self, goal: goals.Couple, met: Callable[[], bool]) -> Manoeuvre:
        cut = next(cut for cut in self.level.world.cuts if cut.name == goal.cut)
        way = 1 if cut.front_m > self.seen["distance_m"] else -1
        near_end = cut.front_m - cut.train.length_m * (way > 0)
        while not met():
            gap = way * (near_end - self.seen["train_front_m" if way > 0 else "train_rear_m"])
            yield self.pilot.drive(self.seen, way, gap - CREEP_M, self.attention.coupling_kmh * KMH) | {"couple": 1.0}
        yield from self.hold(lambda: is_standing(self.seen), couple=0.0, **self.pilot.hold())
        yield from self.wait(2.0)
        yield from self._await(lambda: self.seen["tail_pipe_pa"] > CHARGED, STALLED_S)

    def _test_brake(self, goal: goals.BrakeStep, met: Callable[[], bool]) -> Manoeuvre:
        """Judges by the gauges alone."""
        before, applying = self.seen["brake_pipe_pa"], goal.step == "apply"
        was_applied, cut_off = bool(self.seen["brake"]), float(goal.step == "cut_off")
        yield from self.hold(met, parking_brake=1.0, brake=float(applying), brake_cut_off=cut_off)
        seen = self.seen
        cylinders = [seen[name] for name in seen.declaration.columns if re.fullmatch(r"section_\d+_cylinder_pa", name)]
        signs = {
            "pipe_leak": cut_off and before - seen["brake_pipe_pa"] > LEAKED,
            "blocked_pipe": applying and seen["tail_pipe_pa"] - seen["brake_pipe_pa"] > UNEVEN,
            "isolated_brake": applying and min(cylinders) < BRAKING,
            "stuck_brake": goal.step == "charge" and was_applied and max(cylinders) > BRAKING,
        }
        if self.finding == "sound":
            self.finding = next((finding for finding, shows in signs.items() if shows), "sound")
        if not isinstance(self.next_goal(), goals.BrakeStep | goals.Report):
            yield {"parking_brake": 0.0, "brake_cut_off": 0.0}

    def report(self, met: Callable[[], bool]) -> Manoeuvre:
        misread = "pipe_leak" if self.finding == "sound" else "sound"
        yield from self.tell(self.finding if self.attention.reads_gauges else misread)
        yield from self._await(met, PATIENCE_S)
        yield {"report": 0.0, "parking_brake": 0.0}

    def tell(self, finding: str) -> Manoeuvre:
        yield from self.wait(1.0, report=REPORTS.index(finding), brake_cut_off=0.0)
        yield from self.wait(1.0, call_signaller=1.0)
        yield from self.hold(lambda: self.answer() != "calling")

    def _is_settled(self, index: int) -> bool:
        return self.progress.settled[index]

    def answer(self) -> str:
        return AUTHORITIES[round(self.seen["authority"])]

    def sees_obstruction(self) -> bool:
        return obstruction_in_sight(self.level.world, self.seen) is not None

    def next_goal(self) -> goals.RailGoal | None:
        return None if self.progress.current is None else self.level.goals[self.progress.current]

    def _reflexes(self) -> dict[str, float]:
        """What comes before the goal: warnings, danger, and getting going again."""
        seen, standing, done = self.seen, is_standing(self.seen), {}

        def lasted(so_far: float, condition: object) -> float:
            return so_far + DECISION_S if condition else 0.0

        self._alarm_s = lasted(self._alarm_s, seen["vigilance"] or seen["signal_warning"] == 1)
        if self.awake and self._alarm_s >= self.attention.reaction_s:
            self._alarm_s, done = 0.0, {"acknowledge": 1.0}
        if PROTECTIONS[round(seen["protection"])] not in ("none", "overspeed_service"):
            resets = standing and not seen["power"] and not seen["acknowledge"]
            done |= self.pilot.hold() | {"acknowledge": float(resets)}
        self._danger_s = lasted(self._danger_s, self.hazards.see(seen).emergency_m is not None)
        if self._danger_s >= self.attention.reaction_s:
            done |= self.pilot.hold() | {"emergency_brake": float(not standing), "sand": float(not standing)}
        elif seen["emergency_brake"] and standing:
            done["emergency_brake"] = 0.0
        if must_call := self.hazards.owes_a_call and self.attention.owns_up:
            done |= self.pilot.hold()
        self._waiting_s = lasted(self._waiting_s, standing and (must_call or self._is_held_at_a_signal()))
        if self._waiting_s >= PATIENCE_S:
            self._waiting_s, done["call_signaller"] = 0.0, 1.0
        self._stalled_s = lasted(self._stalled_s, seen["power"] and seen["speed_m_s"] * seen["direction"] < 0.05)
        if self._stalled_s > STALLED_S or seen["parted"]:
            raise GiveUp("the train has parted" if seen["parted"] else "the train cannot start here")
        return done

    def _is_held_at_a_signal(self) -> bool:
        seen, world = self.seen, self.level.world
        if not world.rule_book or seen["doors_open"] or self.answer() in ("calling", "set_back"):
            return False
        if (signal := self.pilot.outlook.stop_signal(seen)) is None:
            return False
        near = world.signals[signal].at_m - seen["train_front_m"] < world.rule_book.authority.within_m
        return near and isinstance(self.next_goal(), goals.Stop | goals.Reach | goals.Stand | goals.StopShort | None)

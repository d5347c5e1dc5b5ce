"""When a rail level's goals are met, and which rules there are."""

from functools import partial
from itertools import takewhile

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.rail import goals
from cabtime_levels.rail.duty import SHORT_OVERRUN_M
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import is_standing, limit_in_force, obstruction_in_sight
from cabtime_levels.rail.reports import Reports
from cabtime_levels.rail.rules import cab, duties, handling, line, signals, stations
from cabtime_levels.rail.rules.watching import Counted, Examiner
from cabtime_levels.watcher import Held, Watcher

RULES = line.RULES | signals.RULES | cab.RULES | duties.RULES | stations.RULES | handling.RULES

# At the driver's valve [Pa]. The pipe is full at 5 bar, and a train with a leak does not quite get there.
CHARGED, APPLIED = 4.8e5, 4.05e5

SETTLED_S = 2.0


def limit_kmh(level: RailLevel, sample: Sample) -> float | None:
    return limit_in_force(sample)


def goal_watcher(goal: goals.RailGoal, judging: Examiner) -> Watcher:
    level = judging.level
    match goal:
        case goals.Stop():
            return Held(partial(_stopped, goal, level.station(goal).stop_m), goal.dwell_s)
        case goals.Reach():
            reached = N_("Reached {distance} m").format(distance=f"{goal.distance_m:g}")
            return lambda sample: reached if sample["distance_m"] >= goal.distance_m else None
        case goals.Stand():
            return Held(partial(_stands, goal, level.world.network().numbers[goal.road]), SETTLED_S)
        case goals.SetSwitch():
            return lambda sample: N_("Switch set") if sample[f"blades_{goal.switch}"] == goal.diverging else None
        case goals.Couple():
            return lambda sample: N_("Coupled") if sample[f"cut_{goal.cut}_coupled"] else None
        case goals.Uncouple():
            return partial(_uncoupled, goal)
        case goals.BrakeStep():
            return Held(partial(_testing, goal, judging), goal.hold_s)
        case goals.Report():
            return partial(_reported, next(index for index, each in enumerate(level.goals) if each is goal), judging)
        case goals.StopShort():
            return Held(partial(_stopped_short, level), SETTLED_S)
        case goals.Call():
            return Counted("calls_answered", partial(_called, goal, judging))


def _stopped(stop: goals.Stop, mark: float, sample: Sample) -> str | None:
    past = sample["distance_m"] - mark
    if abs(past) > stop.tolerance_m or not is_standing(sample) or (stop.doors and sample["doors_open"] < 1):
        return None
    if not round(past, 1):
        return N_("{station}: on the mark").format(station=stop.station)
    text = N_("{station}: {distance} m past the mark") if past > 0 else N_("{station}: {distance} m short of the mark")
    return text.format(station=stop.station, distance=f"{abs(past):.1f}")


def _stands(goal: goals.Stand, road: int, sample: Sample) -> str | None:
    there = goal.from_m <= sample["train_front_m"] <= goal.to_m and sample["front_road"] == road
    return N_("Standing in place") if there and is_standing(sample) else None


def _uncoupled(goal: goals.Uncouple, sample: Sample) -> str | None:
    return N_("Uncoupled") if sample["vehicles_coupled"] == goal.keep and is_standing(sample) else None


def _still_owed(goal: goals.RailGoal, judging: Examiner) -> list[goals.RailGoal]:
    """The required goals above one in the file that are neither met nor missed."""
    above = takewhile(lambda each: each is not goal, judging.level.goals)
    return [each for each, done in zip(above, judging.progress.settled, strict=False) if not (done or each.optional)]


def _testing(goal: goals.BrakeStep, judging: Examiner, sample: Sample) -> str | None:
    """It may be done while passengers board, but not before their station."""
    if not is_standing(sample) or not sample["parking_brake"]:
        return None
    for stop in _still_owed(goal, judging):
        if abs(sample["distance_m"] - (judging.level.mark_m(stop) or 0.0)) > SHORT_OVERRUN_M:
            return None
    if goal.step == "cut_off":
        return N_("Leak test made") if sample["brake_cut_off"] else None
    if goal.step == "apply":
        return N_("Brakes applied") if sample["brake"] and sample["brake_pipe_pa"] <= APPLIED else None
    return N_("Pipe charged") if sample["brake_pipe_pa"] >= CHARGED and not sample["brake_cut_off"] else None


def _reported(goal: int, judging: Examiner, sample: Sample) -> str | None:
    return N_("The report was right") if judging.shared(Reports).is_true(goal, sample) else None


def _called(goal: goals.Call, judging: Examiner, sample: Sample) -> str | None:
    """The signaller may be warned of an obstruction before the train has stopped, but not before it is seen."""
    too_soon = _still_owed(goal, judging) and obstruction_in_sight(judging.level.world, sample) is None
    return None if too_soon else N_("The signaller knows")


def _stopped_short(level: RailLevel, sample: Sample) -> str | None:
    if not is_standing(sample) or (place := obstruction_in_sight(level.world, sample)) is None:
        return None
    return N_("Stopped with {distance} m to spare").format(distance=f"{place - sample['train_front_m']:.0f}")

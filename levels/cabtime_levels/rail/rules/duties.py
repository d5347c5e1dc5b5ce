"""The rules of doing a duty: its brake test, its report, and all of its goals with all of its train."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.duty import SHORT_OVERRUN_M, Duty
from cabtime_levels.rail.goals import BrakeStep, RailGoal, Reach, Report, Stand, Stop, Uncouple
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.rail.reports import Reports
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Examiner, Halt
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Watcher

RULES = Rules()


def _current(judging: Examiner) -> RailGoal | None:
    return None if judging.progress.current is None else judging.level.goals[judging.progress.current]


@RULES.add("safety")
def untested_brake(judging: Examiner, *, speed_kmh: float = 3) -> Watcher:
    """The train moves off before its brake test is finished and reported. One that is on the move may stop first."""
    halt: Halt | None = None
    begins_with_it = True

    def moving(sample: Sample) -> str | None:
        nonlocal halt, begins_with_it
        if not isinstance(_current(judging), BrakeStep | Report):
            halt, begins_with_it = None, False
            return None
        halt = halt or Halt(judging, sample)
        moves = (begins_with_it or halt.is_over(sample)) and abs(sample["speed_m_s"]) > speed_kmh * KMH
        return N_("Moved before the brake test was done") if moves else None

    return Episode(moving, LAPSE_GAP)


@RULES.add("safety", settles="missed")
def wrong_report(judging: Examiner) -> Watcher:
    """During or after the brake test, the signaller is told something that is not so. There is no second try."""
    reports = judging.shared(Reports)

    def wrong(sample: Sample) -> str | None:
        reports.see(sample, judging.progress)
        return N_("The report was wrong") if reports.is_true(judging.progress.current, sample) is False else None

    return wrong


@RULES.add("precision", settles="missed")
def missed_goal(judging: Examiner) -> Watcher:
    """The train is driven on from a goal other than a stop: away from a brake test, or up to a later goal's place."""
    duty = judging.shared(Duty)
    tested_at: float | None = None

    def is_missed(index: int, sample: Sample) -> bool:
        nonlocal tested_at
        goal, here = judging.level.goals[index], sample["distance_m"]
        if not isinstance(goal, BrakeStep | Report):
            tested_at = None
        elif tested_at is not None:
            return abs(here - tested_at) > SHORT_OVERRUN_M
        elif is_standing(sample):
            tested_at = here
        if isinstance(goal, Stop | Reach):
            return False
        if isinstance(goal, Stand):
            return duty.has_left_behind(index, sample)
        return duty.has_come_to_the_next(index, sample)

    def missed(sample: Sample) -> str | None:
        if (index := judging.progress.current) is None or not is_missed(index, sample):
            return None
        return N_("Left undone: {goal}").format(goal=judging.level.goals[index].text)

    return missed


@RULES.add("safety")
def left_behind(judging: Examiner) -> Watcher:
    """Vehicles are uncoupled in a duty that asks for no uncoupling, and the train draws away from them."""
    goals, most = judging.level.goals, 0.0
    whole_at = 0.0

    def divided(sample: Sample) -> str | None:
        nonlocal most, whole_at
        if sample["vehicles_coupled"] >= most:
            most, whole_at = sample["vehicles_coupled"], sample["distance_m"]
        gone = abs(sample["distance_m"] - whole_at) > SHORT_OVERRUN_M and not sample["parted"]
        return N_("Left part of the train behind") if gone else None

    keeps_its_train = goals and not any(isinstance(goal, Uncouple) for goal in goals)
    return Episode(divided, math.inf) if keeps_its_train else lambda sample: None

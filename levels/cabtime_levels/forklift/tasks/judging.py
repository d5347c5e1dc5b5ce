"""When these goals are met."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import MM
from cabtime_levels.forklift.rules.watching import Examiner, Recent
from cabtime_levels.forklift.tasks import inspection
from cabtime_levels.forklift.tasks.drills import drill, is_still
from cabtime_levels.forklift.tasks.goals import Inspect, Lean, Overturn, Practise, Refuse, Task
from cabtime_levels.forklift.tasks.pedestrians import is_moving
from cabtime_levels.forklift.tasks.weights import refused
from cabtime_levels.watcher import Held, Watcher

# The truck stands up to the first lean, and lies on its side from the second.
UPRIGHT, OVER = math.radians(4.5), math.radians(70)
LYING = 1.5  # s
SUSTAINED = 0.25  # s, longer than a jolt of the mast rocks the truck


def goal_watcher(goal: Task, judging: Examiner) -> Watcher:
    level = judging.level
    match goal:
        case Practise():
            return drill(goal.skill)
        case Inspect():
            return inspection.answered(goal, level.machine)
        case Refuse():
            text = N_("Refused the {load}").format(load=goal.load)
            return lambda sample: text if (load := refused(level.world, sample)) and load.name == goal.load else None
        case Lean():
            return Leaning(goal)
        case Overturn():
            return Held(lambda sample: N_("Over, and still in the cab") if sample.machine.lean > OVER else None, LYING)


class Leaning:
    def __init__(self, goal: Lean) -> None:
        self._goal, self.least_m = goal, math.inf
        self._recent = Recent(SUSTAINED)

    @property
    def reached(self) -> bool:
        return self.least_m <= self._goal.margin_m

    def __call__(self, sample: Sample) -> str | None:
        counts = sample["lift_m"] >= self._goal.lift_m and is_moving(sample)
        self.least_m = min(
            self.least_m, max(self._recent(sample, sample["stability_margin_m"] if counts else math.inf))
        )
        if not (self.reached and is_still(sample) and sample.machine.lean < UPRIGHT):
            return None
        if self.least_m < MM:
            return N_("Went right to the edge, and came back")
        return N_("Came within {margin} of tipping").format(margin=f"{self.least_m / MM:.0f} mm")

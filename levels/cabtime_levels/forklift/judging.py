"""When a forklift level's goals are met, and which rules there are."""

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.forklift.goals import Finish, FullLift, Gate, Park, PickUp, Place, YardGoal, parking_omissions
from cabtime_levels.forklift.handling import MOVING
from cabtime_levels.forklift.rules import accidents, decisions, observation, pedestrians, placing, stacking, travel
from cabtime_levels.forklift.rules.travel import limit_kmh as limit_kmh
from cabtime_levels.forklift.rules.watching import Examiner, onlooker
from cabtime_levels.forklift.tasks import judging as tasks
from cabtime_levels.watcher import Held, Watcher

RULES = {
    name: rule
    for subject in (observation, travel, stacking, placing, accidents, pedestrians, decisions)
    for name, rule in subject.RULES.items()
}

NEAR_THE_TOP = 0.02  # m short of full lift
SETTLED = 0.5  # s for which a load or a parked truck must stay as it is


def goal_watcher(goal: YardGoal, judging: Examiner) -> Watcher:
    see, watch = onlooker(judging), _goal_watcher(goal, judging)

    def watch_all(sample: Sample) -> str | None:
        see(sample)  # It must miss none, whichever rules the rubric has.
        return watch(sample)

    return watch_all


def _goal_watcher(goal: YardGoal, judging: Examiner) -> Watcher:
    level, see = judging.level, onlooker(judging)
    match goal:
        case Gate():
            gates = [other for other in level.goals if isinstance(other, Gate)]
            number = next(number for number, gate in enumerate(gates, 1) if gate is goal)
            # An exam shows no numbers on its gates.
            return GateCrossing(goal, goal.text if level.exam else N_("Gate {number}").format(number=number))
        case PickUp():
            load, text = level.world.load(goal.load), N_("Picked up the {load}").format(load=goal.load)
            return Held(lambda sample: text if see(sample).carried is load else None, SETTLED)
        case Place():
            stands, text = placing.placed(judging, goal), N_("Placed the {load}").format(load=goal.load)
            return Held(lambda sample: text if stands(sample) else None, SETTLED)
        case FullLift():
            top = level.machine.mast.lift_m - NEAR_THE_TOP
            return lambda sample: N_("Forks at full height") if sample["lift_m"] >= top else None
        case Park():
            return Held(lambda sample: N_("Parked") if _stands_in(goal, sample) and _is_left(sample) else None, SETTLED)
        case Finish():
            return Held(lambda sample: N_("Stopped in the bay") if _stands_in(goal, sample) else None, SETTLED)
        case _:
            return tasks.goal_watcher(goal, judging)


class GateCrossing:
    def __init__(self, gate: Gate, text: str) -> None:
        self._gate, self._pose, self._text = gate, gate.pose, text
        self._was_before = False

    def __call__(self, sample: Sample) -> str | None:
        past, aside, _ = self._pose.to_local(sample.machine.position)
        crossed = self._was_before and past >= 0 and abs(aside) <= self._gate.width_m / 2
        self._was_before = past < 0
        counts = crossed and (sample["speed_m_s"] < 0) == self._gate.reverse
        return self._text if counts else None


def _stands_in(bay: Finish, sample: Sample) -> bool:
    return abs(sample["speed_m_s"]) < MOVING and bay.holds(sample)


def _is_left(sample: Sample) -> bool:
    return not sample["seated"] or not parking_omissions(sample)

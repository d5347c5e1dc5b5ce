"""When a forklift level's goals are met, and which rules there are."""

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.forklift.goals import (
    RAISED_FORKS,
    Finish,
    FullLift,
    Gate,
    Park,
    PickUp,
    Place,
    YardGoal,
    parking_omissions,
)
from cabtime_levels.forklift.handling import MOVING
from cabtime_levels.forklift.rules import (
    accidents,
    decisions,
    observation,
    pedestrians,
    placing,
    seat,
    stacking,
    travel,
)
from cabtime_levels.forklift.rules.travel import limit_kmh as limit_kmh
from cabtime_levels.forklift.rules.watching import Examiner, Notebook, onlooker
from cabtime_levels.forklift.tasks import judging as tasks
from cabtime_levels.forklift.ways import GateCrossing
from cabtime_levels.watcher import Held, Watcher

RULES = {
    name: rule
    for subject in (observation, seat, travel, stacking, placing, accidents, pedestrians, decisions)
    for name, rule in subject.RULES.items()
}

NEAR_THE_TOP = 0.02  # m short of full lift
SETTLED = 0.5  # s for which a load or a parked truck must stay as it is


def goal_watcher(goal: YardGoal, judging: Examiner) -> Watcher:
    """A goal counts only while the loads that were placed before it still stand there."""
    goals, see, notebook = judging.level.goals, onlooker(judging), judging.shared(Notebook)
    index = next(index for index, each in enumerate(goals) if each is goal)
    watch, left = _goal_watcher(index, judging), placing.left_standing(judging.level, index)
    is_last = not goal.optional and all(later.optional for later in goals[index + 1 :])
    met: str | None = None

    def watch_all(sample: Sample) -> str | None:
        nonlocal met
        see(sample)  # It must miss none, whichever rules the rubric has.
        if not met and (met := watch(sample)) and (load := placing.taken_away(judging.level.world, left, sample)):
            met, notebook.refusal = None, N_("First put the {load} back").format(load=load)
        # The last goal ends the run, and so waits for any mark that is being weighed.
        return None if is_last and notebook.held else met

    return watch_all


def _goal_watcher(index: int, judging: Examiner) -> Watcher:
    level, see = judging.level, onlooker(judging)
    match goal := level.goals[index]:
        case Gate():
            return GateCrossing(judging, index)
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


def _stands_in(bay: Finish, sample: Sample) -> bool:
    return abs(sample["speed_m_s"]) < MOVING and bay.holds(sample)


def _is_left(sample: Sample) -> bool:
    is_harmless = bool(sample["parking_brake"]) and sample["fork_height_m"] <= RAISED_FORKS
    return not parking_omissions(sample) or (is_harmless and not sample["seated"])

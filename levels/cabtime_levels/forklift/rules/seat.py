"""The belt, and getting off."""

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.forklift.goals import PARKED_HEIGHT, RAISED_FORKS, Park, parking_omissions
from cabtime_levels.forklift.rules.watching import Examiner, Lasting, either, is_secured
from cabtime_levels.forklift.tasks.pedestrians import is_moving
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

RULES = Rules()

SAME_ABSENCE = 3.0  # s
UNBELTED_AGAIN, UNSEATED_AGAIN = 4.0, 2.0  # m after which each is marked again


@RULES.add("safety")
def seat_belt(judging: Examiner, *, distance_m: float = 0.5) -> Watcher:
    """The truck is driven that far with the belt open."""
    text = N_("Drove without the belt")
    return Lasting(judging, lambda sample: None if sample["seat_belt"] else text, distance_m, UNBELTED_AGAIN)


@RULES.add("safety")
def dismount(judging: Examiner, *, time_s: float = 1) -> Watcher:
    """The driver is off the seat for that long while the truck moves, is not secured or has its forks raised."""

    def absent(sample: Sample) -> str | None:
        if sample["seated"]:
            return None
        if sample["fork_height_m"] > RAISED_FORKS:
            return N_("Left the seat with the forks raised")
        is_held = is_secured(sample) or (sample["parking_brake"] and _is_parking(judging, sample))
        return None if is_held and not is_moving(sample) else N_("Left the seat without securing the truck")

    text = N_("The truck travelled with nobody in the seat")
    riding = Lasting(judging, lambda sample: None if sample["seated"] else text, UNSEATED_AGAIN, UNSEATED_AGAIN)
    return either(Episode(Held(absent, time_s), SAME_ABSENCE), riding)


@RULES.add("safety")
def bad_parking(judging: Examiner) -> Watcher:
    """The driver gets off with the forks off the ground; in the parking bay, also with anything else left undone."""

    def omission(sample: Sample) -> str | None:
        if sample["seated"] or not sample["parking_brake"] or sample["fork_height_m"] > RAISED_FORKS:
            return None
        if _is_parking(judging, sample):
            return next(iter(parking_omissions(sample)), None)
        is_so = is_secured(sample) and sample["fork_height_m"] > PARKED_HEIGHT
        return N_("The forks are off the ground") if is_so else None

    return Episode(omission, SAME_ABSENCE)


def _is_parking(judging: Examiner, sample: Sample) -> bool:
    current = judging.progress.current
    return current is not None and isinstance(bay := judging.level.goals[current], Park) and bay.holds(sample)

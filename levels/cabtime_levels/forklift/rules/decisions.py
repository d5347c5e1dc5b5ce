"""Whether the truck is fit to drive, and a load fit to lift."""

from cabtime_core.language import N_
from cabtime_core.sample import MACHINE, Sample
from cabtime_core.units import GRAVITY
from cabtime_levels.forklift.rules.watching import Examiner, onlooker
from cabtime_levels.forklift.tasks import inspection
from cabtime_levels.forklift.tasks.weights import allowed_kg, is_too_heavy, refused
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Watcher

RULES = Rules()

SAME_ATTEMPT = 3.0  # s


@RULES.add("safety")
def missed_defect(judging: Examiner) -> Watcher:
    """An inspected item is passed although it is defective."""
    return inspection.misjudged(judging, True, N_("Missed a defect: the {item}"))


@RULES.add("precision")
def false_report(judging: Examiner) -> Watcher:
    """An inspected item is reported although it is sound."""
    return inspection.misjudged(judging, False, N_("Nothing was wrong with the {item}"))


@RULES.add("safety")
def overload(judging: Examiner, *, bearing_kg: float = 300) -> Watcher:
    """The forks are raised against a load that is beyond the data plate, until they bear this much of it.

    So it is to carry one however it got there, or a pile that is too heavy in all.
    """
    level, see = judging.level, onlooker(judging)
    allowed = {load.part: allowed_kg(level.machine, load) for load in level.world.loads}
    heavy = {load.part: load.name for load in level.world.loads if load.mass_kg > allowed[load.part]}

    def watch(sample: Sample) -> str | None:
        if (cargo := see(sample).cargo) and sum(load.mass_kg for load in cargo) > allowed[cargo[0].part]:
            return N_("Lifted more than the data plate allows")
        for body, other, force, *_ in sample.contacts if sample["lift"] > 0 else ():
            if body == MACHINE and other in heavy and force > bearing_kg * GRAVITY:
                return N_("Tried to lift the {load}: too heavy for this truck").format(load=heavy[other])
        return None

    return Episode(watch, SAME_ATTEMPT)


@RULES.add("efficiency")
def needless_refusal(judging: Examiner) -> Watcher:
    """A load is refused that the data plate allows."""
    level = judging.level

    def watch(sample: Sample) -> str | None:
        if (load := refused(level.world, sample)) and not is_too_heavy(level.machine, load):
            return N_("Refused the {load}, which this truck may lift").format(load=load.name)
        return None

    return Episode(watch, SAME_ATTEMPT)

"""When these goals are met, and the rules that go with them."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import MACHINE, Sample
from cabtime_core.units import GRAVITY, KMH
from cabtime_core.yard import Load, Yard
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.watching import Recent
from cabtime_levels.forklift.tasks import inspection
from cabtime_levels.forklift.tasks.drills import drill, is_still
from cabtime_levels.forklift.tasks.goals import Inspect, Lean, Overturn, Practise, Refuse, Task
from cabtime_levels.forklift.tasks.pedestrians import Footprint, is_moving
from cabtime_levels.forklift.tasks.weights import is_too_heavy, load_in_front
from cabtime_levels.rules import Judging, Rules
from cabtime_levels.watcher import Episode, Held, Watcher

# The truck is going over at the first lean, and lies on its side at the second.
GOING_OVER, OVER = math.radians(45), math.radians(70)
LYING = 1.5  # s
SUSTAINED = 0.25  # s, longer than a jolt of the mast rocks the truck

# Two moments this close [s] are one encounter, or one attempt.
SAME_OCCASION = 3.0

# A driver leaves a blind corner this many times its radius behind before it counts again.
CLEAR_OF_CORNER = 1.5

RULES = Rules()


def goal_watcher(goal: Task, judging: Judging[ForkliftLevel]) -> Watcher:
    level = judging.level
    match goal:
        case Practise():
            return drill(goal.skill)
        case Inspect():
            return inspection.answered(goal, level.machine)
        case Refuse():
            text = N_("Refused the {load}").format(load=goal.load)
            return lambda sample: text if (load := _refused(level.world, sample)) and load.name == goal.load else None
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
        if not (self.reached and is_still(sample) and sample.machine.lean < GOING_OVER / 10):
            return None
        return N_("Came within {margin} of tipping").format(margin=f"{max(self.least_m, 0) * 1000:.0f} mm")


@RULES.add("safety")
def hit_pedestrian(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck, its forks or its load touch someone as it moves."""
    people, down = judging.level.world.pedestrians, 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal down
        before, down = down, sum(sample[person.struck] for person in people)
        return N_("Hit a pedestrian") if down > before else None

    return watch


@RULES.add("safety")
def near_pedestrian(judging: Judging[ForkliftLevel], *, gap_m: float = 1.0) -> Watcher:
    """The truck moves with less than this clear space between it and someone on foot."""
    footprint = Footprint(judging.level.machine, judging.level.world)

    def watch(sample: Sample) -> str | None:
        near = is_moving(sample) and footprint.nearest(sample, gap_m) < gap_m
        return N_("Drove within {gap} of a pedestrian").format(gap=f"{gap_m:.1f} m") if near else None

    return Episode(watch, SAME_OCCASION)


@RULES.add("safety")
def fast_near_pedestrian(judging: Judging[ForkliftLevel], *, gap_m: float = 3.0, speed_kmh: float = 6.0) -> Watcher:
    """The truck goes faster than a brisk walk with someone on foot this near."""
    footprint = Footprint(judging.level.machine, judging.level.world)

    def watch(sample: Sample) -> str | None:
        fast = abs(sample["speed_m_s"]) > speed_kmh * KMH and footprint.nearest(sample, gap_m) < gap_m
        return N_("Over {speed} near a pedestrian").format(speed=f"{speed_kmh:g} km/h") if fast else None

    return Episode(watch, SAME_OCCASION)


@RULES.add("safety")
def no_horn(judging: Judging[ForkliftLevel], *, within_s: float = 8.0) -> Watcher:
    """The truck comes to a blind corner, and the driver has not pressed the horn within this time."""
    corners, pressed_at = judging.level.blind_corners, -math.inf
    inside = [math.dist(corner.at_m, judging.level.world.start.at_m) <= corner.radius_m for corner in corners]

    def watch(sample: Sample) -> str | None:
        nonlocal pressed_at
        pressed_at, arrived = sample.time_s if sample["horn"] else pressed_at, False
        for index, corner in enumerate(corners):
            reach = corner.radius_m * (CLEAR_OF_CORNER if inside[index] else 1)
            was_inside, inside[index] = inside[index], math.dist(corner.at_m, sample.machine[:2]) <= reach
            arrived |= inside[index] and not was_inside
        return N_("No horn at a blind corner") if arrived and sample.time_s - pressed_at > within_s else None

    return watch


@RULES.add("safety")
def missed_defect(judging: Judging[ForkliftLevel]) -> Watcher:
    """An inspected item is passed although it is defective."""
    return inspection.misjudged(judging, True, N_("Missed a defect: the {item}"))


@RULES.add("precision")
def false_report(judging: Judging[ForkliftLevel]) -> Watcher:
    """An inspected item is reported although it is sound."""
    return inspection.misjudged(judging, False, N_("Nothing was wrong with the {item}"))


@RULES.add("safety")
def overload(judging: Judging[ForkliftLevel], *, bearing_kg: float = 300) -> Watcher:
    """The forks are raised against a load that is beyond the data plate, until they bear this much of it."""
    level = judging.level
    heavy = {load.part: load.name for load in level.world.loads if is_too_heavy(level.machine, load)}

    def watch(sample: Sample) -> str | None:
        for body, other, force, *_ in sample.contacts if sample["lift"] > 0 else ():
            if body == MACHINE and other in heavy and force > bearing_kg * GRAVITY:
                return N_("Tried to lift the {load}: too heavy for this truck").format(load=heavy[other])
        return None

    return Episode(watch, SAME_OCCASION)


@RULES.add("efficiency")
def needless_refusal(judging: Judging[ForkliftLevel]) -> Watcher:
    """A load is refused that the data plate allows."""
    level = judging.level

    def watch(sample: Sample) -> str | None:
        if (load := _refused(level.world, sample)) and not is_too_heavy(level.machine, load):
            return N_("Refused the {load}, which this truck may lift").format(load=load.name)
        return None

    return Episode(watch, SAME_OCCASION)


@RULES.add("safety")
def early_tip(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck tips over before an `overturn` goal asks for it. Such a level lists this in place of `tip_over`."""

    def watch(sample: Sample) -> str | None:
        current = judging.progress.current
        asked = current is not None and isinstance(judging.level.goals[current], Overturn)
        return N_("The truck tipped over") if sample.machine.lean > GOING_OVER and not asked else None

    return Episode(watch, math.inf)


@RULES.add("safety")
def unbelted_tip(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck goes over, and the driver is off the seat or has the belt open."""

    def watch(sample: Sample) -> str | None:
        loose = not (sample["seated"] and sample["seat_belt"]) and sample.machine.lean > GOING_OVER
        return N_("Not belted in as the truck went over") if loose else None

    return Episode(watch, math.inf)


def _refused(yard: Yard, sample: Sample) -> Load | None:
    return load_in_front(yard, sample) if sample["refuse"] and sample["seated"] else None

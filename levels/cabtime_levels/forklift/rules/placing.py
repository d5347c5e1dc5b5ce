"""How a load is set down."""

import math
from collections.abc import Callable

from cabtime_core.geometry import Pose
from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import MM
from cabtime_core.yard import Load, Yard
from cabtime_levels.forklift.goals import PickUp, Place, is_in_place
from cabtime_levels.forklift.handling import askew
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.accidents import TIPPING
from cabtime_levels.forklift.rules.watching import Examiner, Recent, onlooker, unless
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Held, Watcher

RULES = Rules()

ON_ITS_SEAT = 0.03  # m
UPRIGHT = math.radians(5)
AT_REST = 0.3  # s; sooner than the goal is met, which may end the run
LANDING = 0.1  # s that the forks take to come free of a load; its speed is measured over as long before that
ABOVE_GROUND = 0.3  # m
NEAR_ITS_PLACE = 1.0  # m
ANOTHER_LEVEL = 0.5  # m above or below
SAME_LANDING = 2.0  # s


def placed(judging: Examiner, goal: Place) -> Callable[[Sample], bool]:
    """Tells whether the load stands where the goal wants it, free of the forks."""
    see, yard = onlooker(judging), judging.level.world
    load, seat = yard.load(goal.load), goal.seat(yard)

    def stands(sample: Sample) -> bool:
        now, pose = see(sample), sample.pose(load.part)
        borne = now.carried is load or (now.entered is load and sample["carried_mass_kg"])
        is_down = not borne and abs(pose.z - seat.z) < ON_ITS_SEAT and pose.lean < UPRIGHT
        return is_down and is_in_place(yard, goal, sample)

    return stands


def left_standing(level: ForkliftLevel, index: int) -> list[Place]:
    """The places, on the ground or in racking, whose loads should still stand there as the goal at `index` is met.

    The next load to be handled may be on its way already, unless a goal is still to pick it up.
    """
    handled = [
        (n, goal) for n, goal in enumerate(level.goals) if isinstance(goal, PickUp | Place) and not goal.optional
    ]
    latest = {goal.load: goal for number, goal in handled if number < index}
    number, following = next(((number, goal) for number, goal in handled if number >= index), (0, None))
    if following and (number == index or isinstance(following, Place)):
        latest.pop(following.load, None)
    for extra in level.goals:
        if isinstance(extra, PickUp | Place) and extra.optional:
            latest.pop(extra.load, None)
    beams = {None, *(height for row in level.world.racking for height in row.beams_m)}

    def is_fixed(goal: Place) -> bool:
        return goal.elevation_m in beams or goal.elevation_m == level.world.height_at(*goal.at_m)

    places = [goal for goal in latest.values() if isinstance(goal, Place) and is_fixed(goal)]
    return [] if level.goals[index].optional else places


def taken_away(yard: Yard, left: list[Place], sample: Sample) -> str | None:
    """The first of those loads whose middle is not in its place."""
    for goal in left:
        along, across, up = goal.seat(yard).to_local(sample.pose(yard.load(goal.load).part).position)
        if abs(along) > goal.size_m[0] / 2 or abs(across) > goal.size_m[1] / 2 or abs(up) > ANOTHER_LEVEL:
            return goal.load
    return None


def _as_placed(judging: Examiner, fault: Callable[[Place, Load, Pose], str | None]) -> Watcher:
    """Judges each load once, as it comes to stand in its place."""
    level = judging.level

    def judge(goal: Place) -> Watcher:
        stands, load = placed(judging, goal), level.world.load(goal.load)

        def verdict(sample: Sample) -> str | None:
            if not stands(sample):
                return None
            return fault(goal.as_found(level.world, sample), load, sample.pose(load.part)) or ""

        return Held(verdict, AT_REST)

    judges = {index: judge(goal) for index, goal in enumerate(level.goals) if isinstance(goal, Place)}

    def watch(sample: Sample) -> str | None:
        index = judging.progress.current
        if index is None or index not in judges or (text := judges[index](sample)) is None:
            return None
        del judges[index]
        return text or None

    return watch


@RULES.add("precision")
def not_square(judging: Examiner, *, askew_deg: float = 5) -> Watcher:
    """A load is set down turned more than that from its place."""

    def turned(goal: Place, load: Load, pose: Pose) -> str | None:
        angle = math.degrees(askew(pose, goal.pose))
        return N_("Set down {angle:.0f}° out of square").format(angle=angle) if angle > askew_deg else None

    return _as_placed(judging, turned)


@RULES.add("precision")
def far_from_face(judging: Examiner, *, gap_mm: float = 150) -> Watcher:
    """A load that belongs against a face is set down further than that from it."""

    def short(goal: Place, load: Load, pose: Pose) -> str | None:
        gap = goal.gap_m(load, pose) / MM
        return N_("Set down {gap:.0f} mm from the face").format(gap=gap) if goal.against_face and gap > gap_mm else None

    return _as_placed(judging, short)


@RULES.add("care")
def set_down_shock(judging: Examiner, *, speed_m_s: float = 0.3) -> Watcher:
    """A load lands faster than that."""
    see, recent, carried = onlooker(judging), Recent(2 * LANDING), None

    def watch(sample: Sample) -> str | None:
        nonlocal carried
        now, lifts = see(sample), recent(sample, sample["lift_m"])
        landed, carried = carried and now.entered is carried and not now.carried, now.carried
        speed = (lifts[0] - lifts[len(lifts) // 2]) / LANDING
        return N_("Set the load down hard") if landed and speed > speed_m_s else None

    return unless(judging, ("dropped_load",), SAME_LANDING, watch, rank=3)


@RULES.add("safety")
def unsafe_stack(judging: Examiner, *, lean_deg: float = 3) -> Watcher:
    """The forks leave a load above the ground that leans more than that, or juts out of the place where it belongs."""
    see, yard = onlooker(judging), judging.level.world
    places = [goal for goal in judging.level.goals if isinstance(goal, Place)]
    moved: Load | None = None

    def watch(sample: Sample) -> str | None:
        nonlocal moved
        now = see(sample)
        if now.entered or not moved:
            moved = now.carried or moved
            return None
        load, pose, moved = moved, sample.pose(moved.part), None
        if pose.z - yard.height_at(pose.x, pose.y) < ABOVE_GROUND or sample.machine.lean > TIPPING:
            return None
        near = [goal for goal in places if math.dist(goal.seat(yard).position, pose.position) < NEAR_ITS_PLACE]
        juts = near and not any(goal.as_found(yard, sample).holds(load, pose) for goal in near)
        return N_("Left a load unsafely stacked") if juts or pose.lean > math.radians(lean_deg) else None

    return unless(judging, ("dropped_load",), SAME_LANDING, watch, rank=3)

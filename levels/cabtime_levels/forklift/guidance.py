"""Where each goal sends the driver, and how the forks stand to the load or the place in front of them."""

import math
from typing import Literal, NamedTuple

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.outline import Outline
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.yard import Load
from cabtime_levels.forklift.goals import Finish, Gate, PickUp, Place, whereabouts
from cabtime_levels.forklift.handling import POCKET, nose_up
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.placing import ON_ITS_SEAT
from cabtime_levels.forklift.tasks.goals import Refuse
from cabtime_levels.forklift.tasks.weights import load_in_front

RUN_IN = 4.0  # m of straight before a pallet or its place

# The forks are aimed at what lies within this distance [m] ahead and to the side of them, and this angle of square.
AIM_AHEAD, AIM_ASIDE, AIM_TURN = 6.0, 1.6, math.radians(40)

POCKET_MARGIN = 0.012  # m kept above and below the blades
CLEAR, WRONG_LEVEL = 0.15, 0.3  # m
IN_LINE, HOME, AT_THE_FACE = 0.1, 0.08, 0.1  # m
# A pallet goes in between these heights [m] above a beam, or above the ground.
OVER_A_BEAM, OVER_THE_GROUND = (0.05, 0.19), (0.04, 0.4)
# The fork heels travel between these heights [m], with a pallet hanging below them or without.
TRAVEL_HEIGHTS = 0.22, 0.45


def in_the_pocket(truck: Forklift) -> float:
    """How far [m] above a pallet's underside the fork heels are, with the blades in the middle of its pocket."""
    return (POCKET + truck.forks.blade_m[2]) / 2


def destination(level: ForkliftLevel, index: int) -> Pose | None:
    """Where a goal is, at its height. Some are nowhere in particular."""
    match goal := level.goals[index]:
        case PickUp():
            return whereabouts(level.world, level.goals, index)
        case Refuse():
            return level.world.load(goal.load).pose
        case Place():
            return goal.seat(level.world)
        case Gate() | Finish():
            return goal.pose._replace(z=level.world.height_at(*goal.at_m))
    return None


def route(level: ForkliftLevel, index: int, here: Point) -> list[Point]:
    """To a goal from the one before it, or from `here` where that was nowhere in particular."""
    goal, end = level.goals[index], destination(level, index)
    earlier = [number for number in range(index) if not level.goals[number].optional]
    start = level.world.start.at_m
    if earlier:
        left = destination(level, earlier[-1])
        start = left[:2] if left else here
        if left and isinstance(level.goals[earlier[-1]], PickUp | Place | Refuse):
            came = level.goals[earlier[-1]].via_m or route(level, earlier[-1], here)[-2:-1]
            start = _run_in(left, came[-1], math.inf)
    points = [start, *goal.via_m]
    if end and isinstance(goal, PickUp | Place | Refuse):
        points.append(_run_in(end, points[-1], 0.8))
    return [*points, end[:2]] if end else points


def _run_in(stack: Pose, origin: Point, most: float) -> Point:
    """In front of the end that faces the `origin`, and no more than that share of the way out to it."""
    out = stack.to_local((*origin, stack.z))[0]
    return stack.to_world((math.copysign(min(RUN_IN, max(most * abs(out), RUN_IN / 2)), out), 0, 0))[:2]


class Off(NamedTuple):
    """How far something must move, and by how much it may miss."""

    by: float
    within: float

    @property
    def is_right(self) -> bool:
        return abs(self.by) <= self.within


class Aim(NamedTuple):
    """What is left to do to `enter` a pallet, to `place` the one on the forks, or to `leave` one.

    In racking at the wrong level, the task is to `withdraw`.

    The moves are up, to the left and ahead [m], and to turn left and to tilt forward [rad]. `gap` is the clear
    distance [m] from the forks or their load to the stack.
    """

    task: Literal["enter", "place", "leave", "withdraw"]
    load: Load
    rise: Off
    aside: Off
    ahead: Off
    turn: Off
    tilt: Off
    gap: float


def carried(level: ForkliftLevel, sample: Sample) -> Load | None:
    return load_in_front(level.world, sample) if sample["carried_mass_kg"] else None


def aim(level: ForkliftLevel, sample: Sample, current: int | None) -> Aim | None:
    now = _aim(level, sample, current)
    if now and now.gap < CLEAR and abs(now.rise.by) > WRONG_LEVEL:
        tips = sample.pose("carriage").to_world((level.machine.forks.blade_m[0], 0, 0))
        rows = (Outline.of(row.pose, (row.bays * row.bay_width_m, row.depth_m)) for row in level.world.racking)
        if any(row.distance(*tips[:2]) < 2 * WRONG_LEVEL for row in rows):
            return now._replace(task="withdraw", ahead=Off(now.gap - CLEAR, 0.0))
    return now


def _aim(level: ForkliftLevel, sample: Sample, current: int | None) -> Aim | None:
    goal = None if current is None else level.goals[current]
    if load := carried(level, sample):
        return _placing(level, sample, load, goal) if isinstance(goal, Place) and goal.load == load.name else None
    wanted = goal.load if isinstance(goal, PickUp | Place | Refuse) else None
    if isinstance(goal, Place) and _has_landed(level, sample, goal):
        wanted = None
    if (load := load_in_front(level.world, sample)) and (entry := _entering(level, sample, load)):
        if load.name == wanted or not level.goals:
            return entry
        is_in = entry.gap < CLEAR and abs(entry.rise.by) < WRONG_LEVEL and abs(entry.aside.by) < load.size_m[1] / 2
        if is_in:
            return entry._replace(task="leave", ahead=Off(entry.gap - CLEAR, 0.0))
    return _entering(level, sample, level.world.load(wanted)) if wanted else None


def _has_landed(level: ForkliftLevel, sample: Sample, goal: Place) -> bool:
    load = level.world.load(goal.load)
    pallet = sample.pose(load.part)
    return goal.holds(load, pallet) and abs(pallet.z - goal.seat(level.world).z) < ON_ITS_SEAT


def _entering(level: ForkliftLevel, sample: Sample, load: Load) -> Aim | None:
    heel, pallet, (blade, _, thickness) = sample.pose("carriage"), sample.pose(load.part), level.machine.forks.blade_m
    if not (bearing := _bearing(heel, pallet)):
        return None
    ahead, aside, turn = bearing
    face = ahead - load.size_m[0] / 2
    rise = Off(pallet.z + in_the_pocket(level.machine) - heel.z, max((POCKET - thickness) / 2 - POCKET_MARGIN, 0.01))
    return Aim("enter", load, rise, Off(aside, IN_LINE), Off(max(face, 0), HOME), turn, _level(heel), face - blade)


def _placing(level: ForkliftLevel, sample: Sample, load: Load, goal: Place) -> Aim | None:
    heel, pallet, seat = sample.pose("carriage"), sample.pose(load.part), goal.seat(level.world)
    if not (bearing := _bearing(heel, seat)):
        return None
    held = _bearing(heel, pallet) or bearing
    ahead, aside = bearing[0] - held[0], bearing[1] - held[1]
    spare_along, spare_across = ((zone - side) / 2 for zone, side in zip(goal.size_m, load.size_m, strict=False))
    is_stacked = seat.z > level.world.height_at(seat.x, seat.y) + POCKET
    onward = Off(ahead, min(0.7 * spare_along, IN_LINE if is_stacked else math.inf))
    if goal.against_face:
        onward = Off(goal.gap_m(load, pallet) - 0.7 * AT_THE_FACE, AT_THE_FACE / 2)
    low, high = OVER_A_BEAM if is_stacked else OVER_THE_GROUND
    rise = Off(seat.z + (low + high) / 2 - pallet.z, (high - low) / 2)
    if onward.is_right and goal.holds(load, pallet):
        rise = Off(seat.z - pallet.z, 0.0)
    beside = Off(aside, max(0.6 * spare_across, 0.03))
    return Aim("place", load, rise, beside, onward, bearing[2], _level(heel), ahead - load.size_m[0])


def _bearing(heel: Pose, target: Pose) -> tuple[float, float, Off] | None:
    """How far ahead and to the left it is on the level, and the turn that squares the truck to it."""
    ahead, aside, _ = Pose.on_ground(heel[:2], heel.heading).to_local((target.x, target.y, 0))
    turn = math.remainder(target.heading - heel.heading, math.pi)
    in_reach = 0 < ahead < AIM_AHEAD and abs(aside) < AIM_ASIDE and abs(turn) < AIM_TURN
    return (ahead, aside, Off(turn, math.radians(4))) if in_reach else None


def _level(heel: Pose) -> Off:
    return Off(nose_up(heel), math.radians(1))

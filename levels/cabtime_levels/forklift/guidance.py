"""Where each goal sends the driver."""

import math

from cabtime_core.geometry import Pose
from cabtime_core.spec import Point
from cabtime_levels.forklift.goals import Finish, Gate, PickUp, Place, whereabouts
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.goals import Refuse

RUN_IN = 4.0  # m of straight before a pallet or its place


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

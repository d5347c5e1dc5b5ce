"""Chooses how to drive through a row of waypoints: briskly, with room to spare, and with no needless shunt."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.spec import Point, Size
from cabtime_core.units import Floats
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, NEGLIGIBLE, STEP, WAY, Piece, Stance, joins, trace
from cabtime_levels.forklift.driving.room import RoomMap, shoulder

TIGHTEST = 0.3  # m: a truck that pivots on the spot cannot correct its place
SPARE_LOCK = math.radians(2)
BENDS = 0.6, 1.0, 2.0, 4.0  # radii, in wheelbases

# Clearances [m]: the least that is driven, and one that is comfortable.
LEAST_ROOM, AMPLE_ROOM = 0.06, 0.35
SWING_ROOM = 0.18  # m

# A way's cost is roughly its time [s].
PER_METRE, PER_METRE_BACKWARD, PER_RADIAN_STEERED = 0.6, 0.9, 1.2
CHANGE_OF_DIRECTION, SHUNT, NO_RUN_IN, NO_ROOM = 3.0, 15.0, 2.0, 20.0
PER_METRE_BLIND = 3.0
SHORT_LEG, RUN_IN = 3.0, 1.2  # m


class Waypoint(NamedTuple):
    """A stance to pass through, going that `way`. A `hint` is left out if it cannot be reached."""

    stance: Stance
    way: int
    hint: bool = False


def hints(points: Sequence[Point], way: int) -> list[Waypoint]:
    """The middle of each leg of a line of points, so that its corners are rounded off."""
    waypoints = []
    for (x, y), (next_x, next_y) in pairwise(points):
        middle = Stance((x + next_x) / 2, (y + next_y) / 2, math.atan2(next_y - y, next_x - x))
        waypoints.append(Waypoint(middle.turned() if way == BACKWARD else middle, way, hint=True))
    return waypoints


def tightest_turn(truck: Forklift) -> float:
    """The radius [m] of the front axle's path."""
    return max(truck.chassis.wheelbase_m / math.tan(math.radians(truck.steering.lock_deg) - SPARE_LOCK), TIGHTEST)


def tail_swing(truck: Forklift, radius: float) -> float:
    """How far [m] the tail is from the centre of a turn of that radius."""
    return max(math.hypot(x, y + radius) for x, y in [*truck.chassis.tail, shoulder(truck)])


def stand_off(truck: Forklift, load: Size) -> float:
    """How far [m] the front axle stays from a stack's face, for a load of that size to swing clear of it."""
    return math.hypot(truck.forks.heel_m[0] + max(load[0], truck.forks.blade_m[0]), load[1] / 2) + SWING_ROOM


class Router:
    """`shape` is the outline of the truck with its load. With one that makes it `blind`, it shuns going forward."""

    def __init__(self, truck: Forklift, plan: RoomMap, shape: Floats, blind: bool = False) -> None:
        self._plan, self._shape, self._wheelbase, self._blind = plan, shape, truck.chassis.wheelbase_m, blind
        tightest = tightest_turn(truck)
        self._radii = [tightest, *(bend * self._wheelbase for bend in BENDS if bend * self._wheelbase > tightest)]

    def clearance(self, rows: Floats) -> Floats:
        return self._plan.clearance(rows, self._shape)

    def clearance_at(self, stance: Stance) -> float:
        return float(self.clearance(np.array([stance]))[0])

    def route(self, start: Waypoint, waypoints: Sequence[Waypoint], detours: bool = True) -> list[Floats] | None:
        """A trace to each waypoint from the one before, which is empty for one that is left out; or None."""
        traces = []
        for index, end in enumerate(waypoints, 1):
            rows = self._join(start, end, is_last=index == len(waypoints))
            if rows is None and not end.hint:
                rows = self._detour(start, end) if detours else None
                if rows is None:
                    return None
            if rows is not None:
                start = end._replace(way=int(rows[-1, WAY]) if len(rows) else start.way)
            traces.append(np.empty((0, STEP + 1)) if rows is None else rows)
        return traces

    def _detour(self, start: Waypoint, end: Waypoint) -> Floats | None:
        if self.clearance_at(end.stance) < LEAST_ROOM:
            return None
        corners = self._plan.detour(start.stance[:2], end.stance[:2], float(np.ptp(self._shape[:, 1])))
        traces = self.route(start, [*hints(corners, end.way), end], detours=False) if corners else None
        return np.vstack(traces) if traces else None

    def _join(self, start: Waypoint, end: Waypoint, is_last: bool) -> Floats | None:
        at_start, at_end = self.clearance(np.array([start.stance, end.stance]))
        if at_end < LEAST_ROOM:
            return None
        ways = joins(start.stance, end.stance, self._radii, end.way)
        best, cheapest = None, math.inf
        for cost, pieces in sorted((self._cost(each, start.way, end.way, is_last), each) for each in ways):
            if cost >= cheapest:
                break
            rows = trace(start.stance, pieces, self._wheelbase)
            room = self.clearance(rows[::2])
            if at_start < LEAST_ROOM:  # It has touched something, and may first draw away from that.
                room = room[round(RUN_IN / (2 * rows[0, STEP])) :] if len(rows) and rows[0, WAY] != start.way else room
            if (least := room.min(initial=AMPLE_ROOM)) >= LEAST_ROOM:
                cost += NO_ROOM * max(min(AMPLE_ROOM, max(at_start, LEAST_ROOM), at_end) - least, 0) / AMPLE_ROOM
                if cost < cheapest:
                    best, cheapest = rows, cost
        return best

    def _cost(self, pieces: list[Piece], way_before: int, way_after: int, is_last: bool) -> float:
        wheelbase = self._wheelbase
        pieces = [piece for piece in pieces if piece.travel(wheelbase) >= NEGLIGIBLE]
        steering = [0.0, *(piece.steer(wheelbase) for piece in pieces), 0.0]
        cost = PER_RADIAN_STEERED * sum(abs(a - b) for a, b in pairwise(steering))
        # The truck has come some way already, and will go on.
        travels = [(way_before, SHORT_LEG), *((each.way, each.travel(wheelbase)) for each in pieces)]
        travels.append((way_after, SHORT_LEG))
        legs = [(way, sum(far for _, far in leg)) for way, leg in groupby(travels, key=lambda travel: travel[0])]
        cost += sum(far * (PER_METRE if way == way_after else PER_METRE_BACKWARD) for way, far in legs)
        cost += PER_METRE_BLIND * sum(far for way, far in legs if self._blind and way == FORWARD)
        cost += CHANGE_OF_DIRECTION * (len(legs) - 1) + SHUNT * sum(far < SHORT_LEG for _, far in legs)
        if is_last and pieces and (pieces[-1].turn or pieces[-1].length * way_after < RUN_IN):
            cost += NO_RUN_IN
        return cost

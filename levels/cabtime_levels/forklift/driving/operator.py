"""How a built-in forklift driver gets from place to place: plans a way, moves off properly, and follows it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from cabtime_core.geometry import Box, Pose
from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import KMH, Floats
from cabtime_levels.forklift.driving.hands import (
    BEHIND,
    FOOT_BRAKE,
    HEADWAY,
    NEARLY_STOPPED,
    STANDSTILL,
    TRIES,
    Hands,
    Headway,
)
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, WAY, Piece, Stance, trace
from cabtime_levels.forklift.driving.pursuit import Pace, Pursuit, stretches
from cabtime_levels.forklift.driving.room import RoomMap, outline
from cabtime_levels.forklift.driving.routes import Router, Waypoint
from cabtime_levels.forklift.goals import corners
from cabtime_levels.forklift.handling import nose_up
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.looking import view_is_blocked
from cabtime_levels.forklift.rules.travel import limit_kmh
from cabtime_levels.script import GiveUp, Manoeuvre

TOP_SPEEDS = {FORWARD: 3.0, BACKWARD: 1.9}  # m/s
STACKING_SPEED, RAMP_SPEED = 0.6, 1.2  # m/s
STAMPING_SPEED = 1.7  # m/s from which a learner may stamp on the brake
UNDER_THE_LIMIT, HURRYING = 0.9, 1.4
SLOPING = 0.04  # rad
PEDAL_LAG = 0.08  # s
GIVING_WAY = 20.0  # s; someone who has not gone by then is waiting for the truck to back off

CHECKING = 1.2  # of the brake for each m/s too fast, in a diesel
DIESEL_LAG, LEAST_ROLLING = 0.2, 0.2  # s, and a share

STEERING_LAGS = math.radians(25)  # The truck waits for steering that is this far behind.
STACKING_LOCK = math.radians(8)

# Is asked at each sample of a drive, and gives the highest speed [m/s] and any other controls.
Caution: TypeAlias = Callable[[Sample], tuple[float, Mapping[str, float]]]


class Stuck(Exception):
    """The truck makes no headway."""


class Operator(Hands):
    """`shoulder` is the yaw of its look behind, and `top_speeds` [m/s] are those of each way."""

    shoulder, top_speeds, heeds_the_limit = BEHIND, TOP_SPEEDS, True

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(level)
        self.cautions: list[Caution] = []
        self._way = 0

    @property
    def is_blind(self) -> bool:
        """Whether the load hides the way ahead."""
        return view_is_blocked(self.truck, self.seen, self.handling.cargo)

    def obstacles(self) -> list[tuple[Pose, Box]]:
        """What is in the way, besides all that is fixed."""
        standing = (load for load in self.level.world.loads if load not in self.handling.cargo)
        return [(self.seen.pose(load.part), Box((0, 0, load.size_m[2] / 2), load.size_m)) for load in standing]

    def router(self, points: Sequence[Point]) -> Router:
        """For the truck as it is now, between here and those points."""
        seen, load = self.seen, self.handling.carried
        height = max(self.truck.mast.height_m, self.truck.chassis.guard_height_m)
        overhang = [seen.machine.to_local(at)[:2] for at in corners(load, seen.pose(load.part))] if load else []
        room = RoomMap(self.level.world, self.obstacles(), height, [self.stance[:2], *points])
        return Router(self.truck, room, outline(self.truck, overhang), self.is_blind)

    def plan(self, waypoints: Sequence[Waypoint]) -> tuple[list[Floats], Floats] | None:
        """A trace to each waypoint, and the clearance at all their rows."""
        router = self.router([waypoint.stance[:2] for waypoint in waypoints])
        traces = router.route(Waypoint(self.stance, self._way or waypoints[0].way), waypoints)
        return (traces, router.clearance(np.vstack(traces))) if traces else None

    def drive(self, *routes: Sequence[Waypoint]) -> Manoeuvre:
        """Takes the first of the routes that is open, and stops at its end. After a touch it backs off and goes on."""
        for _ in range(TRIES):
            waypoints, plan = next(((each, plan) for each in routes if (plan := self.plan(each))), ((), None))
            if not plan:
                raise GiveUp(N_("Found no way through"))
            rows, room = np.vstack(plan[0]), plan[1]
            try:
                for stretch in stretches(rows):
                    pursuit = self._pursuit(rows[stretch], room[stretch], self.top_speeds)
                    yield from self._follow(pursuit, self._lock)
                return
            except Stuck:
                passed = np.cumsum(list(map(len, plan[0]))).searchsorted(stretch.start + pursuit.row, "right")
                routes = (waypoints[passed:],)
                yield from self.nudge(self.stance, -pursuit.way * 0.6)
        raise GiveUp(N_("The truck is stuck"))

    def shunt_to(self, stance: Stance) -> Manoeuvre:
        """Backs away and comes in again. Where there is no room for that, it turns along the aisle and back."""
        away = [stance.ahead(-2.0), *(stance.ahead(0, 2.0 * side).turned(-side * math.pi / 2) for side in (1, -1))]
        yield from self.drive(*([Waypoint(each, BACKWARD), Waypoint(stance, FORWARD)] for each in away))

    def nudge(self, line: Stance, distance: float, lock: float = STACKING_LOCK) -> Manoeuvre:
        """Creeps along a line to that distance from its stance, hardly steering; or until something is in the way."""
        start = line.offset(self.stance)[0]
        rows = trace(line.ahead(start), [Piece(distance - start)], self._wheelbase)
        if len(rows):
            speeds = dict.fromkeys(TOP_SPEEDS, STACKING_SPEED)
            try:
                yield from self._follow(self._pursuit(rows, np.ones(len(rows)), speeds), lock, looks_round=False)
            except Stuck:
                return

    def _pursuit(self, rows: Floats, room: Floats, speeds: Mapping[int, float]) -> Pursuit:
        manner, speed = self.manner, speeds[int(rows[0, WAY])]
        if self.heeds_the_limit and (limit := limit_kmh(self.level, self.seen)):
            speed = min(speed, limit * KMH * UNDER_THE_LIMIT)
        speed *= HURRYING if self.slips("speed") else manner.pace
        steering = min(0.8 * math.radians(self.truck.steering.rate_deg_s), manner.steering_rad_s)
        lead = PEDAL_LAG + DIESEL_LAG * self._is_diesel + manner.reaction_s / 2
        return Pursuit(rows, room, self._wheelbase, Pace(speed, steering, lead))

    def _move_off(self, way: int, steer: float, looks_round: bool) -> Manoeuvre:
        yield {"steer": steer / self._lock, "direction": way}
        if (way == FORWARD and looks_round and self._is_secured) and not self.slips("looking"):
            yield from self.look_round()
        if way == BACKWARD and not self.slips("looking"):
            yield from self.look(self.shoulder)
        else:
            self._looking_at = 0.0
        yield from self.steer_to(steer)
        if self._is_secured and self.slips("brake"):
            yield from self.wait(1.5, brake=0.0, throttle=0.2)
        self._way = way
        yield {"parking_brake": 0.0}

    def _follow(self, pursuit: Pursuit, lock: float, looks_round: bool = True) -> Manoeuvre:
        yield from self._move_off(pursuit.way, min(max(pursuit.follow(self.stance, 0)[0], -lock), lock), looks_round)
        watch, stamps, free_at = Headway(HEADWAY), self.slips("braking"), self.seen.time_s
        while pursuit.left > self.speed * PEDAL_LAG:
            seen = self.seen
            if stamps and self.speed > STAMPING_SPEED and pursuit.left < 3 * self.speed:
                stamps = False
                yield from self.wait(0.7, throttle=0.0, brake=1.0)
            steer, speed = pursuit.follow(self.stance, self.speed)
            steer = min(max(steer, -lock), lock)
            late = self.manner.reaction_s * min(self.manner.steering_rad_s, 1.0)
            speed *= min(max(2 - 2 * (abs(steer - seen["steer_angle_rad"]) - late) / STEERING_LAGS, 0), 1)
            if abs(slope := pursuit.way * nose_up(seen.machine)) > SLOPING:
                speed = min(speed, RAMP_SPEED) + max(slope, 0)
            controls, held_back = {"steer": steer / self._lock}, False
            for caution in self.cautions:
                most, others = caution(seen)
                speed, held_back = min(speed, most), held_back or most < NEARLY_STOPPED
                controls |= others
            free_at = free_at if held_back else seen.time_s
            if held_back and seen.time_s - free_at < GIVING_WAY:
                watch = Headway(HEADWAY)
            if watch.stalled(pursuit.gone, seen.time_s):
                yield from self.stop()
                raise Stuck
            yield self._pedals_for(speed) | controls
        yield from self.stop()

    def _pedals_for(self, speed: float) -> dict[str, float]:
        if not self._is_diesel:
            return self._pedals.toward(speed, self.seen)
        # Its drive wheels roll slower than the steered ones, and have that much less hold on the truck.
        rolling = max(math.cos(self.seen["steer_angle_rad"]), LEAST_ROLLING)
        pedals = self._pedals.toward(speed * rolling, self.seen)
        if self.speed > speed + STANDSTILL:
            pedals |= {"throttle": 0.0, "brake": min(CHECKING * (self.speed - speed) / rolling, FOOT_BRAKE)}
        return pedals

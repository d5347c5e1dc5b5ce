"""The forklift's demo driver: it takes a level's goals in order, as a careful operator would."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from cabtime_core.geometry import Pose, wrap_angle
from cabtime_core.spec import Point
from cabtime_core.yard import PALLET_DECK, PALLET_HEIGHT, Load
from cabtime_levels.forklift.goals import Finish, FullLift, Gate, PickUp, Place
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.pedals import Pedals
from cabtime_levels.script import Manoeuvre, ScriptedDriver

CRUISING_SPEED = 3.0  # m/s
CREEPING_SPEED = 0.12  # m/s
CORNERING = 0.7  # m/s² sideways
SLOWING = 0.45  # m/s²
STANDSTILL = 0.02  # m/s

# The driver steers for the point this far ahead on the path [m, and s of travel].
LOOK_AHEAD = 1.4, 0.5
PATH_SPACING = 0.05  # m
STRAIGHT_RUN_IN = 3.0  # m before a pallet or a zone

TRAVEL_HEIGHT = 0.2  # m
TRAVEL_TILT = math.radians(-5)
HEEL_GAP = 0.04  # m left between the load and the fork shanks
WITHDRAWAL = 4.5  # m


class ForkliftDemo(ScriptedDriver):
    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__()
        self._level, self._truck = level, level.machine
        self._pedals = Pedals(level.machine)
        # The blade is then a little over halfway up the pallet's pocket.
        self._entry_height = (PALLET_HEIGHT - PALLET_DECK + level.machine.forks.blade_m[2]) / 2 + 0.0065

    def script(self) -> Manoeuvre:
        yield {"seat_belt": 1.0, "parking_brake": 0.0, "brake": 0.5}
        yield from self._forks_to(TRAVEL_HEIGHT)
        route: list[Point] = []
        for goal in self._level.goals:
            route += goal.via_m
            if isinstance(goal, Gate):
                route += [goal.at_m, goal.pose.to_world((1, 0, 0))[:2]]
                continue
            match goal:
                case PickUp():
                    yield from self._pick_up(route, self._level.world.load(goal.load))
                case Place():
                    yield from self._set_down(route, self._level.world.load(goal.load), goal.pose)
                case FullLift():
                    yield from self._follow(route)
                    yield from self._work_lever("lift", "lift_m", self._truck.mast.lift_m, tolerance=0.01, gain=4.0)
                    yield from self.wait(0.5, lift=0.5)
                    yield from self._forks_to(TRAVEL_HEIGHT)
                case Finish():
                    yield from self._follow([*route, goal.at_m])
            route = []
        yield from self._follow(route)
        yield {"direction": 0.0, "parking_brake": 1.0}

    def _pick_up(self, route: list[Point], load: Load) -> Manoeuvre:
        pallet = self.seen.pose(load.part)
        if pallet.to_local((*(route[-1] if route else self.seen.machine[:2]), 0))[0] > 0:
            pallet = Pose.on_ground(pallet[:2], pallet.heading + math.pi)
        home = self._truck.forks.heel_m[0] + HEEL_GAP + load.size_m[0] / 2
        clear = home + self._truck.forks.blade_m[0] + 0.3
        yield from self._follow([*route, _short_of(pallet, clear + STRAIGHT_RUN_IN), _short_of(pallet, clear)])
        yield from self._tilt_to(0)
        yield from self._forks_to(self._entry_height)
        yield from self._follow([_short_of(pallet, home)], top_speed=0.5)
        yield from self._forks_to(TRAVEL_HEIGHT + self._entry_height)
        yield from self._tilt_to(TRAVEL_TILT)

    def _set_down(self, route: list[Point], load: Load, zone: Pose) -> Manoeuvre:
        reach = self.seen.machine.to_local(self.seen.pose(load.part).position)[0]
        yield from self._follow([*route, _short_of(zone, reach + STRAIGHT_RUN_IN), _short_of(zone, reach)])
        yield from self._tilt_to(0)
        yield from self._forks_to(self._entry_height)
        yield from self.wait(0.8, gaze_yaw_rad=math.radians(-150))
        start = self.seen.machine
        while start.to_local(self.seen.machine.position)[0] >= -WITHDRAWAL:
            yield {"direction": -1.0, "steer": 0.0} | self._pedals.toward(1.0, self.seen)
        yield from self._stop()
        yield {"gaze_yaw_rad": 0.0}
        yield from self._forks_to(TRAVEL_HEIGHT)

    def _follow(self, points: Sequence[Point], top_speed: float = CRUISING_SPEED) -> Manoeuvre:
        """Drives forward through the points by pure pursuit, and stops at the last."""
        if not points:
            return
        path = _densify([self.seen.machine[:2], *points])
        last, nearest = len(path) - 1, 0
        # The path runs on straight, so that there is still a point to steer for at its end.
        onward = (path[-1] - path[-2]) / np.linalg.norm(path[-1] - path[-2]) * PATH_SPACING
        path = np.vstack([path, path[-1] + np.arange(1, 200)[:, None] * onward])
        while nearest < last:
            truck, speed = self.seen.machine, self.seen["speed_m_s"]
            nearest += int(np.hypot(*(path[nearest : nearest + 40] - truck[:2]).T).argmin())
            sight = round((LOOK_AHEAD[0] + LOOK_AHEAD[1] * abs(speed)) / PATH_SPACING)
            near, far = path.take([nearest + sight, nearest + 2 * sight], axis=0, mode="clip")
            curvature = _curvature(truck, near)
            sharpest = max(abs(curvature), abs(_curvature(truck, far)), 1e-6)
            stopping = math.sqrt(2 * SLOWING * PATH_SPACING * max(last - nearest - 4, 0))
            wanted = max(min(top_speed, math.sqrt(CORNERING / sharpest), stopping), CREEPING_SPEED)
            steer = math.atan(curvature * self._truck.chassis.wheelbase_m) / math.radians(self._truck.steering.lock_deg)
            yield {"direction": 1.0, "steer": steer} | self._pedals.toward(wanted, self.seen)
        yield from self._stop()

    def _stop(self) -> Manoeuvre:
        while abs(self.seen["speed_m_s"]) >= STANDSTILL:
            yield self._pedals.toward(0.0, self.seen)
        yield {"throttle": 0.0, "brake": 0.5}

    def _forks_to(self, height: float) -> Manoeuvre:
        yield from self._work_lever("lift", "fork_height_m", height, tolerance=0.008, gain=2.0)

    def _tilt_to(self, angle: float) -> Manoeuvre:
        yield from self._work_lever("tilt", "tilt_rad", angle, tolerance=0.003, gain=30.0)

    def _work_lever(self, lever: str, channel: str, target: float, tolerance: float, gain: float) -> Manoeuvre:
        """Opens the lever gently, and eases it as the channel nears the target."""
        start, way = self.seen.time_s, math.copysign(1, target - self.seen[channel])
        while (remaining := way * (target - self.seen[channel])) > tolerance:
            yield {lever: way * min(0.1 + gain * remaining, self.seen.time_s - start, 1.0)}
        yield from self.wait(0.2, **{lever: 0.0})


def _short_of(target: Pose, distance: float) -> Point:
    return target.to_world((-distance, 0, 0))[:2]


def _densify(points: Sequence[Point]) -> np.ndarray:
    legs = [np.linspace(a, b, math.ceil(math.dist(a, b) / PATH_SPACING), endpoint=False) for a, b in pairwise(points)]
    return np.vstack([*legs, points[-1]])


def _curvature(truck: Pose, point: Sequence[float]) -> float:
    """Of the arc [1/m] that takes the front axle to the point; a point behind calls for the tightest turn."""
    bearing = wrap_angle(math.atan2(point[1] - truck.y, point[0] - truck.x) - truck.heading)
    return 2 * math.sin(max(-math.pi / 2, min(bearing, math.pi / 2))) / max(math.dist(point, truck[:2]), PATH_SPACING)

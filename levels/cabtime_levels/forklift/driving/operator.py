"""What a built-in forklift driver can do with eyes, hands and feet: look, secure the truck, work a lever and drive."""

import math
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cabtime_core.geometry import Box
from cabtime_core.language import N_
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import KMH, Floats
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, WAY, Piece, Stance, trace
from cabtime_levels.forklift.driving.pursuit import Pace, Pursuit, stretches
from cabtime_levels.forklift.driving.room import RoomMap, outline
from cabtime_levels.forklift.driving.routes import Router, Waypoint
from cabtime_levels.forklift.goals import corners
from cabtime_levels.forklift.handling import Handling, nose_up, wheel_speed
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.pedals import Pedals
from cabtime_levels.forklift.rules.travel import limit_kmh
from cabtime_levels.forklift.rules.watching import Recent
from cabtime_levels.script import GiveUp, Manoeuvre, ScriptedDriver

TOP_SPEEDS = {FORWARD: 3.0, BACKWARD: 1.9}  # m/s
STACKING_SPEED, RAMP_SPEED = 0.6, 1.2  # m/s
STAMPING_SPEED = 1.7  # m/s from which a learner may stamp on the brake
UNDER_THE_LIMIT = 0.9
STANDSTILL, NEARLY_STOPPED = 0.02, 0.3  # m/s
SLOPING = 0.04  # rad
FOOT_BRAKE = 0.4
PEDAL_LAG = 0.08  # s

# A diesel is held back with this much brake for each m/s too fast, and its pump driven with this much throttle.
CHECKING, REVVING = 1.2, 0.7
DIESEL_LAG, LEAST_ROLLING = 0.2, 0.2  # s, and a share

HEAD_RATE = 7.0  # rad/s
GLANCE, BEHIND = math.radians(70), math.radians(-150)
LOOK_TIME = 0.1  # s

# The truck moves off once the steering is within the first of these, and stops if it lags by the second.
STEERED, STEERING_LAGS = math.radians(3), math.radians(25)
STACKING_LOCK = math.radians(8)

LEVER_RATE, LEVER_START = 3.0, 0.06  # shares of its travel: a second, and at which the valve is just open
PATIENCE = 5.0  # s without headway
HEADWAY = 0.02  # m
TRIES = 4

# Is asked at each sample of a drive, and gives the highest speed [m/s] and any other controls.
Caution: TypeAlias = Callable[[Sample], tuple[float, Mapping[str, float]]]

Mistake = Literal[
    "belt", "looking", "brake", "speed", "braking", "securing", "height", "tilt", "level", "heel", "landing", "parking"
]


class Manner(NamedTuple):
    """How someone drives. The shares are of the demo's own speed, lever work and tolerances."""

    reaction_s: float = 0.0
    pace: float = 1.0
    steering_rad_s: float = math.inf
    lever_gain: float = 1.0
    slack: float = 1.0
    foresight: float = 1.0  # the share of the reaction time that is allowed for at a lever


class Stuck(Exception):
    """The truck makes no headway."""


class Operator(ScriptedDriver):
    """`seen` is the sample of a reaction time ago."""

    manner = Manner()

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__()
        self.level, self.truck, self.handling = level, level.machine, Handling(level)
        self.cautions: list[Caution] = []
        self._pedals, self._wheelbase = Pedals(level.machine), level.machine.chassis.wheelbase_m
        self._is_diesel = level.machine.drive.kind == "diesel"
        self._lock = math.radians(level.machine.steering.lock_deg)
        self._unseen: deque[Sample] = deque()
        self._gaze = self._looking_at = self._time = 0.0
        self._way, self._is_secured = 0, True

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        self._unseen.append(sample)
        while len(self._unseen) > 1 and self._unseen[1].time_s <= sample.time_s - self.manner.reaction_s:
            self._unseen.popleft()
        self.handling.see(self._unseen[0])
        controls = super().__call__(self._unseen[0], progress)
        self._is_secured = bool(controls.get("parking_brake", self._is_secured))
        turn, self._time = HEAD_RATE * (sample.time_s - self._time), sample.time_s
        self._gaze = min(max(self._looking_at, self._gaze - turn), self._gaze + turn)
        return {"gaze_yaw_rad": self._gaze, **controls}

    def slips(self, mistake: Mistake) -> bool:
        """Whether this driver makes that mistake, this time."""
        return False

    def misjudged(self, usual: float) -> float:
        """This driver's error this time, in a distance that a beginner misjudges by `usual` [m]."""
        return 0.0

    @property
    def stance(self) -> Stance:
        """Where the truck must be by now."""
        seen, late = self.seen, self.manner.reaction_s
        return Stance.of(seen.machine).after(seen["speed_m_s"] * late, seen["yaw_rate_rad_s"] * late)

    @property
    def speed(self) -> float:
        return abs(wheel_speed(self.seen, self._wheelbase))

    def look(self, *yaws: float) -> Manoeuvre:
        for self._looking_at in yaws:
            yield from self.hold(lambda: self._gaze == self._looking_at)
            yield from self.wait(LOOK_TIME + self.manner.reaction_s)

    def stop(self) -> Manoeuvre:
        end = self.seen.time_s + PATIENCE
        while self.speed > NEARLY_STOPPED and self.seen.time_s < end:
            yield self._pedals.toward(0.0, self.seen)
        yield self._pedals.toward(0.0, self.seen) | {"brake": FOOT_BRAKE}
        yield from self.hold(lambda: self.speed < STANDSTILL or self.seen.time_s > end)

    def secure(self) -> Manoeuvre:
        self._looking_at = 0.0
        if not self._is_secured and not self.slips("securing"):
            yield from self.wait(2 * LOOK_TIME + self.manner.reaction_s, parking_brake=1.0, direction=0.0)

    def steer_to(self, angle: float) -> Manoeuvre:
        angle, end = min(max(angle, -self._lock), self._lock), self.seen.time_s + PATIENCE
        while abs(self.seen["steer_angle_rad"] - angle) > STEERED and self.seen.time_s < end:
            yield {"steer": angle / self._lock}

    def forks_to(self, height: float, tolerance: float = 0.01, most: float = 1.0) -> Manoeuvre:
        """Brings the top of the fork heel to a height above the ground under the truck."""
        height = min(max(height, self.truck.forks.heel_m[1]), self.truck.mast.lift_m + self.truck.forks.heel_m[1])
        yield from self.work_lever("lift", lambda: height - self.seen["fork_height_m"], tolerance, 5.0, most)

    def tilt_to(self, angle: float, tolerance: float = 0.005) -> Manoeuvre:
        mast = self.truck.mast
        angle = min(max(angle, -math.radians(mast.tilt_back_deg)), math.radians(mast.tilt_forward_deg))
        yield from self.work_lever("tilt", lambda: angle - self.seen["tilt_rad"], tolerance, 30.0)

    def work_lever(
        self, lever: str, error: Callable[[], float], tolerance: float, gain: float, most: float = 1.0
    ) -> Manoeuvre:
        """Eases the lever as the error shrinks, lets go, sees where things come to rest, and corrects if need be."""
        tolerance, gain = tolerance * self.manner.slack, gain * self.manner.lever_gain
        for _ in range(2 * TRIES):
            if abs(error()) <= tolerance:
                return
            if not (yield from self._stroke(lever, error, tolerance, gain, most)):
                if abs(error()) > 3 * tolerance:
                    raise GiveUp(N_("The forks will not go where they must"))
                return
            yield from self.wait(self.manner.reaction_s)
            before = math.inf
            while abs(error() - before) > tolerance / 4:
                before = error()
                yield from self.wait(LOOK_TIME)
            gain *= 0.7  # Once bitten, the driver is gentler.

    def _stroke(
        self, lever: str, error: Callable[[], float], tolerance: float, gain: float, most: float
    ) -> Generator[Mapping[str, float], None, bool]:
        """Returns whether the error was closed. The driver allows for their own delay, but not for the valve's."""
        way, began, watch = math.copysign(1, error()), self.seen.time_s, _Headway(tolerance / 4)
        revving = REVVING * (self._is_diesel and not self.seen["direction"] and (way > 0 or lever != "lift"))
        recent, foresight = Recent(LOOK_TIME), self.manner.foresight * self.manner.reaction_s / LOOK_TIME
        while not (stalled := watch.stalled(-way * error(), self.seen.time_s)):
            errors = recent(self.seen, way * error())
            if (remaining := errors[-1] - foresight * (errors[0] - errors[-1])) <= tolerance / 2:
                break
            opening = min(LEVER_START + gain * remaining, LEVER_RATE * (self.seen.time_s - began), most)
            yield {lever: way * opening, "throttle": opening * revving}
        yield {lever: 0.0, "throttle": 0.0}
        return not stalled

    def plan(self, waypoints: Sequence[Waypoint]) -> tuple[list[Floats], Floats] | None:
        """A trace to each waypoint, and the clearance at all their rows."""
        seen, load, here = self.seen, self.handling.carried, self.stance
        standing = [
            (seen.pose(each.part), Box((0, 0, each.size_m[2] / 2), each.size_m))
            for each in self.level.world.loads
            if each is not load
        ]
        points: list[Point] = [here[:2], *(waypoint.stance[:2] for waypoint in waypoints)]
        height = max(self.truck.mast.height_m, self.truck.chassis.guard_height_m)
        overhang = [seen.machine.to_local(at)[:2] for at in corners(load, seen.pose(load.part))] if load else []
        router = Router(self.truck, RoomMap(self.level.world, standing, height, points), outline(self.truck, overhang))
        traces = router.route(Waypoint(here, self._way or waypoints[0].way), waypoints)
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
                    pursuit = self._pursuit(rows[stretch], room[stretch], TOP_SPEEDS)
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
        if limit := limit_kmh(self.level, self.seen):
            speed = min(speed, limit * KMH * UNDER_THE_LIMIT)
        speed *= 1.4 if self.slips("speed") else manner.pace
        steering = min(0.8 * math.radians(self.truck.steering.rate_deg_s), manner.steering_rad_s)
        lead = PEDAL_LAG + DIESEL_LAG * self._is_diesel + manner.reaction_s / 2
        return Pursuit(rows, room, self._wheelbase, Pace(speed, steering, lead))

    def _move_off(self, way: int, steer: float, looks_round: bool) -> Manoeuvre:
        yield {"steer": steer / self._lock, "direction": way}
        if (way == FORWARD and looks_round and self._is_secured) and not self.slips("looking"):
            yield from self.look(GLANCE, -GLANCE)
        if way == BACKWARD and not self.slips("looking"):
            yield from self.look(BEHIND)
        else:
            self._looking_at = 0.0
        yield from self.steer_to(steer)
        if self._is_secured and self.slips("brake"):
            yield from self.wait(1.5, brake=0.0, throttle=0.2)
        self._way = way
        yield {"parking_brake": 0.0}

    def _follow(self, pursuit: Pursuit, lock: float, looks_round: bool = True) -> Manoeuvre:
        yield from self._move_off(pursuit.way, min(max(pursuit.follow(self.stance, 0)[0], -lock), lock), looks_round)
        watch, stamps = _Headway(HEADWAY), self.slips("braking")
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
            if held_back:
                watch = _Headway(HEADWAY)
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


class _Headway:
    """Notices that a measure has stopped growing."""

    def __init__(self, least: float) -> None:
        self._least, self._best, self._since = least, -math.inf, 0.0

    def stalled(self, measure: float, time: float) -> bool:
        if measure > self._best + self._least:
            self._best, self._since = measure, time
        return time - self._since > PATIENCE

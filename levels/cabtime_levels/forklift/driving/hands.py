"""What a built-in forklift driver does on the spot: look, stop, secure the truck, steer and work the levers."""

import math
from collections import deque
from collections.abc import Callable, Generator, Mapping
from typing import Literal, NamedTuple

from cabtime_core.language import N_
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.forklift.driving.paths import Stance
from cabtime_levels.forklift.handling import Handling, wheel_speed
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.pedals import Pedals
from cabtime_levels.forklift.rules.watching import Recent
from cabtime_levels.script import GiveUp, Manoeuvre, ScriptedDriver

STANDSTILL, NEARLY_STOPPED = 0.02, 0.3  # m/s
FOOT_BRAKE = 0.4
REVVING = 0.7  # of a diesel's throttle, to drive its pump
GLANCE, BEHIND = math.radians(70), math.radians(-150)
HEAD_RATE = 7.0  # rad/s
LOOK_TIME, DWELL = 0.1, 0.45  # s for a glimpse of the forks, and for a look round
STEERED = math.radians(3)  # from the angle that is wanted
LEVER_RATE, LEVER_START = 3.0, 0.06  # shares of its travel: a second, and at which the valve is just open
PATIENCE = 5.0  # s without headway
HEADWAY = 0.02  # m
TRIES = 4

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


class Hands(ScriptedDriver):
    """`seen` is the sample of a reaction time ago."""

    manner = Manner()

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__()
        self.level, self.truck, self.handling = level, level.machine, Handling(level)
        self._pedals, self._wheelbase = Pedals(level.machine), level.machine.chassis.wheelbase_m
        self._is_diesel = level.machine.drive.kind == "diesel"
        self._lock = math.radians(level.machine.steering.lock_deg)
        self._unseen: deque[Sample] = deque()
        self._gaze = self._looking_at = self._time = 0.0
        self._is_secured = True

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
            yield from self.wait(max(DWELL, LOOK_TIME + self.manner.reaction_s))

    def look_round(self) -> Manoeuvre:
        yield from self.look(GLANCE, -GLANCE)

    def roll(self, way: int, speed: float, done: Callable[[], bool]) -> Manoeuvre:
        """At that speed [m/s], steering as it is, until it is `done` or gets no further."""
        yield {"direction": way, "parking_brake": 0.0}
        watch = Headway(HEADWAY)
        while not (done() or watch.stalled(self.handling.odometer, self.seen.time_s)):
            yield self._pedals.toward(speed, self.seen)
        yield from self.stop()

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
        way, began, watch = math.copysign(1, error()), self.seen.time_s, Headway(tolerance / 4)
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


class Headway:
    """Notices that a measure has stopped growing."""

    def __init__(self, least: float) -> None:
        self._least, self._best, self._since = least, -math.inf, 0.0

    def stalled(self, measure: float, time: float) -> bool:
        if measure > self._best + self._least:
            self._best, self._since = measure, time
        return time - self._since > PATIENCE

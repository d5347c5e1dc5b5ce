"""What a driver sees: when a turn of the head is a look, and when a load hides the way. The figures are estimates."""

import math
from collections.abc import Callable, Iterable

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Box, wrap_angle
from cabtime_core.sample import Sample
from cabtime_core.yard import Load

# A look lasts this long [s], with the head turning no further than this meanwhile.
LOOK_S, STEADY = 0.3, math.radians(40)

# Outside these pitches the driver sees the floor beside the truck, or the sky.
LOWEST, HIGHEST = math.radians(-40), math.radians(25)

# A look ahead is within the first angle of straight ahead. One aside is beyond the second, and one behind the third.
AHEAD_DEG, ASIDE_DEG, BEHIND_DEG = 40, 45, 100

# The way is hidden if a stooping person, this tall [m], cannot be seen this far [m] in front of the load.
STOOPING, STOPPING_ROOM = 1.2, 4.0


class Look:
    """A look at one part of the surroundings, which `holds` the yaws [deg, to the left] that point at it."""

    def __init__(self, holds: Callable[[float], bool]) -> None:
        self._holds = holds
        self._since, self._first_yaw = math.inf, 0.0
        self.last_s = -math.inf  # when the driver was last looking there

    @classmethod
    def ahead(cls) -> "Look":
        return cls(lambda yaw: abs(yaw) <= AHEAD_DEG)

    @classmethod
    def to_each_side(cls, aside_deg: float = ASIDE_DEG) -> tuple["Look", "Look"]:
        return cls(lambda yaw: yaw >= aside_deg), cls(lambda yaw: yaw <= -aside_deg)

    @classmethod
    def behind(cls, behind_deg: float = BEHIND_DEG) -> "Look":
        return cls(lambda yaw: abs(yaw) >= behind_deg)

    @property
    def has_begun(self) -> bool:
        """Whether the head is turned there, however briefly so far."""
        return self._since < math.inf

    def __call__(self, sample: Sample) -> bool:
        """Takes every sample, and tells whether the driver is looking there now."""
        yaw = sample["gaze_yaw_rad"]
        if not (self._holds(math.degrees(yaw)) and LOWEST <= sample["gaze_pitch_rad"] <= HIGHEST):
            self._since = math.inf
            return False
        if self._since == math.inf or abs(wrap_angle(yaw - self._first_yaw)) > STEADY:
            self._since, self._first_yaw = sample.time_s, yaw
        if sample.time_s - self._since < LOOK_S:
            return False
        self.last_s = sample.time_s
        return True


def view_is_blocked(truck: Forklift, sample: Sample, cargo: Iterable[Load]) -> bool:
    """Whether the loads on the forks hide the way forward from the seat."""
    chassis = sample.machine
    for load in cargo:
        pallet, (length, _, height) = sample.pose(load.part), load.size_m
        front = chassis.to_local(pallet.position)[0] + length / 2
        eye, head = chassis.to_world(truck.chassis.eye_m), chassis.to_world((front + STOPPING_ROOM, 0, STOOPING))
        if Box((0, 0, height / 2), load.size_m).crosses(pallet.to_local(eye), pallet.to_local(head)):
            return True
    return False

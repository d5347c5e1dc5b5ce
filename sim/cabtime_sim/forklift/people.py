"""People on foot. They are moved, not simulated: they have no mass, and the truck does not feel them."""

import math
from collections.abc import Mapping

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.people import CROUCHED_EYE, STANDING_EYE, WalkRound
from cabtime_core.units import STEP
from cabtime_core.yard import Yard

WALKING_SPEED = 1.0  # m/s
CROUCHING_SPEED = 1.2  # m/s
LEAN_IN = 0.1  # m nearer the truck when crouched

# What springs back when the driver gets off, and what stays as it was left.
SPRUNG = "throttle", "brake", "inching", "lift", "tilt", "side_shift", "horn"
LEFT_AS_SET = "steer", "direction", "parking_brake"


class Pedestrians:
    def __init__(self, yard: Yard) -> None:
        self._yard = yard
        self._steps = dict.fromkeys(yard.pedestrians, 0)

    def advance(self, steps: int, controls: Mapping[str, float]) -> None:
        for person in self._steps:
            if controls[person.walking] and not controls[person.struck]:
                self._steps[person] += steps

    def walked(self) -> list[float]:
        return [min(steps * STEP * person.speed_m_s, person.length_m) for person, steps in self._steps.items()]

    def poses(self, controls: Mapping[str, float]) -> list[Pose]:
        poses = []
        for person, walked in zip(self._steps, self.walked(), strict=True):
            pose = person.pose_at(walked)
            poses.append(
                pose._replace(z=self._yard.height_at(pose.x, pose.y)).pitched(-math.pi / 2 * controls[person.struck])
            )
        return poses


class DriverOnFoot:
    """Off the seat, the pedals walk the driver round the truck and back, and the lift lever makes them crouch."""

    def __init__(self, truck: Forklift) -> None:
        self._round, self._seat = WalkRound(truck), truck.chassis.eye_m
        self._walked, self._eye = 0.0, STANDING_EYE
        self._controls: Mapping[str, float] = {}
        self._left: dict[str, float] = {}

    def reaching_the_truck(self, controls: Mapping[str, float]) -> Mapping[str, float]:
        """Takes the controls, and returns them as the truck has them."""
        self._controls = controls
        if controls["seated"]:
            self._walked, self._eye = 0.0, STANDING_EYE
            self._left = {name: controls[name] for name in LEFT_AS_SET}
            return controls
        return {**controls, **self._left, **dict.fromkeys(SPRUNG, 0.0)}

    def advance(self, steps: int) -> None:
        controls = self._controls
        for _ in range(0 if controls["seated"] else steps):
            self._walked += STEP * WALKING_SPEED * (controls["throttle"] - controls["brake"])
            self._eye = min(max(self._eye + STEP * CROUCHING_SPEED * controls["lift"], CROUCHED_EYE), STANDING_EYE)

    def eye(self, chassis: Pose) -> Pose:
        if self._controls["seated"]:
            return chassis.shifted(self._seat)
        crouch = (STANDING_EYE - self._eye) / (STANDING_EYE - CROUCHED_EYE)
        place = self._round.pose_at(self._walked).shifted((LEAN_IN * crouch, 0, 0))
        x, y, z = chassis.to_world((place.x, place.y, self._eye))
        return Pose.on_ground((x, y), chassis.heading + place.heading)._replace(z=z)

"""People on foot in a yard: pedestrians, and a driver who walks round the truck."""

import math
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from cabtime_core.declaration import WORLD
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.spec import Colour, Fault, Flag, Name, NonNegative, Point, Positive, Spec, between

MOST_PEDESTRIANS, MOST_WAYPOINTS = 30, 50
BODY_RADIUS = 0.25  # m

# The recorded part that is the driver's eye in a yard with `walk_round`. It faces the truck from beside it.
DRIVER = "driver"
STANDING_EYE, CROUCHED_EYE = 1.65, 0.65  # m
STAND_OFF = 1.25  # m from the truck's side


class Pedestrian(Spec):
    """Walks `path_m` once, from its first point.

    They set off `delay_s` after the start or, with `cue_m`, that long after the truck has come so near their path's
    middle. One who `heeds_horn` stands aside on hearing it, until the truck has gone by.
    """

    name: Name
    path_m: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_WAYPOINTS)]
    speed_m_s: Annotated[Positive, between(0.05, 3)] = 1.3
    cue_m: Positive | None = None
    delay_s: NonNegative = 0.0
    heeds_horn: Flag = True
    colour: Colour = "#d8f018"  # of the vest

    @model_validator(mode="after")
    def _path_leads_on(self) -> Self:
        for index, (here, there) in enumerate(pairwise(self.path_m), 1):
            if math.dist(here, there) < 0.01:
                raise Fault("is the same as the point before", "Leave it out.", "path_m", index)
        return self

    @property
    def part(self) -> str:
        """Their name among the recorded poses. The origin is between their feet."""
        return f"pedestrian_{self.name}"

    @property
    def walking(self) -> str:
        """The control that makes them walk."""
        return f"{WORLD}{self.part}_walking"

    @property
    def struck(self) -> str:
        """The control that lays them on the ground."""
        return f"{WORLD}{self.part}_struck"

    @property
    def walked(self) -> str:
        """The channel of how far along their path they are."""
        return f"{self.part}_walked_m"

    @property
    def length_m(self) -> float:
        return sum(math.dist(*leg) for leg in pairwise(self.path_m))

    def pose_at(self, walked: float) -> Pose:
        """On the floor, that far [m] along the path, or at its end."""
        for (x, y), (next_x, next_y) in pairwise(self.path_m):
            heading, leg = math.atan2(next_y - y, next_x - x), math.hypot(next_x - x, next_y - y)
            gone = min(walked, leg)
            if (walked := walked - leg) <= 0:
                break
        return Pose.on_ground((x + gone * math.cos(heading), y + gone * math.sin(heading)), heading)


class WalkRound:
    """The way round a truck, in its chassis's frame: clockwise from beside the seat, at one distance from its spine."""

    def __init__(self, truck: Forklift) -> None:
        self._tail = -truck.chassis.wheelbase_m - truck.chassis.rear_overhang_m + truck.chassis.width_m / 2
        self._nose = truck.forks.heel_m[0] + truck.forks.blade_m[0] / 2
        self._radius, self._start = truck.chassis.width_m / 2 + STAND_OFF, truck.chassis.eye_m[0] - self._tail
        self.length = 2 * (self._nose - self._tail + math.pi * self._radius)

    def pose_at(self, walked: float) -> Pose:
        """It faces the truck."""
        side, along = divmod((self._start + walked) % self.length, self.length / 2)
        straight = min(along, self._nose - self._tail)
        outward = math.pi / 2 - math.pi * side - (along - straight) / self._radius
        x = self._nose - straight if side else self._tail + straight
        at = x + self._radius * math.cos(outward), self._radius * math.sin(outward)
        return Pose.on_ground(at, outward + math.pi)

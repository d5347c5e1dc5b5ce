"""What a forklift level asks for."""

from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.geometry import Pose, Triple
from cabtime_core.spec import Name, Point, Positive
from cabtime_core.yard import Load, Placed
from cabtime_levels.goals import Goal


class Guided(Goal):
    """`via_m` are the points on the way to it, which the guidance arrows and the demo driver follow."""

    via_m: Annotated[tuple[Point, ...], Field(max_length=200)] = ()


class Gate(Guided, Placed):
    """Drive between two markers, along the gate's heading. Gates count only in their order."""

    kind: Literal["gate"]
    width_m: Positive = 5.0

    def waits_for(self, earlier: Goal) -> bool:
        return isinstance(earlier, Gate)


class PickUp(Guided):
    """Lift a load clear of the ground."""

    kind: Literal["pick_up"]
    load: Name


class Zone(Placed):
    size_m: tuple[Positive, Positive]

    def covers(self, point: Triple) -> bool:
        x, y, _ = self.pose.to_local(point)
        return abs(x) <= self.size_m[0] / 2 and abs(y) <= self.size_m[1] / 2


class Place(Guided, Zone):
    """Leave a load standing wholly inside a zone."""

    kind: Literal["place"]
    load: Name
    size_m: tuple[Positive, Positive] = (2.4, 2.4)

    def holds(self, load: Load, pose: Pose) -> bool:
        length, width, _ = load.size_m
        return all(self.covers(pose.to_world((x * length, y * width, 0))) for x in (-0.5, 0.5) for y in (-0.5, 0.5))


class FullLift(Guided):
    """Raise the forks to the top of the mast."""

    kind: Literal["full_lift"]


class Finish(Guided, Zone):
    """Stop in a bay, once every required goal before it is met."""

    kind: Literal["finish"]
    size_m: tuple[Positive, Positive] = (5.0, 3.5)

    def waits_for(self, earlier: Goal) -> bool:
        return True


YardGoal = Annotated[Gate | PickUp | Place | FullLift | Finish, Field(discriminator="kind")]

"""What a level asks for. A goal's `kind` is also the name of the rule that rewards it."""

from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.spec import Name, Point, Positive, Spec, Text
from cabtime_core.yard import Placed


class Goal(Spec):
    """`via_m` are the points on the way to it, which the guidance arrows and the demo driver follow."""

    text: Text
    optional: bool = False
    via_m: Annotated[tuple[Point, ...], Field(max_length=200)] = ()

    def waits_for(self, earlier: "Goal") -> bool:
        """Whether this goal counts only once a required goal above it in the file is met."""
        return False


class Gate(Goal, Placed):
    """Drive between two markers, along the gate's heading. Gates count only in their order."""

    kind: Literal["gate"]
    width_m: Positive = 5.0

    def waits_for(self, earlier: Goal) -> bool:
        return isinstance(earlier, Gate)


class PickUp(Goal):
    """Lift a load clear of the ground."""

    kind: Literal["pick_up"]
    load: Name


class Place(Goal, Placed):
    """Leave a load standing wholly inside a zone."""

    kind: Literal["place"]
    load: Name
    size_m: tuple[Positive, Positive] = (2.4, 2.4)


class FullLift(Goal):
    """Raise the forks to the top of the mast."""

    kind: Literal["full_lift"]


class Finish(Goal, Placed):
    """Stop in a bay, once every required goal before it is met."""

    kind: Literal["finish"]
    size_m: tuple[Positive, Positive] = (5.0, 3.5)

    def waits_for(self, earlier: Goal) -> bool:
        return True


YardGoal = Annotated[Gate | PickUp | Place | FullLift | Finish, Field(discriminator="kind")]

"""What all of a forklift's goals have."""

from typing import Annotated

from pydantic import Field

from cabtime_core.spec import Flag, Point
from cabtime_levels.goals import Goal


class Guided(Goal):
    """`via_m` are the points on the way to it, for the arrows and the demo. With `reverse` that way is backed along."""

    via_m: Annotated[tuple[Point, ...], Field(max_length=200)] = ()
    reverse: Flag = False

    def waits_for(self, earlier: Goal) -> bool:
        return not self.optional

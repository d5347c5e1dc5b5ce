"""What a rail level asks for."""

from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.spec import Positive, Text
from cabtime_levels.goals import Goal


class Stop(Goal):
    """Stand for `dwell_s` with the train's front within `tolerance_m` of a station's mark. Stops go in order."""

    kind: Literal["stop"]
    station: Text
    tolerance_m: Positive = 4.0
    precise_m: Positive = 1.0
    dwell_s: Positive = 3.0

    def waits_for(self, earlier: Goal) -> bool:
        return True


class Reach(Goal):
    """Bring the train's front to a distance along the track."""

    kind: Literal["reach"]
    distance_m: Positive


RailGoal = Annotated[Stop | Reach, Field(discriminator="kind")]

"""Where a thing stands in a yard."""

import math
from typing import Annotated

from cabtime_core.geometry import Pose
from cabtime_core.spec import Number, Point, Spec, between


class Placed(Spec):
    """Stands on the ground, centred on `at_m`, its x axis turned `heading_deg` anticlockwise from the world's."""

    at_m: Point
    heading_deg: Annotated[Number, between(-720, 720)] = 0.0

    @property
    def pose(self) -> Pose:
        return Pose.on_ground(self.at_m, math.radians(self.heading_deg))

"""What tyres meet in a yard besides its level floor: slabs that stand on it, and patches that change its surface."""

import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box, Pose
from cabtime_core.placed import Placed
from cabtime_core.spec import Fault, NonNegative, Positive

MOST_SLABS = 200
MOST_PATCHES = 200
STEEPEST = 0.5

# The top layer [m] of whatever is made to bear a load. Touching it counts as touching the floor.
SKIN = 0.02

Friction = Annotated[Positive, Field(ge=0.001, le=2)]
Height = Annotated[NonNegative, Field(le=30)]
Side = Annotated[Positive, Field(ge=0.01, le=1000)]

# ISO 8608's classes. A is a good road, and each has four times the spectral density of the one before.
Roughness = Literal["A", "B", "C", "D", "E"]

SurfaceName = Literal["dry", "wet", "oily", "icy", "gravel"]


class Surface(NamedTuple):
    """A tyre's friction on it, and the rolling resistance that it adds to the tyre's own."""

    friction: float
    rolling_resistance: float = 0.0


# Friction is from the table in Universal Mechanism's manual. Oil, and gravel's resistance, are estimates.
SURFACES: dict[SurfaceName, Surface] = {
    "dry": Surface(0.8),
    "wet": Surface(0.5),
    "oily": Surface(0.2),
    "icy": Surface(0.1),
    "gravel": Surface(0.6, 0.02),
}


class Slab(Placed):
    """Raised ground. Its top is `height_m` above the floor; given two heights, it slopes between them along x."""

    kind: Literal["ramp", "platform", "kerb", "dock_plate", "deck", "debris"]
    size_m: tuple[Side, Side]
    height_m: Height | tuple[Height, Height]

    @model_validator(mode="after")
    def _can_be_driven(self) -> Self:
        if abs(self.slope) > STEEPEST:
            raise Fault(f"is steeper than {STEEPEST:.0%}", "Make it longer or lower.", "height_m")
        if max(self.heights) == 0:
            raise Fault("is level with the floor", "Raise it, or make it a patch.", "height_m")
        return self

    @property
    def heights(self) -> tuple[float, float]:
        """At its −x and +x ends."""
        return self.height_m if isinstance(self.height_m, tuple) else (self.height_m, self.height_m)

    @property
    def slope(self) -> float:
        return (self.heights[1] - self.heights[0]) / self.size_m[0]

    @property
    def top(self) -> Pose:
        """The middle of its top, with z along the normal."""
        return self.pose._replace(z=sum(self.heights) / 2).pitched(math.atan(self.slope))

    @property
    def top_size(self) -> tuple[float, float]:
        return self.size_m[0] * math.hypot(1, self.slope), self.size_m[1]

    def skin(self) -> Box:
        """In the frame `top`."""
        return Box((0, 0, -SKIN / 2), (*self.top_size, SKIN))

    def bulk(self) -> Box:
        """In the frame `top`: what lies under the skin. Plates and decks span a gap; the rest reach the floor."""
        depth = {"dock_plate": 3 * SKIN, "deck": 6 * SKIN}.get(self.kind, max(self.heights))
        return Box((0, 0, -SKIN - depth / 2), (*self.top_size, depth))

    def height_at(self, x: float, y: float) -> float:
        """Of its top, or 0 beside it."""
        along, across, _ = self.pose.to_local((x, y, 0))
        covered = abs(along) <= self.size_m[0] / 2 and abs(across) <= self.size_m[1] / 2
        return sum(self.heights) / 2 + self.slope * along if covered else 0.0


class Patch(Placed):
    """A rectangle of another surface, on the floor or on any slab there. A later patch covers an earlier one."""

    size_m: tuple[Side, Side]
    surface: SurfaceName = "dry"
    friction: Friction | None = None  # in place of the surface's
    roughness: Roughness | None = None

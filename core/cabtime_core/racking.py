"""Open pallet racking, which takes loads and can be damaged. (The `rack` prop is a full one: a solid block.)"""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box
from cabtime_core.placed import Placed
from cabtime_core.spec import Fault, Name, Positive, between

MOST_RACKING, MOST_BAYS, MOST_BEAMS = 20, 20, 8

# Sections [m].
POST = 0.09
BEAM_WIDTH, BEAM_DEPTH = 0.05, 0.12

# The frames stand this far [m] above the top beam.
HEADROOM = 0.8

# A frame with a dent this deep [m] buckles, and the bays on either side come down.
COLLAPSE_DENT = 0.15

BeamHeight = Annotated[Positive, Field(le=15)]


class Racking(Placed):
    """A row of bays along its x axis, open to both sides. `beams_m` are the heights of the beams' tops.

    A blow dents a frame by the energy that it takes from the truck, over `yield_force_kn`.
    """

    name: Name
    bays: Annotated[int, Field(strict=True, ge=1, le=MOST_BAYS)] = 2
    bay_width_m: Annotated[Positive, Field(ge=0.8, le=6)] = 2.8
    depth_m: Annotated[Positive, Field(ge=0.4, le=3)] = 1.0
    beams_m: Annotated[tuple[BeamHeight, ...], Field(min_length=1, max_length=MOST_BEAMS)] = (1.4, 2.8)
    yield_force_kn: Annotated[Positive, between(0.1, 1e6)] = 30.0

    @model_validator(mode="after")
    def _beams_rise(self) -> Self:
        if any(upper - lower < 2 * BEAM_DEPTH for lower, upper in pairwise((0, *self.beams_m))):
            remedy = f"List them from the lowest up, {2 * BEAM_DEPTH} m or more apart."
            raise Fault("a beam is not above the one before", remedy, "beams_m")
        return self

    @property
    def height_m(self) -> float:
        return self.beams_m[-1] + HEADROOM

    @property
    def frames(self) -> dict[str, float]:
        """Each upright frame's name in contacts, and its x. Its dent is the channel `<name>_dent_m`."""
        pitch = self.bay_width_m + POST
        return {f"racking_{self.name}_{n + 1}": (n - self.bays / 2) * pitch for n in range(self.bays + 1)}

    def frame(self, x: float) -> Box:
        """Two posts and the bracing between them."""
        return Box((x, 0, self.height_m / 2), (POST, self.depth_m, self.height_m))

    def beams(self, bay: int) -> list[Box]:
        x, y = (bay + 0.5 - self.bays / 2) * (self.bay_width_m + POST), (self.depth_m - BEAM_WIDTH) / 2
        size = self.bay_width_m, BEAM_WIDTH, BEAM_DEPTH
        return [Box((x, side * y, top - BEAM_DEPTH / 2), size) for top in self.beams_m for side in (-1, 1)]

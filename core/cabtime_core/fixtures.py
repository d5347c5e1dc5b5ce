"""A depot's trailers, signs and floor markings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box
from cabtime_core.ground import Side, Slab
from cabtime_core.placed import Placed
from cabtime_core.spec import Colour, Fault, Positive, Size

MOST_MARKINGS = 500

# Of a box trailer, and of the tractor that is coupled to it [m].
TRAILER_WALL = 0.05
TRACTOR = 2.3, 2.45, 3.3
TRACTOR_GAP = 0.5
AXLES_FROM_TAIL = 1.2

SIGN_POST = 0.08  # m

Words = Annotated[str, Field(max_length=60)]


class Trailer(Placed):
    """A lorry's box trailer, open at its −x end, with its tractor beyond the other.

    `size_m` is the space inside, and `floor_m` the height of its floor, on which the truck can drive.
    """

    kind: Literal["trailer"]
    size_m: Size = (10.0, 2.48, 2.7)
    floor_m: Annotated[Positive, Field(ge=0.6, le=2)] = 1.2
    colour: Colour | None = None
    text: Words = ""  # on its sides

    @model_validator(mode="after")
    def _is_lorry_sized(self) -> Self:
        if not all(low <= side <= high for side, low, high in zip(self.size_m, (4, 1.5, 1.5), (20, 5, 5), strict=True)):
            remedy = "Make it 4 to 20 m long, and 1.5 to 5 m wide and high."
            raise Fault("is not the size of a trailer", remedy, "size_m")
        return self

    @property
    def deck(self) -> Slab:
        size = self.size_m[:2]
        return Slab(kind="deck", at_m=self.at_m, heading_deg=self.heading_deg, size_m=size, height_m=self.floor_m)

    def shell(self) -> list[Box]:
        """Its two sides, its headboard and its roof."""
        x, y, top = self.size_m[0] / 2, self.size_m[1] / 2, self.floor_m + self.size_m[2]
        along, across, up = (-x, x + TRAILER_WALL), (-y - TRAILER_WALL, y + TRAILER_WALL), (self.floor_m - 0.15, top)
        return [
            *(Box.spanning(along, (side * y, side * across[1]), up) for side in (-1, 1)),
            Box.spanning((x, along[1]), (-y, y), up),
            Box.spanning(along, across, (top, top + TRAILER_WALL)),
        ]

    def solids(self) -> list[Box]:
        x, y, (length, width, height) = self.size_m[0] / 2, self.size_m[1] / 2, TRACTOR
        running_gear = Box.spanning((AXLES_FROM_TAIL - x, x + TRACTOR_GAP), (-y, y), (0, self.floor_m - 0.15))
        return [
            *self.shell(),
            running_gear,
            Box((x + TRACTOR_GAP + length / 2, 0, height / 2), (length, width, height)),
        ]


class Sign(Placed):
    """A board on a post, read from its heading. `height_m` is that of the board's middle."""

    kind: Literal["sign"]
    text: Annotated[Words, Field(min_length=1)]
    style: Literal["warning", "order", "ban", "notice"] = "notice"
    height_m: Annotated[Positive, Field(ge=0.8, le=10)] = 2.0

    def solids(self) -> list[Box]:
        return [Box((0, 0, self.height_m / 2), (SIGN_POST, SIGN_POST, self.height_m))]


class Marking(Placed):
    """Paint on the floor, or on the slab under its middle. An arrow points, and text is read, along its heading."""

    kind: Literal["line", "box", "hatching", "walkway", "crossing", "arrow", "text"]
    size_m: tuple[Side, Side]
    colour: Colour | None = None
    text: Words = ""

    @model_validator(mode="after")
    def _text_has_words(self) -> Self:
        if self.kind == "text" and not self.text.strip():
            raise Fault("is missing", "Add the words to paint.", "text")
        return self

"""The world that a forklift drives in: flat ground, fixed props, and loads on pallets.

The boxes that `solids` gives are what the physics collides with and what the scene must cover.
"""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box, Pose
from cabtime_core.models import Model
from cabtime_core.spec import Colour, Fault, Name, Number, Point, Positive, Size, Spec
from cabtime_core.weather import Weather

MOST_PROPS = 5000
MOST_LOADS = 500

WALL_THICKNESS = 0.3  # m

# A pallet is a deck on three runners along its x axis, so forks enter from either end. Sizes [m] as in EN 13698.
PALLET_HEIGHT = 0.144
PALLET_DECK = 0.022
PALLET_RUNNER = 0.1

PropKind = Literal["container", "fence", "lamp", "rack", "barrier", "bollard", "stack"]

USUAL_SIZES: dict[PropKind, Size] = {
    "container": (6.06, 2.44, 2.59),
    "fence": (10.0, 0.1, 2.2),
    "lamp": (0.3, 0.3, 8.0),
    "rack": (8.4, 1.1, 5.0),
    "barrier": (3.0, 0.6, 0.8),
    "bollard": (0.2, 0.2, 1.1),
    "stack": (1.2, 1.0, 1.3),
}


class Placed(Spec):
    """Stands on the ground, centred on `at_m`, its x axis turned `heading_deg` anticlockwise from the world's."""

    at_m: Point
    heading_deg: Number = 0.0

    @property
    def pose(self) -> Pose:
        return Pose.on_ground(self.at_m, math.radians(self.heading_deg))


class Prop(Placed):
    """A fixed obstacle. A `stack` is a pile of spare pallets; a lamp's arm reaches along its x axis."""

    kind: PropKind
    size_m: Size | None = None
    colour: Colour | None = None
    model: Model | None = None  # drawn in its place, stretched to its size

    @property
    def size(self) -> Size:
        return self.size_m or USUAL_SIZES[self.kind]

    def solids(self) -> list[Box]:
        return [Box((0.0, 0.0, self.size[2] / 2), self.size)]


class Warehouse(Placed):
    """A roofed hall with an open door in the middle of both its ends (±x)."""

    kind: Literal["warehouse"]
    size_m: Size
    door_width_m: Positive = 5.0
    door_height_m: Positive = 5.4
    colour: Colour | None = None

    @property
    def size(self) -> Size:
        return self.size_m

    @model_validator(mode="after")
    def _door_fits(self) -> Self:
        if self.door_width_m >= self.size_m[1] or self.door_height_m >= self.size_m[2]:
            raise Fault("the door does not fit in the wall", "Make the hall larger than its door.", "size_m")
        return self

    def solids(self) -> list[Box]:
        x, y, top = self.size_m[0] / 2, self.size_m[1] / 2, self.size_m[2]
        door = self.door_width_m / 2
        boxes = [Box.spanning((-x, x), (-y, y), (top, top + WALL_THICKNESS))]
        for side in (-1, 1):
            end = side * x, side * (x - WALL_THICKNESS)
            boxes += [
                Box.spanning((-x, x), (side * y, side * (y - WALL_THICKNESS)), (0, top)),
                Box.spanning(end, (-y, -door), (0, top)),
                Box.spanning(end, (door, y), (0, top)),
                Box.spanning(end, (-door, door), (self.door_height_m, top)),
            ]
        return boxes


class Load(Placed):
    """Goods strapped to a pallet. Mass and size include the pallet, whose underside is the origin."""

    name: Name
    mass_kg: Annotated[Positive, Field(le=50_000)]
    size_m: Size = (1.2, 1.2, 0.9)
    goods: Literal["bricks", "cartons", "drums", "crate"] = "cartons"
    model: Model | None = None  # drawn in place of pallet and goods, stretched to their size

    @model_validator(mode="after")
    def _holds_a_pallet(self) -> Self:
        if self.size_m[2] < PALLET_HEIGHT or self.size_m[1] <= 3 * PALLET_RUNNER:
            remedy = f"Make it at least {PALLET_HEIGHT} m high and over {3 * PALLET_RUNNER:g} m wide."
            raise Fault("is smaller than a pallet", remedy, "size_m")
        return self

    @property
    def part(self) -> str:
        """Its name among the recorded poses and in contacts."""
        return f"load_{self.name}"

    def solids(self) -> list[Box]:
        x, y, top = self.size_m[0] / 2, self.size_m[1] / 2, self.size_m[2]
        under_deck, half = PALLET_HEIGHT - PALLET_DECK, PALLET_RUNNER / 2
        runners = [Box.spanning((-x, x), (at - half, at + half), (0, under_deck)) for at in (half - y, 0, y - half)]
        return [Box.spanning((-x, x), (-y, y), (under_deck, top)), *runners]


class Yard(Spec):
    """`size_m` is the paved area, centred on the origin; `start` is where the truck's front axle stands."""

    size_m: tuple[Positive, Positive]
    start: Placed
    weather: Weather = "day"
    friction: Annotated[Positive, Field(le=2)] = 0.8
    props: Annotated[
        tuple[Annotated[Prop | Warehouse, Field(discriminator="kind")], ...], Field(max_length=MOST_PROPS)
    ] = ()
    loads: Annotated[tuple[Load, ...], Field(max_length=MOST_LOADS)] = ()

    @model_validator(mode="after")
    def _loads_have_their_own_names(self) -> Self:
        names = [load.name for load in self.loads]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise Fault(f"two loads are called '{name}'", "Rename one.", "loads", index, "name")
        return self

    def load(self, name: str) -> Load:
        return next(load for load in self.loads if load.name == name)

"""The world that a forklift drives in: its ground, fixed props, racking, and loads on pallets.

The boxes that `solids` gives are what the physics collides with and what the scene must cover.
"""

import math
from functools import cached_property
from itertools import product
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from cabtime_core.fixtures import MOST_MARKINGS, Marking, Sign, Trailer
from cabtime_core.geometry import Box, Pose, Triple
from cabtime_core.ground import MOST_PATCHES, MOST_SLABS, Friction, Height, Patch, Roughness, Slab
from cabtime_core.models import Model
from cabtime_core.people import MOST_PEDESTRIANS, Pedestrian
from cabtime_core.placed import Placed as Placed
from cabtime_core.racking import MOST_RACKING, Racking
from cabtime_core.spec import (
    LONGEST_SIDE,
    Colour,
    Extent,
    Fault,
    Flag,
    Name,
    Positive,
    Size,
    Spec,
    Vector,
    between,
    require_distinct,
)
from cabtime_core.weather import Weather

MOST_PROPS = 5000
MOST_LOADS = 500
MOST_PIECES = 12  # of one loose load
MOST_BODIES = 1000  # pallets and loose pieces together

WALL_THICKNESS = 0.3  # m

# A pallet is a deck on three runners along its x axis, so forks enter from either end. Sizes [m] as in EN 13698.
PALLET_HEIGHT = 0.144
PALLET_DECK = 0.022
PALLET_RUNNER = 0.1

# Under loose goods, the pallet has this share of the load's mass: the contact solver lets a much lighter one creep.
PALLET_SHARE = 0.1
PIECE_GAP = 0.01  # m between loose pieces

PropKind = Literal["container", "fence", "lamp", "rack", "barrier", "bollard", "stack", "cone", "wall", "railing"]

USUAL_SIZES: dict[PropKind, Size] = {
    "container": (6.06, 2.44, 2.59),
    "fence": (10.0, 0.1, 2.2),
    "lamp": (0.3, 0.3, 8.0),
    "rack": (8.4, 1.1, 5.0),
    "barrier": (3.0, 0.6, 0.8),
    "bollard": (0.2, 0.2, 1.1),
    "stack": (1.2, 1.0, 1.3),
    "cone": (0.36, 0.36, 0.75),
    "wall": (6.0, 0.25, 3.0),
    "railing": (3.0, 0.12, 1.1),
}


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
    door_width_m: Extent = 5.0
    door_height_m: Extent = 5.4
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


class Piece(NamedTuple):
    """One rigid body of a load. `place` is the middle of its underside on the pallet, and `centre` is from there."""

    part: str
    place: Triple
    size: Triple
    mass: float
    centre: Triple
    solids: list[Box]


YardSide = Annotated[Positive, between(2, LONGEST_SIDE)]
LoadSide = Annotated[Positive, between(0.1, 30)]
Count = Annotated[int, Field(strict=True, ge=1)]


class Load(Placed):
    """Goods on a pallet. Mass and size include the pallet, whose underside is the origin, at `elevation_m`.

    The goods are strapped on, with the centre of mass at `centre_m` or else in the middle; or they stand `loose`, as
    that many pieces along, across and up.
    """

    name: Name
    mass_kg: Annotated[Positive, between(1, 50_000)]
    size_m: tuple[LoadSide, LoadSide, LoadSide] = (1.2, 1.2, 0.9)
    goods: Literal["bricks", "cartons", "drums", "crate"] = "cartons"
    model: Model | None = None  # drawn in place of pallet and goods, stretched to their size
    elevation_m: Height = 0.0
    centre_m: Vector | None = None
    loose: tuple[Count, Count, Count] | None = None
    friction: Friction = 0.7  # times 0.6 on the forks, the yard's on the floor, and itself between pieces

    @model_validator(mode="after")
    def _holds_a_pallet(self) -> Self:
        if self.size_m[2] < PALLET_HEIGHT or self.size_m[1] <= 3 * PALLET_RUNNER:
            remedy = f"Make it at least {PALLET_HEIGHT} m high and over {3 * PALLET_RUNNER:g} m wide."
            raise Fault("is smaller than a pallet", remedy, "size_m")
        return self

    @model_validator(mode="after")
    def _goods_are_on_the_pallet(self) -> Self:
        length, width, height = self.size_m
        if (at := self.centre_m) and not (abs(at[0]) < length / 2 and abs(at[1]) < width / 2 and 0 < at[2] < height):
            raise Fault("is outside the load", "Measure it from the middle of the pallet's underside.", "centre_m")
        if self.loose and (self.centre_m or self.model):
            raise Fault("loose goods have no centre_m or model", "Leave one or the other out.", "loose")
        if self.loose and (math.prod(self.loose) > MOST_PIECES or min(self._cell(self.loose)) < 10 * PIECE_GAP):
            remedy = f"Make at most {MOST_PIECES}, each {10 * PIECE_GAP:g} m or more a side."
            raise Fault("makes too many pieces", remedy, "loose")
        return self

    @property
    def pose(self) -> Pose:
        return super().pose._replace(z=self.elevation_m)

    @property
    def part(self) -> str:
        """Its name among the recorded poses and in contacts."""
        return f"load_{self.name}"

    def pieces(self) -> list[Piece]:
        """The pallet, with any goods that are strapped to it, and then the loose ones: `load_<name>:1` and so on."""
        origin, (length, width, height) = (0.0, 0.0, 0.0), self.size_m
        if not self.loose:
            centre = self.centre_m or (0, 0, height / 2)
            return [Piece(self.part, origin, self.size_m, self.mass_kg, centre, self.solids())]
        size, mass = (length, width, PALLET_HEIGHT), PALLET_SHARE * self.mass_kg
        pieces = [Piece(self.part, origin, size, mass, (0, 0, PALLET_HEIGHT / 2), self.solids())]
        (x, y, z), each = self._cell(self.loose), (self.mass_kg - mass) / math.prod(self.loose)
        block = Box((0, 0, z / 2), (x - PIECE_GAP, y - PIECE_GAP, z))
        for number, (i, j, k) in enumerate(product(*map(range, self.loose)), 1):
            place = (i + 0.5) * x - length / 2, (j + 0.5) * y - width / 2, PALLET_HEIGHT + k * z
            pieces.append(Piece(f"{self.part}:{number}", place, block.size, each, block.centre, [block]))
        return pieces

    def _cell(self, counts: tuple[int, int, int]) -> Triple:
        length, width, height = self.size_m
        return length / counts[0], width / counts[1], (height - PALLET_HEIGHT) / counts[2]

    def solids(self) -> list[Box]:
        """Of the pallet and what is strapped to it."""
        x, y, top = self.size_m[0] / 2, self.size_m[1] / 2, PALLET_HEIGHT if self.loose else self.size_m[2]
        under_deck, half = PALLET_HEIGHT - PALLET_DECK, PALLET_RUNNER / 2
        runners = [Box.spanning((-x, x), (at - half, at + half), (0, under_deck)) for at in (half - y, 0, y - half)]
        return [Box.spanning((-x, x), (-y, y), (under_deck, top)), *runners]


class Yard(Spec):
    """`size_m` is the paved area, centred on the origin; `start` is where the truck's front axle stands."""

    size_m: tuple[YardSide, YardSide]
    start: Placed
    weather: Weather = "day"
    belt_fastened: Flag = True  # at the start
    walk_round: Flag = False  # a driver who leaves the seat is on foot
    friction: Friction = 0.8
    roughness: Roughness | None = None
    slabs: Annotated[tuple[Slab, ...], Field(max_length=MOST_SLABS)] = ()
    patches: Annotated[tuple[Patch, ...], Field(max_length=MOST_PATCHES)] = ()
    racking: Annotated[tuple[Racking, ...], Field(max_length=MOST_RACKING)] = ()
    props: Annotated[
        tuple[Annotated[Prop | Warehouse | Trailer | Sign, Field(discriminator="kind")], ...],
        Field(max_length=MOST_PROPS),
    ] = ()
    markings: Annotated[tuple[Marking, ...], Field(max_length=MOST_MARKINGS)] = ()
    loads: Annotated[tuple[Load, ...], Field(max_length=MOST_LOADS)] = ()
    pedestrians: Annotated[tuple[Pedestrian, ...], Field(max_length=MOST_PEDESTRIANS)] = ()

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        require_distinct((load.name for load in self.loads), "loads", "loads")
        require_distinct((row.name for row in self.racking), "rows of racking", "racking")
        require_distinct((person.name for person in self.pedestrians), "pedestrians", "pedestrians")
        return self

    @model_validator(mode="after")
    def _bodies_are_few(self) -> Self:
        if (count := sum(1 + math.prod(load.loose or [0]) for load in self.loads)) > MOST_BODIES:
            cause = f"they are {count:,} pallets and loose pieces, over the limit of {MOST_BODIES:,}"
            raise Fault(cause, "Leave fewer of them loose.", "loads")
        return self

    @cached_property
    def raised(self) -> tuple[Slab, ...]:
        """All that can be driven on above the floor: the slabs, and the trailers' decks."""
        return (*self.slabs, *(prop.deck for prop in self.props if prop.kind == "trailer"))

    @cached_property
    def fixed_solids(self) -> tuple[tuple[Pose, Box], ...]:
        """Of the props and the racking, each in the frame that it stands in."""
        solids = [(self.footing(prop), box) for prop in self.props for box in prop.solids()]
        for row in self.racking:
            solids += [(row.pose, row.frame(x)) for x in row.frames.values()]
            solids += [(row.pose, beam) for bay in range(row.bays) for beam in row.beams(bay)]
        return tuple(solids)

    @property
    def shelters(self) -> list[Warehouse | Trailer]:
        """What has a roof."""
        return [prop for prop in self.props if isinstance(prop, Warehouse | Trailer)]

    def height_at(self, x: float, y: float) -> float:
        """Of the ground, without its roughness."""
        return max((slab.height_at(x, y) for slab in self.raised), default=0.0)

    def footing(self, prop: Prop | Warehouse | Trailer | Sign) -> Pose:
        """Where a prop stands: on any slab under its middle, unless it is a building or a lorry."""
        return prop.pose._replace(z=self.height_at(*prop.at_m)) if isinstance(prop, Prop | Sign) else prop.pose

    def standing(self, wheelbase: float) -> Pose:
        """The pose of a truck at the start, with both axles on the ground."""
        pose = self.start.pose
        front, rear = (self.height_at(*pose.to_world((x, 0, 0))[:2]) for x in (0, -wheelbase))
        return pose._replace(z=front).pitched(math.atan2(front - rear, wheelbase))

    def load(self, name: str) -> Load:
        return next(load for load in self.loads if load.name == name)

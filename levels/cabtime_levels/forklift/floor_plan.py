"""A yard's solids as seen from above, and where among them a truck can get to."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Box, Pose
from cabtime_core.ground import STEEPEST
from cabtime_core.outline import Outline
from cabtime_core.units import Floats
from cabtime_core.yard import Yard

FINEST_CELL = 0.1  # m
MOST_CELLS = 400_000


class Solid(NamedTuple):
    """`what` is how a message names it."""

    what: str
    outline: Outline
    bottom: float
    top: float

    @classmethod
    def of(cls, what: str, pose: Pose, box: Box) -> "Solid":
        middle, height = pose.shifted(box.centre), box.size[2]
        return cls(what, Outline.of(middle, box.size), middle.z - height / 2, middle.z + height / 2)

    def overlap(self, other: "Solid") -> float:
        """How deep [m] they are in one another."""
        return min(self.top - other.bottom, other.top - self.bottom, self.outline.overlap(other.outline))


class Crowd:
    """Many solids, of which those near a place are found quickly."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self._solids = solids
        self._x, self._y, _, lengths, widths = np.reshape([solid.outline for solid in solids], (-1, 5)).T
        self._radii = np.hypot(lengths, widths) / 2

    def near(self, place: Outline) -> list[Solid]:
        """In their order: all that overlap it, and some others."""
        reach = self._radii + math.hypot(place.length, place.width) / 2
        distances = np.hypot(self._x - place.x, self._y - place.y)
        return [self._solids[index] for index in np.flatnonzero(distances <= reach).tolist()]


def fixed_solids(yard: Yard) -> Iterator[Solid]:
    for number, prop in enumerate(yard.props, 1):
        what, pose = f"the {prop.kind} at {spelt(prop.at_m)} (props[{number}])", yard.footing(prop)
        yield from (Solid.of(what, pose, box) for box in prop.solids())
    for row in yard.racking:
        yield from (
            Solid.of(f"a frame of the racking '{row.name}'", row.pose, row.frame(x)) for x in row.frames.values()
        )
        for bay in range(row.bays):
            yield from (Solid.of(f"a beam of the racking '{row.name}'", row.pose, beam) for beam in row.beams(bay))


def spelt(point: Sequence[float]) -> str:
    return f"[{round(point[0], 2) + 0:g}, {round(point[1], 2) + 0:g}]"


class Reach:
    """Where the middle of the front axle can be brought from the start, on a grid.

    It errs toward yes: the truck is a disc as wide as itself, which may turn anywhere, and loads can be moved aside.
    """

    def __init__(self, yard: Yard, truck: Forklift, solids: Sequence[Solid]) -> None:
        self._cell = max(FINEST_CELL, math.sqrt(math.prod(yard.size_m) / MOST_CELLS), max(yard.size_m) / MOST_CELLS)
        self._xs, self._ys = (np.arange(-side / 2, side / 2 + self._cell, self._cell) for side in yard.size_m)
        self._ground = np.zeros((len(self._xs), len(self._ys)))
        for slab in yard.raised:
            window, along, gap = self._around(Outline.of(slab.pose, slab.size_m), self._cell)
            top = np.where(gap <= self._cell / 2, sum(slab.heights) / 2 + slab.slope * along, 0.0)
            self._ground[window] = np.maximum(self._ground[window], top)
        free = np.ones_like(self._ground, bool)
        radius, height = (
            (truck.chassis.width_m - self._cell) / 2,
            max(truck.mast.height_m, truck.chassis.guard_height_m),
        )
        for solid in solids:
            window, _, gap = self._around(solid.outline, max(radius, 0))
            ground = self._ground[window]
            in_the_way = (solid.bottom < ground + height) & (solid.top > ground + truck.chassis.clearance_m)
            free[window] &= ~(in_the_way & (gap < radius))
        regions = self._regions(free, step=truck.front.tyre_radius_m / 2 + STEEPEST * self._cell)
        self._reached = regions == regions[self._index(yard.start.at_m)]

    def heights_at(self, place: Outline) -> Floats:
        """Of the ground, wherever in that place the truck can stand. None are there if it cannot."""
        window, _, gap = self._around(place, self._cell)
        return self._ground[window][self._reached[window] & (gap <= self._cell)]

    def _index(self, point: Sequence[float]) -> tuple[int, int]:
        return int(np.abs(self._xs - point[0]).argmin()), int(np.abs(self._ys - point[1]).argmin())

    def _around(self, outline: Outline, margin: float) -> tuple[tuple[slice, slice], Floats, Floats]:
        """The cells near an outline, how far along it each lies, and how far outside it."""
        cos, sin, half = math.cos(outline.heading), math.sin(outline.heading), np.array(outline[3:]) / 2
        reach = np.abs([[cos, sin], [sin, cos]]) @ half + margin
        rows = slice(*np.searchsorted(self._xs, (outline.x - reach[0], outline.x + reach[0])))
        columns = slice(*np.searchsorted(self._ys, (outline.y - reach[1], outline.y + reach[1])))
        x, y = self._xs[rows, None] - outline.x, self._ys[None, columns] - outline.y
        along, across = x * cos + y * sin, y * cos - x * sin
        gap = np.hypot(np.maximum(np.abs(along) - half[0], 0), np.maximum(np.abs(across) - half[1], 0))
        return (rows, columns), along, gap

    def _regions(self, free: np.ndarray, step: float) -> np.ndarray:
        """Numbers the cells alike that are joined by free neighbours, no more than a `step` [m] up or down."""
        from scipy import ndimage

        joined = np.zeros(2 * np.array(free.shape) - 1, bool)
        joined[::2, ::2] = True
        joined[1::2, ::2] = free[1:] & free[:-1] & (np.abs(np.diff(self._ground, axis=0)) <= step)
        joined[::2, 1::2] = free[:, 1:] & free[:, :-1] & (np.abs(np.diff(self._ground, axis=1)) <= step)
        return ndimage.label(joined)[0][::2, ::2]

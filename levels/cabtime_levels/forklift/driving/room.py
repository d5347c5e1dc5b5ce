"""How much room there is around each spot of a yard: to props, racking, loads and the edges of raised ground."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Box, Pose
from cabtime_core.ground import STEEPEST
from cabtime_core.spec import Point
from cabtime_core.units import Floats
from cabtime_core.yard import Yard

FINEST_CELL = 0.03  # m
MOST_CELLS = 600_000
AROUND = 14.0  # m of the yard that is mapped beyond the points of interest
CLIMBABLE = 0.045  # m
OUTLINE_SPACING = 0.15  # m

# A detour is sought on a grid this coarse [m], and keeps this far [m] from things where it can.
COARSE_CELL, WIDE_BERTH = 0.25, 2.2


class RoomMap:
    """Of the part of the yard around `points`, for a truck `height` tall. `loads` are those that stand in it."""

    def __init__(self, yard: Yard, loads: Iterable[tuple[Pose, Box]], height: float, points: Sequence[Point]) -> None:
        from scipy.ndimage import distance_transform_edt  # Slow to load, and a person's run has no need of it.

        edge = np.array(yard.size_m) / 2 + 1
        self._low = np.maximum(np.min(points, axis=0) - AROUND, -edge)
        span = np.minimum(np.max(points, axis=0) + AROUND, edge) - self._low
        self._cell = max(FINEST_CELL, math.sqrt(abs(span.prod()) / MOST_CELLS))
        self._shape = np.maximum(span / self._cell, 2).astype(int)

        ground = np.zeros(self._shape)
        for slab in yard.raised:
            window, along, inside = self._cells(slab.pose, Box((0, 0, 0), (*slab.size_m, 0)))
            ground[window] = np.maximum(ground[window], inside * (sum(slab.heights) / 2 + slab.slope * along))
        blocked = np.ones(self._shape, bool)
        steps = np.maximum(abs(np.diff(ground, axis=0))[1:, 1:-1], abs(np.diff(ground, axis=1))[1:-1, 1:])
        blocked[1:-1, 1:-1] = steps > CLIMBABLE + STEEPEST * self._cell
        for pose, box in (*yard.fixed_solids, *loads):
            window, _, inside = self._cells(pose, box)
            bottom = pose.z + box.centre[2] - box.size[2] / 2 - ground[window]
            blocked[window] |= inside & (bottom < height) & (bottom + box.size[2] > CLIMBABLE)
        self._room: Floats = distance_transform_edt(~blocked) * self._cell

    def room(self, x: Floats, y: Floats) -> Floats:
        """The distance [m] from each point to the nearest thing."""
        rows = np.clip(np.rint((x - self._low[0]) / self._cell).astype(int), 0, self._shape[0] - 1)
        columns = np.clip(np.rint((y - self._low[1]) / self._cell).astype(int), 0, self._shape[1] - 1)
        return self._room[rows, columns]

    def clearance(self, stances: Floats, shape: Floats) -> Floats:
        """Of an `outline` at each stance, a row that begins with x, y and heading."""
        x, y, heading = stances[:, :3].T[:, :, None]
        cos, sin, (ahead, left) = np.cos(heading), np.sin(heading), shape.T
        least: Floats = self.room(x + ahead * cos - left * sin, y + ahead * sin + left * cos).min(axis=1)
        return least

    def detour(self, start: Point, end: Point, width: float) -> list[Point]:
        """The corners of a roomy way between two points, with both; or none, if there is no gap of that width."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import dijkstra

        stride = max(round(COARSE_CELL / self._cell), 1)
        room = self._room[::stride, ::stride]
        nodes = np.arange(room.size).reshape(room.shape)
        neighbours = [
            (nodes[:-1], nodes[1:], 1.0),
            (nodes[:, :-1], nodes[:, 1:], 1.0),
            (nodes[:-1, :-1], nodes[1:, 1:], math.sqrt(2)),
            (nodes[:-1, 1:], nodes[1:, :-1], math.sqrt(2)),
        ]
        here, there, length = np.hstack([(a.ravel(), b.ravel(), np.full(a.size, far)) for a, b, far in neighbours])
        here, there = here.astype(np.int32), there.astype(np.int32)
        narrowest = np.minimum(room.flat[here], room.flat[there])
        cost, wide = length * (1 + 2 * np.maximum(WIDE_BERTH - narrowest, 0)), narrowest > width / 2
        graph = coo_array((cost[wide], (here[wide], there[wide])), shape=(room.size, room.size))
        places = self._low + np.argwhere(nodes >= 0) * stride * self._cell
        first, node = (int(np.hypot(*(places - point).T).argmin()) for point in (start, end))
        _, before = dijkstra(graph, directed=False, indices=first, return_predecessors=True)
        way = [node]
        while (node := before[node]) >= 0:
            way.append(node)
        return self._straightened(places[way[::-1]]) if way[-1] == first else []

    def _straightened(self, way: Floats) -> list[Point]:
        """Cuts each corner that can be cut with hardly any loss of room."""
        room, kept = np.minimum(self.room(*way.T), WIDE_BERTH), [0]
        for index in range(2, len(way)):
            line = np.linspace(way[kept[-1]], way[index], index - kept[-1] + 1)
            if (self.room(*line.T) < room[kept[-1] : index + 1] - COARSE_CELL).any():
                kept.append(index - 1)
        return [(x, y) for x, y in way[[*kept, -1]].tolist()]

    def _cells(self, pose: Pose, box: Box) -> tuple[tuple[slice, slice], Floats, NDArray[np.bool_]]:
        """The window of cells around a box, how far along the box each is, and which of them it covers."""
        centre, cos, sin = np.array(pose.to_world(box.centre)[:2]), math.cos(pose.heading), math.sin(pose.heading)
        length, width = (side / 2 + self._cell / 2 for side in box.size[:2])
        reach = np.array((abs(cos) * length + abs(sin) * width, abs(sin) * length + abs(cos) * width))
        first, last = (
            np.clip(np.ceil((centre + side * reach - self._low) / self._cell).astype(int), 0, self._shape)
            for side in (-1, 1)
        )
        x, y = (np.arange(first[n], last[n]) * self._cell + self._low[n] - centre[n] for n in (0, 1))
        along, across = x[:, None] * cos + y * sin, y * cos - x[:, None] * sin
        inside = (abs(along) <= length) & (abs(across) <= width)
        return (slice(first[0], last[0]), slice(first[1], last[1])), along, inside


def shoulder(truck: Forklift) -> Point:
    """The left rear corner of the body's full width."""
    (x, _, _), (length, width, _) = truck.solids()["chassis"][0]
    return x - length / 2, width / 2


def outline(truck: Forklift, load: Sequence[Point] = ()) -> Floats:
    """Points round the truck as seen from above, with the corners of its `load` if it has one."""
    from scipy.spatial import ConvexHull

    forks = truck.forks
    tips = forks.heel_m[0] + forks.blade_m[0], (forks.spacing_m + forks.blade_m[1]) / 2
    left = [*truck.chassis.tail, shoulder(truck), (forks.heel_m[0], truck.chassis.width_m / 2), tips]
    points = np.array([*left, *((x, -y) for x, y in left), *load])
    hull = points[ConvexHull(points).vertices]
    edges = pairwise([*hull, hull[0]])
    return np.vstack([np.linspace(a, b, math.ceil(math.dist(a, b) / OUTLINE_SPACING), False) for a, b in edges])

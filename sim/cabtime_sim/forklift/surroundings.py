"""Keeps in PyBullet only those things of a yard that could be touched soon.

Every body costs PyBullet time at every step, even a fixed or a sleeping one. So a thing is put in as the truck or a
moving load comes close, together with all that a load put in stands on or leans against, and is taken out again once
nothing near it has moved for a while. A yard then costs what its busiest corner does, however large it is.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cabtime_core.geometry import Box, Pose
from cabtime_core.units import Floats
from cabtime_core.yard import Piece
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift.bodies import piece_inertia
from cabtime_sim.kernel import kernel

STEPS_A_LOOK = 10

# How near [m] is close: further than a load that is struck can fly before the next look. To this comes twice the way
# that a thing has gone since the last.
CLOSE = 0.08

# A load whose corners have moved less than this [m] since the last look is still.
STILL = 1e-6

# For how many looks a thing stays in once nothing needs it; and at the start, to find the loads that fall.
LINGER, FIRST_LOOKS = 50, 5

TRUCK = 0


class Fixed(NamedTuple):
    """`name` is what contacts call it."""

    name: str
    pose: Pose
    box: Box
    friction: float


class Loose(NamedTuple):
    piece: Piece
    pose: Pose
    friction: float


class Surroundings:
    """Things are numbered: the truck, then the loose ones, then the fixed ones."""

    def __init__(self, engine: Engine, truck: int, loose: Sequence[Loose], fixed: Sequence[Fixed]) -> None:
        self._engine, self._loose, self._fixed = engine, list(loose), fixed
        self._links = range(-1, bullet.getNumJoints(truck, engine.client))
        self._movers = 1 + len(loose)
        self._truck, self._bodies = truck, dict[int, int]()
        self._present_loose: dict[int, int] = {}
        self._poses = np.reshape([thing.pose for thing in loose], (-1, 7))
        boxes = [(Pose(), Box((0, 0, 0), (0, 0, 0)))]
        boxes += [(pose, Box((0, 0, piece.size[2] / 2), piece.size)) for piece, pose, _ in loose]
        self._bounds = np.array([_bounds(*placed) for placed in (*boxes, *(thing[1:3] for thing in fixed))])
        self._bounds[TRUCK] = self._truck_bounds()
        self._before = self._bounds[: self._movers].copy()
        self._looks_left, self._present = np.zeros(len(self._bounds), int), np.zeros(len(self._bounds), bool)
        self._changed = np.zeros(len(self._bounds), int)
        self._disturbed = np.ones(self._movers, bool)
        self._present[TRUCK] = True
        self.look(FIRST_LOOKS)

    def look(self, linger: int = LINGER) -> None:
        client, bounds = self._engine.client, self._bounds
        bounds[TRUCK] = self._truck_bounds()
        for thing, body in self._present_loose.items():
            low, high = bullet.getAABB(body, -1, client)
            bounds[thing] = low + high
        arrays = self._before, self._disturbed, self._looks_left, self._present, self._changed
        if count := _sort_out(bounds, *arrays, linger):
            for thing in self._changed[:count].tolist():
                self._put_in(thing) if self._present[thing] else self._take_out(thing)

    def body(self, loose: int) -> int | None:
        return self._present_loose.get(1 + loose)

    def poses(self) -> Floats:
        """Of the loose things, a row each."""
        for thing in self._present_loose:
            self._note_pose(thing)
        return self._poses

    def demolish(self, fixed: int) -> None:
        """Takes a fixed thing away for good. The loads that it held will fall."""
        thing = self._movers + fixed
        low, high = self._bounds[thing, :3] - CLOSE, self._bounds[thing, 3:] + CLOSE
        movers = self._bounds[: self._movers]
        self._disturbed |= ((movers[:, :3] <= high) & (movers[:, 3:] >= low)).all(axis=1)
        self._bounds[thing] = np.repeat([np.inf, -np.inf], 3)
        self._looks_left[thing] = 0
        if self._present[thing]:
            self._present[thing] = False
            self._take_out(thing)

    def reweigh(self, loose: int, piece: Piece) -> None:
        self._loose[loose] = self._loose[loose]._replace(piece=piece)
        if (body := self.body(loose)) is not None:
            self._engine.weigh(body, piece.mass, piece_inertia(piece))

    def _truck_bounds(self) -> tuple[float, ...]:
        client, truck = self._engine.client, self._truck
        x, y, z, far_x, far_y, far_z = zip(
            *[low + high for low, high in [bullet.getAABB(truck, link, client) for link in self._links]], strict=True
        )
        return min(x), min(y), min(z), max(far_x), max(far_y), max(far_z)

    def _put_in(self, thing: int) -> None:
        if thing >= self._movers:
            self._bodies[thing] = self._engine.add_fixed(*self._fixed[thing - self._movers])
            return
        piece, _, friction = self._loose[thing - 1]
        pose = Pose(*self._poses[thing - 1].tolist())
        body = self._engine.add_loose(piece.part, pose, piece.solids, piece.centre, friction)
        self._engine.weigh(body, piece.mass, piece_inertia(piece))
        self._bodies[thing] = self._present_loose[thing] = body
        low, high = bullet.getAABB(body, -1, self._engine.client)
        self._bounds[thing] = self._before[thing] = low + high

    def _take_out(self, thing: int) -> None:
        if thing < self._movers:
            self._note_pose(thing)
            del self._present_loose[thing]
        self._engine.remove(self._bodies.pop(thing))

    def _note_pose(self, thing: int) -> None:
        self._poses[thing - 1] = self._engine.origin(self._bodies[thing], self._loose[thing - 1].piece.centre)


def _bounds(pose: Pose, box: Box) -> list[float]:
    """The lowest corner and the highest, in the world."""
    spans = ((middle - side / 2, middle + side / 2) for middle, side in zip(*box, strict=True))
    axes = list(zip(*map(pose.to_world, product(*spans)), strict=True))
    return [*map(min, axes), *map(max, axes)]


@kernel
def _sort_out(bounds: Any, before: Any, disturbed: Any, looks_left: Any, present: Any, queue: Any, linger: int) -> int:
    """Brings `present` up to date, lists the things for which it has changed in `queue`, and returns their count."""
    movers, queued = len(before), 0
    needed = np.zeros(len(bounds), np.bool_)
    for mover in range(movers):
        if mover == TRUCK or disturbed[mover] or (present[mover] and _travel(bounds, before, mover) > STILL):
            needed[mover], queue[queued], disturbed[mover] = True, mover, False
            queued += 1
    while queued:
        queued -= 1
        mover = queue[queued]
        reach = CLOSE + 2 * _travel(bounds, before, mover)
        west, south, bottom = bounds[mover, 0] - reach, bounds[mover, 1] - reach, bounds[mover, 2] - reach
        east, north, top = bounds[mover, 3] + reach, bounds[mover, 4] + reach, bounds[mover, 5] + reach
        for thing in range(len(bounds)):
            apart = bounds[thing, 0] > east or bounds[thing, 3] < west or bounds[thing, 1] > north
            if apart or bounds[thing, 4] < south or bounds[thing, 2] > top or bounds[thing, 5] < bottom:
                continue
            if thing < movers and not needed[thing]:
                queue[queued] = thing
                queued += 1
            needed[thing] = True
        for side in range(6):
            before[mover, side] = bounds[mover, side]
    for thing in range(len(bounds)):
        looks_left[thing] = linger if needed[thing] else max(looks_left[thing] - 1, 0)
        if present[thing] != (looks_left[thing] > 0):
            present[thing], queue[queued] = not present[thing], thing
            queued += 1
    return queued


@kernel
def _travel(bounds: Any, before: Any, mover: int) -> float:
    travel = 0.0
    for side in range(6):
        travel = max(travel, abs(bounds[mover, side] - before[mover, side]))
    return travel

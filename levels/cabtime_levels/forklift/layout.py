"""Finds what overlaps in a forklift level, and what its truck cannot reach."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cabtime_core.complaints import Key
from cabtime_core.geometry import Box, Pose
from cabtime_core.outline import Outline
from cabtime_core.people import BODY_RADIUS, STANDING_EYE
from cabtime_core.yard import Load
from cabtime_levels.forklift.floor_plan import Crowd, Reach, Solid, fixed_solids, spelt
from cabtime_levels.forklift.goals import Finish, Gate, PickUp, Place, YardGoal
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.goals import Refuse
from cabtime_levels.forklift.tasks.weights import allowed_kg

TOUCHING = 0.01  # m by which things may overlap, or a load be off its support
CLEAR_LIFT = 0.05  # m by which a load must rise to be picked up or set down
# A route's point need only be passed within this distance [m].
NEAR_ENOUGH = 1.0

WAY_IN = "Open a way to it that is wider and higher than the truck, with a ramp up to any raised ground."


class Flaw(NamedTuple):
    """`key` leads to it in the file, and `at` is where it is in the yard."""

    key: Key
    at: tuple[float, float]
    cause: str
    remedy: str


def flaws(level: ForkliftLevel) -> list[Flaw]:
    return list(Layout(level).flaws())


class Layout:
    def __init__(self, level: ForkliftLevel) -> None:
        self._level, self._yard, self._truck = level, level.world, level.machine
        fixed = list(fixed_solids(level.world))
        self._loads = [_standing(load, load.pose) for load in level.world.loads]
        self._fixed, self._all = Crowd(fixed), Crowd(fixed + self._loads)
        self._reach = Reach(level.world, level.machine, fixed)

    def flaws(self) -> Iterator[Flaw]:
        start = list(self._start())
        yield from start
        for index, load in enumerate(self._yard.loads):
            yield from self._resting(("world", "loads", index), load, load.pose, self._loads[:index], self._loads)
        yield from self._paths()
        if not start:  # From inside a wall nothing can be reached, and saying so would not help.
            for index, goal in enumerate(self._level.goals):
                yield from self._goal(("goals", index), goal)
            yield from self._orders()

    def _start(self) -> Iterator[Flaw]:
        body, pose = self._truck.chassis, self._yard.standing(self._truck.chassis.wheelbase_m)
        heel, tail, side = self._truck.forks.heel_m[0], -body.wheelbase_m - body.rear_overhang_m, body.width_m / 2
        chassis = Solid.of("", pose, Box.spanning((tail, heel), (-side, side), (body.clearance_m, body.guard_height_m)))
        tip = heel + self._truck.forks.blade_m[0]
        forks = Solid.of("", pose, Box.spanning((heel, tip), (-side / 2, side / 2), (0, 0.1)))
        # The forks may start in a pallet.
        if other := _first_hit(chassis, self._all) or _first_hit(forks, self._fixed):
            yield Flaw(("world", "start"), pose[:2], f"the truck starts in {other.what}", "Move one of them.")

    def _resting(
        self, key: Key, load: Load, pose: Pose, beside: Sequence[Solid], beneath: Sequence[Solid]
    ) -> Iterator[Flaw]:
        """Whether a load can stand there, clear of the loads `beside` and held up by anything or those `beneath`."""
        solid, ground = _standing(load, pose), self._yard.height_at(pose.x, pose.y)
        what = f"the load '{load.name}' at {spelt(pose)}"
        near = *self._fixed.near(solid.outline), *beneath
        under = [other.top for other in near if other.outline.overlap(solid.outline) > 0]
        if other := _first_hit(solid, self._fixed, beside):
            depth = other.overlap(solid)
            yield Flaw(key, pose[:2], f"{what} overlaps {other.what} by {depth:.2f} m", "Move one of them.")
        elif pose.z < ground - TOUCHING:
            yield Flaw(key, pose[:2], f"{what} is inside raised ground", f"Set elevation_m to {ground:g}.")
        elif (rest := max(top for top in (ground, *under) if top <= pose.z + TOUCHING)) < pose.z - 5 * TOUCHING:
            yield Flaw(key, pose[:2], f"{what} has nothing under it", f"Set elevation_m to {rest:g}, or move it.")

    def _paths(self) -> Iterator[Flaw]:
        for index, person in enumerate(self._yard.pedestrians):
            for leg, (start, end) in enumerate(pairwise(person.path_m), 1):
                x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
                heading, ground = math.atan2(end[1] - start[1], end[0] - start[0]), self._yard.height_at(x, y)
                swept = Outline(x, y, heading, math.dist(start, end), BODY_RADIUS)
                if other := _first_hit(Solid("", swept, ground, ground + STANDING_EYE), self._all):
                    cause = f"'{person.name}' walks through {other.what} on the way to {spelt(end)}"
                    yield Flaw(("world", "pedestrians", index, "path_m", leg), (x, y), cause, "Lead the path round it.")

    def _goal(self, key: Key, goal: YardGoal) -> Iterator[Flaw]:
        for index, point in enumerate(goal.via_m):
            yield from self._reached((*key, "via_m", index), Outline(*point, 0, NEAR_ENOUGH, NEAR_ENOUGH))
        match goal:
            case Gate():
                yield from self._reached(key, Outline.of(goal.pose, (0, goal.width_m)))
            case Finish():
                yield from self._reached(key, Outline.of(goal.pose, goal.size_m))
            case Place():
                yield from self._placing(key, self._yard.load(goal.load), goal)
            case PickUp() | Refuse():
                load = self._yard.load(goal.load)
                yield from self._handled(key, load, load.pose)
                if isinstance(goal, Refuse) and load.mass_kg <= (allowed := allowed_kg(self._truck, load)):
                    cause = f"'{load.name}' is not too heavy: the data plate allows {allowed:g} kg"
                    yield Flaw((*key, "load"), load.at_m, cause, "Make it heavier, or pick it up instead.")

    def _orders(self) -> Iterator[Flaw]:
        if orders := self._level.chance and self._level.chance.orders:
            loads = [self._yard.load(name) for name in orders.loads]
            for index, load in enumerate(loads):
                yield from self._handled(("chance", "orders", "loads", index), load, load.pose)
            for index, bay in enumerate(orders.bays):
                goals = ((load, Place.model_validate(bay.order(load.name)[1])) for load in loads)
                found = (
                    flaw
                    for load, goal in goals
                    for flaw in self._placing(("chance", "orders", "bays", index), load, goal)
                )
                yield from [first] if (first := next(found, None)) else []

    def _placing(self, key: Key, load: Load, goal: Place) -> Iterator[Flaw]:
        """Loads come and go, so only those that no goal moves are in the way, and any may be stacked on."""
        places = [other for other in self._level.goals if isinstance(other, Place)]
        moved = {other.load for other in (*places, goal)}
        staying = [solid for solid, other in zip(self._loads, self._yard.loads, strict=True) if other.name not in moved]
        stacked = [_standing(self._yard.load(other.load), other.seat(self._yard)) for other in places]
        seat = goal.seat(self._yard)
        blocked = list(self._resting(key, load, seat, staying, self._loads + stacked))
        yield from blocked or self._handled(key, load, seat)

    def _handled(self, key: Key, load: Load, pose: Pose) -> Iterator[Flaw]:
        """Whether the truck can stand at one of a pallet's open ends, and its forks rise to it from there."""
        home, blade = self._truck.forks.heel_m[0] + load.size_m[0] / 2, self._truck.forks.blade_m[0]
        stands = (Outline.of(pose.shifted((end * (home + blade / 4), 0, 0)), (blade / 2, 0.2)) for end in (-1, 1))
        heights = [pose.z - ground for stand in stands for ground in self._reach.heights_at(stand).tolist()]
        if not (heights := [height for height in heights if height > -CLEAR_LIFT]):
            remedy = f"Forks go in along heading_deg. {WAY_IN}"
            yield Flaw(key, pose[:2], f"the truck cannot get to either end of the pallet at {spelt(pose)}", remedy)
        elif min(heights) + CLEAR_LIFT > self._truck.mast.lift_m:
            lift = self._truck.mast.lift_m
            cause = f"the pallet at {spelt(pose)} is {min(heights):g} m up, and the forks rise {lift:g} m"
            yield Flaw(key, pose[:2], cause, "Lower it, or choose a truck with a higher mast.")

    def _reached(self, key: Key, place: Outline) -> Iterator[Flaw]:
        if not len(self._reach.heights_at(place)):
            yield Flaw(key, place[:2], f"the truck cannot get to {spelt(place)}", WAY_IN)


def _standing(load: Load, pose: Pose) -> Solid:
    return Solid.of(f"the load '{load.name}'", pose, Box((0, 0, load.size_m[2] / 2), load.size_m))


def _first_hit(solid: Solid, crowd: Crowd, more: Sequence[Solid] = ()) -> Solid | None:
    return next((other for other in (*crowd.near(solid.outline), *more) if other.overlap(solid) > TOUCHING), None)

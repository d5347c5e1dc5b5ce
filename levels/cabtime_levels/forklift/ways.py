"""The way to a gate, and whether a truck has kept to it.

Where something stands beside the way, a line runs from it across the way to whatever stands opposite. A truck that
crosses all these lines has passed each thing on the same side as the way does, however wide or tight it drove.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cabtime_core.geometry import Box
from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import Floats
from cabtime_levels.forklift.goals import Gate, PickUp, Place, YardGoal, whereabouts
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.looking import view_is_blocked
from cabtime_levels.forklift.rules.watching import Examiner, Notebook, onlooker

BESIDE = 2.5  # m from the way, within which a thing marks it
FURTHEST = 30.0  # m that a line runs across open ground
SPARE_WIDTH = 0.2  # m beyond the truck's own, without which a gap is no way at all
NEAR_A_STACK = 3.0  # m from a load, within which the truck may be as it sets out
LOWEST, HIGHEST = 0.1, 2.0  # m above the ground, between which a thing is in a truck's way
STRIDE = 0.2  # m that the truck goes between looks at the lines


class Line(NamedTuple):
    """Its ends are named as seen along the way. One that is `backward` must be reversed over."""

    left: Point
    right: Point
    backward: bool = False

    def crossing(self, start: Point, end: Point) -> int:
        """1 for a move across it along the way, -1 against the way, and otherwise 0."""
        was_past, is_past = (_is_left_of(self.left, self.right, point) for point in (start, end))
        is_between = _is_left_of(start, end, self.left) != _is_left_of(start, end, self.right)
        return is_past - was_past if is_between else 0


class Ways:
    """Those of all a level's gates."""

    def __init__(self, level: ForkliftLevel) -> None:
        self._level = level
        self._corners: Floats | None = None

    def lines(self, index: int) -> list[Line]:
        """Along the `via_m` of the gate at `index`, and along any lane that leads on from the gate before it."""
        gate = self._level.goals[index]
        assert isinstance(gate, Gate)
        start, slack, is_gate = _setting_out(self._level, index)
        way = [*([start] if start else []), *gate.via_m, gate.at_m]
        lines = []
        for number, (here, there) in enumerate(pairwise(way)):
            is_given = number > 0 or not start  # The first leg is ours, so only a lane can bind the driver to it.
            for at, left, right in self._gaps(here, there) if is_given or is_gate else ():
                sides = math.dist(at, left), math.dist(at, right)
                is_marked = (min(sides) if is_given else max(sides)) <= BESIDE
                is_clear = math.dist(at, way[0]) > slack and math.dist(at, gate.at_m) > gate.width_m / 2
                is_wide = sum(sides) > self._level.machine.chassis.width_m + SPARE_WIDTH
                line = Line(left, right, gate.reverse and is_given)
                # A line that the way crosses back again, as in a U-bend, can be rightly missed.
                if is_marked and is_clear and is_wide and sum(line.crossing(*leg) for leg in pairwise(way)) == 1:
                    lines.append(line)
        return lines

    def _gaps(self, here: Point, there: Point) -> Iterator[tuple[Point, Point, Point]]:
        """Places on a leg, each with the first thing to its left and to its right. None if the leg is blocked."""
        if (length := math.dist(here, there)) < STRIDE:
            return
        forward = np.subtract(there, here) / length
        axes = np.array([forward, (-forward[1], forward[0])])
        outlines = (self._obstacles() - here) @ axes.T
        low, high = outlines.min(axis=1), outlines.max(axis=1)
        near = (high[:, 0] > 0) & (low[:, 0] < length) & (high[:, 1] > -FURTHEST) & (low[:, 1] < FURTHEST)
        beside = near & (high[:, 1] > -BESIDE) & (low[:, 1] < BESIDE)
        starts, ends = outlines[near].reshape(-1, 2), np.roll(outlines[near], 1, axis=1).reshape(-1, 2)
        if any(0 <= along <= length for along in _meetings(starts[:, ::-1], ends[:, ::-1], 0.0)):
            return
        for along in sorted({length / 2, *outlines[beside, :, 0].mean(axis=1).round(1).tolist()}):
            if 0 < along < length:
                met = _meetings(starts, ends, along)
                asides = 0.0, met[met > 0].min(initial=FURTHEST), met[met < 0].max(initial=-FURTHEST)
                at, left, right = (tuple((np.array((along, aside)) @ axes + here).tolist()) for aside in asides)
                yield at, left, right

    def _obstacles(self) -> Floats:
        """Four corners of each thing that stands on the ground, but for the loads that are to be moved."""
        if self._corners is None:
            yard = self._level.world
            moved = {goal.load for goal in self._level.goals if isinstance(goal, PickUp | Place)}
            standing = (load for load in yard.loads if load.name not in moved)
            loads = [(load.pose, Box((0, 0, load.size_m[2] / 2), load.size_m)) for load in standing]
            outlines = []
            for pose, (centre, (length, width, height)) in (*yard.fixed_solids, *loads):
                middle = pose.shifted(centre)
                above = middle.z - yard.height_at(middle.x, middle.y)
                if above + height / 2 > LOWEST and above - height / 2 < HIGHEST:
                    signs = (1, 1), (-1, 1), (-1, -1), (1, -1)
                    outlines.append([middle.to_world((x * length / 2, y * width / 2, 0))[:2] for x, y in signs])
            self._corners = np.reshape(outlines, (-1, 4, 2))
        return self._corners


class GateCrossing:
    """Watches the gate at `index`. It counts only by its way, and with the load that is being taken somewhere."""

    def __init__(self, judging: Examiner, index: int) -> None:
        level, gate = judging.level, judging.level.goals[index]
        assert isinstance(gate, Gate)
        self._gate, self._pose, self._truck = gate, gate.pose, level.machine
        self._see, self._notebook = onlooker(judging), judging.shared(Notebook)
        number = sum(isinstance(goal, Gate) for goal in level.goals[: index + 1])
        # An exam shows no numbers on its gates.
        self._text = gate.text if level.exam else N_("Gate {number}").format(number=number)
        self._load = load_in_transit(level.goals, index)
        self._owed = judging.shared(Ways).lines(index)
        self._looked_from: Point | None = None
        self._was_before = False

    def __call__(self, sample: Sample) -> str | None:
        self._cross_off(sample)
        past, aside, _ = self._pose.to_local(sample.machine.position)
        crossed = self._was_before and past >= 0 and abs(aside) <= self._gate.width_m / 2
        self._was_before = past < 0
        if not (crossed and self._is_right_way_round(sample)):
            return None
        if not self._has_its_load(sample):
            self._notebook.refusal = N_("The gate does not count without the {load}").format(load=self._load)
        elif self._owed:
            self._notebook.refusal = N_("The gate does not count: part of the way to it was left out")
        else:
            return self._text
        return None

    def _cross_off(self, sample: Sample) -> None:
        here = sample.machine.x, sample.machine.y
        before = self._looked_from = self._looked_from or here
        if self._owed and math.dist(before, here) >= STRIDE:
            self._looked_from, is_backing = here, sample["speed_m_s"] < 0
            if self._has_its_load(sample):
                self._owed = [
                    line for line in self._owed if line.crossing(before, here) < 1 or (line.backward and not is_backing)
                ]

    def _is_right_way_round(self, sample: Sample) -> bool:
        """A load that hides the way may always travel backward."""
        if sample["speed_m_s"] >= 0:
            return not self._gate.reverse
        return self._gate.reverse or view_is_blocked(self._truck, sample, self._see(sample).cargo)

    def _has_its_load(self, sample: Sample) -> bool:
        return self._load is None or any(load.name == self._load for load in self._see(sample).cargo)


def load_in_transit(goals: Sequence[YardGoal], index: int) -> str | None:
    """The load that was picked up before this goal, and is set down after it."""
    handled = [(n, goal) for n, goal in enumerate(goals) if isinstance(goal, PickUp | Place) and not goal.optional]
    for (before, taking), (after, leaving) in pairwise(handled):
        if before < index < after and isinstance(taking, PickUp) and taking.load == leaving.load:
            return None if goals[index].optional or isinstance(leaving, PickUp) else taking.load
    return None


def _setting_out(level: ForkliftLevel, index: int) -> tuple[Point | None, float, bool]:
    """Where the truck is as this goal opens, if that is known; to within how far [m]; and whether that is a gate."""
    earlier = [number for number in range(index) if not level.goals[number].optional]
    if not earlier or level.goals[index].optional:
        return level.world.start.at_m, 0.0, False
    match before := level.goals[earlier[-1]]:
        case Gate():
            return before.at_m, before.width_m / 2, True
        case PickUp():
            return whereabouts(level.world, level.goals, earlier[-1])[:2], NEAR_A_STACK, False
        case Place():
            return before.at_m, NEAR_A_STACK, False
    return None, NEAR_A_STACK, False


def _meetings(starts: Floats, ends: Floats, x: float) -> Floats:
    """The y of each edge that reaches across that x."""
    across = (starts[:, 0] <= x) != (ends[:, 0] <= x)
    (x0, y0), (x1, y1) = starts[across].T, ends[across].T
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _is_left_of(start: Point, end: Point, point: Point) -> bool:
    return (end[0] - start[0]) * (point[1] - start[1]) > (end[1] - start[1]) * (point[0] - start[0])

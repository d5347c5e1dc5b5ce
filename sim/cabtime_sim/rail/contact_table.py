"""Finds beforehand where a wheel touches its rail, for every offset and roll of the wheel (after Papini and others).

The wheel is split into tread and flange, and each has one contact: where its gap to the rail is least. Steel gives,
so the point is the mean over the places whose gap is within about `GIVE` of the least. That keeps it steady on a
measured profile, and the scatter of those places gives the curvature of the gap without differentiating anything.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cabtime_core.rail.outlines import lengths_along, resampled, seen_from_above
from cabtime_core.rail.profiles import RailProfile, WheelProfile
from cabtime_core.units import MM, Floats
from cabtime_sim.kernel import kernel
from cabtime_sim.rail import hertz, kalker
from cabtime_sim.rail.compiled import subroutine
from cabtime_sim.rail.creep import cell

# The offset runs outwards from the rail's gauge face to the wheel's tape circle; it is 32.5 mm on standard track.
LEAST_OFFSET, MOST_OFFSET, OFFSETS = -30 * MM, 80 * MM, 1101
# Roll raises the wheel's outer side. Its nodes are spaced as cubes, since it is nearly always small.
MOST_ROLL, ROLLS = 0.25, 21

TREAD, FLANGE = 0, 1
FLANGE_STARTS = math.radians(35)

# A fifth of a lightly loaded wheel's approach [m]: the weights then scatter as Hertz's pressure does.
GIVE = 0.005 * MM
POINT_SPACING, RAIL_SPACING = 0.1 * MM, 0.01 * MM
# The gap's lateral radius [m] is kept to what Hertz's theory can stand for.
SHARPEST, FLATTEST = 2 * MM, 2.0
STEEPEST = math.radians(87)
# The height [m] that stands for no rail at all.
BESIDE_THE_RAIL = -0.1


class Spot(NamedTuple):
    """Where a tread or a flange would touch. The last four are those of `hertz.Ellipse`, and Kalker's larger C."""

    height: float  # of the tape circle's lowest point above the rail's top, when just touching [m]
    place: float  # outwards from the tape circle [m]
    radius: float  # [m]
    angle: float  # from the plane of the track, rising towards the flange [rad]
    aspect: float
    spread: float
    stiffness: float
    creep_coefficient: float


@subroutine
def spot(table: Floats, zone: int, offset: float, roll: float) -> Spot:
    i, across, j, along = _place(offset, roll)
    return Spot(
        _blend(table, zone, i, across, j, along, 0),
        _blend(table, zone, i, across, j, along, 1),
        _blend(table, zone, i, across, j, along, 2),
        _blend(table, zone, i, across, j, along, 3),
        _blend(table, zone, i, across, j, along, 4),
        _blend(table, zone, i, across, j, along, 5),
        _blend(table, zone, i, across, j, along, 6),
        _blend(table, zone, i, across, j, along, 7),
    )


@subroutine
def _place(offset: float, roll: float) -> tuple[int, float, int, float]:
    i, _ = cell(0.5 + 0.5 * math.copysign(abs(roll / MOST_ROLL) ** (1 / 3), roll), ROLLS)
    j, along = cell((offset - LEAST_OFFSET) / (MOST_OFFSET - LEAST_OFFSET), OFFSETS)
    return i, (roll - _roll(i)) / (_roll(i + 1) - _roll(i)), j, along


@subroutine
def _roll(node: int) -> float:
    root = 2 * node / (ROLLS - 1) - 1
    return MOST_ROLL * root * root * root


@subroutine
def _blend(table: Floats, zone: int, i: int, across: float, j: int, along: float, column: int) -> float:
    low = table[zone, i, j, column] * (1 - along) + table[zone, i, j + 1, column] * along
    high = table[zone, i + 1, j, column] * (1 - along) + table[zone, i + 1, j + 1, column] * along
    return low + (high - low) * across


@lru_cache(maxsize=8)
def contact_table(wheel: WheelProfile, radius: float, rail: RailProfile, inclination: float) -> Floats:
    """For `spot`: (tread or flange, roll, offset) → the fields of a Spot."""
    outline = resampled(seen_from_above(wheel.outline()), POINT_SPACING)
    steps = np.gradient(outline, axis=0)
    angles = np.arctan2(-steps[:, 1], steps[:, 0]).clip(-STEEPEST, STEEPEST)
    points = np.column_stack([outline, angles, lengths_along(outline)])
    head = seen_from_above(rail.outline(inclination))
    heights = np.interp(np.arange(head[0, 0], head[-1, 0], RAIL_SPACING), *head.T)

    found = np.zeros((2, ROLLS, OFFSETS, 5))
    root = _flange_root(points)
    for zone, rows in ((TREAD, points[root:]), (FLANGE, points[:root])):
        for node in range(ROLLS):
            _search(np.ascontiguousarray(rows), _roll(node), heights, head[0, 0], found[zone, node])
    height, place, extra_radius, on_wheel, scatter = np.moveaxis(found, -1, 0)

    across = 1 / (2 * (scatter / GIVE).clip(SHARPEST, FLATTEST))
    ellipse = hertz.ellipse(np.cos(on_wheel) / (2 * (radius + extra_radius)), across)
    angle = (on_wheel + np.array([[_roll(node)] for node in range(ROLLS)])).clip(-STEEPEST, STEEPEST)
    creep_coefficient = kalker.coefficients(ellipse.aspect)[..., :2].max(axis=-1)
    return np.stack([height, place, radius + extra_radius, angle, *ellipse, creep_coefficient], axis=-1)


def _flange_root(points: Floats) -> int:
    """The first point of the tread. A wheel without a flange has no other."""
    steep = np.flatnonzero((points[:, 2] > FLANGE_STARTS) & (points[:, 0] < -10 * MM))
    return int(steep[-1]) + 1 if len(steep) else 0


@kernel
def _search(points: Floats, roll: float, heights: Floats, rail_start: float, found: Floats) -> None:
    """Fills a row for each offset: height, and the mean y, z and angle of the contact, and its variance in length."""
    cosine, sine = math.cos(roll), math.sin(roll)
    needed = np.empty(len(points))
    for node in range(OFFSETS):
        offset = LEAST_OFFSET + node * (MOST_OFFSET - LEAST_OFFSET) / (OFFSETS - 1) - rail_start
        height, nearest = BESIDE_THE_RAIL, -1
        for at in range(len(points)):
            place = (offset + points[at, 0] * cosine + points[at, 1] * sine) / RAIL_SPACING
            needed[at] = 2 * BESIDE_THE_RAIL
            if 0 <= place < len(heights) - 1:
                below = int(place)
                rail = heights[below] + (heights[below + 1] - heights[below]) * (place - below)
                needed[at] = rail - points[at, 0] * sine + points[at, 1] * cosine
                if needed[at] > height:
                    height, nearest = needed[at], at
        found[node, 0] = height
        if nearest < 0:
            continue
        give = GIVE / max(math.cos(points[nearest, 2] + roll), math.cos(STEEPEST))
        total = y = z = angle = first = second = 0.0
        for at in range(len(points)):
            if height - needed[at] < 12 * give:
                weight, along = math.exp((needed[at] - height) / give), points[at, 3] - points[nearest, 3]
                total, first, second = total + weight, first + weight * along, second + weight * along * along
                y, z, angle = y + weight * points[at, 0], z + weight * points[at, 1], angle + weight * points[at, 2]
        found[node, 1], found[node, 2], found[node, 3] = y / total, z / total, angle / total
        found[node, 4] = second / total - (first / total) * (first / total)

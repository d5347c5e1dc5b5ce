"""Finds beforehand where a wheel touches its rail, for every offset, roll and yaw (after Papini and others).

The wheel is split into tread and flange, and each has one contact: where its gap to the rail is least. Steel gives,
so the point is the mean over the places whose gap is within about `GIVE` of the least. That keeps it steady on a
measured profile, and the scatter of those places gives the curvature of the gap without differentiating anything.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cabtime_core.rail.outlines import lengths_along, resampled, rotated, seen_from_above
from cabtime_core.rail.profiles import RailProfile, WheelProfile
from cabtime_core.units import MM, Floats
from cabtime_sim.compiled import subroutine
from cabtime_sim.kernel import kernel
from cabtime_sim.rail import hertz, kalker
from cabtime_sim.rail.creep import cell
from cabtime_sim.vectors import ZERO, add_scaled, clamp

# The offset runs outwards from the rail's gauge face to the wheel's tape circle; it is 32.5 mm on standard track.
LEAST_OFFSET, MOST_OFFSET, OFFSETS = -30 * MM, 80 * MM, 1101
# Roll raises the wheel's outer side. Its nodes are spaced as cubes, since it is nearly always small.
MOST_ROLL, ROLLS = 0.25, 13
# Yaw acts by its square, and alike either way.
MOST_YAW, YAWS = 0.09, 7

TREAD, FLANGE = 0, 1
FLANGE_STARTS = math.radians(35)

# A fifth of a lightly loaded wheel's approach [m]: the weights then scatter as Hertz's pressure does.
GIVE = 0.005 * MM
POINT_SPACING, RAIL_SPACING = 0.2 * MM, 0.01 * MM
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
    slope: float  # the tangent of the contact's angle to the plane of the track
    aspect: float
    spread: float
    stiffness: float
    creep_coefficient: float


@subroutine
def spot(table: Floats, zone: int, offset: float, roll: float, yaw: float) -> Spot:
    yaws = clamp(abs(yaw) / MOST_YAW, 0.0, 1.0)
    i, along_i = cell(yaws, YAWS)
    along_i *= (2 * i + along_i) / (2 * i + 1)
    j, _ = cell(0.5 + 0.5 * math.copysign(abs(roll / MOST_ROLL) ** (1 / 3), roll), ROLLS)
    along_j = clamp((roll - _roll(j)) / (_roll(j + 1) - _roll(j)), 0.0, 1.0)
    k, along_k = cell((offset - LEAST_OFFSET) / (MOST_OFFSET - LEAST_OFFSET), OFFSETS)
    first = second = third = ZERO
    for corner in range(8):
        di, dj, dk = corner >> 2, corner >> 1 & 1, corner & 1
        weight = abs(1 - di - along_i) * abs(1 - dj - along_j) * abs(1 - dk - along_k)
        node = table[zone, i + di, j + dj, k + dk]
        first = add_scaled(first, (node[0], node[1], node[2]), weight)
        second = add_scaled(second, (node[3], node[4], node[5]), weight)
        third = add_scaled(third, (node[6], node[7], 0.0), weight)
    return Spot(first[0], first[1], first[2], second[0], second[1], second[2], third[0], third[1])


@subroutine
def _roll(node: int) -> float:
    root = 2 * node / (ROLLS - 1) - 1
    return MOST_ROLL * root * root * root


@lru_cache(maxsize=8)
def contact_table(wheel: WheelProfile, radius: float, rail: RailProfile, inclination: float) -> Floats:
    """For `spot`: (tread or flange, yaw, roll, offset) → the fields of a Spot."""
    outline = resampled(seen_from_above(wheel.outline()), POINT_SPACING)
    steps = np.gradient(outline, axis=0)
    angles = np.arctan2(-steps[:, 1], steps[:, 0]).clip(-STEEPEST, STEEPEST)
    points = np.column_stack([outline, angles, lengths_along(outline)])
    head = seen_from_above(rail.outline(inclination))
    heights = np.interp(np.arange(head[0, 0], head[-1, 0], RAIL_SPACING), *head.T)

    found = np.zeros((2, YAWS, ROLLS, OFFSETS, 5))
    root, yaws, rolls = _flange_root(points), np.linspace(0, MOST_YAW, YAWS), [_roll(node) for node in range(ROLLS)]
    for zone, rows in ((TREAD, points[root:]), (FLANGE, points[:root])):
        for i, j in np.ndindex(YAWS, ROLLS):
            seen = rotated(_silhouette(rows, radius, yaws.item(i)), rolls[j]) - (head[0, 0], 0)
            _search(rows, seen, rolls[j], heights, found[zone, i, j])
    height, place, extra_radius, on_wheel, scatter = np.moveaxis(found, -1, 0)

    across = 1 / (2 * (scatter / GIVE).clip(SHARPEST, FLATTEST))
    ellipse = hertz.ellipse(np.cos(on_wheel) / (2 * (radius + extra_radius)), across)
    seen_angle = np.arcsin((np.sin(on_wheel) / np.cos(yaws)[:, None, None]).clip(-1, 1))
    slope = np.tan((seen_angle + np.array(rolls)[:, None]).clip(-STEEPEST, STEEPEST))
    creep_coefficient = kalker.coefficients(ellipse.aspect)[..., :2].max(axis=-1)
    return np.stack([height, place, radius + extra_radius, slope, *ellipse, creep_coefficient], axis=-1)


def _silhouette(points: Floats, radius: float, yaw: float) -> Floats:
    """The wheel as seen along the rail: (outwards, up). The steeper a point, the further round the wheel it shows."""
    y, z, angle, _ = points.T
    sine = (np.tan(angle) * math.tan(yaw)).clip(-1, 1)
    return np.column_stack(
        [y * math.cos(yaw) + (radius + z) * sine * math.sin(yaw), radius - (radius + z) * np.sqrt(1 - sine**2)]
    )


def _flange_root(points: Floats) -> int:
    """The first point of the tread. A wheel without a flange has no other."""
    steep = np.flatnonzero((points[:, 2] > FLANGE_STARTS) & (points[:, 0] < -10 * MM))
    return int(steep[-1]) + 1 if len(steep) else 0


@kernel
def _search(points: Floats, seen: Floats, roll: float, heights: Floats, found: Floats) -> None:
    """Fills a row for each offset: height, and the mean y, z and angle of the contact, and its variance in length."""
    needed = np.empty(len(points))
    for node in range(OFFSETS):
        offset = LEAST_OFFSET + node * (MOST_OFFSET - LEAST_OFFSET) / (OFFSETS - 1)
        height, nearest = BESIDE_THE_RAIL, -1
        for at in range(len(points)):
            place = (offset + seen[at, 0]) * (1 / RAIL_SPACING)
            needed[at] = 2 * BESIDE_THE_RAIL
            if 0 <= place < len(heights) - 1:
                below = int(place)
                rail = heights[below] + (heights[below + 1] - heights[below]) * (place - below)
                needed[at] = rail - seen[at, 1]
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

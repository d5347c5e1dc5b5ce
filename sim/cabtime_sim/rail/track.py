"""Reads the spline of a `Line` at one distance, with the derivatives that a wheelset needs."""

import math
from typing import NamedTuple

from cabtime_core.rail.line import HEADING, LEFT, RIGHT, ROLL, SLOPE, Line, X
from cabtime_core.units import Floats
from cabtime_sim.compiled import subroutine
from cabtime_sim.vectors import Quat, Vec, clamp, from_angles


class Spline(NamedTuple):
    knots: Floats
    spacing: float
    length: float
    closed: bool
    half_gauge: float

    @classmethod
    def of(cls, line: Line) -> "Spline":
        return cls(line.knots, line.spacing, line.length, line.closed, line.half_gauge)


class Rail(NamedTuple):
    """Its gauge face and its top in the line's frame [m], and how they change with distance."""

    y: float
    z: float
    y_slope: float
    z_slope: float


class Section(NamedTuple):
    """`bend` is how the frame turns with distance [rad/m], in its own axes: twist, vertical curve and curvature."""

    origin: Vec
    orientation: Quat
    bend: Vec
    left: Rail
    right: Rail


@subroutine
def section_at(spline: Spline, distance: float) -> Section:
    within = distance - spline.length * math.floor(distance / spline.length) if spline.closed else distance
    place = clamp(within / spline.spacing, 0.0, len(spline.knots) - 3 - 1e-9)
    knots, row, t, spacing = spline.knots, int(place), place - int(place), spline.spacing
    heading, turning = _read(knots, row, t, spacing, HEADING)
    slope, rising = _read(knots, row, t, spacing, SLOPE)
    roll, twisting = _read(knots, row, t, spacing, ROLL)
    level_turning = turning * math.cos(slope)
    return Section(
        (
            _read(knots, row, t, spacing, X)[0],
            _read(knots, row, t, spacing, X + 1)[0],
            _read(knots, row, t, spacing, X + 2)[0],
        ),
        from_angles(heading, -slope, roll),
        (
            twisting + turning * math.sin(slope),
            level_turning * math.sin(roll) - rising * math.cos(roll),
            level_turning * math.cos(roll) + rising * math.sin(roll),
        ),
        _rail(knots, row, t, spacing, LEFT, spline.half_gauge),
        _rail(knots, row, t, spacing, RIGHT, -spline.half_gauge),
    )


@subroutine
def _rail(knots: Floats, row: int, t: float, spacing: float, column: int, design: float) -> Rail:
    y, y_slope = _read(knots, row, t, spacing, column)
    z, z_slope = _read(knots, row, t, spacing, column + 1)
    return Rail(design + y, z, y_slope, z_slope)


@subroutine
def _read(knots: Floats, row: int, t: float, spacing: float, column: int) -> tuple[float, float]:
    """A column of the cubic B-spline, and its derivative."""
    a, b, c, d = knots[row, column], knots[row + 1, column], knots[row + 2, column], knots[row + 3, column]
    linear, square, cube = (c - a) / 2, (a + c) / 2 - b, (d - a) / 6 + (b - c) / 2
    return b + square / 3 + t * (linear + t * (square + t * cube)), (linear + t * (2 * square + 3 * t * cube)) / spacing

"""The line as a 1D vehicle feels it: gradient, curvature and cant, read straight between the spline's knots."""

import math
from typing import NamedTuple

from cabtime_core.rail.line import HEADING, ROLL, SLOPE, X
from cabtime_core.units import Floats
from cabtime_sim.compiled import Record, subroutine
from cabtime_sim.vectors import LEFT, Vec, add, add_scaled, clamp, from_angles, rotate, scale, store, store_quat, sub


class Profile(NamedTuple):
    knots: Floats
    spacing: float
    length: float
    closed: bool
    half_spacing: float  # of the wheels' contacts


@subroutine
def _place(profile: Profile, distance: float) -> tuple[int, float]:
    within = distance - profile.length * math.floor(distance / profile.length) if profile.closed else distance
    place = clamp(within / profile.spacing, 0.0, len(profile.knots) - 3 - 1e-9)
    return int(place) + 1, place - int(place)


@subroutine
def _read(knots: Floats, row: int, along: float, column: int) -> float:
    return knots[row, column] + along * (knots[row + 1, column] - knots[row, column])


@subroutine
def rise_at(profile: Profile, distance: float) -> float:
    """The sine of the slope."""
    row, along = _place(profile, distance)
    slope = _read(profile.knots, row, along, SLOPE)
    return slope * (1 - slope * slope / 6)


@subroutine
def bend_at(profile: Profile, distance: float) -> tuple[float, float]:
    """The curvature to the left, and the roll that raises the left rail."""
    row, _ = _place(profile, distance)
    knots = profile.knots
    return (knots[row + 1, HEADING] - knots[row, HEADING]) / profile.spacing, knots[row, ROLL]


@subroutine
def _point_at(profile: Profile, distance: float) -> Vec:
    row, along = _place(profile, distance)
    knots = profile.knots
    return _read(knots, row, along, X), _read(knots, row, along, X + 1), _read(knots, row, along, X + 2)


@subroutine
def stand(pose: Floats, vehicle: Record, supports: float, profile: Profile) -> None:
    """Writes the pose of a body that rests on the line at two points, `supports` [m] apart."""
    middle = vehicle.distance
    if not profile.closed:
        middle = clamp(middle, supports / 2, profile.length - supports / 2)
    front, rear = _point_at(profile, middle + supports / 2), _point_at(profile, middle - supports / 2)
    x, y, z = sub(front, rear)
    row, along = _place(profile, middle)
    heading, pitch, roll = math.atan2(y, x), -math.atan2(z, math.hypot(x, y)), _read(profile.knots, row, along, ROLL)
    centre = add_scaled(scale(add(front, rear), 0.5), (x, y, z), (vehicle.distance - middle) / supports)
    store(pose, add_scaled(centre, rotate(from_angles(heading, pitch, roll), LEFT), vehicle.left))
    store_quat(pose[3:], from_angles(heading + vehicle.yaw, pitch, roll))

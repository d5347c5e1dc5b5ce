"""The clearance between a body and a gate: between the gate's outline and the body's section in the gate's plane."""

import math

from cabtime_core.rail.railway import MOST_GATE_CORNERS
from cabtime_sim.compiled import QUATERNION, REAL, VECTOR, WHOLE, Record, record, subroutine
from cabtime_sim.rail.parts import point_of
from cabtime_sim.vectors import FORWARD, Vec, add_scaled, clamp, cross, dot, quat, rotate, sub, unrotate, vec

# Stands for any wider clearance [m], and for no gate at all.
WIDE_CLEARANCE = 1.0

GATE = record(distance=REAL, origin=VECTOR, orientation=QUATERNION, corners=WHOLE, outline=f"({MOST_GATE_CORNERS},2)f8")


@subroutine
def clearance(gate: Record, car: Record, body: Record) -> float:
    """Negative where they overlap [m]. The nearest pair of two polygons always includes a corner of one of them."""
    least = WIDE_CLEARANCE
    half_length, half_width, half_height = car.size[0] / 2, car.size[1] / 2, car.size[2] / 2
    axes = quat(gate.orientation)
    lengthwise = unrotate(axes, rotate(quat(body.orientation), FORWARD))
    for edge in range(4):
        local = 0.0, half_width * (edge % 2 * 2 - 1), car.centre_height + half_height * (edge // 2 * 2 - 1)
        middle = unrotate(axes, sub(point_of(body, local), vec(gate.origin)))
        along = -middle[0] / lengthwise[0]
        if abs(along) <= half_length:
            least = min(least, _inside_outline(gate, add_scaled(middle, lengthwise, along)))
    for corner in range(gate.corners):
        point = rotate(axes, _corner(gate, corner))
        x, y, z = unrotate(quat(body.orientation), sub(point, sub(vec(body.position), vec(gate.origin))))
        if abs(x) <= half_length:
            wide, high = abs(y) - half_width, abs(z - car.centre_height) - half_height
            least = min(least, math.hypot(wide, high) if wide > 0 and high > 0 else max(wide, high))
    return least


@subroutine
def _corner(gate: Record, corner: int) -> Vec:
    return 0.0, gate.outline[corner, 0], gate.outline[corner, 1]


@subroutine
def _inside_outline(gate: Record, point: Vec) -> float:
    """How far inside; negative outside."""
    nearest, inside = math.inf, False
    start = _corner(gate, gate.corners - 1)
    for corner in range(gate.corners):
        end = _corner(gate, corner)
        side, to_point = sub(end, start), sub(point, start)
        miss = add_scaled(to_point, side, -clamp(dot(to_point, side) / dot(side, side), 0.0, 1.0))
        nearest = min(nearest, dot(miss, miss))
        if (start[2] > point[2]) != (end[2] > point[2]) and cross(side, to_point)[0] * side[2] > 0:
            inside = not inside
        start = end
    return math.sqrt(nearest) if inside else -math.sqrt(nearest)

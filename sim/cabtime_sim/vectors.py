"""Vectors and quaternions (xyzw) as tuples, which compiled code keeps in registers."""

import math
from typing import TypeAlias

from cabtime_core.units import Floats
from cabtime_sim.compiled import subroutine

Vec: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]

ZERO, FORWARD, LEFT, UP = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


@subroutine
def vec(field: Floats) -> Vec:
    return field[0], field[1], field[2]


@subroutine
def quat(field: Floats) -> Quat:
    return field[0], field[1], field[2], field[3]


@subroutine
def store(field: Floats, a: Vec) -> None:
    field[0], field[1], field[2] = a


@subroutine
def store_quat(field: Floats, q: Quat) -> None:
    field[0], field[1], field[2], field[3] = q


@subroutine
def put(values: Floats, at: int, more: tuple[float, ...]) -> int:
    """Stores them from `at` on, and returns the place after them."""
    for value in more:
        values[at] = value
        at += 1
    return at


@subroutine
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@subroutine
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@subroutine
def scale(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@subroutine
def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@subroutine
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@subroutine
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@subroutine
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@subroutine
def clamp(value: float, low: float, high: float) -> float:
    """A value that is not a number gives `low`, so that no table is ever read out of bounds."""
    return high if value > high else value if value > low else low


@subroutine
def rotate(q: Quat, a: Vec) -> Vec:
    axis = q[0], q[1], q[2]
    turned = scale(cross(axis, a), 2.0)
    return add(add_scaled(a, turned, q[3]), cross(axis, turned))


@subroutine
def unrotate(q: Quat, a: Vec) -> Vec:
    return rotate((q[0], q[1], q[2], -q[3]), a)


@subroutine
def compose(p: Quat, q: Quat) -> Quat:
    """The rotation `q`, made within the frame `p`."""
    u, v = (p[0], p[1], p[2]), (q[0], q[1], q[2])
    x, y, z = add_scaled(add_scaled(cross(u, v), u, q[3]), v, p[3])
    return x, y, z, p[3] * q[3] - dot(u, v)


@subroutine
def from_angles(yaw: float, pitch: float, roll: float) -> Quat:
    """Turns about z, then the new y, then the new x."""
    cy, sy = math.cos(yaw / 2), math.sin(yaw / 2)
    cp, sp = math.cos(pitch / 2), math.sin(pitch / 2)
    cr, sr = math.cos(roll / 2), math.sin(roll / 2)
    return (
        sr * cp * cy - cr * sp * sy,
        cr * sp * cy + sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


@subroutine
def turned_by(q: Quat, rotation: Vec) -> Quat:
    """After a small rotation [rad] about the world's axes."""
    x, y, z, w = compose((rotation[0] / 2, rotation[1] / 2, rotation[2] / 2, 1.0), q)
    size = math.sqrt(x * x + y * y + z * z + w * w)
    return x / size, y / size, z / size, w / size

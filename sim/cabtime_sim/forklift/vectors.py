"""Three-vectors as tuples, which compiled code keeps in registers."""

import math

from cabtime_core.geometry import Triple
from cabtime_sim.kernel import kernel

Quaternion = tuple[float, float, float, float]


@kernel
def plus(a: Triple, b: Triple) -> Triple:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def scaled(a: Triple, factor: float) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def rotated(vector: Triple, by: Quaternion) -> Triple:
    axis = by[0], by[1], by[2]
    twice = scaled(cross(axis, vector), 2.0)
    return plus(plus(vector, scaled(twice, by[3])), cross(axis, twice))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def length(a: Triple) -> float:
    return math.sqrt(dot(a, a))

"""Poses and boxes. x is forward, y left and z up; quaternions are xyzw."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Triple: TypeAlias = tuple[float, float, float]


class Pose(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    qx: float = 0.0
    qy: float = 0.0
    qz: float = 0.0
    qw: float = 1.0

    @classmethod
    def on_ground(cls, at: Sequence[float], heading: float) -> "Pose":
        """`heading` [rad] turns anticlockwise from the x axis."""
        return cls(at[0], at[1], 0.0, 0.0, 0.0, math.sin(heading / 2), math.cos(heading / 2))

    @property
    def position(self) -> Triple:
        return self.x, self.y, self.z

    @property
    def quaternion(self) -> tuple[float, float, float, float]:
        return self.qx, self.qy, self.qz, self.qw

    @property
    def heading(self) -> float:
        x, y, _ = _rotate(*self.quaternion, (1.0, 0.0, 0.0))
        return math.atan2(y, x)

    @property
    def lean(self) -> float:
        """The angle [rad] between this frame's z axis and the vertical."""
        return math.acos(max(-1.0, min(1.0, 1 - 2 * (self.qx**2 + self.qy**2))))

    def shifted(self, offset: Sequence[float]) -> "Pose":
        """Moved along its own axes."""
        return Pose(*self.to_world(offset), self.qx, self.qy, self.qz, self.qw)

    def pitched(self, angle: float) -> "Pose":
        """With its nose raised by `angle` [rad]."""
        sin, cos, (x, y, z, w) = -math.sin(angle / 2), math.cos(angle / 2), self.quaternion
        return Pose(*self.position, x * cos - z * sin, y * cos + w * sin, z * cos + x * sin, w * cos - y * sin)

    def to_world(self, point: Sequence[float]) -> Triple:
        x, y, z = _rotate(self.qx, self.qy, self.qz, self.qw, point)
        return self.x + x, self.y + y, self.z + z

    def to_local(self, point: Sequence[float]) -> Triple:
        offset = point[0] - self.x, point[1] - self.y, point[2] - self.z
        return _rotate(-self.qx, -self.qy, -self.qz, self.qw, offset)


class Box(NamedTuple):
    """A box [m] that is square to the frame it stands in."""

    centre: Triple
    size: Triple

    @classmethod
    def spanning(cls, x: Sequence[float], y: Sequence[float], z: Sequence[float]) -> "Box":
        centre = (x[0] + x[1]) / 2, (y[0] + y[1]) / 2, (z[0] + z[1]) / 2
        return cls(centre, (abs(x[1] - x[0]), abs(y[1] - y[0]), abs(z[1] - z[0])))

    def crosses(self, start: Sequence[float], end: Sequence[float]) -> bool:
        """Whether the straight line between two points passes through it."""
        enters, leaves = 0.0, 1.0
        for centre, size, first, last in zip(self.centre, self.size, start, end, strict=True):
            if first != last:
                faces = [(centre + side * size / 2 - first) / (last - first) for side in (-1, 1)]
                enters, leaves = max(enters, min(faces)), min(leaves, max(faces))
            elif abs(first - centre) > size / 2:
                return False
        return enters < leaves


def wrap_angle(angle: float) -> float:
    """The same direction, from −π to π."""
    return math.remainder(angle, math.tau)


def _rotate(qx: float, qy: float, qz: float, qw: float, vector: Sequence[float]) -> Triple:
    x, y, z = vector
    tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
    return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx

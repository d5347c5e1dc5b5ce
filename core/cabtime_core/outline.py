"""Things as seen from above."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cabtime_core.geometry import Pose


class Outline(NamedTuple):
    """A rectangle about (x, y), whose length lies along `heading` [rad]."""

    x: float
    y: float
    heading: float
    length: float
    width: float

    @classmethod
    def of(cls, pose: Pose, size: Sequence[float]) -> "Outline":
        return cls(pose.x, pose.y, pose.heading, size[0], size[1])

    def distance(self, x: float, y: float) -> float:
        """From a point; 0 inside."""
        along, across = self._turned(x - self.x, y - self.y)
        return math.hypot(max(abs(along) - self.length / 2, 0), max(abs(across) - self.width / 2, 0))

    def nearest(self, x: float, y: float) -> tuple[float, float]:
        """Its point that is nearest to that one."""
        along, across = self._turned(x - self.x, y - self.y)
        along = max(-self.length / 2, min(along, self.length / 2))
        across = max(-self.width / 2, min(across, self.width / 2))
        return Pose.on_ground((self.x, self.y), self.heading).to_world((along, across, 0))[:2]

    def overlap(self, other: "Outline") -> float:
        """How far one must move to clear the other; negative if they are apart. By the separating axes."""
        return min(*self._overlaps(other), *other._overlaps(self))

    def _overlaps(self, other: "Outline") -> tuple[float, float]:
        along, across = self._turned(other.x - self.x, other.y - self.y)
        cos, sin = abs(math.cos(other.heading - self.heading)), abs(math.sin(other.heading - self.heading))
        return (
            (self.length + other.length * cos + other.width * sin) / 2 - abs(along),
            (self.width + other.length * sin + other.width * cos) / 2 - abs(across),
        )

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return x * cos + y * sin, y * cos - x * sin

"""The ways from one stance to another, as straights and arcs of the front axle, driven forward or backward."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from cabtime_core.geometry import Pose, wrap_angle
from cabtime_core.units import Floats

FORWARD, BACKWARD = 1, -1

# Straights [m] that are tried before the first bend, and after the last.
LEADS = 0.0, 1.5, -0.8, -1.6, -3.5
RUN_INS = 0.0, 1.5, 3.0

# A piece in which the steered wheels travel less than this [m] is left to the driver's steering.
NEGLIGIBLE = 0.07
SPACING = 0.05  # m of the steered wheels' travel, between a trace's rows


class Stance(NamedTuple):
    """Where the middle of the front axle is, and which way the truck faces."""

    x: float
    y: float
    heading: float

    @classmethod
    def of(cls, pose: Pose) -> "Stance":
        return cls(pose.x, pose.y, pose.heading)

    def ahead(self, distance: float, left: float = 0.0) -> "Stance":
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return Stance(self.x + distance * cos - left * sin, self.y + distance * sin + left * cos, self.heading)

    def turned(self, angle: float = math.pi) -> "Stance":
        return self._replace(heading=self.heading + angle)

    def offset(self, other: "Stance") -> tuple[float, float, float]:
        """How far the other is ahead of this, to its left, and turned from it."""
        cos, sin, x, y = math.cos(self.heading), math.sin(self.heading), other.x - self.x, other.y - self.y
        return x * cos + y * sin, y * cos - x * sin, wrap_angle(other.heading - self.heading)

    def after(self, length: float, turn: float) -> "Stance":
        chord = length * math.sin(turn / 2) / (turn / 2) if turn else length
        return self.turned(turn / 2).ahead(chord).turned(turn / 2)


class Piece(NamedTuple):
    """`length` [m] is negative when it is backed along, and `turn` [rad] is the change of heading."""

    length: float
    turn: float = 0.0

    @property
    def way(self) -> int:
        return BACKWARD if self.length < 0 else FORWARD

    def travel(self, wheelbase: float) -> float:
        """Of the steered wheels [m]."""
        return math.hypot(self.length, wheelbase * self.turn)

    def steer(self, wheelbase: float) -> float:
        return math.atan2(self.way * wheelbase * self.turn, abs(self.length))


# The columns of a trace. `STEP` is the steered wheels' travel to the next row.
X, Y, HEADING, STEER, WAY, STEP = range(6)


def trace(start: Stance, pieces: Sequence[Piece], wheelbase: float) -> Floats:
    """A row for each short step along the pieces."""
    blocks = [np.empty((0, STEP + 1))]
    for piece in pieces:
        if (travel := piece.travel(wheelbase)) >= NEGLIGIBLE:
            count = math.ceil(travel / SPACING)
            share, block = np.arange(count) / count, np.empty((count, STEP + 1))
            chord = share * piece.length * np.sinc(share * piece.turn / math.tau)
            bearing = start.heading + share * piece.turn / 2
            block[:, X], block[:, Y] = start.x + chord * np.cos(bearing), start.y + chord * np.sin(bearing)
            block[:, HEADING] = start.heading + share * piece.turn
            block[:, STEER:] = piece.steer(wheelbase), piece.way, travel / count
            blocks.append(block)
        start = start.after(*piece)
    return np.vstack(blocks)


def joins(start: Stance, end: Stance, radii: Sequence[float], way: int) -> Iterator[list[Piece]]:
    """Those with one bend, and those with two. A run-in to the end is driven that `way`."""
    for radius in radii:
        yield from _one_bend(start, end, radius)
        for lead, run_in in product(LEADS, RUN_INS):
            for middle in _two_bends(start.ahead(lead), end.ahead(-way * run_in), radius):
                yield [Piece(lead), *middle, Piece(way * run_in)]


def _one_bend(start: Stance, end: Stance, radius: float) -> Iterator[list[Piece]]:
    """Rounds off the corner at which the two stances' lines meet."""
    ahead, left, turn = start.offset(end)
    if abs(math.sin(turn)) > 0.05:
        beyond = left / math.sin(turn)
        before = ahead - beyond * math.cos(turn)
        for way in (FORWARD, BACKWARD):
            cut = way * radius * math.tan(abs(turn) / 2)
            yield [Piece(before - cut), Piece(way * radius * abs(turn), turn), Piece(beyond - cut)]


def _two_bends(start: Stance, end: Stance, radius: float) -> Iterator[list[Piece]]:
    """The tangents between a turning circle beside each stance, as in Reeds and Shepp's paths."""
    for first, last in product((radius, -radius), repeat=2):
        here, there = start.ahead(0, first), end.ahead(0, last)
        x, y, across = there.x - here.x, there.y - here.y, last - first
        if (square := x**2 + y**2 - across**2) >= 0:
            for length in (math.sqrt(square), -math.sqrt(square)):
                heading = math.atan2(y, x) - math.atan2(across, length)
                into, out = wrap_angle(heading - start.heading), wrap_angle(end.heading - heading)
                yield [Piece(first * into, into), Piece(length), Piece(last * out, out)]

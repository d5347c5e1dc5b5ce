"""What stands where."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cabtime_core.rail.network import Leg


class Stretch(NamedTuple):
    """Part of a road, from the lesser distance to the greater, and the name of what is on it."""

    road: int
    low: float
    high: float
    name: str = ""


def along(legs: Iterable[Leg], low: float, high: float, name: str = "") -> list[Stretch]:
    """The part of a path that lies between two distances."""
    clipped = ((leg.road, max(min(leg.start, leg.end), low), min(max(leg.start, leg.end), high)) for leg in legs)
    return [Stretch(road, start, end, name) for road, start, end in clipped if start <= end]


def any_on(occupied: Sequence[Stretch], track: Iterable[Stretch]) -> bool:
    for road, low, high, _ in track:
        for other in occupied:
            if other.road == road and other.low <= high and low <= other.high:
                return True
    return False

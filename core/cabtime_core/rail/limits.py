"""The speed limits of a railway, by distance, and the boards that show them."""

import math
from bisect import bisect_right
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from cabtime_core.rail.railway import Railway
from cabtime_core.rail.rule_book import Boards


class Post(NamedTuple):
    """A speed board. `kind` names its look in the rule book's `boards`; a `warning` is of a limit further on."""

    at_m: float
    kind: Literal["permanent", "warning", "temporary"]
    limit_kmh: float


class Limits:
    """`steps` are (from_m, limit_kmh): the lower of the permanent and the temporary limit, or infinity."""

    def __init__(self, railway: Railway) -> None:
        self._railway, self._lap = railway, railway.track.length_m if railway.track.closed else 0.0
        permanent = {0.0: math.inf} | {limit.from_m: limit.limit_kmh for limit in railway.speed_limits}
        starts, temporary = list(permanent), railway.temporary_limits

        def at(place: float) -> tuple[float, float]:
            over = (limit.limit_kmh for limit in temporary if limit.from_m <= place < limit.to_m)
            return place, min([permanent[starts[bisect_right(starts, place) - 1]], *over])

        places = sorted({*starts, *(end for limit in temporary for end in (limit.from_m, limit.to_m))})
        self.steps = [next(same) for _, same in groupby(map(at, places), key=lambda step: step[1])]
        self._starts, self._limits = zip(*self.steps, strict=True)

    def lowest(self, rear_m: float, front_m: float) -> float:
        """The limit [km/h] for a train: each holds until the tail has cleared it."""
        if self._lap:
            rear_m, front_m = rear_m % self._lap, front_m % self._lap
        first, last = (max(bisect_right(self._starts, end), 1) for end in (rear_m, front_m))
        if rear_m > front_m:
            return min(self._limits[first - 1 :] + self._limits[:last])
        return min(self._limits[first - 1 : last])

    def between(self, from_m: float, to_m: float) -> list[tuple[float, float]]:
        """The steps that start past one distance and up to another, which may count on round a loop."""
        laps = sorted({end // self._lap * self._lap for end in (from_m, to_m)}) if self._lap else [0.0]
        return [
            (lap + start, limit)
            for lap in laps
            for start, limit in self.steps[
                bisect_right(self._starts, from_m - lap) : bisect_right(self._starts, to_m - lap)
            ]
        ]

    def posts(self) -> list[Post]:
        """In order of distance."""
        book, temporary = self._railway.rule_book, self._railway.temporary_limits
        before = (book.boards if book else Boards()).warning_m
        posts = [
            Post(at, "temporary" if any(limit.from_m <= at < limit.to_m for limit in temporary) else "permanent", kmh)
            for at, kmh in self.steps
            if kmh < math.inf
        ]
        falls = ((at, kmh) for (_, earlier), (at, kmh) in pairwise(self.steps) if kmh < earlier)
        return sorted(posts + [Post(at - before, "warning", kmh) for at, kmh in falls if 0 < before < at])

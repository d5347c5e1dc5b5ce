"""Roads, switches and signals. Every road runs beside the main line, and shares its distances.

"Forward" is toward greater distances, and a `way` is 1 for forward and −1 for backward.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.spec import (
    Fault,
    Flag,
    Name,
    NonNegative,
    Number,
    Positive,
    Spec,
    between,
    require_distinct,
    require_known,
)
from cabtime_core.units import Floats

MAIN = "main"

# Vehicles on two roads touch where the roads' centres are closer than this [m].
CLEARANCE_M = 3.0

Speed = Annotated[Positive, between(0.1, TOP_SPEED_KMH)]


class Span(Spec):
    """A stretch of the track."""

    from_m: NonNegative
    to_m: Positive

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.to_m <= self.from_m:
            raise Fault("ends before it starts", "Make to_m larger than from_m.", "to_m")
        return self


class Road(Span):
    """A siding, a loop or a second track, `left_m` from the main line. An end without a switch has a buffer stop."""

    name: Name
    left_m: Annotated[Number, Field(ge=-30, le=30)]
    limit_kmh: Speed | None = None


class Switch(Spec):
    """Its toe is at `at_m` on `road`, where `branch` starts or ends. The branch swings out over `length_m`.

    The driver throws one that is worked by `hand`, and the signaller sets the others for each train's route.
    """

    name: Name
    at_m: NonNegative
    road: Name = MAIN
    branch: Name
    length_m: Annotated[Positive, Field(ge=20, le=300)] = 50.0
    hand: Flag = False
    starts_diverging: Flag = False


class Signal(Spec):
    """It faces trains that run forward, and guards the line as far as the next signal."""

    name: Name
    at_m: NonNegative
    road: Name = MAIN


class Leg(NamedTuple):
    """Part of a path, in the order of travel. `switch` lies at its end, or else a buffer stop does."""

    road: int
    start: float
    end: float
    switch: int | None


class Network:
    """Roads and switches are known by their numbers. Road 0 is the main line."""

    def __init__(self, length: float, roads: Sequence[Road], switches: Sequence[Switch]) -> None:
        self.roads = (Road(name=MAIN, from_m=0.0, to_m=length, left_m=0.0), *roads)
        self.switches = tuple(switches)
        self.numbers = {road.name: number for number, road in enumerate(self.roads)}
        self._check_roads()
        self._check_switches()
        # For each switch: its two roads, straight on and diverging, and the way in which they part.
        self.joins = [(self.numbers[switch.road], self.numbers[switch.branch]) for switch in switches]
        self.ways = [1 if switch.at_m == self.road(switch.branch).from_m else -1 for switch in switches]

    def road(self, name: str) -> Road:
        return self.roads[self.numbers[name]]

    def left(self, road: int, distances: ArrayLike) -> Floats:
        """How far [m] a road lies to the left of the main line. It eases into its switches."""
        at, own = np.asarray(distances, dtype=float), self.roads[road].left_m
        left = np.full(at.shape, own)
        for switch, (straight, branch), way in zip(self.switches, self.joins, self.ways, strict=True):
            if branch == road:
                share = np.clip(way * (at - switch.at_m) / switch.length_m, 0, 1)
                left += (self.roads[straight].left_m - own) * (1 + np.cos(math.pi * share)) / 2
        return left

    def road_at(self, road: int, at: float) -> int:
        """The road itself or, past a switch at its end, the one that it runs into."""
        for switch, (straight, branch), way in zip(self.switches, self.joins, self.ways, strict=True):
            if branch == road and way * (at - switch.at_m) < 0:
                return straight
        return road

    def buffer_stops(self, road: int) -> list[tuple[float, int]]:
        """Where a road has them, and the way in which a train would run into each."""
        joined = [-way for (_, branch), way in zip(self.joins, self.ways, strict=True) if branch == road]
        ends = (self.roads[road].from_m, -1), (self.roads[road].to_m, 1)
        return [(at, way) for at, way in ends if way not in joined]

    def leg(self, road: int, at: float, way: int, passed: int | None = None) -> Leg:
        """From a place to the next switch, other than the one just `passed`, or to the road's end."""
        ahead = [
            (way * switch.at_m, number)
            for number, switch in enumerate(self.switches)
            if road in self.joins[number] and number != passed and way * (switch.at_m - at) >= 0
        ]
        if ahead:
            end, number = min(ahead)
            return Leg(road, at, way * end, number)
        return Leg(road, at, self.roads[road].to_m if way > 0 else self.roads[road].from_m, None)

    def beyond(self, leg: Leg, way: int, diverging: bool) -> Leg:
        """The leg after this one's switch. A train that trails through a switch goes on however that lies."""
        assert leg.switch is not None
        road = self.joins[leg.switch][diverging and self.ways[leg.switch] == way]
        return self.leg(road, leg.end, way, leg.switch)

    def path(self, road: int, at: float, way: int, lies: Sequence[bool]) -> list[Leg]:
        """Where a train would go, to a buffer stop. `lies` says of each switch whether it is set to diverge."""
        legs = [self.leg(road, at, way)]
        while (switch := legs[-1].switch) is not None:
            legs.append(self.beyond(legs[-1], way, lies[switch]))
        return legs

    def is_against(self, leg: Leg, way: int, lies: Sequence[bool]) -> bool:
        """Whether a train would run through the switch at the leg's end."""
        switch = leg.switch
        return switch is not None and self.ways[switch] != way and self.joins[switch][lies[switch]] != leg.road

    def route(self, names: Sequence[str], at: float, way: int, *key: str | int) -> list[Leg]:
        """The path that takes the roads in the order named, each at the first chance, and then runs straight on."""
        for index, name in enumerate(names):
            require_known(name, self.numbers, "road", *key, index)
        wanted = [self.numbers[name] for name in names]
        legs, taken = [self.leg(wanted[0], at, way)], 1
        while (switch := legs[-1].switch) is not None:
            legs.append(self.beyond(legs[-1], way, wanted[taken : taken + 1] == [self.joins[switch][1]]))
            if legs[-1].road != legs[-2].road:
                if wanted[taken : taken + 1] not in ([], [legs[-1].road]):
                    break
                taken += 1
        if taken < len(names):
            cause = f"the route has a gap: no switch ahead leads from '{names[taken - 1]}' to '{names[taken]}'"
            raise Fault(cause, "Add a switch, or name the roads between them.", *key, taken)
        return legs

    def lies_for(self, legs: Sequence[Leg]) -> dict[int, bool]:
        """Whether each switch on a path must diverge."""
        return {leg.switch: leg.road != after.road for leg, after in pairwise(legs) if leg.switch is not None}

    def require_on(self, name: str, start: float, end: float, *key: str | int) -> None:
        """Refuses something that is said to stand on a road where there is none."""
        require_known(name, self.numbers, "road", *key)
        road = self.road(name)
        if not road.from_m <= start <= end <= road.to_m:
            place = f"{start:g} m" if start == end else f"{start:g} to {end:g} m"
            raise Fault(f"'{name}' does not reach {place}", f"It runs from {road.from_m:g} to {road.to_m:g} m.", *key)

    def _check_roads(self) -> None:
        # A crossover is all switch, from one end to the other.
        lengths = {road.name: road.to_m - road.from_m for road in self.roads}
        crossovers = {switch.branch for switch in self.switches if switch.length_m == lengths.get(switch.branch)}
        for index, road in enumerate(self.roads[1:]):
            if road.name == MAIN:
                raise Fault(f"the track itself is called '{MAIN}'", "Rename this road.", "roads", index, "name")
            for other in self.roads[: index + 1]:
                beside = road.from_m < other.to_m and other.from_m < road.to_m
                close = abs(road.left_m - other.left_m) < CLEARANCE_M
                if beside and close and not {road.name, other.name} & crossovers:
                    remedy = f"Keep their centres {CLEARANCE_M:g} m apart."
                    raise Fault(f"runs into '{other.name}'", remedy, "roads", index, "left_m")
        require_distinct((road.name for road in self.roads[1:]), "roads", "roads")

    def _check_switches(self) -> None:
        require_distinct((switch.name for switch in self.switches), "switches", "switches")
        for index, switch in enumerate(self.switches):
            key = "switches", index
            require_known(switch.branch, self.numbers.keys() - {MAIN, switch.road}, "road to lead to", *key, "branch")
            branch = self.road(switch.branch)
            if switch.at_m not in (branch.from_m, branch.to_m):
                cause = f"leads nowhere: '{branch.name}' neither starts nor ends at {switch.at_m:g} m"
                raise Fault(cause, f"Make it {branch.from_m:g} or {branch.to_m:g}.", *key, "at_m")
            heel = switch.at_m + switch.length_m * (1 if switch.at_m == branch.from_m else -1)
            start, end = sorted((switch.at_m, heel))
            self.require_on(switch.road, start, end, *key, "road")
            self.require_on(switch.branch, start, end, *key, "branch")
            for other in self.switches[:index]:
                shared = {switch.road, switch.branch} & {other.road, other.branch}
                if shared and abs(other.at_m - switch.at_m) < max(switch.length_m, other.length_m):
                    cause = f"lies within the switch '{other.name}'"
                    raise Fault(cause, "Keep their toes a switch's length_m apart.", *key, "at_m")

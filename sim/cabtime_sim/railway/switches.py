"""The switches, and the signaller who sets them for each train's route."""

from collections.abc import Sequence
from typing import NamedTuple

from cabtime_core.rail.network import Leg, Network
from cabtime_core.rail.rule_book import SWITCH_ORDERS
from cabtime_sim.railway.occupation import Stretch, any_on

# The signaller sets a route this far [m] ahead of its train.
ROUTE_AHEAD = 3000.0
# A switch is locked by anything on it, or this close [m] to its toe.
TOE_LOCK = 3.0
# The share of a switch's length, from the toe, that its blades take up.
BLADES = 0.2
BLADE_TIP = 0.1  # m from the toe

AUTOMATIC, STRAIGHT, DIVERGING = range(len(SWITCH_ORDERS))


class Claim(NamedTuple):
    """A train that wants the switches from its `front` as far as `until`, and whether each must diverge."""

    name: str
    way: int
    front: float
    until: float
    lies: dict[int, bool]


class Switches:
    """`blades` run from 0, straight on, to 1, diverging; `lies` is the side that they are nearer."""

    def __init__(self, network: Network, time_s: float) -> None:
        self._network, self._time = network, time_s
        self.orders = [AUTOMATIC] * len(network.switches)
        self._wanted = [switch.starts_diverging for switch in network.switches]
        self.lies, self.blades = list(self._wanted), [float(lie) for lie in self._wanted]
        self.run_through = 0
        self._holders: dict[int, str] = {}
        self._burst: set[int] = set()
        self._locks = [self._zone(number, TOE_LOCK, 1.0) for number in range(len(self.lies))]
        self._blade_zones = [self._zone(number, -BLADE_TIP, BLADES) for number in range(len(self.lies))]

    def is_set(self, number: int, diverging: bool) -> bool:
        return self.blades[number] == diverging

    def admit(self, leg: Leg, way: int) -> bool:
        """Whether a train can safely run over the switch at the leg's end."""
        moving = leg.switch is not None and not self.is_set(leg.switch, self.lies[leg.switch])
        return not moving and not self._network.is_against(leg, way, self.lies)

    def throw(self, number: int, occupied: Sequence[Stretch]) -> None:
        """By hand."""
        if not any_on(occupied, self._locks[number]):
            self._wanted[number] = not self._wanted[number]

    def place_under(self, occupied: Sequence[Stretch]) -> None:
        """At the start, a switch lies for whatever stands on it."""
        for number, locks in enumerate(self._locks):
            for diverging in (False, True):
                if any_on(occupied, [locks[diverging]]):
                    self._force(number, diverging)

    def update(self, claims: Sequence[Claim], occupied: Sequence[Stretch], seconds: float) -> None:
        for number, switch in enumerate(self._network.switches):
            if any_on(occupied, self._locks[number]):
                self._watch_blades(number, occupied)
                continue
            self._burst.discard(number)
            if self.orders[number] != AUTOMATIC:
                self._wanted[number] = self.orders[number] == DIVERGING
            elif not switch.hand and (claim := self._first_claim(number, claims)):
                self._wanted[number] = claim.lies[number]
            travel = seconds / self._time * (1 if self._wanted[number] else -1)
            self.blades[number] = min(max(self.blades[number] + travel, 0.0), 1.0)
            self.lies[number] = self.blades[number] > 0.5

    def _first_claim(self, number: int, claims: Sequence[Claim]) -> Claim | None:
        """Where roads part, the nearest train has it. Where they meet, a route once set is not taken away."""
        toe, way = self._network.switches[number].at_m, self._network.ways[number]
        wanting = [
            claim
            for claim in claims
            if number in claim.lies
            and 0 < claim.way * (toe - claim.front) <= min(claim.way * (claim.until - claim.front), ROUTE_AHEAD)
        ]
        holding = [claim for claim in wanting if claim.name == self._holders.get(number) and claim.way != way]
        first = min(holding or wanting, key=lambda claim: abs(toe - claim.front), default=None)
        self._holders[number] = first.name if first else ""
        return first

    def _watch_blades(self, number: int, occupied: Sequence[Stretch]) -> None:
        """Wheels that trail in on the road for which the blades do not lie force them over."""
        straight, diverging = (any_on(occupied, [zone]) for zone in self._blade_zones[number])
        if straight != diverging and not self.is_set(number, diverging):
            self.run_through += number not in self._burst
            self._burst.add(number)
            self._force(number, diverging)

    def _force(self, number: int, diverging: bool) -> None:
        self._wanted[number] = self.lies[number] = diverging
        self.blades[number] = float(diverging)

    def _zone(self, number: int, before: float, share: float) -> list[Stretch]:
        """The start of a switch, on its straight road and on its branch."""
        switch, way = self._network.switches[number], self._network.ways[number]
        low, high = sorted((switch.at_m - way * before, switch.at_m + way * share * switch.length_m))
        return [Stretch(road, low, high) for road in self._network.joins[number]]

"""Another train. It has no physics: it accelerates and brakes evenly, and stops short of whatever is in its way."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

from cabtime_core.rail.limits import Limits
from cabtime_core.rail.network import Network
from cabtime_core.rail.traffic import Service
from cabtime_core.units import KMH
from cabtime_sim.railway.occupation import Stretch, along
from cabtime_sim.railway.signals import STOP, Signals
from cabtime_sim.railway.switches import Claim, Switches

SHORT_OF = 15.0  # m: how far before a signal, a switch or another train it stops
ARRIVED = 0.05  # m


class OtherTrain:
    def __init__(self, service: Service, network: Network, limits: Limits, switches: Switches, signals: Signals):
        self._service, self._network, self._limits = service, network, limits
        self._switches, self._signals = switches, signals
        self.name, self.way, self._length = service.name, service.way, service.train.length_m
        self.front, self.speed, self.present = service.from_m, 0.0, True
        self._legs = network.route(service.route, service.from_m, self.way)
        self._legs[0] = self._legs[0]._replace(start=service.from_m - self.way * self._length)
        self._lies = network.lies_for(self._legs)
        self._facing = signals.on(self._legs, service.from_m) if self.way > 0 else []
        self._calls, self._departs = deque(service.calls), service.depart_s

    def stretches(self) -> list[Stretch]:
        low, high = sorted((self.front, self.front - self.way * self._length))
        return along(self._legs, low, high, self.name) if self.present else []

    def claim(self, time_s: float) -> Claim:
        """Its route as far as its next stop."""
        until = self._calls[0].at_m if self._calls else self._service.to_m
        going = self.present and time_s >= self._departs
        return Claim(self.name, self.way, self.front, until if going else self.front, self._lies)

    def move(self, seconds: float) -> None:
        self.front += self.way * self.speed * seconds

    def drive(self, time_s: float, seconds: float, others: Sequence[Stretch]) -> None:
        """Chooses its speed for the next `seconds`."""
        service = self._service
        if self._calls and self._ahead(self._calls[0].at_m) < ARRIVED:
            call = self._calls.popleft()
            self._departs = max(call.depart_s, time_s + call.dwell_s)
        if not service.stays and self._ahead(service.to_m) <= 0:
            self.present = False
        if not self.present or time_s < self._departs:
            self.speed = 0.0
            return
        own = self.stretches()
        limit = self._limits.lowest(*sorted((self.front, self.front - self.way * self._length)))
        roads = (self._network.roads[stretch.road].limit_kmh or math.inf for stretch in own)
        speed = min(self.speed + service.acceleration_m_s2 * seconds, min(limit, service.speed_kmh, *roads) * KMH)
        for room, final in self._restrictions(others):
            speed = min(speed, math.sqrt(final**2 + 2 * service.braking_m_s2 * room), final + room / seconds)
        self.speed = speed

    def _ahead(self, place: float) -> float:
        return self.way * (place - self.front)

    def _restrictions(self, others: Sequence[Stretch]) -> Iterator[tuple[float, float]]:
        """How far [m] it may go before it must be down to what speed [m/s]."""
        service = self._service
        if self._calls or service.stays:
            yield max(self._ahead(self._calls[0].at_m if self._calls else service.to_m), 0.0), 0.0
        for place in self._barriers(others):
            if (room := self._ahead(place)) >= 0:
                yield max(room - SHORT_OF, 0.0), 0.0
        sight = self.front + self.way * (self.speed**2 / service.braking_m_s2 + SHORT_OF)
        for place, kmh in self._limits.between(*sorted((self.front, sight))):
            yield self._ahead(place), (kmh if self.way > 0 else self._limits.lowest(place - 1, place)) * KMH
        for leg in self._legs:
            if (road_kmh := self._network.roads[leg.road].limit_kmh) and self._ahead(leg.start) > 0:
                yield self._ahead(leg.start), road_kmh * KMH

    def _barriers(self, others: Sequence[Stretch]) -> Iterator[float]:
        network, signals = self._network, self._signals
        yield from (signals.places[number] for number in self._facing if signals.aspects[number] == STOP)
        for number, diverging in self._lies.items():
            if not self._switches.is_set(number, diverging):
                switch = network.switches[number]
                yield switch.at_m - self.way * switch.length_m * (network.ways[number] != self.way)
        for other in others:
            if other.name != self.name:
                met = (part for part in along(self._legs, other.low, other.high) if part.road == other.road)
                yield from (part.low if self.way > 0 else part.high for part in met)

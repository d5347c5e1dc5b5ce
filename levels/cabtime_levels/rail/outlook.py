"""What a train driver knows of the line ahead: from the cab window, and from learning the route."""

import math
from typing import NamedTuple

from cabtime_core.rail.limits import Limits
from cabtime_core.rail.network import MAIN, Leg
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.rule_book import AUTHORITIES, SIGHTING_M
from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.units import KMH

STANDSTILL = 0.05  # m/s


class Restriction(NamedTuple):
    """From `at_m` the train must keep to `limit_kmh`; at 0 it must stop short of there."""

    at_m: float
    limit_kmh: float
    what: str


def is_standing(sample: Sample) -> bool:
    return abs(sample["speed_m_s"]) <= STANDSTILL


def is_unbraked(train: Train, sample: Sample) -> bool:
    """Whether no brake is applied, on a train that does not hold itself at a stand."""
    handles = "brake", "parking_brake", "independent_brake", "emergency_brake"
    return not (train.holds_itself or any(sample[handle] for handle in handles))


def limit_in_force(sample: Sample) -> float | None:
    """In km/h. Each limit holds until the tail has cleared it."""
    return round(sample["limit_m_s"] / KMH, 3) or None


def obstruction_in_sight(railway: Railway, sample: Sample) -> float | None:
    """Where one lies on the train's road, if the driver can see it."""
    for each in railway.obstructions:
        if sample[f"world_obstruction_{each.name}"]:
            sight = railway.rule_book.signalling.sighting_m if railway.rule_book else SIGHTING_M
            road = round(sample["front_road"])
            on_our_road = each.road == (railway.roads[road - 1].name if road else MAIN)
            if on_our_road and -1 <= each.at_m - sample["train_front_m"] <= sight:
                return each.at_m
    return None


class Outlook:
    def __init__(self, railway: Railway) -> None:
        self._railway, self.network, self.limits = railway, railway.network(), Limits(railway)

    def path(self, sample: Sample, way: int = 1) -> list[Leg]:
        """From the train's front, or backward from its rear, as the switches lie."""
        lies = [sample[f"blades_{switch.name}"] > 0.5 for switch in self._railway.switches]
        end = "front" if way > 0 else "rear"
        return self.network.path(round(sample[f"{end}_road"]), sample[f"train_{end}_m"], way, lies)

    def stop_signal(self, sample: Sample) -> int | None:
        """The number of the signal to stop at, as the next one's aspect tells. Authority to pass it clears it."""
        railway, number = self._railway, round(sample["next_signal"]) - 1
        if number < 0 or not railway.rule_book or AUTHORITIES[round(sample["authority"])] == "granted":
            return None
        aspect, first = round(sample[f"aspect_{railway.signals[number].name}"]), railway.signals[number].at_m
        if aspect in (0, len(railway.rule_book.signalling.aspects) - 1):
            return None if aspect else number
        beyond = sorted(
            (signal.at_m, index)
            for leg in self.path(sample)
            for index, signal in enumerate(railway.signals)
            if self.network.numbers[signal.road] == leg.road
            and first < signal.at_m
            and leg.start <= signal.at_m <= leg.end
        )
        return beyond[aspect - 1][1] if aspect <= len(beyond) else None

    def restrictions(self, sample: Sample, reach_m: float, way: int = 1) -> list[Restriction]:
        """Those within reach of the leading end, in no order."""
        railway, legs = self._railway, self.path(sample, way)
        start = legs[0].start
        roads = ((leg.start, self.network.roads[leg.road].limit_kmh) for leg in legs[1:])
        found = [Restriction(at, kmh, "road") for at, kmh in roads if kmh]
        if not railway.track.closed:
            found.append(Restriction(legs[-1].end, 0.0, "buffer_stop"))
        if way > 0:
            steps = self.limits.between(start, start + reach_m)
            found += (Restriction(at, kmh, "limit") for at, kmh in steps if kmh < math.inf)
            found += self._at_signals(sample)
            if (obstruction := obstruction_in_sight(railway, sample)) is not None:
                found.append(Restriction(obstruction, 0.0, "obstruction"))
        return [each for each in found if way * (each.at_m - start) <= reach_m]

    def _at_signals(self, sample: Sample) -> list[Restriction]:
        book, signals, number = self._railway.rule_book, self._railway.signals, round(sample["next_signal"]) - 1
        if number < 0 or not book:
            return []
        aspect = round(sample[f"aspect_{signals[number].name}"])
        limit = book.signalling.aspects[aspect].limit_kmh if aspect else book.authority.limit_kmh
        found = [Restriction(signals[number].at_m, limit, "signal")] if limit else []
        if (stop := self.stop_signal(sample)) is not None:
            found.append(Restriction(signals[stop].at_m, 0.0, "signal"))
        return found

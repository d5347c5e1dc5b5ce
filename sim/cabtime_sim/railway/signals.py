"""Block signals. Each shows how many blocks beyond it are clear, as the switches lie."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from cabtime_core.rail.network import Leg, Network
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.rule_book import SIGNAL_ORDERS
from cabtime_sim.railway.occupation import Stretch, along, any_on
from cabtime_sim.railway.switches import Switches

STOP = 0
AUTOMATIC, HELD, FAILED = range(len(SIGNAL_ORDERS))

# A block starts this far [m] past its signal, so that a train which stands right at the signal is not in it.
JOINT = 1.0


class Block(NamedTuple):
    """`legs` are those that end in a switch within it, and `track` includes the overlap."""

    legs: list[Leg]
    track: list[Stretch]
    next_signal: int | None
    runs_out: bool  # at the far end of the main line, which stands for the rest of the railway


class Signals:
    """`aspects` count through the rule book's. A signal is `clear` if its block is, whatever it shows."""

    def __init__(self, railway: Railway, network: Network, switches: Switches) -> None:
        self._network, self._switches, self._signals = network, switches, railway.signals
        book = railway.rule_book
        self._best, self._overlap = (len(book.signalling.aspects) - 1, book.signalling.overlap_m) if book else (0, 0.0)
        self.places = [signal.at_m for signal in railway.signals]
        self.orders, self.aspects = [AUTOMATIC] * len(self.places), [STOP] * len(self.places)
        self.clear = [False] * len(self.places)
        self._furthest_first = sorted(range(len(self.places)), key=lambda number: -self.places[number])
        self._on_road = [
            [number for number in reversed(self._furthest_first) if self._signals[number].road == road.name]
            for road in network.roads
        ]
        self._lies: list[bool] | None = None
        self._blocks: list[Block] = []

    def on(self, legs: Sequence[Leg], beyond: float) -> list[int]:
        """The signals that face a train on a forward path, past a distance, in order."""
        found, place = [], self.places.__getitem__
        for leg in legs:
            numbers = self._on_road[leg.road]
            first = max(bisect_left(numbers, leg.start, key=place), bisect_right(numbers, beyond, key=place))
            found += numbers[first : bisect_right(numbers, leg.end, key=place)]
        return found

    def update(self, occupied: Sequence[Stretch]) -> None:
        switches = self._switches
        if self._lies != switches.lies:
            self._lies, self._blocks = list(switches.lies), [self._block(n) for n in range(len(self.places))]
        for number in self._furthest_first:
            legs, track, following, runs_out = self._blocks[number]
            self.clear[number] = not any_on(occupied, track) and all(switches.admit(leg, 1) for leg in legs)
            beyond = self.aspects[following] if following is not None else self._best if runs_out else STOP
            shows = self.clear[number] and self.orders[number] == AUTOMATIC
            self.aspects[number] = min(beyond + 1, self._best) if shows else STOP

    def _block(self, number: int) -> Block:
        signal = self._signals[number]
        legs = self._network.path(self._network.numbers[signal.road], signal.at_m, 1, self._switches.lies)
        following = next(iter(self.on(legs, signal.at_m)), None)
        end = legs[-1].end if following is None else self.places[following]
        track = along(legs, signal.at_m + JOINT, end + self._overlap)
        return Block([leg for leg in legs if leg.end <= end], track, following, legs[-1].road == 0)

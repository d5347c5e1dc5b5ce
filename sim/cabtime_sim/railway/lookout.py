"""The driver's train on its way: the signals, magnets and limits that it passes."""

import math

from cabtime_core.rail.network import Network
from cabtime_core.rail.railway import Railway
from cabtime_sim.railway.protection import SET_BACK, TRAIN_STOP, Protection, Radio
from cabtime_sim.railway.signals import STOP, Signals
from cabtime_sim.railway.switches import Switches


class Lookout:
    """`signal` is the next one ahead. `limit_kmh` is what the last one passed imposes, as far as that."""

    def __init__(self, railway: Railway, network: Network, switches: Switches, signals: Signals) -> None:
        self._book, self._network, self._switches, self._signals = railway.rule_book, network, switches, signals
        self.protection, self.radio = Protection(self._book), Radio(self._book, signals)
        self.signal: int | None = None
        self.limit_kmh, self.passed_at_stop = math.inf, 0
        self._front = math.inf
        before = self._book.boards.warning_m if self._book else 0.0
        self._boards = [limit.from_m - before for limit in railway.temporary_limits]

    @property
    def limit_in_force_kmh(self) -> float:
        """Of the last signal, and of any authority to set back."""
        if self._book and self.radio.answer == SET_BACK:
            return min(self.limit_kmh, self._book.authority.limit_kmh)
        return self.limit_kmh

    def advance_to(self, road: int, front: float) -> None:
        """Comes before the signals are updated, so that one is passed as it was last seen."""
        book, signals, last, self._front = self._book, self._signals, self._front, front
        if book is None:
            return
        if book.signal_warning and any(last < board <= front for board in self._boards):
            self.protection.pass_magnet(True)
        if self.signal is not None:
            place, aspect = signals.places[self.signal], signals.aspects[self.signal]
            if book.signal_warning and last < place - book.signal_warning.before_m <= front:
                self.protection.pass_magnet(book.signalling.aspects[aspect].warns)
            if place <= front:
                authorised = self.radio.use_authority(self.signal) and aspect == STOP
                self.limit_kmh = (
                    book.authority if authorised else book.signalling.aspects[aspect]
                ).limit_kmh or math.inf
                if aspect == STOP and not authorised:
                    self.passed_at_stop += 1
                    if book.train_stop:
                        self.protection.trip(TRAIN_STOP)
        if signals.places:
            ahead = signals.on(self._network.path(road, front, 1, self._switches.lies), front)
            self.signal = ahead[0] if ahead else None

    def supervise(self, speed: float, limit_kmh: float, behind: float | None, seconds: float) -> None:
        """`behind` is how far [m] the line behind the train is clear, if the reverser points that way."""
        room = math.inf if self.signal is None else self._signals.places[self.signal] - self._front
        self.protection.update(speed, limit_kmh, seconds)
        self.radio.update(speed, self.signal, room, behind, seconds)

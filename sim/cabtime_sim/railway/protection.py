"""The safety systems in the cab, and the signaller on the radio. Their figures come from the rule book."""

import math

from cabtime_core.rail.rule_book import AUTHORITIES, PROTECTIONS, RuleBook
from cabtime_core.units import KMH
from cabtime_sim.railway.signals import FAILED, STOP, Signals

NONE, VIGILANCE, SIGNAL_WARNING, TRAIN_STOP, OVERSPEED_SERVICE, OVERSPEED_EMERGENCY = range(len(PROTECTIONS))
SILENT, CALLING, WAIT, GRANTED, NOTED, SET_BACK, REFUSED = range(len(AUTHORITIES))

STANDING, MOVING_OFF = 0.1, 0.5  # m/s
# A train is let back only if it would still be this far [m] from the next one.
CLEAR_BEHIND = 100.0


class Protection:
    """`acting` is the system that brakes the train. Each but the service brake holds until `acknowledge` at a stand.

    `vigilance` is 0, 1 for its lamp, or 2 for its sound; `warned_s` is how long the signal warning has sounded.
    """

    def __init__(self, book: RuleBook | None) -> None:
        self._book = book
        self.acting, self.vigilance, self.too_fast, self.reminder = NONE, 0, False, False
        self.warned_s: float | None = None
        self._idle_s = 0.0

    @property
    def in_emergency(self) -> bool:
        return self.acting not in (NONE, OVERSPEED_SERVICE)

    def stir(self) -> None:
        """The driver has moved a handle."""
        self._idle_s = 0.0

    def acknowledge(self, speed: float, power: float) -> None:
        self.stir()
        if self.warned_s is not None:
            self.warned_s, self.reminder = None, True
        if abs(speed) < STANDING and not power:
            self.acting = NONE

    def pass_magnet(self, warns: bool) -> None:
        self.reminder = False
        if warns and self.warned_s is None:
            self.warned_s = 0.0

    def trip(self, system: int) -> None:
        if not self.in_emergency:
            self.acting = system

    def update(self, speed: float, limit_kmh: float, seconds: float) -> None:
        if (book := self._book) is None:
            return
        if book.vigilance:
            self._idle_s = self._idle_s + seconds if abs(speed) >= STANDING else 0.0
            overdue = self._idle_s - book.vigilance.lamp_s
            self.vigilance = (overdue >= 0) + (overdue >= book.vigilance.sound_s)
            if overdue >= book.vigilance.sound_s + book.vigilance.brake_s:
                self.trip(VIGILANCE)
        if book.signal_warning and self.warned_s is not None:
            if self.warned_s >= book.signal_warning.acknowledge_s:
                self.trip(SIGNAL_WARNING)
            self.warned_s += seconds
        if book.supervision:
            over = abs(speed) / KMH - limit_kmh
            self.too_fast = over > book.supervision.warning_kmh
            if over > book.supervision.emergency_kmh:
                self.trip(OVERSPEED_EMERGENCY)
            elif over > book.supervision.service_kmh:
                self.trip(OVERSPEED_SERVICE)
            elif over <= 0 and self.acting == OVERSPEED_SERVICE:
                self.acting = NONE


class Radio:
    """`answer` is the signaller's latest. Authority is for one signal, and lapses as the train passes it.

    Authority to set back lapses at the end of its distance, or as the train moves forward.
    """

    def __init__(self, book: RuleBook | None, signals: Signals) -> None:
        self._book, self._signals = book, signals
        self.answer, self.calls = SILENT, 0
        self._granted: int | None = None
        self._reply_in = math.inf
        self._may_back_m = 0.0

    def call(self, speed: float, in_reverse: bool) -> None:
        """Authority to pass a signal stands through a call, unless that asks to set back."""
        setting_back = self.answer == SET_BACK and speed <= -STANDING
        if self._book and self._reply_in == math.inf and not setting_back:
            self._reply_in = self._book.authority.reply_s
            if self.answer != GRANTED or (in_reverse and abs(speed) < STANDING):
                self.answer, self._granted = CALLING, None

    def use_authority(self, signal: int) -> bool:
        """Whether the train had authority for the signal that it has just passed."""
        had, self._granted = self._granted == signal, None
        if self.answer != CALLING:
            self.answer = SILENT
        return had

    def update(self, speed: float, signal: int | None, room: float, behind: float | None, seconds: float) -> None:
        """`signal` is the next one, and is `room` [m] away. In reverse, the line is clear for `behind` [m]."""
        signals = self._signals
        at_stop = signal is not None and signals.aspects[signal] == STOP
        if self.answer == WAIT and not at_stop:
            self.answer = SILENT
        self._may_back_m += speed * seconds
        if self.answer in (SET_BACK, REFUSED) and (speed > MOVING_OFF or self._may_back_m < 0):
            self.answer = SILENT
        self._reply_in -= seconds
        if self._book is None or self._reply_in > 0:
            return
        self._reply_in = math.inf
        self.calls += 1
        if self.answer == GRANTED and self._granted == signal:
            return
        self._granted = None
        if behind is not None and abs(speed) < STANDING:
            self._may_back_m = self._book.authority.set_back_m
            self.answer = SET_BACK if behind > self._may_back_m + CLEAR_BEHIND else REFUSED
        elif signal is None or not at_stop or room > self._book.authority.within_m:
            self.answer = NOTED
        elif abs(speed) < STANDING and signals.orders[signal] == FAILED and signals.clear[signal]:
            self.answer, self._granted = GRANTED, signal
        else:
            self.answer = WAIT

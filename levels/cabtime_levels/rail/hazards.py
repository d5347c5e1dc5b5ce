"""What a train must stop for, and whether its driver had fair warning of it."""

import math

from cabtime_core.rail.rule_book import AUTHORITIES
from cabtime_core.sample import Sample
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import is_standing, obstruction_in_sight
from cabtime_levels.rail.stopping import Stopping

STOP, CAUTION = 0, 1  # of the rule book's aspects

# An aspect has been read once it has shown for the first of these times [s]. A caution that comes up within the second
# of passing its signal is no fair warning.
READING_S, FAIR_WARNING_S = 1.0, 4.0
# Nobody brakes sooner than the first of these times [s], and an alert driver does by the second.
QUICKEST_S, ALERT_S = 1.0, 2.5
# The railway has counted a signal as passed within this distance [m] beyond it.
PASSING_M = 20.0


class Hazards:
    """Is shown the samples in order. A signal has `gone_back` if it is at stop though the driver was led to expect not.

    `red_m` is where a signal at stop stands that the driver knows of, and had no reason not to expect. `emergency_m` is
    where an obstruction in sight lies, or a signal that has gone back; that one counts until the train stands, even
    beyond it. `unavoidable` tells that no brake would keep the train short of that signal. Having passed such a one,
    the driver `owes_a_call` until the signaller has answered one.
    """

    def __init__(self, level: RailLevel) -> None:
        self._world, self._stopping, book = level.world, Stopping(level), level.world.rule_book
        self._has_caution = bool(book and len(book.signalling.aspects) > CAUTION + 1)
        self._sighting_m = book.signalling.sighting_m if book else 0.0
        self.red_m: float | None = None
        self.emergency_m: float | None = None
        self.gone_back = self.unavoidable = self.owes_a_call = False
        self._passed = self._answers = math.inf
        self._step, self._signal, self._aspect = -1, -1, STOP
        self._warned = self._expects_clear = self._too_near = self._dawdled = False
        self._stop_s, self._clear_s = 0.0, -math.inf  # when the next signal last showed stop, and better than caution
        self._sighted: tuple[float, float] | None = None  # when a signal that has gone back came in sight, and where

    @property
    def is_emergency(self) -> bool:
        return self.emergency_m is not None or self.gone_back

    def see(self, sample: Sample) -> "Hazards":
        if sample.step != self._step:
            self._step = sample.step
            if self._world.signals:
                self._read_signal(sample)
                self._follow_calls(sample)
            obstruction = obstruction_in_sight(self._world, sample)
            self.emergency_m = obstruction
            if self._sighted and (obstruction is None or self._sighted[1] < obstruction):
                self.emergency_m = self._sighted[1]
        return self

    def _read_signal(self, sample: Sample) -> None:
        signals, number, now = self._world.signals, round(sample["next_signal"]) - 1, sample.time_s
        if number != self._signal:
            self._pass_signal(sample)
            self._signal = number
        place = signals[number].at_m if number >= 0 else math.inf
        self._aspect = round(sample[f"aspect_{signals[number].name}"]) if number >= 0 else CAUTION
        in_sight = place - sample["train_front_m"] <= self._sighting_m
        if self._aspect > CAUTION:
            self._clear_s = now
        if self._aspect == STOP:
            self._stop_s = now
        elif now - self._stop_s >= READING_S and (in_sight or not self._warned):
            self._expects_clear = True
        red = self._aspect == STOP and AUTHORITIES[round(sample["authority"])] != "granted"
        if red and in_sight and is_standing(sample):
            self._warned, self._expects_clear = True, False
        self.gone_back = red and self._expects_clear
        self.red_m = place if red and not self.gone_back and (in_sight or self._warned) else None
        self._follow_emergency(sample, place if self.gone_back and in_sight else None)

    def _follow_calls(self, sample: Sample) -> None:
        passed, answers = sample["signals_passed_at_stop"], sample["calls_answered"]
        still_owed = self.owes_a_call and answers == self._answers
        self.owes_a_call = still_owed or (passed > self._passed and self.unavoidable)
        self._passed, self._answers = passed, answers

    def _pass_signal(self, sample: Sample) -> None:
        """What the last signal showed tells what to expect of the next."""
        passed = self._signal >= 0 and self._world.signals[self._signal].at_m <= sample["train_front_m"] + 1
        self._expects_clear = passed and sample.time_s - self._clear_s < FAIR_WARNING_S
        self._warned = passed and not self._expects_clear and (self._has_caution or self._aspect == STOP)
        self._stop_s, self._clear_s = sample.time_s, -math.inf

    def _follow_emergency(self, sample: Sample, place: float | None) -> None:
        front = sample["train_front_m"]
        if is_standing(sample) or (self._sighted and place is None and self._sighted[1] > front + 1):
            self._sighted = None
        elif place is not None and self._sighted is None:
            reacting = QUICKEST_S * abs(sample["speed_m_s"])
            self._sighted, self._dawdled = (sample.time_s, place), False
            self._too_near = reacting + self._stopping.shortest(sample) > place - front
        if self._sighted and self._sighted[1] > front:
            self._dawdled |= sample.time_s - self._sighted[0] > ALERT_S and not sample["applied_emergency_brake"]
        at_it = self._sighted is not None and front < self._sighted[1] + PASSING_M
        self.unavoidable = at_it and (self._too_near or not self._dawdled)

"""A synthetic candidate for a train's exam, who has only the keyboard, and whose keys come a quarter of a second late.

It knows the route card and where on it the train is. It reads the desk's figures as they are rounded there, the guard's
words, and a signal's aspect from the sighting distance. It sees nothing else of the sample.
"""

import math
import re
from collections import deque

from cabtime_core.rail.limits import Limits
from cabtime_core.rail.rule_book import AUTHORITIES, REPORTS
from cabtime_core.units import GRAVITY, KMH
from cabtime_game.hud.rail.crew import APPLIED, RELEASED, Guard
from cabtime_game.keyboard.fittings import notches
from cabtime_levels.rail.stopping import FIRST_STEP, Stopping

LATE_S, GLANCE_S = 0.25, 0.5
ANSWER_S = 1.2  # which an acknowledgement is given to take effect
UNDER_KMH = 4
PLANNED, LAST = 0.36, 0.25  # m/s², of a braking curve, and of its end
DYNAMIC, DYNAMIC_FROM = 0.34, 25 * KMH  # m/s² of the whole dynamic brake, and the speed from which it is used
SHORT_OF_A_RED_M = 40
LEAKED_BAR, UNEVEN_BAR = 0.3, 0.7


def diagnosis(fall_bar, pipe_bar, reports):
    """From how far the pipe fell while it was cut off, what it read with the brake on, and the guard's words."""
    tail = float(re.search(r"reads ([\d.]+) bar", reports[APPLIED])[1])
    signs = {
        "pipe_leak": fall_bar >= LEAKED_BAR,
        "blocked_pipe": tail - pipe_bar > UNEVEN_BAR,
        "isolated_brake": "not on" in reports[APPLIED],
        "stuck_brake": "still on" in reports[RELEASED],
    }
    return next((finding for finding, shows in signs.items() if shows), "sound")


class Candidate:
    """Call it with each frame's sample and progress. It returns the actions whose keys are to be struck."""

    def __init__(self, level):
        self._level, self._limits, self._guard = level, Limits(level.world), Guard(level)
        self._notches, self._stopping = notches(level), Stopping(level)
        self._script, self._due, self._glanced_s = self._duty(), deque(), -math.inf
        self._notch, self._notched_s = 0, 0.0  # power is positive
        self._dynamic, self._dynamic_s, self._has_dynamic = 0, 0.0, True
        self._aspects, self._with_caution_to = {}, -math.inf
        self._answered_s, self.lateness_s = -math.inf, []

    def __call__(self, sample, progress):
        self._seen, self._met, now = sample, progress.met, sample.time_s
        self._guard.watch(sample)
        if now - self._glanced_s >= GLANCE_S and not self._due:
            self._glanced_s = now
            alarm = (sample["vigilance"] or sample["signal_warning"] == 1) and now - self._answered_s > ANSWER_S
            self._answered_s = now if alarm else self._answered_s
            self._due.extend((now, action) for action in ["acknowledge"] * bool(alarm) + (next(self._script) or []))
        struck = []
        while self._due and now >= self._due[0][0] + LATE_S:
            decided_s, action = self._due.popleft()
            self.lateness_s.append(now - decided_s)
            struck.append(action)
        return struck

    @property
    def _speed(self):
        return round(self._seen["speed_m_s"] / KMH) * KMH

    @property
    def _pipe_bar(self):
        return round(self._seen["brake_pipe_pa"] / 1e5, 1)

    def _until(self, done):
        yield
        while not done():
            yield

    def _wait(self, seconds):
        end = self._seen.time_s + seconds
        yield from self._until(lambda: self._seen.time_s >= end)

    def _duty(self):
        fall = applied = 0.0
        yield ["hand_brake"] * (not self._seen["parking_brake"])
        for index, goal in enumerate(self._level.goals):

            def met(index=index):
                return self._met[index]

            if goal.kind == "stop":
                yield from self._call(goal, met)
            elif goal.kind == "report":
                self.finding = diagnosis(fall, applied, self._guard.reports)
                yield ["next_report"] * REPORTS.index(self.finding)
                yield ["call_signaller"]
                yield from self._until(met)
                yield ["previous_report"] * REPORTS.index(self.finding)
            elif goal.step == "cut_off":
                before = self._pipe_bar
                yield ["brake_cut_off"]
                yield from self._until(met)
                fall = round(before - self._pipe_bar, 1)
                yield ["brake_cut_off"]
                yield from self._until(lambda: self._pipe_bar >= 4.9)
            else:
                step = APPLIED if goal.step == "apply" else RELEASED
                yield self._move_to(-self._notches["brake"] * (step == APPLIED))
                yield from self._wait(2)
                yield from self._until(lambda step=step, met=met: met() and self._guard.reports.get(step))
                applied = self._pipe_bar if step == APPLIED else applied
        while True:
            yield

    def _call(self, stop, met):
        mark = self._level.station(stop).stop_m
        while abs(mark - self._seen["train_front_m"]) > 0.7 * stop.tolerance_m or self._seen["speed_m_s"] > 0.03:
            yield from self._at_a_red()
            yield self._drive(mark)
        yield self._move_to(-3) + ["doors"] * stop.doors
        yield from self._until(lambda: met() and self._seen.time_s > (stop.depart_s or 0) - 4)
        yield ["doors"] * stop.doors
        yield from self._until(lambda: not self._seen["doors_open"])
        yield ["forward"] + ["hand_brake"] * bool(self._seen["parking_brake"])

    def _red_m(self):
        """Where the signal is that the last one read says to stop at."""
        front, signalling = self._seen["train_front_m"], self._level.world.rule_book.signalling
        signals = sorted(self._level.world.signals, key=lambda signal: signal.at_m)
        granted = AUTHORITIES[round(self._seen["authority"])] == "granted"
        following = sum(signal.at_m < front for signal in signals)
        if following < len(signals) and signals[following].at_m - front <= signalling.sighting_m:
            aspect = round(self._seen[f"aspect_{signals[following].name}"])
            self._aspects[following] = 1 if granted and not aspect else aspect
            if granted and not aspect:
                self._with_caution_to = signals[following + 1].at_m if following + 1 < len(signals) else math.inf
        read = following if following in self._aspects else following - 1
        aspect = self._aspects.get(read, len(signalling.aspects) - 1)
        if aspect == len(signalling.aspects) - 1 or read + aspect >= len(signals):
            return math.inf
        return signals[read + aspect].at_m

    def _at_a_red(self):
        def held():
            return self._seen["speed_m_s"] < 0.03 and self._red_m() - self._seen["train_front_m"] < 2 * SHORT_OF_A_RED_M

        while held():
            yield self._move_to(-3)
            end = self._seen.time_s + 12
            yield from self._until(lambda end=end: not held() or self._seen.time_s > end)
            yield ["call_signaller"] * held()

    def _drive(self, mark):
        seen, train, speed = self._seen, self._level.machine, self._speed
        front, book, red = seen["train_front_m"], self._level.world.rule_book, self._red_m()
        limit = self._limits.lowest(front - train.length_m - 10, front)
        if front < self._with_caution_to:
            limit = min(limit, book.authority.limit_kmh)
        targets = [(at - 30, (kmh - UNDER_KMH) * KMH) for at, kmh in self._limits.between(front, front + 2000)]
        targets.append((mark, 0.0))
        if red < mark:
            targets.append((red - SHORT_OF_A_RED_M, 0.0))
        if red < math.inf and book.signal_warning:
            targets.append((max(red - book.signal_warning.before_m - 20, front + 60), 28 * KMH))
        gravity = -GRAVITY * self._stopping.slope(seen, 100)
        coming = (
            speed
            + (self._acceleration(self._notch) - DYNAMIC * self._dynamic / self._notches["dynamic_brake"] + gravity)
            * 0.6
            * train.brake_delay_s
        )
        wanted = 0.15 * ((limit - UNDER_KMH) * KMH - coming)
        for at, final in targets:
            room = at - front - 0.6 * train.brake_delay_s * max(speed + coming, 0) / 2
            needed = (max(coming, 0) ** 2 - final**2) / (2 * max(room, 0.5 if not final else 30))
            planned = PLANNED if room > 60 or final else LAST
            if needed > (0.7 if self._notch < 0 else 1) * planned:
                wanted = min(wanted, -needed)
            elif needed > 0.6 * planned:
                wanted = min(wanted, gravity)
            elif not final and room < 40:
                wanted = min(wanted, 0.25 if room > 0 else -LAST)
        return self._handles(wanted - gravity)

    def _handles(self, wanted):
        """For so much [m/s²] from motors and brakes. Light braking is left to the dynamic brake, which saves air."""
        seen = self._seen
        if self._dynamic and seen.time_s - self._dynamic_s > 4 and round(seen["motor_current_a"]) == 0:
            self._has_dynamic = False
        choices = range(-self._notches["brake"] + 1, self._notches["power"] + 1)
        best = min(choices, key=lambda notch: abs(self._acceleration(notch) - wanted))
        if self._has_dynamic and self._notch >= 0 and self._speed > DYNAMIC_FROM and -DYNAMIC < wanted < -0.05:
            return self._move_to(0, math.ceil(-wanted / DYNAMIC * self._notches["dynamic_brake"] - 0.3))
        if seen["wheel_slip_m_s"] > 0.5:
            best = min(best, self._notch - 1)
        elif best > self._notch:
            # A notch at a time, and an air brake that is on stays on while any is wanted.
            best = self._notch + (seen.time_s - self._notched_s > 1.5 and not (self._notch == -1 and wanted < -0.12))
        return self._move_to(best)

    def _acceleration(self, notch):
        """What a driver has learnt of each notch [m/s²]."""
        train = self._level.machine
        if notch < 0:
            return -train.service_deceleration * (FIRST_STEP - (1 - FIRST_STEP) * notch / self._notches["brake"])
        pull = sum(motor.efforts(1.0, max(self._speed, 0.5)) for motor in train.motors) / train.mass_kg
        return pull * notch / self._notches["power"] - 0.02

    def _move_to(self, notch, dynamic=0):
        """The dynamic brake comes off before the power goes on, and goes on after it is off."""
        steps, more = notch - self._notch, dynamic - self._dynamic
        if steps:
            self._notched_s = self._seen.time_s
        if not self._dynamic:
            self._dynamic_s = self._seen.time_s
        self._notch, self._dynamic = notch, dynamic
        return ["dynamic_off"] * -more + ["accelerate" if steps > 0 else "brake"] * abs(steps) + ["dynamic_on"] * more

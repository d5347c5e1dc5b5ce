"""What the sounds of all machines share: placing them about the listener, knocks, weather and score cues."""

import math
from collections.abc import Sequence
from typing import ClassVar

from cabtime_core.progress import Event
from cabtime_core.sample import Contact, Sample
from cabtime_game.moment import Moment
from cabtime_game.sound.mix import Mix, Voice
from cabtime_levels.level import Level

# Even a sound straight to one side reaches the other ear: 1 would silence it.
STEREO_WIDTH = 0.7
# A source nearer than this [m] surrounds the head more than it stands to one side.
NEAR = 0.5

# Beyond these rates a timbre is a rumble below hearing, or folds over the top of it.
SLOWEST, FASTEST = 0.02, 3.4
QUIETEST = 1e-3

# Knocks are heard from the first force [N], and are loudest at the second. Only the hardest few of a frame sound.
LIGHTEST_KNOCK, HARDEST_KNOCK = 200.0, 200e3
MOST_KNOCKS = 3

# Rates of change are taken over at least this time [s], since a sample's own is rounded to a millisecond.
RATE_WINDOW = 0.04

CUE_LEVEL = 0.35


class Soundscape:
    """A machine's own sounds are added by `_sound`. Levels are as heard from close by."""

    # The distance [m] at which the machine is half as loud as close by.
    REACH: ClassVar[float]

    def __init__(self, level: Level) -> None:
        self._weather = level.world.weather
        self._fatal = {rule for rule, mark in level.rubric.rules.items() if mark.fails}
        self._good = 1 if level.rubric.score_kind == "points" else -1
        self._before: Sample | None = None
        self._rates: dict[str, tuple[float, float, float]] = {}

    def hear(self, moment: Moment, machine_gain: float = 1.0, cue_gain: float = 1.0) -> Mix:
        self._mix, self._moment, self._gain = Mix(), moment, machine_gain
        self._sound(moment.sample)
        for contact in sorted(moment.impacts, key=lambda contact: -contact.force_n)[:MOST_KNOCKS]:
            self._knock(contact)
        if cues := [self._cue(event) for event in moment.events]:
            cue = min(cues, key=("failure", "penalty", "reward", "goal").index)
            self._mix.strikes.append((0.0, Voice(cue, 1.0, CUE_LEVEL * cue_gain, CUE_LEVEL * cue_gain)))
        self._before = moment.sample
        return self._mix

    def _sound(self, sample: Sample) -> None:
        raise NotImplementedError

    def _material(self, contact: Contact) -> str:
        return "steel"

    def _loop(
        self, timbre: str, level: float, at: Sequence[float] | None = None, rate: float = 1.0, twin: str = ""
    ) -> None:
        """`at` is a point in the world, or None for all around. `twin` tells apart two loops of one timbre."""
        if voice := self._voice(timbre, level, at, rate):
            self._mix.loops[timbre + twin] = voice

    def _strike(
        self, timbre: str, level: float, at: Sequence[float] | None = None, rate: float = 1.0, delay: float = 0.0
    ) -> None:
        if voice := self._voice(timbre, level, at, rate):
            self._mix.strikes.append((delay, voice))

    def _surround(self, timbre: str, level: float, rate: float = 1.0) -> None:
        """Noise from all sides. Each ear has it at a slightly different rate, so that the two are unrelated."""
        if voice := self._voice(timbre, level, None, rate):
            self._mix.loops[f"{timbre} left"] = voice._replace(right=0.0)
            self._mix.loops[f"{timbre} right"] = voice._replace(left=0.0, rate=voice.rate * 0.93)

    def _voice(self, timbre: str, level: float, at: Sequence[float] | None, rate: float) -> Voice | None:
        if level < QUIETEST:
            return None
        leftward = 0.0
        if at is not None:
            offset = self._moment.listener.to_local(at)
            level, leftward = level * self._carry(at), offset[1] / (math.hypot(*offset) + NEAR)
        if not math.isfinite(level + leftward + rate):
            return None
        angle, gain = math.pi / 4 * (1 - STEREO_WIDTH * leftward), level * self._gain * math.sqrt(2)
        return Voice(timbre, min(max(rate, SLOWEST), FASTEST), gain * math.cos(angle), gain * math.sin(angle))

    def _carry(self, at: Sequence[float]) -> float:
        """The share of a sound's level that reaches the listener."""
        return 1 / (1 + math.dist(at, self._moment.listener.position) / self.REACH)

    def _change(self, name: str) -> float:
        """Of a control or a channel, since the frame before."""
        return self._moment.sample[name] - self._before[name] if self._before else 0.0

    def _rate(self, name: str) -> float:
        """Of a channel, a second."""
        now, value = self._moment.sample.time_s, self._moment.sample[name]
        then, former, rate = self._rates.setdefault(name, (now, value, 0.0))
        if now - then >= RATE_WINDOW:
            rate = (value - former) / (now - then)
            self._rates[name] = now, value, rate
        return rate

    def _reading(self, name: str, otherwise: float) -> float:
        """A channel that only some machines have."""
        sample = self._moment.sample
        return sample[name] if name in sample.declaration.columns else otherwise

    def _knock(self, contact: Contact) -> None:
        if contact.force_n > LIGHTEST_KNOCK:
            hardness = share(math.log(contact.force_n / LIGHTEST_KNOCK), math.log(HARDEST_KNOCK / LIGHTEST_KNOCK))
            at = contact.x_m, contact.y_m, contact.z_m
            self._strike(self._material(contact), 0.04 + 1.2 * hardness**2, at, rate=1.3 - 0.5 * hardness)
            if hardness == 1:
                self._strike("crash", 1.0, at)

    def _cue(self, event: Event) -> str:
        if event.rule in self._fatal:
            return "failure"
        return "goal" if not event.points else "reward" if event.points * self._good > 0 else "penalty"


def share(value: float, full: float) -> float:
    """From 0 to 1."""
    return min(max(value / full, 0.0), 1.0)

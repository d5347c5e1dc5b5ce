"""Turns mixes, which come whenever the game has drawn a frame, into an unbroken stream of samples.

No gain or pitch ever steps: each glides toward its latest value, and the slower the frames, the longer it takes.
"""

import math

import numpy as np

from cabtime_game.sound.mix import Mix, Voice
from cabtime_game.sound.synthesis import SAMPLE_RATE, Wave, room
from cabtime_game.sound.timbres import loops, strikes

BLOCK = 512  # samples
BLOCK_TIME = BLOCK / SAMPLE_RATE

# Time constants [s]. Between the two limits, a glide takes about as long as a frame.
QUICKEST_GLIDE, SLOWEST_GLIDE = 0.015, 0.25
SLOWEST_FADE = 0.05
ECHO_GLIDE = 0.3

# With no mix for this long [s] the game has hung, and is not left droning.
ABANDONED = 3.0

INAUDIBLE = 1e-4
MOST_STRIKES = 48

_STEPS = np.arange(BLOCK)
_RAMP = ((_STEPS + 1) / BLOCK).astype(np.float32)


class Mixer:
    def __init__(self) -> None:
        self._loop_waves, self._strike_waves = loops(), strikes()
        self._mix = Mix()
        self._loops: dict[str, _Loop] = {}
        self._strikes: list[_Strike] = []
        self._room, self._echo = _Room(), 0.0
        self._since_mix = self._frame = 0.0

    def take(self, mix: Mix) -> None:
        self._mix = mix
        self._frame += (min(self._since_mix, SLOWEST_GLIDE) - self._frame) / 2
        self._since_mix = 0.0
        for name, voice in mix.loops.items():
            if name not in self._loops:
                self._loops[name] = _Loop(self._loop_waves[voice.timbre], voice.rate)
        for delay, voice in mix.strikes[: MOST_STRIKES - len(self._strikes)]:
            self._strikes.append(_Strike(self._strike_waves[voice.timbre], voice, delay))

    def render(self) -> Wave:
        """The next block, with a column for each ear."""
        self._since_mix += BLOCK_TIME
        wanted = self._mix.loops if self._since_mix < ABANDONED else {}
        glide = max(self._frame, QUICKEST_GLIDE)
        bend, fade = _closing(glide), _closing(min(glide, SLOWEST_FADE))
        ears = np.zeros((2, BLOCK), np.float32)
        for name, loop in list(self._loops.items()):
            ears += loop.render(wanted.get(name), bend, fade)
            if name not in wanted and loop.gains.max() < INAUDIBLE:
                del self._loops[name]
        self._strikes = [strike for strike in self._strikes if strike.add_to(ears)]
        former, self._echo = self._echo, self._echo + (self._mix.echo - self._echo) * _closing(ECHO_GLIDE)
        ears += self._room.answer(ears.mean(axis=0) * (former + (self._echo - former) * _RAMP))
        return np.ascontiguousarray(np.tanh(ears).T)  # A crash is squeezed, never clipped.


class _Loop:
    def __init__(self, wave: Wave, rate: float) -> None:
        self._wave, self._rate, self._place = wave, rate, 0.0
        self.gains = np.zeros((2, 1), np.float32)

    def render(self, voice: Voice | None, bend: float, fade: float) -> Wave:
        rate, gains = self._rate, self.gains
        if voice:
            self._rate += (voice.rate - rate) * bend
        self.gains = gains + ((_gains(voice) if voice else 0) - gains) * fade
        places = self._place + np.cumsum(rate + (self._rate - rate) * _RAMP, dtype=float)
        self._place = places[-1] % len(self._wave)
        return _read(self._wave, places, wrap=True) * (gains + (self.gains - gains) * _RAMP)


class _Strike:
    def __init__(self, wave: Wave, voice: Voice, delay: float) -> None:
        self._wave, self._rate, self._gains = wave, voice.rate, _gains(voice)
        self._place = -delay * SAMPLE_RATE * voice.rate

    def add_to(self, ears: Wave) -> bool:
        """Returns whether there is more to come."""
        start, self._place = self._place, self._place + BLOCK * self._rate
        if self._place > 0:
            ears += _read(self._wave, np.maximum(start + _STEPS * self._rate, 0), wrap=False) * self._gains
        return self._place < len(self._wave)


class _Room:
    """Convolution with a room's response, a block at a time (uniformly partitioned overlap-save)."""

    def __init__(self) -> None:
        response = room()
        pieces = response[:, : response.shape[1] // BLOCK * BLOCK].reshape(2, -1, BLOCK)
        self._response = np.fft.rfft(pieces, 2 * BLOCK).astype(np.complex64)
        self._history = np.zeros_like(self._response[0])
        self._last = np.zeros(BLOCK, np.float32)
        self._ringing = 0

    def answer(self, block: Wave) -> Wave:
        self._ringing = len(self._history) + 1 if block.any() else self._ringing - 1
        if self._ringing < 0:
            return np.zeros((2, BLOCK), np.float32)
        self._history[1:] = self._history[:-1]
        self._history[0] = np.fft.rfft(np.concatenate([self._last, block]))
        self._last = block
        return np.fft.irfft((self._response * self._history).sum(axis=1))[:, BLOCK:].astype(np.float32)


def _closing(time_constant: float) -> float:
    return 1 - math.exp(-BLOCK_TIME / time_constant)


def _gains(voice: Voice) -> Wave:
    return np.array([[voice.left], [voice.right]], np.float32)


def _read(wave: Wave, places: np.ndarray, wrap: bool) -> Wave:
    whole = places.astype(np.intp)
    before, after = (wave.take(at, mode="wrap" if wrap else "clip") for at in (whole, whole + 1))
    return before + (after - before) * (places - whole).astype(np.float32)

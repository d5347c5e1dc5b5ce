"""The few ways in which every timbre is made.

A loop is built from its spectrum, so its end meets its start. A strike starts and ends in silence.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Wave: TypeAlias = NDArray[np.float32]

SAMPLE_RATE = 48_000

# Long enough [s] that the ear does not catch noise repeating.
LOOP_TIME = 4
_LENGTH = LOOP_TIME * SAMPLE_RATE
_HERTZ = np.fft.rfftfreq(_LENGTH, 1 / SAMPLE_RATE)
_OCTAVES = np.log2(np.maximum(_HERTZ, 1e-3))
_TIME = np.arange(_LENGTH) / SAMPLE_RATE

# Every loop has this RMS level, so that gains can be compared. A strike's peak is 1.
LOOP_LEVEL = 0.25

_chance = np.random.default_rng(0)


def tones(levels: Mapping[float, float], waver: float = 0.0) -> Wave:
    """Sines, by frequency [Hz] and level. `waver` blurs each by that share of its frequency, as real bearings do."""
    spectrum = np.zeros(len(_HERTZ))
    for hertz, level in levels.items():
        line, width = round(hertz * LOOP_TIME), hertz * LOOP_TIME * waver
        if reach := min(int(4 * width), line - 1):
            skirt = np.exp(-np.abs(np.arange(-reach, reach + 1)) / width)
            spectrum[line - reach : line + reach + 1] += 0.4 * level * skirt / np.linalg.norm(skirt)
        spectrum[line] += level
    return _from_spectrum(spectrum)


def harmonics(hertz: float, top: float, slope: float, formant: float = 0.0) -> dict[float, float]:
    """A buzz up to `top` [Hz], whose n-th harmonic falls as n to the `-slope`, but for a resonance at `formant`."""
    orders = np.arange(1, top // hertz + 1)
    boost = 1 + 3 * np.exp(-((np.log2(orders * hertz / formant) / 0.35) ** 2)) if formant else 1
    return dict(zip((orders * hertz).tolist(), (boost * orders**-slope).tolist(), strict=True))


def noise(hertz: float, octaves: float) -> Wave:
    """A bell of noise about `hertz`, which has lost 9 dB at `octaves` to either side."""
    return _from_spectrum(np.exp(-(((_OCTAVES - np.log2(hertz)) / octaves) ** 2)) / np.sqrt(_HERTZ + 1))


def flutter(hertz: float, depth: float) -> Wave:
    """A level that wanders about 1, at about that rate."""
    return np.exp(depth * noise(hertz, 1.0) / LOOP_LEVEL)


def pulses(hertz: float, decay: float, accents: Iterable[float] = (1.0,)) -> Wave:
    """A level that jumps at that rate and dies away in `decay` [s]. The jumps take their heights from `accents`."""
    count, share = np.divmod(_TIME * hertz, 1)
    heights = np.take(list(accents), count.astype(int), mode="wrap")
    return (heights * np.exp(-share / hertz / decay) * _edges(share / hertz, 1 / hertz, 0.0005)).astype(np.float32)


def beeps(hertz: float, length: float) -> Wave:
    """A level that is on for `length` [s], at that rate."""
    return _edges(_TIME % (1 / hertz), length, 0.008)


def blend(*parts: tuple[float, Wave]) -> Wave:
    """A loop of others, in those proportions."""
    return _levelled(np.sum([share * _levelled(wave) for share, wave in parts], axis=0))


def ring(modes: Mapping[float, tuple[float, float]]) -> Wave:
    """Something struck: for each frequency [Hz], a level and the time [s] in which it dies to 1/e."""
    time = _TIME[: int(7 * max(decay for _, decay in modes.values()) * SAMPLE_RATE)]
    ringing = [level * np.sin(2 * np.pi * hz * time) * np.exp(-time / decay) for hz, (level, decay) in modes.items()]
    return _peaked(np.sum(ringing, axis=0) * _edges(time, time[-1], 0.001))


def burst(loop: Wave, decay: float, attack: float = 0.001) -> Wave:
    """A loop that swells in `attack` [s] and dies to 1/e in `decay`."""
    time = _TIME[: int(7 * decay * SAMPLE_RATE)]
    return _peaked(loop[: len(time)] * np.exp(-time / decay) * _edges(time, time[-1], attack))


def series(*parts: tuple[float, float, Wave]) -> Wave:
    """A strike of others, each with its start [s] and its level."""
    starts = [int(start * SAMPLE_RATE) for start, _, _ in parts]
    whole = np.zeros(max(start + len(part[2]) for start, part in zip(starts, parts, strict=True)))
    for start, (_, level, wave) in zip(starts, parts, strict=True):
        whole[start : start + len(wave)] += level * wave
    return _peaked(whole)


def room() -> Wave:
    """What a hall or a tunnel answers to a click, for each ear. The treble dies first."""
    time = _TIME[: int(0.9 * SAMPLE_RATE)]
    dull, bright = noise(600, 2.5), noise(3500, 1.5)
    ears = [
        dull[at : at + len(time)] * np.exp(-time / 0.22) + bright[at : at + len(time)] * np.exp(-time / 0.09)
        for at in (0, len(time))
    ]
    response = np.array(ears) * _edges(time - 0.015, time[-1] - 0.015, 0.03)
    gain = np.abs(np.fft.rfft(response, SAMPLE_RATE))[:, 200:1000]  # A bin is one hertz wide.
    return (response / np.sqrt(np.mean(gain**2))).astype(np.float32)


def _edges(time: np.ndarray, length: float, ramp: float) -> Wave:
    """1 from 0 to `length`, with smooth ends."""
    return (np.sin(np.pi / 2 * np.clip(np.minimum(time, length - time) / ramp, 0, 1)) ** 2).astype(np.float32)


def _from_spectrum(levels: np.ndarray) -> Wave:
    spectrum, heard = np.zeros(len(levels), np.complex64), np.flatnonzero(levels > 1e-4 * levels.max())
    spectrum[heard] = levels[heard] * np.exp(2j * np.pi * _chance.random(len(heard)))
    return _levelled(np.fft.irfft(spectrum))


def _levelled(wave: np.ndarray) -> Wave:
    return (wave * (LOOP_LEVEL / wave.std())).astype(np.float32)


def _peaked(wave: np.ndarray) -> Wave:
    return (wave / np.abs(wave).max()).astype(np.float32)

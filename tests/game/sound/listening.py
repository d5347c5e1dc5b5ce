"""Ways to make sound without a device, and to measure it."""

import numpy as np

from cabtime_core.geometry import Pose
from cabtime_game.moment import Moment
from cabtime_game.sound.synthesis import SAMPLE_RATE


def in_the_cab(sample, events=(), impacts=()):
    return Moment(
        sample, events, impacts, Pose(*sample.machine.to_world((-0.7, 0, 1.7)), *sample.machine.quaternion), True
    )


def spectrum(sound):
    """Frequencies, and the power at each."""
    mono = sound.mean(axis=1)
    return np.fft.rfftfreq(len(mono), 1 / SAMPLE_RATE), np.abs(np.fft.rfft(mono * np.hanning(len(mono)))) ** 2


def pitch(sound, lowest=150):
    hertz, power = spectrum(sound)
    return hertz[np.argmax(power * (hertz > lowest))]


def power_near(sound, centre, width=0.02):
    hertz, power = spectrum(sound)
    return power[np.abs(hertz / centre - 1) < width].sum() / len(sound) ** 2


def level(sound):
    return np.sqrt(np.mean(sound**2))

"""The process that feeds the sound device. In the game's own, it would queue for the interpreter's lock.

It reads pickled mixes from its input, reports on its output, and ends when its input does.
"""

import os
import pickle
import signal
import sys
import time
from collections import deque
from contextlib import suppress
from threading import Thread
from typing import Any, BinaryIO

from cabtime_game.sound.mix import Mix
from cabtime_game.sound.mixer import BLOCK, Mixer
from cabtime_game.sound.output import FAILED, PLAYING
from cabtime_game.sound.synthesis import SAMPLE_RATE

# How much sound [s] waits in the device. A computer that lets it run dry too often is given twice as much.
LATENCY, LONGEST_LATENCY = 0.06, 0.24
MOST_GAPS, GAPS_WITHIN = 2, 30.0  # s

LAST_FADE = 0.2  # s


def take_input() -> BinaryIO:
    """Moves it to a descriptor of its own. On Windows, no library loads while a thread waits on the standard one."""
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def listen(pipe: BinaryIO, mixes: deque[Mix]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            mixes.append(pickle.load(pipe))
    mixes.append(Mix())
    time.sleep(LAST_FADE)
    os._exit(0)  # The other thread may be held by a device that has hung.


def feed(stream: Any, mixer: Mixer, mixes: deque[Mix]) -> None:
    """Returns once the device has run dry too often."""
    gaps: list[float] = []
    while len(gaps) < MOST_GAPS:
        while mixes:
            mixer.take(mixes.popleft())
        if stream.write(mixer.render()):
            gaps = [*(gap for gap in gaps if gap > time.monotonic() - GAPS_WITHIN), time.monotonic()]


def play(mixes: deque[Mix]) -> str:
    """Returns only if it cannot play, with why."""
    try:
        import sounddevice
    except ImportError:
        return "the sounddevice package is missing. Install it with pip."
    except OSError:
        return "the PortAudio library is missing. On Debian and Ubuntu, install libportaudio2."
    try:
        name = sounddevice.query_devices(kind="output")["name"]
    except (sounddevice.PortAudioError, ValueError):
        return "no speakers or headphones were found. Connect some, and start Cabtime again."
    mixer, latency = Mixer(), LATENCY
    try:
        while True:
            with sounddevice.OutputStream(SAMPLE_RATE, BLOCK, channels=2, dtype="float32", latency=latency) as stream:
                report(PLAYING, name)
                feed(stream, mixer, mixes)
                while latency >= LONGEST_LATENCY:
                    feed(stream, mixer, mixes)
            latency *= 2
    except sounddevice.PortAudioError as error:
        return f"'{name}' failed ({error.args[0]}). Check it, and start Cabtime again."


def report(word: str, detail: str) -> None:
    os.write(sys.stdout.fileno(), f"{word} {detail}\n".encode())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the game's to handle.
    waiting: deque[Mix] = deque(maxlen=256)
    Thread(target=listen, args=[take_input(), waiting], daemon=True).start()
    report(FAILED, play(waiting))
    os._exit(1)

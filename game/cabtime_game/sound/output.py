"""The game's end of the player. No call but `close` waits for it."""

import pickle
import subprocess
import sys
from contextlib import suppress
from queue import Full, Queue
from threading import Thread
from typing import IO

from cabtime_game.sound.mix import Mix

# The player's reports, one a line: PLAYING with the device's name, FAILED with why.
PLAYING, FAILED = "playing", "failed"

# Mixes that may wait for a player that is stuck; later ones are dropped.
BACKLOG = 16
GRACE = 1.0  # s for the player to end by itself


class Output:
    """The player ends when its input closes, so it never outlives the game, however that ends."""

    def __init__(self) -> None:
        self.device: str | None = None
        self.problem: str | None = None
        self._mixes: Queue[Mix | None] = Queue(BACKLOG)
        self._process: subprocess.Popen[bytes] | None = None
        # -P keeps the current folder off the import path. ALSA prints pages of notes as it looks for devices.
        command, pipe = [sys.executable, "-P", "-m", "cabtime_game.sound.player"], subprocess.PIPE
        try:
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        except OSError as error:
            self._fail(f"its process could not start ({error.strerror}).")
            return
        Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def send(self, mix: Mix) -> None:
        if self.device:
            with suppress(Full):
                self._mixes.put_nowait(mix)

    def close(self) -> None:
        process, self._process = self._process, None
        if not process:
            return
        with suppress(Full, subprocess.TimeoutExpired):
            self._mixes.put_nowait(None)
            process.wait(GRACE if self.device else 0)
        process.kill()
        process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (mix := self._mixes.get()) is not None:
                pickle.dump(mix, pipe)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                report, _, detail = line.decode(errors="replace").strip().partition(" ")
                if report == PLAYING:
                    self.device = detail
                elif report == FAILED:
                    self._fail(detail)
        if self._process and not self.problem:
            self._fail("its process has died. Check the computer's sound settings, and start Cabtime again.")

    def _fail(self, cause: str) -> None:
        self.device, self.problem = None, f"There is no sound: {cause}"

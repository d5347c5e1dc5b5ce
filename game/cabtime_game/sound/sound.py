"""Sound, synthesised from the state of a run.

Each frame a `Soundscape` says how fast and how loud each timbre plays. Another process, the player, mixes them.
"""

import time

from cabtime_core.spec import Fraction, Spec
from cabtime_game.moment import Moment
from cabtime_game.sound.forklift import ForkliftSounds
from cabtime_game.sound.mix import Mix
from cabtime_game.sound.output import Output
from cabtime_game.sound.rail import RailSounds
from cabtime_game.sound.soundscape import Soundscape
from cabtime_levels.level import Level

# How long [s] `report` waits for the device to open.
PATIENCE = 20.0


class Volumes(Spec):
    """`cues` are the chimes for points won and lost; `machine` is everything else."""

    master: Fraction = 0.9
    machine: Fraction = 1.0
    cues: Fraction = 1.0


class Sound:
    def __init__(self, volumes: Volumes) -> None:
        self.volumes = volumes
        self._output = Output()
        self._soundscape: Soundscape | None = None

    @property
    def problem(self) -> str | None:
        """Why there is no sound. It turns up a moment after the start, or whenever the device fails."""
        return self._output.problem

    def start(self, level: Level) -> None:
        self._soundscape = soundscape(level)

    def play(self, moment: Moment) -> None:
        if self._soundscape and not self.problem:
            # Squared, so that equal steps of a volume sound about equal.
            machine, cues = ((self.volumes.master * part) ** 2 for part in (self.volumes.machine, self.volumes.cues))
            self._output.send(self._soundscape.hear(moment, machine, cues))

    def hush(self) -> None:
        self._output.send(Mix())

    def close(self) -> None:
        self._output.close()


def soundscape(level: Level) -> Soundscape:
    return ForkliftSounds(level) if level.kind == "forklift" else RailSounds(level)


def report() -> str:
    output, deadline = Output(), time.monotonic() + PATIENCE
    while not (output.device or output.problem) and time.monotonic() < deadline:
        time.sleep(0.02)
    line = output.problem or (f"Plays on '{output.device}'." if output.device else "The sound device does not answer.")
    output.close()
    return line

"""Lets a built-in driver be written as a sequence of manoeuvres."""

from collections.abc import Callable, Generator, Mapping
from typing import TypeAlias

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample

# Is shown each sample, and returns the controls to change.
Driver: TypeAlias = Callable[[Sample, Progress], Mapping[str, float]]

# Yields the controls to change, once a sample.
Manoeuvre: TypeAlias = Generator[Mapping[str, float], None, None]


class GiveUp(Exception):
    """Raised in a script that cannot go on, with the reason. It ends the run."""


class ScriptedDriver:
    """`seen` and `progress` are all that it knows of the run, and the ordinary controls are all that it has."""

    seen: Sample
    progress: Progress

    def __init__(self) -> None:
        self._script = self.script()

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        self.seen, self.progress = sample, progress
        return next(self._script, {})

    def script(self) -> Manoeuvre:
        raise NotImplementedError

    def hold(self, done: Callable[[], bool], **controls: float) -> Manoeuvre:
        while not done():
            yield controls

    def wait(self, seconds: float, **controls: float) -> Manoeuvre:
        end = self.seen.time_s + seconds
        yield from self.hold(lambda: self.seen.time_s >= end, **controls)

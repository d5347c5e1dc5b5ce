"""What the forklift's rules are built from."""

import math
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

from cabtime_core.sample import Sample
from cabtime_levels.forklift.handling import Handling
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.rules import Judging
from cabtime_levels.watcher import Watcher

Examiner: TypeAlias = Judging[ForkliftLevel]

# How long [s] a mark is held back to see whether the same mistake earns a graver one.
SECOND_THOUGHT = 0.15


def onlooker(judging: Examiner) -> Callable[[Sample], Handling]:
    return judging.shared(Handling).see


def unless(judging: Examiner, graver: tuple[str, ...], within_s: float, watcher: Watcher, rank: int = 1) -> Watcher:
    """One mistake is marked once: this is silent if a graver rule has just been marked, or is about to be.

    Graver rules may be holding back too, so `rank` must be above theirs.
    """
    if not any(rule in judging.level.rubric.rules for rule in graver):
        return watcher
    held: deque[tuple[float, str]] = deque()

    def watch(sample: Sample) -> str | None:
        if text := watcher(sample):
            held.append((sample.time_s, text))
        if not held or sample.time_s < held[0][0] + rank * SECOND_THOUGHT:
            return None
        time, text = held.popleft()
        return None if any(each.rule in graver and each.time_s >= time - within_s for each in judging.events) else text

    return watch


class Travelled:
    """Marks a fault once the truck has gone `distance` [m] with it, and not again until it has been put right.

    With `spares_stacks`, what is driven at a stack does not count.
    """

    def __init__(self, judging: Examiner, fault: Watcher, distance: float, spares_stacks: bool = False) -> None:
        self._see, self._fault, self._distance, self._spares_stacks = onlooker(judging), fault, distance, spares_stacks
        self._gone = self._odometer = 0.0

    def __call__(self, sample: Sample) -> str | None:
        now = self._see(sample)
        step, self._odometer = now.odometer - self._odometer, now.odometer
        if (text := self._fault(sample)) is None:
            self._gone = 0.0
        elif not (self._spares_stacks and now.at_stack):
            self._gone += step
        if text and self._gone > self._distance:
            self._gone = -math.inf
            return text
        return None


class Recent:
    """A measure's values over the last so many seconds, the oldest first."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._times: deque[float] = deque()
        self._values: deque[float] = deque()

    def __call__(self, sample: Sample, value: float) -> deque[float]:
        self._times.append(sample.time_s)
        self._values.append(value)
        while self._times[0] < sample.time_s - self._seconds - 1e-6:
            self._times.popleft()
            self._values.popleft()
        return self._values


def is_secured(sample: Sample) -> bool:
    return bool(sample["parking_brake"]) and not sample["direction"]

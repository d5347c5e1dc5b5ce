"""What the forklift's rules are built from."""

import math
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

from cabtime_core.sample import Sample
from cabtime_levels.forklift.handling import POCKET, Handling
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.rules import Judging
from cabtime_levels.watcher import Watcher

Examiner: TypeAlias = Judging[ForkliftLevel]

# How long [s] a mark is held back to see whether the same mistake earns a graver one.
SECOND_THOUGHT = 0.15

# A lasting fault is made good by driving properly for half as far. To stand counts as driving at this speed [m/s].
RECOVERY, STANDING_PACE = 2.0, 0.75


class Notebook:
    """What rules and goals tell each other: why a goal has just not counted, and how many marks are `held` back."""

    def __init__(self, level: ForkliftLevel) -> None:
        self.refusal: str | None = None
        self.held = 0


def onlooker(judging: Examiner) -> Callable[[Sample], Handling]:
    return judging.shared(Handling).see


def unless(judging: Examiner, graver: tuple[str, ...], within_s: float, watcher: Watcher, rank: int = 1) -> Watcher:
    """One mistake is marked once: this is silent if a graver rule has just been marked, or is about to be.

    Each graver mark excuses only one. Graver rules may be holding back too, so `rank` must be above theirs.
    """
    if not any(rule in judging.level.rubric.rules for rule in graver):
        return watcher
    held: deque[tuple[float, str]] = deque()
    spent: set[int] = set()
    notebook = judging.shared(Notebook)

    def watch(sample: Sample) -> str | None:
        if text := watcher(sample):
            held.append((sample.time_s, text))
            notebook.held += 1
        if not held or sample.time_s < held[0][0] + rank * SECOND_THOUGHT:
            return None
        time, text = held.popleft()
        notebook.held -= 1
        for number, event in enumerate(judging.events):
            if event.rule in graver and event.time_s >= time - within_s and number not in spent:
                spent.add(number)
                return None
        return text

    return watch


def either(*watchers: Watcher) -> Watcher:
    """Shows each sample to all of them."""
    return lambda sample: next(filter(None, [watcher(sample) for watcher in watchers]), None)


class Travelled:
    """Marks a fault once the truck has gone `distance` [m] with it, and not again until it has been put right."""

    def __init__(self, judging: Examiner, fault: Watcher, distance: float) -> None:
        self._see, self._fault, self._distance = onlooker(judging), fault, distance
        self._gone = self._odometer = 0.0

    def __call__(self, sample: Sample) -> str | None:
        now = self._see(sample)
        step, self._odometer = now.odometer - self._odometer, now.odometer
        if (text := self._fault(sample)) is None:
            self._gone = 0.0
            return None
        self._gone += step
        if self._gone <= self._distance:
            return None
        self._gone = -math.inf
        return text


class Lasting:
    """A danger that lasts is worse than a slip: this marks it after `distance` [m], and again at every further `again`.

    To put it right for a moment does not wipe out the distance. With `spares_stacks`, none is added at a stack.
    While the fault's text is empty, it is in doubt: nothing is added, and nothing forgiven.
    """

    def __init__(
        self, judging: Examiner, fault: Watcher, distance: float, again: float, spares_stacks: bool = False
    ) -> None:
        self._see, self._fault, self._spares_stacks = onlooker(judging), fault, spares_stacks
        self._first, self._again, self._due = distance, again, distance
        self._gone = self._odometer = self._time = 0.0

    def __call__(self, sample: Sample) -> str | None:
        now = self._see(sample)
        step, seconds = now.odometer - self._odometer, sample.time_s - self._time
        self._odometer, self._time = now.odometer, sample.time_s
        if (text := self._fault(sample)) is None:
            if self._gone:
                self._gone = max(self._gone - RECOVERY * max(step, STANDING_PACE * seconds), 0.0)
                self._due = self._due if self._gone else self._first
            return None
        if text and step and not (self._spares_stacks and now.at_stack):
            self._gone += step
        if self._gone <= self._due:
            return None
        self._due += self._again
        return text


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


def clearance(judging: Examiner, sample: Sample) -> float:
    """Under the fork heels, or under the pallet there [m]."""
    carried = onlooker(judging)(sample).carried
    return sample["fork_height_m"] - (POCKET if carried else judging.level.machine.forks.blade_m[2])


def is_secured(sample: Sample) -> bool:
    return bool(sample["parking_brake"]) and not sample["direction"]

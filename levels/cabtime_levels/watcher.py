"""The shape of every goal and rule: something that looks at each sample, and says when its moment has come."""

from collections.abc import Callable
from typing import TypeAlias

from cabtime_core.sample import Sample

# Returns what happened, in English for the driver, or None.
Watcher: TypeAlias = Callable[[Sample], str | None]

# Touches closer together than this [s] are one scrape, or one impact and its rebounds.
SCRAPE_GAP = 1.0


class Episode:
    """Marks a lasting fault once: as it begins, and again only after it has been absent for `gap_s`."""

    def __init__(self, fault: Watcher, gap_s: float) -> None:
        self._fault, self._gap_s = fault, gap_s
        self._last_seen = -float("inf")

    def __call__(self, sample: Sample) -> str | None:
        if (text := self._fault(sample)) is None:
            return None
        quiet_for, self._last_seen = sample.time_s - self._last_seen, sample.time_s
        return text if quiet_for >= self._gap_s else None


class Held:
    """Speaks only once its condition has held for `seconds`."""

    def __init__(self, condition: Watcher, seconds: float) -> None:
        self._condition, self._seconds = condition, seconds
        self._since: float | None = None

    def __call__(self, sample: Sample) -> str | None:
        if (text := self._condition(sample)) is None:
            self._since = None
            return None
        if self._since is None:
            self._since = sample.time_s
        return text if sample.time_s - self._since >= self._seconds else None

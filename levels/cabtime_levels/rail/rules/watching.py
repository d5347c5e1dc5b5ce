"""What the train's rules and goals are built from."""

from typing import TypeAlias

from cabtime_core.declaration import FAULT
from cabtime_core.rail.rule_book import REPORTS
from cabtime_core.sample import Sample
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rules import Judging
from cabtime_levels.watcher import Watcher

Examiner: TypeAlias = Judging[RailLevel]

# A speed that hovers at the margin, or a handle thrown twice in one stop, is one fault within this time [s].
LAPSE_GAP = 5.0


class Counted:
    """Speaks each time that a channel which counts something goes up."""

    def __init__(self, channel: str, describe: Watcher) -> None:
        self._channel, self._describe = channel, describe
        self._count: float | None = None

    def __call__(self, sample: Sample) -> str | None:
        before, self._count = self._count, sample[self._channel]
        return self._describe(sample) if before is not None and self._count > before else None


def brake_findings(sample: Sample) -> list[str]:
    """The reports that would be true."""
    return [name for name in REPORTS if name in sample.declaration.faults and sample[FAULT + name]] or ["sound"]

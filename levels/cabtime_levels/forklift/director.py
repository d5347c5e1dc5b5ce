"""What happens in a forklift level without the driver."""

from collections import deque
from collections.abc import Mapping

from cabtime_core.declaration import FAULT
from cabtime_core.faults import NO_FAULT
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.forklift.level import ForkliftLevel


def deal(level: ForkliftLevel, seed: int) -> ForkliftLevel:
    return level


class Director:
    """Is shown each sample, and returns the faults and world controls to change."""

    def __init__(self, level: ForkliftLevel, seed: int) -> None:
        faults = [fault for fault in level.faults if fault.name != NO_FAULT]
        changes = [(fault.at_s, FAULT + fault.name, 1.0) for fault in faults]
        changes += [(fault.until_s, FAULT + fault.name, 0.0) for fault in faults if fault.until_s]
        self._changes = deque(sorted(changes))

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        due = {}
        while self._changes and self._changes[0][0] <= sample.time_s:
            _, control, due[control] = self._changes.popleft()
        return due

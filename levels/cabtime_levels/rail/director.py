"""What happens in a rail level without the driver."""

from collections.abc import Mapping

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.rail.level import RailLevel


def deal(level: RailLevel, seed: int) -> RailLevel:
    return level


class Director:
    """Is shown each sample, and returns the faults and world controls to change."""

    def __init__(self, level: RailLevel, seed: int) -> None:
        pass

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        return {}

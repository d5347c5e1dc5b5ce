"""Where a run went and how fast, thinned out for drawing."""

from typing import NamedTuple

import numpy as np

from cabtime_core.units import KMH, Floats
from cabtime_levels.kinds import KINDS
from cabtime_telemetry.runlog import RunLog

MOST_POINTS = 1200


class Trace(NamedTuple):
    """`limit_kmh` is NaN where there is none. `distance_m` is along a railway, and empty in a yard."""

    time_s: Floats
    path_m: Floats
    speed_kmh: Floats
    limit_kmh: Floats
    distance_m: Floats

    @property
    def top_kmh(self) -> float:
        return float(np.nanmax([1.0, *self.speed_kmh, *self.limit_kmh]))

    def limit_lines(self) -> list[Floats]:
        """Times and limits, for each stretch that has one."""
        points = np.column_stack([self.time_s, self.limit_kmh])
        pieces = np.split(points, np.flatnonzero(np.diff(np.isnan(self.limit_kmh))) + 1)
        return [piece for piece in pieces if len(piece) > 1 and not np.isnan(piece).any()]


def trace(log: RunLog) -> Trace:
    level, samples = log.header.level, list(log.samples(every=1 + log.length // MOST_POINTS))
    return Trace(
        np.array([sample.time_s for sample in samples]),
        np.reshape([sample.machine[:2] for sample in samples], (-1, 2)),
        np.array([abs(sample["speed_m_s"]) / KMH for sample in samples]),
        np.array([KINDS[level.kind].limit_kmh(level, sample) for sample in samples], float),
        np.array([sample["distance_m"] for sample in samples if level.kind == "rail"]),
    )


def ticks(top: float, most: int = 6) -> list[float]:
    """Round values from 0 up to `top`."""
    steps = (factor * 10.0**power for power in range(-1, 12) for factor in (1, 2, 5))
    step = next(step for step in steps if top / step < most)
    return [count * step for count in range(int(top / step) + 1)]


def time_ticks(seconds: float, most: int = 8) -> list[float]:
    step = next((step for step in (1, 5, 10, 30, 60, 120, 300, 600, 1200) if seconds / step < most), 3600)
    return [float(count * step) for count in range(int(seconds / step) + 1)]

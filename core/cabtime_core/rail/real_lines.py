"""Lays out a real line, from a file of another program, as the tables of a `Railway`."""

import math
from bisect import bisect_right
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from cabtime_core.errors import InputError
from cabtime_core.foreign import check_foreign, plain_key, read_foreign
from cabtime_core.rail.line_files import BenchmarkTrack, RealLine, RunningPath
from cabtime_core.rail.track import TOP_SPEED_KMH

# A file's line starts at the train's front. Level track is laid behind that for the train to stand on, in whole
# kilometres so that the file's positions are easily found again, and beyond its end for a driver who overshoots.
LEAD_IN_M, ROOM_BEHIND_M, OVERRUN_M = 1000.0, 20.0, 200.0

PLATFORM_M = 150.0


def is_line(table: dict[str, Any]) -> bool:
    """Whether what `read_foreign` gave is meant as a line, rather than as rolling stock."""
    return _has(table, "paths", "stops", "speed_limits") or "running-path" in str(table.get("schema"))


def read_line(path: Path) -> RealLine:
    table = read_foreign(path)
    if not is_line(table):
        remedy = "Name a railtoolkit running path or a TTOBench track first, and the rolling stock after it."
        raise InputError(path, "", "does not describe a line", remedy)
    model = BenchmarkTrack if _has(table, "stops", "speed_limits") else RunningPath
    line: RealLine = check_foreign(model, table, path).line()
    return line._replace(title=line.title[:200] or path.stem)


def railway_table(line: RealLine, train_length_m: float = 0.0) -> dict[str, Any]:
    """A `Railway`'s track, limits and stations. Its `start_m` is the line's position 0."""
    start = LEAD_IN_M * math.ceil((train_length_m + ROOM_BEHIND_M) / LEAD_IN_M)
    segments = [{"kind": "straight", "length_m": start}, *_segments(line), {"kind": "straight", "length_m": OVERRUN_M}]
    changes = [next(rows) for _, rows in groupby(line.limits, key=lambda row: row[1])]
    gaps = [PLATFORM_M, *(after - before for before, after in pairwise(line.stops_m))]
    return {
        "track": {"format": 1, "title": line.title, "segments": segments},
        "start_m": start,
        "speed_limits": [{"from_m": at and start + at, "limit_kmh": min(kmh, TOP_SPEED_KMH)} for at, kmh in changes],
        "stations": [
            {"name": f"Station {number}", "stop_m": start + at, "platform_length_m": min(gap, PLATFORM_M)}
            for number, (at, gap) in enumerate(zip(line.stops_m, gaps, strict=True), 1)
        ],
    }


def _has(table: dict[str, Any], *keys: str) -> bool:
    return any(plain_key(key) in keys for key in table)


def _segments(line: RealLine) -> list[dict[str, Any]]:
    """One for each stretch in which neither the gradient nor the rate of curvature changes."""
    slopes, bends = [row[0] for row in line.gradients], [row[0] for row in line.curves]
    segments = []
    for start, end in pairwise(sorted({*slopes, *bends, line.length_m})):
        bend = bisect_right(bends, start) - 1
        since, first, last = line.curves[bend]
        until = bends[bend + 1] if bend + 1 < len(bends) else line.length_m
        segments.append(
            {
                "kind": "surveyed",
                "length_m": end - start,
                "gradient_permille": line.gradients[bisect_right(slopes, start) - 1][1],
                "curvature_per_m": [first + (last - first) * (at - since) / (until - since) for at in (start, end)],
            }
        )
    return segments

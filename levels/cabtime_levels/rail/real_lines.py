"""Makes a level of a real line's file: drive it from end to end, and stop at each station."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from cabtime_core.documents import Library
from cabtime_core.language import N_
from cabtime_core.rail.line_files import RealLine
from cabtime_core.rail.real_lines import railway_table, read_line
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH
from cabtime_levels.exercise import LONGEST_RUN
from cabtime_levels.rail.level import RailLevel

MACHINE, RUBRIC = "emu", "metro"

# A train that is braked by its pipe alone is allowed this far [m] from a mark, and a multiple unit the other.
ROUGH_STOP_M, FINE_STOP_M = 25.0, 5.0

# The time limit is this many times the run at full speed, and this much [s] for each station.
SLOWEST, EACH_STATION_S = 4, 300


def line_level(library: Library, path: Path, machine: str = MACHINE, **replaced: Any) -> RailLevel:
    """`machine` is a built-in name or a path, and `replaced` stands in for the level's other keys."""
    line = read_line(path)
    train: Train = library.load(Train, "machine", machine)
    world = railway_table(line, train.length_m)
    tolerance = ROUGH_STOP_M if train.has_air_brake and not train.electro_pneumatic else FINE_STOP_M
    names = [station["name"] for station in world["stations"][1:]]
    table = {
        "format": 1,
        "id": path.stem,
        "kind": "rail",
        "title": line.title,
        "briefing": N_("Drive a real line from end to end. Keep under its limits, and stop at each station's mark."),
        "machine": train,
        "rubric": RUBRIC,
        "time_limit_s": _time_limit(line, train),
        "world": world,
        "goals": [
            {"kind": "stop", "station": name, "tolerance_m": tolerance, "text": N_("Stop at {name}").format(name=name)}
            for name in names
        ],
    }
    level: RailLevel = library.check(RailLevel, table | replaced, path)
    return level


def _time_limit(line: RealLine, train: Train) -> float:
    sections = pairwise((*line.limits, (line.length_m, 0.0)))
    fastest = sum((end - start) / (min(kmh, train.top_speed_kmh) * KMH) for (start, kmh), (end, _) in sections)
    return min(round(SLOWEST * fastest) + EACH_STATION_S * len(line.stops_m), LONGEST_RUN)

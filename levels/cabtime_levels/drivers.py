"""Drivers that are not people. Their runs are synthetic."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

from cabtime_core.declaration import Declaration
from cabtime_core.errors import InputError, suggest
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.tables import read_table
from cabtime_levels.forklift.demo import ForkliftDemo
from cabtime_levels.forklift.novice import ForkliftNovice
from cabtime_levels.level import Level
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.novice import RailNovice
from cabtime_levels.script import Driver

# Columns of an input table that are for people to read.
REMARKS = ("note", "comment", "remark")

USUAL_SKILL = 0.5

_DRIVERS: dict[str, tuple[Callable[..., Driver], Callable[..., Driver]]] = {
    "forklift": (ForkliftDemo, ForkliftNovice),
    "rail": (RailDemo, RailNovice),
}


def built_in_driver(name: str, level: Level, seed: int = 0, skill: float = USUAL_SKILL) -> Driver:
    """`level` has been dealt. Only the novice heeds the seed, and a `skill` from 0 to 1."""
    demo, novice = _DRIVERS[level.kind]
    drivers: dict[str, Callable[[], Driver]] = {
        "demo": lambda: demo(level),
        "novice": lambda: novice(level, seed, skill),
        "idle": lambda: lambda sample, progress: {},
    }
    if name not in drivers:
        raise InputError("--driver", "", f"there is no driver '{name}'", suggest(name, drivers))
    return drivers[name]()


class InputFile:
    """Plays a table with a `time_s` column and a column for each control to move. An empty cell changes nothing."""

    def __init__(self, path: Path, declaration: Declaration) -> None:
        table = read_table(path, required=["time_s"])
        self._times = table.rising("time_s", within=(0, math.inf), strictly=False).tolist()
        controls = {control.name: control for control in declaration.controls}
        self._columns: dict[str, list[float]] = {}
        for name in table.cells:
            if name == "time_s" or name.removesuffix("s") in REMARKS:
                continue
            if name not in controls:
                place = f"line {table.header_line}"
                raise InputError(path, place, f"there is no control '{name}'", suggest(name, controls))
            within = controls[name].low, controls[name].high
            self._columns[name] = table.numbers(name, blank=math.nan, within=within).tolist()
        self._row = 0

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        changes: dict[str, float] = {}
        while self._row < len(self._times) and self._times[self._row] <= sample.time_s:
            changes |= {
                name: cells[self._row] for name, cells in self._columns.items() if not math.isnan(cells[self._row])
            }
            self._row += 1
        return changes

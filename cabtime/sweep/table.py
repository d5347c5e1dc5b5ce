"""A sweep's results: a row a case, in the file's order. Nothing in it tells where or when a case ran."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from types import NoneType
from typing import Any

from cabtime.sweep.plan import Plan
from cabtime.sweep.worker import Result

Row = dict[str, Any]

# A figure that tells of an accident, and the column of its share of the seeds.
ACCIDENTS = {"derailed": "derailment_probability", "tipped_over": "tip_over_probability"}
SPEEDS = "rig.speed_kmh", "level.world.start_speed_kmh"
STABLE_SPEED, UNSTABLE_SPEED = "stable_speed_kmh", "unstable_speed_kmh"


class Table:
    """`varied` and `figures` name columns. `accident` is the figure that tells of one, and `speed` the varied speed."""

    def __init__(self, plan: Plan, results: Sequence[Result]) -> None:
        self.plan, self.varied = plan, list(plan.sweep.vary)
        self.figures = list(dict.fromkeys(name for result in results for name in result.figures))
        self.accident = next((name for name in ACCIDENTS if name in self.figures), None)
        self.speed = next((key for key in SPEEDS if key in self.varied), None)
        cells = {key: _kind_of(values) for key, values in plan.sweep.vary.items()}
        self.rows: list[Row] = [
            {"case": number, **{key: cells[key](value) for key, value in case.values.items()}, "seed": case.seed}
            | {"status": result.status, "problem": result.problem}
            | {name: result.figures.get(name) for name in self.figures}
            for number, (case, result) in enumerate(zip(plan.cases, results, strict=True), 1)
        ]
        self.failed = [row for row in self.rows if row["status"] != "ok"]
        self.stable_speeds: list[Row] = []
        if self.accident:
            self._add_probabilities(self.accident)
        if self.accident and self.speed:
            self._add_stable_speeds(self.accident, self.speed)

    @property
    def columns(self) -> dict[str, type]:
        """Only a column of figures can be empty."""
        kinds = {name: {type(row[name]) for row in self.rows} - {NoneType} for name in self.rows[0]}
        return {name: found.pop() if len(found) == 1 else float for name, found in kinds.items()}

    def _add_probabilities(self, accident: str) -> None:
        """Among the cases that gave a result."""
        for rows in grouped(self.rows, self.varied).values():
            known = [row[accident] for row in rows if row[accident] is not None]
            for row in rows:
                row[ACCIDENTS[accident]] = sum(known) / len(known) if known else None

    def _add_stable_speeds(self, accident: str, speed: str) -> None:
        """Stable is the highest speed up to which every case is known to have got through."""
        others = [key for key in self.varied if key != speed]
        for values, rows in grouped(self.rows, others).items():
            doubtful = min((abs(row[speed]) for row in rows if row[accident] is not False), default=float("inf"))
            speeds = {
                STABLE_SPEED: max((abs(row[speed]) for row in rows if abs(row[speed]) < doubtful), default=None),
                UNSTABLE_SPEED: min((abs(row[speed]) for row in rows if row[accident]), default=None),
            }
            self.stable_speeds.append(dict(zip(others, values, strict=True)) | speeds)
            for row in rows:
                row.update(speeds)


def grouped(rows: Iterable[Row], keys: Sequence[str]) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return dict(groups)


def _kind_of(values: Sequence[Any]) -> Any:
    """What makes cells of a column's values, which must all be of one type."""
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return float if float in kinds else int
    if kinds == {bool}:
        return bool
    return lambda value: value if isinstance(value, str) else json.dumps(value, default=str)

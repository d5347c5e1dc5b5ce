"""Keeps a run's samples in memory, for a table."""

from array import array
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cabtime.run import Run
from cabtime_core.declaration import Channel, Declaration
from cabtime_telemetry.entry import Entry
from cabtime_telemetry.exports.samples import descriptions


def channels_of(declaration: Declaration) -> dict[str, Channel]:
    """Every column of a sample, described as in an export."""
    described = descriptions(declaration)
    return {name: Channel(name, *described[name]) for name in declaration.columns}


class History:
    def __init__(self, run: Run, kept: Sequence[Channel]) -> None:
        kept = list(dict.fromkeys(kept))
        score = Channel("score", run.level.rubric.score_kind, "The score so far")
        self._columns = [Channel("time_s", "s", "Simulated time"), *kept, score]
        self._places = np.array([run.declaration.columns[channel.name] for channel in kept], dtype=int)
        self._about = {"level": run.level.id, "machine": run.level.machine.id, "seed": str(run.seed)}
        self._referee, self._values = run.referee, array("d")
        self._append(run.entry)
        run.listeners.append(self._append)

    def table(self) -> pa.Table:
        fields = [
            pa.field(column.name, pa.float64(), metadata={"unit": column.unit, "meaning": column.meaning})
            for column in self._columns
        ]
        values = np.frombuffer(self._values).reshape(-1, len(fields)).T.copy()
        return pa.table(list(values), schema=pa.schema(fields, self._about))

    def _append(self, entry: Entry) -> None:
        self._values.append(entry.sample.time_s)
        self._values.frombytes(entry.sample.values[self._places].tobytes())
        self._values.append(self._referee.score)

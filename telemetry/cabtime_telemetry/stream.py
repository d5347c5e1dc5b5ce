"""A log while its run is driven: an Arrow stream that is whole up to its last batch, however its writer ends.

A batch's rows hold only those values that have changed since the batch before, and its metadata says which they are.
Most of a yard lies still, so this keeps a batch quick to write however many loads there are.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Contact
from cabtime_core.units import Floats
from cabtime_telemetry.entry import Entry, GoalMet, Input
from cabtime_telemetry.header import ENDING_KEY, HEADER_KEY, Ending, Header, read_header

# Samples held in memory between writes: the most that a killed run loses.
BATCH_SAMPLES = 50

_CHANGED_KEY = b"cabtime.changed"
_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}
_RECORDS = {"inputs": Input, "contacts": Contact, "events": Event, "remarks": Remark, "goals_met": GoalMet}

LISTS = {
    name: pa.list_(pa.struct([(field, _TYPES[kind]) for field, kind in record.__annotations__.items()]))
    for name, record in _RECORDS.items()
}


class LogWriter:
    def __init__(self, path: Path, header: Header) -> None:
        fields = {"step": pa.int64(), **LISTS, "changed": pa.list_(pa.float64())}
        self._schema = pa.schema(fields, metadata={HEADER_KEY: header.model_dump_json()})
        # Unbuffered, so that each batch is with the system at once and outlives this process.
        self._file = pa.OSFile(str(path), "wb")
        self._stream = pa.ipc.new_stream(self._file, self._schema)
        self._pending: list[Entry] = []
        self._written = np.full(len(header.declaration.columns), np.nan)
        self._changed = np.zeros(len(self._written), bool)
        self.ending = Ending()

    def append(self, entry: Entry) -> None:
        self._pending.append(entry)
        self._changed |= entry.sample.values != self._written
        if len(self._pending) >= BATCH_SAMPLES:
            self.flush()

    def flush(self) -> None:
        entries, self._pending, changed = self._pending, [], np.flatnonzero(self._changed)
        values = np.ravel([entry.sample.values[changed] for entry in entries])
        columns: list[Any] = [[entry.sample.step for entry in entries]]
        for name in LISTS:
            rows = (getattr(entry.sample if name == "contacts" else entry, name) for entry in entries)
            columns.append([[item if isinstance(item, tuple) else astuple(item) for item in row] for row in rows])
        columns.append(pa.ListArray.from_arrays(np.arange(len(entries) + 1, dtype=np.int32) * len(changed), values))
        about = {ENDING_KEY: self.ending.model_dump_json(), _CHANGED_KEY: changed.astype("<i4").tobytes().hex()}
        self._stream.write_batch(pa.record_batch(columns, schema=self._schema), custom_metadata=about)
        self._written = entries[-1].sample.values if entries else self._written
        self._changed[:] = False

    def close(self) -> None:
        self.flush()
        self._stream.close()
        self._file.close()


class Batch(NamedTuple):
    """`rest` has the steps and the lists, and `values` a whole row for each sample."""

    rest: pa.RecordBatch
    values: Floats


class LogReader:
    """`ending` is that of the last batch that was read."""

    def __init__(self, file: pa.NativeFile, source: object) -> None:
        self._stream = pa.ipc.open_stream(file)
        self.header, self.ending = read_header((self._stream.schema.metadata or {})[HEADER_KEY], source), Ending()

    def batches(self) -> Iterator[Batch]:
        last = np.zeros(len(self.header.declaration.columns))
        with suppress(OSError, pa.ArrowInvalid):  # The writer died in the middle of a batch.
            for batch, about in self._stream.iter_batches_with_custom_metadata():
                self.ending = Ending.model_validate_json(about[ENDING_KEY])
                if len(batch):
                    changed = np.frombuffer(bytes.fromhex(about[_CHANGED_KEY].decode()), "<i4")
                    values = np.tile(last, (len(batch), 1))
                    values[:, changed] = batch["changed"].flatten().to_numpy().reshape(len(batch), len(changed))
                    last = values[-1]
                    yield Batch(batch.drop_columns("changed"), values)

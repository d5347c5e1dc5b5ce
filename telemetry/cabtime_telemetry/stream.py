"""A log while its run is driven: an Arrow stream that is whole up to its last batch, however its writer ends.

A batch's rows hold only those values that have changed since the batch before, and its metadata says which they are.
Most of a yard lies still, so this keeps a batch quick to write however many loads there are. An empty batch follows
each, as its seal: it has the checksum of all the bytes before it, which Arrow itself does not check.
"""

import io
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Contact
from cabtime_core.units import Floats
from cabtime_telemetry.entry import Entry, GoalMet, Input
from cabtime_telemetry.header import CHECKSUM_KEY, ENDING_KEY, HEADER_KEY, Ending, Header, read_header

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
        self._seal, self._checksum = pa.record_batch([[] for _ in fields], schema=self._schema), 0
        self._encoded = io.BytesIO()
        self._stream = pa.ipc.new_stream(self._encoded, self._schema)
        self._pending: list[Entry] = []
        self._written = np.full(len(header.declaration.columns), np.nan)
        self.ending = Ending()
        # Unbuffered, so that each batch is with the system at once and outlives this process.
        self._file = path.open("xb", buffering=0)

    def append(self, entry: Entry) -> None:
        self._pending.append(entry)
        if len(self._pending) >= BATCH_SAMPLES:
            self.flush()

    def flush(self) -> None:
        """If it is cut short, as by a full disk or Ctrl-C, the log ends there: nothing may follow a gap."""
        if self._file.closed:
            return
        try:
            self._encode_pending()
            data = self._take_encoded()
            self._stream.write_batch(self._seal, custom_metadata={CHECKSUM_KEY: str(self._checksum)})
            data += self._take_encoded()
            while data:
                data = data[self._file.write(data) :]
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        self.flush()
        self._file.close()

    def _encode_pending(self) -> None:
        entries, self._pending = self._pending, []
        values = np.array([entry.sample.values for entry in entries]).reshape(len(entries), len(self._written))
        changed = np.flatnonzero((values != self._written).any(axis=0))
        columns: list[Any] = [[entry.sample.step for entry in entries]]
        for name in LISTS:
            rows = (getattr(entry.sample if name == "contacts" else entry, name) for entry in entries)
            columns.append([[item if isinstance(item, tuple) else astuple(item) for item in row] for row in rows])
        starts = np.arange(len(entries) + 1, dtype=np.int32) * len(changed)
        columns.append(pa.ListArray.from_arrays(starts, values[:, changed].ravel()))
        about = {ENDING_KEY: self.ending.model_dump_json(), _CHANGED_KEY: changed.astype("<i4").tobytes().hex()}
        self._stream.write_batch(pa.record_batch(columns, schema=self._schema), custom_metadata=about)
        self._written = values[-1] if entries else self._written

    def _take_encoded(self) -> bytes:
        data = self._encoded.getvalue()
        self._encoded.seek(0)
        self._encoded.truncate()
        self._checksum = zlib.crc32(data, self._checksum)
        return data


class Batch(NamedTuple):
    """`rest` has the steps and the lists, and `values` a whole row for each sample."""

    rest: pa.RecordBatch
    values: Floats


class LogReader:
    """`ending` is that of the last batch that was read. It is `damaged` if what follows is more than a torn end."""

    def __init__(self, file: BinaryIO, source: object) -> None:
        self._file = _Summed(file)
        self._stream = pa.ipc.open_stream(self._file)
        self.header, self.ending = read_header((self._stream.schema.metadata or {})[HEADER_KEY], source), Ending()
        self.damaged = False

    def batches(self) -> Iterator[Batch]:
        last = np.zeros(len(self.header.declaration.columns))
        for batch, about in self._sealed():
            self.ending = Ending.model_validate_json(about[ENDING_KEY])
            if len(batch):
                changed = np.frombuffer(bytes.fromhex(about[_CHANGED_KEY].decode()), "<i4")
                values = np.tile(last, (len(batch), 1))
                values[:, changed] = batch["changed"].flatten().to_numpy().reshape(len(batch), len(changed))
                last = values[-1]
                yield Batch(batch.drop_columns("changed"), values)

    def _sealed(self) -> Iterator[tuple[pa.RecordBatch, Any]]:
        with suppress(StopIteration, OSError, pa.ArrowException, UnicodeError):
            while not self.damaged:
                batch = self._stream.read_next_batch_with_custom_metadata()
                checksum = str(self._file.checksum).encode()
                _, seal = self._stream.read_next_batch_with_custom_metadata()
                self.damaged = (seal or {}).get(CHECKSUM_KEY) != checksum
                if not self.damaged:
                    yield batch
        self.damaged |= self._file.left > 0


class _Summed(io.RawIOBase):
    """A file as long as it was when opened, with the checksum of what has been read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.left, self.checksum = file, os.fstat(file.fileno()).st_size, 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        data = self._file.read(self.left if size is None or size < 0 else min(size, self.left))
        self.left -= len(data)
        self.checksum = zlib.crc32(data, self.checksum)
        return data

"""A run's log: an Arrow stream while it is driven, and a Parquet file once it has ended.

Both have a row a sample, and the header as JSON in the schema's metadata. docs/formats.md describes them.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel, ValidationError

from cabtime_core.declaration import Declaration
from cabtime_core.errors import InputError
from cabtime_core.progress import Event, Outcome, Remark
from cabtime_core.sample import Contact, Sample
from cabtime_levels.level import Level
from cabtime_telemetry.entry import Entry, GoalMet, Input

FORMAT = 1

# Samples held in memory between writes: the most that a killed run loses.
BATCH_SAMPLES = 50

_HEADER_KEY, _ENDING_KEY = b"cabtime", b"cabtime.ending"
_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string(), bool: pa.bool_()}
_LISTS = {"inputs": Input, "contacts": Contact, "events": Event, "remarks": Remark, "goals_met": GoalMet}


class Header(BaseModel):
    """All that it takes to simulate the run again. It names no person."""

    format: int = FORMAT
    build: str
    run_id: str
    player_id: str | None
    driver: str
    seed: int
    chosen_seed: bool = False
    tags: dict[str, str] = {}
    started_at: datetime
    level: Level
    declaration: Declaration


class Ending(BaseModel):
    """How the run stands, or would if it stopped here. The times leave out start-up and pauses."""

    outcome: Outcome = "interrupted"
    completed: bool = False  # every required goal was met
    cpu_s: float = 0.0
    wall_s: float = 0.0


class LogWriter:
    def __init__(self, path: Path, header: Header) -> None:
        fields = [("step", pa.int64()), ("time_s", pa.float64())]
        fields += [(name, pa.float64()) for name in header.declaration.columns]
        fields += [(name, _list_of(record)) for name, record in _LISTS.items()]
        self._schema = pa.schema(fields, metadata={_HEADER_KEY: header.model_dump_json()})
        # Unbuffered, so that each batch is with the system at once and outlives this process.
        self._file = pa.OSFile(str(path), "wb")
        self._stream = pa.ipc.new_stream(self._file, self._schema)
        self._pending: list[Entry] = []
        self.ending = Ending()

    def append(self, entry: Entry) -> None:
        self._pending.append(entry)
        if len(self._pending) >= BATCH_SAMPLES:
            self.flush()

    def flush(self) -> None:
        entries, self._pending = self._pending, []
        samples = [entry.sample for entry in entries]
        values = np.reshape([sample.values for sample in samples], (len(samples), len(self._schema) - len(_LISTS) - 2))
        columns: list[Any] = [[sample.step for sample in samples], [sample.time_s for sample in samples]]
        columns += list(np.ascontiguousarray(values.T))
        columns.append([[tuple(change) for change in entry.inputs] for entry in entries])
        columns.append([[tuple(contact) for contact in sample.contacts] for sample in samples])
        columns.append([[asdict(event) for event in entry.events] for entry in entries])
        columns.append([[asdict(remark) for remark in entry.remarks] for entry in entries])
        columns.append([[tuple(met) for met in entry.goals_met] for entry in entries])
        batch = pa.record_batch(columns, schema=self._schema)
        self._stream.write_batch(batch, custom_metadata={_ENDING_KEY: self.ending.model_dump_json()})

    def close(self) -> None:
        self.flush()
        self._stream.close()
        self._file.close()


@dataclass(frozen=True)
class RunLog:
    header: Header
    ending: Ending
    table: pa.Table

    @classmethod
    def read(cls, path: Path) -> "RunLog":
        """Reads a finished log, or a stream as far as its last whole batch."""
        try:
            table = pq.read_table(path) if path.suffix.lower() == ".parquet" else _read_stream(path)
            metadata = table.schema.metadata or {}
            if (found := _Format.model_validate_json(metadata[_HEADER_KEY]).format) > FORMAT:
                raise InputError(path, "", f"format {found} is newer than this Cabtime reads", "Upgrade Cabtime.")
            header = Header.model_validate_json(metadata[_HEADER_KEY])
            return cls(header, Ending.model_validate_json(metadata[_ENDING_KEY]), table)
        except (OSError, pa.ArrowException, KeyError, ValidationError) as error:
            cause = "the run's log is missing" if isinstance(error, FileNotFoundError) else "not a whole Cabtime log"
            raise InputError(path, "", cause, "Restore it from a backup, or name another run.") from None

    def save(self, path: Path) -> None:
        """Writes the finished form. The file appears whole or not at all."""
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            pq.write_table(
                self.table,
                file,
                compression="zstd",
                use_dictionary=False,
                use_byte_stream_split=list(self.header.declaration.columns),
            )
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)

    @property
    def steps(self) -> int:
        return self.table["step"][-1].as_py() if len(self.table) else 0

    @property
    def inputs(self) -> list[Input]:
        return [Input(**row) for row in self._flattened("inputs")]

    @property
    def events(self) -> list[Event]:
        return [Event(**row) for row in self._flattened("events")]

    @property
    def remarks(self) -> list[Remark]:
        return [Remark(**row) for row in self._flattened("remarks")]

    @property
    def goals_met(self) -> list[GoalMet]:
        return [GoalMet(**row) for row in self._flattened("goals_met")]

    def rows(self, first: int, count: int) -> "RunLog":
        return replace(self, table=self.table.slice(first, count))

    def thinned(self, most: int) -> "RunLog":
        """With no more than about so many of its samples, evenly spread."""
        rows = np.unique(np.linspace(0, len(self.table) - 1, min(most, len(self.table))).astype(int))
        return replace(self, table=self.table.take(rows))

    def samples(self) -> Iterator[Sample]:
        for batch, values in self._batches():
            for step, row, contacts in zip(
                batch["step"].to_pylist(), values, batch["contacts"].to_pylist(), strict=True
            ):
                yield Sample(self.header.declaration, step, row, tuple(Contact(**contact) for contact in contacts))

    def state_hash(self) -> str:
        """Of every control, channel and pose in every sample."""
        digest = hashlib.sha256()
        for _, values in self._batches():
            digest.update(values.astype("<f8").tobytes())
        return digest.hexdigest()

    def _batches(self) -> Iterator[tuple[pa.RecordBatch, np.ndarray]]:
        for batch in self.table.to_batches(max_chunksize=4096):
            yield batch, np.column_stack([batch[name].to_numpy() for name in self.header.declaration.columns])

    def _flattened(self, column: str) -> list[dict[str, Any]]:
        return [row for chunk in self.table[column].chunks for row in chunk.flatten().to_pylist()]


class _Format(BaseModel):
    format: int


def _list_of(record: type) -> pa.DataType:
    return pa.list_(pa.struct([(name, _TYPES[kind]) for name, kind in record.__annotations__.items()]))


def _read_stream(path: Path) -> pa.Table:
    batches, ending = [], Ending().model_dump_json().encode()
    with pa.OSFile(str(path)) as file:
        reader = pa.ipc.open_stream(file)
        with suppress(OSError, pa.ArrowInvalid):  # The writer died in the middle of a batch.
            for batch, metadata in reader.iter_batches_with_custom_metadata():
                batches.append(batch)
                ending = metadata[_ENDING_KEY]
    table = pa.Table.from_batches(batches, reader.schema).combine_chunks()
    return table.replace_schema_metadata(reader.schema.metadata | {_ENDING_KEY: ending})

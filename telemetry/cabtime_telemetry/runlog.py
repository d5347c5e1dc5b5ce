"""A run's log. It stays packed, and is unpacked a page or a column at a time, so an hour's takes little memory.

docs/data.md describes it.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cabtime_core.declaration import Declaration
from cabtime_core.errors import InputError
from cabtime_core.folders import write_whole
from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Contact, Sample
from cabtime_core.units import Floats
from cabtime_telemetry.entry import GoalMet, Input
from cabtime_telemetry.header import ENDING_KEY, HEADER_KEY, Ending, Header, read_header
from cabtime_telemetry.packing import is_sound, numbers, packed
from cabtime_telemetry.stream import LogReader

Record = TypeVar("Record")


class Page(NamedTuple):
    """Samples that follow each other."""

    declaration: Declaration
    steps: list[int]
    values: Floats
    contacts: pa.Array

    def sample(self, row: int) -> Sample:
        contacts = tuple(Contact(**contact) for contact in self.contacts[row].as_py())
        return Sample(self.declaration, self.steps[row], self.values[row].copy(), contacts)


@dataclass(frozen=True)
class RunLog:
    """`source` names it in errors. It is `damaged` if it is the part of a stream that came before some damage."""

    header: Header
    ending: Ending
    parquet: bytes = field(repr=False)
    source: object = ""
    damaged: bool = False

    @classmethod
    def read(cls, path: Path) -> "RunLog":
        """Reads a finished log, or a stream as far as its last whole batch."""
        with _explained(path):
            if path.suffix.lower() == ".parquet":
                return cls.parse(path.read_bytes(), path)
            with path.open("rb") as file:
                reader = LogReader(file, path)
                return replace(cls.parse(packed(reader), path), damaged=reader.damaged)

    @classmethod
    def parse(cls, parquet: bytes, source: object) -> "RunLog":
        with _explained(source):
            metadata = pq.read_metadata(pa.BufferReader(parquet))
            about = metadata.metadata or {}
            header = read_header(about[HEADER_KEY], source)
            if not is_sound(metadata, header.declaration):
                raise ValueError
            return cls(header, Ending.model_validate_json(about[ENDING_KEY]), parquet, source)

    def save(self, path: Path) -> None:
        write_whole(path, self.parquet)

    @property
    def length(self) -> int:
        """Its number of samples."""
        return self._file.metadata.num_rows

    @cached_property
    def steps(self) -> int:
        return int(self.column("step")[-1])

    def column(self, name: str) -> Floats:
        """`step`, `time_s`, a control, a channel or a pose's column."""
        with _explained(self.source):
            return numbers(self._read([name])[name])

    @property
    def table(self) -> pa.Table:
        """All of it at once, with floats for its decimals."""
        table = self._read(None)
        plain = [numbers(column) if pa.types.is_decimal(column.type) else column for column in table.columns]
        return pa.table(plain, table.column_names)

    @property
    def inputs(self) -> list[Input]:
        return self._listed("inputs", Input)

    @cached_property
    def events(self) -> list[Event]:
        return self._listed("events", Event)

    @cached_property
    def remarks(self) -> list[Remark]:
        return self._listed("remarks", Remark)

    @cached_property
    def goals_met(self) -> list[GoalMet]:
        return self._listed("goals_met", GoalMet)

    @cached_property
    def page_starts(self) -> list[int]:
        """The number of each page's first sample."""
        about = self._file.metadata
        return np.cumsum([0, *(about.row_group(page).num_rows for page in range(about.num_row_groups))])[:-1].tolist()

    def page(self, number: int) -> Page:
        declaration = self.header.declaration
        with _explained(self.source):
            table = self._file.read_row_group(number, ["step", *declaration.columns, "contacts"], use_threads=False)
            values = np.column_stack([numbers(table[name]) for name in declaration.columns])
            return Page(declaration, table["step"].to_pylist(), values, table["contacts"].combine_chunks())

    def samples(self, every: int = 1) -> Iterator[Sample]:
        """The first, every so many after it, and the last."""
        for number, start in enumerate(self.page_starts):
            page = self.page(number)
            rows = range(len(page.steps))
            yield from (
                page.sample(row) for row in rows if (start + row) % every == 0 or start + row == self.length - 1
            )

    def state_hash(self) -> str:
        """Of every control, channel and pose in every sample."""
        digest = hashlib.sha256()
        for number in range(len(self.page_starts)):
            digest.update(np.ascontiguousarray(self.page(number).values, "<f8").data)
        return digest.hexdigest()

    @cached_property
    def _file(self) -> pq.ParquetFile:
        with _explained(self.source):
            return pq.ParquetFile(pa.BufferReader(self.parquet), page_checksum_verification=True)

    def _read(self, columns: Sequence[str] | None) -> pa.Table:
        with _explained(self.source):
            return self._file.read(columns, use_threads=False)

    def _listed(self, column: str, record: Callable[..., Record]) -> list[Record]:
        with _explained(self.source):
            chunks = self._read([column])[column].chunks
            return [record(**row) for chunk in chunks for row in chunk.flatten().to_pylist()]


def is_whole(parquet: bytes) -> bool:
    """Whether it is a finished log, with every checksum right."""
    try:
        log = RunLog.parse(parquet, "")
        with _explained(""):
            deque(log._file.iter_batches(use_threads=False), maxlen=0)
    except InputError:
        return False
    return True


@contextmanager
def _explained(source: object) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(source, "", "the run's log is missing", "Check the path, or restore it.") from None
    except PermissionError as error:
        raise InputError(source, "", f"cannot be read ({error.strerror})", "Get the right to read it.") from None
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError):
        cause = "not a whole Cabtime log: it is cut short or damaged"
        raise InputError(source, "", cause, "Restore it from a backup, or delete it.") from None

"""Rows as a file for a spreadsheet or a data frame."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from cabtime_core import outputs
from cabtime_core.errors import InputError
from cabtime_telemetry.header import HEADER_KEY

# A spreadsheet takes text that starts so for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), datetime: pa.timestamp("us", "UTC")}


def as_csv(rows: Sequence[Mapping[str, Any]], headings: Iterable[str] = ()) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8. `headings` are needed only where there may be no rows."""
    writer = csv.DictWriter(text := io.StringIO(), list(headings or (rows[0] if rows else ())))
    writer.writeheader()
    writer.writerows({name: _written(cell) for name, cell in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_parquet(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, type]) -> bytes:
    """A column has its type even when it is empty, so that two exports can be read as one."""
    table = pa.table({name: pa.array([row[name] for row in rows], _TYPES[kind]) for name, kind in columns.items()})
    pyarrow.parquet.write_table(table, file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def save(content: bytes, path: Path, *suffixes: str) -> None:
    """A run's log is Parquet too, and cannot be made again."""
    with suppress(OSError, pa.ArrowException):
        if path.is_file() and HEADER_KEY in (pyarrow.parquet.read_metadata(path).metadata or ()):
            raise InputError(path, "", "is a run's log, which this would destroy", "Name another file.")
    outputs.save(path, content, *suffixes)


def _written(cell: Any) -> Any:
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%dT%H:%M:%SZ}"
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA) else cell

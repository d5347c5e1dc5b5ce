"""Rows as a file for a spreadsheet or a data frame."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from cabtime_core.errors import writing

# A spreadsheet takes text that starts so for a formula.
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def as_csv(rows: Sequence[Mapping[str, Any]], headings: Sequence[str] = ()) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8. `headings` are needed only where there may be no rows."""
    writer = csv.DictWriter(text := io.StringIO(), list(headings or (rows[0] if rows else ())))
    writer.writeheader()
    writer.writerows({name: _harmless(cell) for name, cell in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_parquet(rows: Sequence[Mapping[str, Any]], headings: Sequence[str]) -> bytes:
    table = pa.table({heading: [row[heading] for row in rows] for heading in headings})
    pyarrow.parquet.write_table(table, file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def save(content: bytes, path: Path) -> None:
    with writing(path):
        path.write_bytes(content)


def _harmless(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA) else cell

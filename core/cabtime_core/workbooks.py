"""Excel workbooks, for the table reader."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cabtime_core.errors import InputError
from cabtime_core.notation import is_ambiguous
from cabtime_core.text import MEGABYTE

MOST_UNPACKED_BYTES = 64 * MEGABYTE

# Of all its sheets together. A row counts as far as its last cell that has a value or a style.
MOST_ROWS, MOST_CELLS = 100_000, 5_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) without a password, or as CSV."


def is_workbook(raw: bytes) -> bool:
    """By its content, whatever its name."""
    return raw.startswith((_ZIP, _OLD_EXCEL))


def workbook_sheets(path: Path, raw: bytes) -> list[list[str]]:
    """Each visible sheet as tab-separated lines, the one that was open first. A formula gives its last value."""
    sheets: dict[str, list[str]] = {}
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # They are of styles and the like.
            for count, (title, row) in enumerate(_rows(path, raw), 1):
                if count > MOST_ROWS or (cells := cells + len(row)) > MOST_CELLS:
                    cause = f"is over the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
                    raise InputError(path, f"sheet {title}", cause, "Delete the empty ones, or save it as CSV.")
                sheets.setdefault(title, []).append("\t".join(map(_cell, row)).rstrip("\t"))
    except InputError:
        raise
    except Exception:  # A damaged workbook raises errors of every kind.
        raise InputError(path, "", "is not a workbook that can be read", _SAVE_AGAIN) from None
    return list(sheets.values()) or [[""]]


def _rows(path: Path, raw: bytes) -> Iterator[tuple[str, tuple[Any, ...]]]:
    from openpyxl import load_workbook  # It is slow to import, and seldom needed.

    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            cause = f"unpacks to over the limit of {MOST_UNPACKED_BYTES // MEGABYTE} MB"
            raise InputError(path, "", cause, "Delete the sheets and pictures that are not needed, or save it as CSV.")
    book: Any = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet is not book.active):
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            yield from ((sheet.title, row) for row in sheet.iter_rows(values_only=True))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        # One more zero tells the reader that the point in 1.125 does not mark thousands.
        value = int(value) if value.is_integer() else f"{value}{'0' * is_ambiguous(str(value))}"
    return '"' + " ".join(str(value).split()).replace('"', '""') + '"'

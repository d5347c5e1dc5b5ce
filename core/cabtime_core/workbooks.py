"""Excel workbooks, for the table reader."""

import csv
import io
import warnings
import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from cabtime_core.errors import InputError
from cabtime_core.text import MEGABYTE

MOST_ROWS, MOST_COLUMNS = 100_000, 1000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as an Excel workbook (.xlsx) without a password, or as CSV."


def is_workbook(path: Path) -> bool:
    """By its content, whatever its name."""
    try:
        with path.open("rb") as file:
            return file.read(len(_ZIP)) in (_ZIP, _OLD_EXCEL)
    except OSError:
        return False


def workbook_sheets(path: Path, most_bytes: int) -> list[list[str]]:
    """Each visible sheet as tab-separated lines, the one that was open first. A formula gives its last value."""
    from openpyxl import load_workbook  # It is slow to import, and seldom needed.

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size > most_bytes:
            cause = f"unpacks to over the limit of {most_bytes / MEGABYTE:g} MB"
            raise InputError(path, "", cause, "Make it smaller.")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # They are of styles and the like.
            book = load_workbook(file, read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [_lines(sheet) for sheet in sorted(visible, key=lambda sheet: sheet is not book.active)]
    except InputError:
        raise
    except Exception:  # A damaged workbook raises errors of every kind.
        raise InputError(path, "", "is not a workbook that can be read", _SAVE_AGAIN) from None
    if any(len(lines) > MOST_ROWS for lines in sheets):
        raise InputError(path, "", f"has over {MOST_ROWS:,} rows", "Delete the empty ones, or save it as CSV.")
    return sheets or [[""]]


def _lines(sheet: Any) -> list[str]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    return [_line(row[:MOST_COLUMNS]) for row in islice(sheet.iter_rows(values_only=True), MOST_ROWS + 1)] or [""]


def _line(row: tuple[object, ...]) -> str:
    cells = ["" if value is None else " ".join(str(_whole(value)).split()) for value in row]
    csv.writer(line := io.StringIO(), delimiter="\t", lineterminator="", quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value

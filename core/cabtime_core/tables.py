"""The one reader of tables, as people and spreadsheets save them: delimited text, or an Excel workbook."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from cabtime_core.errors import InputError, suggest
from cabtime_core.text import MEGABYTE, read_text
from cabtime_core.units import Floats
from cabtime_core.workbooks import is_workbook, workbook_sheets

MOST_BYTES = 64 * MEGABYTE
DELIMITERS = ",;\t|"

# How far down [lines] the header may stand, below titles and notes.
HEADER_DEPTH = 50

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_NOTE = re.compile(r"#(?!N/A$|[A-ZÜ/0]+[!?]$)")  # A spreadsheet's #N/A or #DIV/0! is a bad cell, not a note.
_NUMBER_WORDS = {"true": 1.0, "false": 0.0}

# Each row's line, and its cells.
Grid: TypeAlias = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    """Cells by column name. Names are in lower case with underscores, however the header wrote them."""

    path: Path
    header_line: int
    lines: list[int]
    cells: dict[str, list[str]]

    def numbers(self, column: str, blank: float | None = None) -> Floats:
        """A column as numbers. An empty cell is an error, unless `blank` stands in for it."""
        return np.array([self._number(column, row, blank) for row in range(len(self.lines))])

    def error(self, column: str, row: int, cause: str, remedy: str) -> InputError:
        return InputError(self.path, f"line {self.lines[row]}, column {column}", cause, remedy)

    def _number(self, column: str, row: int, blank: float | None) -> float:
        cell = self.cells[plain_heading(column)][row]
        if not cell and blank is not None:
            return blank
        if (number := parse_number(cell)) is None:
            cause = f"'{cell[:40]}' is not a number" if cell else "the cell is empty"
            raise self.error(column, row, cause, "Write a plain number, such as 0.25, without a unit.")
        return number


def parse_number(text: str) -> float | None:
    """A finite number, with a decimal point or a decimal comma; None for anything else."""
    text = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(text):
        return _NUMBER_WORDS.get(text.lower())
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def read_table(path: Path, required: Sequence[str]) -> Table:
    """Reads the rows under the first line that names every `required` column. Empty rows and `#` notes are skipped."""
    wanted, sheets = [plain_heading(name) for name in required], _sheets(path)
    lines = next((sheet for sheet in sheets if _has_header(path, sheet, wanted)), sheets[0])
    header_line, delimiter, names = _find_header(path, lines, wanted)
    for name in names:
        if name and names.count(name) > 1:
            raise InputError(path, f"line {header_line}", f"two columns are called '{name}'", "Remove one.")
    table = Table(path, header_line, [], {name: [] for name in names if name})
    for line, row in _rows(path, lines[header_line:], delimiter, header_line):
        if not any(row) or _NOTE.match(row[0]) or [plain_heading(cell) for cell in row] == names:
            continue
        if any(row[len(names) :]):
            remedy = "Remove the extra cells. With decimal commas, separate the cells by semicolons."
            raise InputError(path, f"line {line}", "there are more cells than columns", remedy)
        table.lines.append(line)
        for name, cell in zip(names, row + [""] * len(names), strict=False):
            if name:
                table.cells[name].append(cell)
    if not table.lines:
        raise InputError(path, f"line {header_line}", "there are no rows under the header", "Add some.")
    return table


def read_grid(path: Path) -> Grid:
    """For a table that may have any header or none. Empty rows and notes are skipped."""
    return next(filter(None, read_grids(path)), [])


def read_grids(path: Path) -> list[Grid]:
    """One for each sheet of a workbook, starting with the one that was open."""
    return [_grid(path, lines) for lines in _sheets(path)]


def _grid(path: Path, lines: list[str]) -> Grid:
    def regular_rows(delimiter: str) -> int:
        widths = Counter(len(row) for _, row in _rows(path, lines[:HEADER_DEPTH], delimiter, 0) if len(row) > 1)
        return max(widths.values(), default=0)

    # Among equals the comma comes last, since it may be a decimal one.
    rows = _rows(path, lines, max(reversed(DELIMITERS), key=regular_rows), 0)
    return [(line, row) for line, row in rows if any(row) and not _is_aside(row)]


def _is_aside(row: list[str]) -> bool:
    heads_row_numbers = row[0] == "#"
    return row[0].startswith("sep=") or (bool(_NOTE.match(row[0])) and not heads_row_numbers)


def _sheets(path: Path) -> list[list[str]]:
    return workbook_sheets(path, MOST_BYTES) if is_workbook(path) else [read_text(path, MOST_BYTES).split("\n")]


def _has_header(path: Path, lines: list[str], required: list[str]) -> bool:
    try:
        return bool(_find_header(path, lines, required))
    except InputError:
        return False


def _find_header(path: Path, lines: list[str], required: list[str]) -> tuple[int, str, list[str]]:
    candidates = [
        (number, delimiter, [plain_heading(cell) for cell in row])
        for number, line in enumerate(lines[:HEADER_DEPTH], 1)
        for delimiter in DELIMITERS
        for _, row in _rows(path, [line], delimiter, number - 1)
    ]
    number, delimiter, names = max(
        candidates,
        key=lambda found: (len(set(required) & set(found[2])), sum(name[:1].isalpha() for name in found[2])),
    )
    for name in required:
        if name not in names:
            nearest = next((f" in place of '{other}'" for other in names if f"'{name}'" in suggest(other, [name])), "")
            raise InputError(path, f"line {number}", f"there is no column '{name}'", f"Head one '{name}'{nearest}.")
    return number, delimiter, names


def _rows(path: Path, lines: list[str], delimiter: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield lines_before + reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        place = f"line {lines_before + reader.line_num}"
        raise InputError(path, place, f"not a table ({error})", "Save it as CSV.") from None


def plain_heading(name: str) -> str:
    """In lower case with underscores."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")

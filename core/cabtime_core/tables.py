"""The one reader of tables, as people and spreadsheets save them: delimited text, or an Excel workbook."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from cabtime_core.errors import InputError, is_like
from cabtime_core.notation import Notation, parse_number
from cabtime_core.text import MEGABYTE, decoded, read_bytes
from cabtime_core.units import Floats
from cabtime_core.workbooks import is_workbook, workbook_sheets

MOST_BYTES = 64 * MEGABYTE
MOST_LINES = 1_500_000  # The longest run has 1,440,000 samples.
LONGEST_LINE = 100_000  # characters
MOST_COLUMNS = 1000
MOST_CELLS = 20_000_000  # rows times columns
DELIMITERS = ",;\t|"

# How far down [lines] the header may stand, below titles and notes.
HEADER_DEPTH = 50

# A note, or the fence round a table that was copied from a page. A spreadsheet's #N/A or #DIV/0! is a bad cell,
# and #1042 is somebody's number.
_NOTE = re.compile(r"#(?!N/A\b|[A-ZÜ/0]+[!?]|[\w-]*\d$)|```")

# Each row's line, and its cells.
Grid: TypeAlias = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    """Cells by column name. Names are in lower case with underscores, however the header wrote them."""

    path: Path
    header_line: int
    lines: list[int]
    cells: dict[str, list[str]]
    notation: Notation

    def numbers(
        self, column: str, blank: float | None = None, within: tuple[float, float] = (-math.inf, math.inf)
    ) -> Floats:
        """A column as numbers. An empty cell is an error, unless `blank` stands in for it."""
        cells, (low, high) = self.cells[plain_heading(column)], within
        values = {cell: self.notation.number(cell) if cell else blank for cell in dict.fromkeys(cells)}
        for cell, value in values.items():
            if value is None:
                raise self.error(column, cells.index(cell), *self.notation.complaint(cell))
            if value < low or value > high:
                remedy = f"Keep it from {low:g} to {high:g}."
                raise self.error(column, cells.index(cell), f"{value:g} is out of range", remedy)
        return np.array([values[cell] for cell in cells])

    def rising(self, column: str, within: tuple[float, float] = (-math.inf, math.inf), strictly: bool = True) -> Floats:
        """A column of times or distances, which must be in order."""
        values = self.numbers(column, within=within)
        for row in np.flatnonzero(values[1:] <= values[:-1] if strictly else values[1:] < values[:-1])[:1] + 1:
            cause = f"does not rise: {values[row]:g} comes after {values[row - 1]:g}"
            raise self.error(column, row, cause, "Sort the rows by this column.")
        return values

    def error(self, column: str, row: int, cause: str, remedy: str) -> InputError:
        return InputError(self.path, f"line {self.lines[row]}, column {column}", cause, remedy)


def read_table(path: Path, required: Sequence[str], most_rows: int = MOST_LINES) -> Table:
    """Reads the rows under the first line that names every `required` column. Empty rows and `#` notes are skipped."""
    wanted, sheets = [plain_heading(name) for name in required], read_sheets(path)
    lines = next((sheet for sheet in sheets if _has_header(path, sheet, wanted)), sheets[0])
    header_line, delimiter, names = _find_header(path, lines, wanted)
    _require_size(path, header_line, len(lines), len(names))
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(path, f"line {header_line}", f"two columns are called '{name}'", "Remove one.")
    cells: dict[str, list[str]] = {name: [] for name in names if name}
    table = Table(path, header_line, [], cells, _notation(cells.values(), delimiter))
    for line, row in _whole_rows(path, lines[header_line:], delimiter, header_line):
        if not any(row) or is_note(row[0]) or _repeats(row, names):
            continue
        if any(row[len(names) :]):
            remedy = "Remove the extra cells. With decimal commas, separate the cells by semicolons."
            raise InputError(path, f"line {line}", "there are more cells than columns", remedy)
        if len(table.lines) == most_rows:
            raise InputError(path, f"line {line}", f"is over the limit of {most_rows:,} rows", "Use fewer.")
        table.lines.append(line)
        for name, cell in zip(names, row + [""] * len(names), strict=False):
            if name:
                cells[name].append(cell)
    if not table.lines:
        raise InputError(path, f"line {header_line}", "there are no rows under the header", "Add some.")
    return table


def read_grid(path: Path) -> tuple[Grid, Notation]:
    """For a table of figures with any header or none. Its cells have plain digits and single spaces."""
    grid, delimiter = next((found for found in _grids(path) if found[0]), ([], ""))
    grid = [(line, [" ".join(unicodedata.normalize("NFKC", cell).split()) for cell in row]) for line, row in grid]
    return grid, _notation([row for _, row in grid], delimiter)


def read_grids(path: Path) -> list[Grid]:
    """One for each sheet of a workbook, starting with the one that was open. Empty rows and notes are skipped."""
    return [grid for grid, _ in _grids(path)]


def read_sheets(path: Path, most_bytes: int = MOST_BYTES) -> list[list[str]]:
    """The lines of a text file, or of each of a workbook's sheets."""
    if is_workbook(raw := read_bytes(path, most_bytes)):
        sheets = workbook_sheets(path, raw)
    else:
        sheets = [decoded(path, raw).removesuffix("\n").split("\n", MOST_LINES)]
    for lines in sheets:
        if len(lines) > MOST_LINES:
            raise InputError(path, "", f"is over the limit of {MOST_LINES:,} lines", "Use fewer.")
        if len(longest := max(lines, key=len)) > LONGEST_LINE:
            cause = f"is over the limit of {LONGEST_LINE:,} characters"
            raise InputError(path, f"line {lines.index(longest) + 1}", cause, "Put each row on a line of its own.")
    return sheets


def loose_numbers(line: str) -> list[float | None]:
    """The cells of a line from a measuring instrument, which may be parted by spaces, and unlike the other lines'."""
    line = re.split(r"(?<=[\s\d])(?<!DIV/0)[#!]", line)[0].strip(" \t,;")
    if quoted := re.findall(r'"([^"]*)"', line):
        return [parse_number(cell) for cell in quoted]
    # A comma is a decimal comma only where something else parts the cells.
    cells = [parse_number(cell) for cell in re.split(r" ?[;|] ?|,? ", " ".join(line.split()))]
    if len(cells) >= 2 and None not in cells:
        return cells
    return [parse_number(cell) for cell in re.split(r"[\s,;|]+", line)]


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def plain_heading(name: str) -> str:
    """In lower case with underscores."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def _notation(rows: Iterable[Iterable[str]], delimiter: str) -> Notation:
    """Where the comma parts cells, the point is for decimals. No other delimiter tells."""
    return Notation(rows, "." if delimiter == "," else "")


def _grids(path: Path) -> Iterator[tuple[Grid, str]]:
    for lines in read_sheets(path):
        delimiter = _likeliest_delimiter(path, lines[:HEADER_DEPTH])
        grid = []
        for line, row in _whole_rows(path, lines, delimiter, 0):
            _require_size(path, line, len(lines), len(row))
            if any(row) and not _is_aside(row):
                grid.append((line, row))
        yield grid, delimiter


def _likeliest_delimiter(path: Path, lines: list[str]) -> str:
    def regular_rows(delimiter: str) -> int:
        widths = Counter(len(row) for _, row in _rows(path, lines, delimiter, 0) if len(row) > 1)
        return max(widths.values(), default=0)

    # Among equals the comma comes last, since it may be a decimal one.
    return max(reversed(DELIMITERS), key=regular_rows)


def _is_aside(row: list[str]) -> bool:
    heads_row_numbers = row[0] == "#"
    return row[0].startswith("sep=") or (is_note(row[0]) and not heads_row_numbers)


def _repeats(row: list[str], names: list[str]) -> bool:
    """Tables that were pasted together have their header again."""
    return len(row) == len(names) and all(plain_heading(cell) == name for cell, name in zip(row, names, strict=True))


def _require_size(path: Path, line: int, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        cause = f"is over the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells"
        raise InputError(path, f"line {line}", cause, "Delete the columns that are not needed.")


def _has_header(path: Path, lines: list[str], required: list[str]) -> bool:
    try:
        return bool(_find_header(path, lines, required))
    except InputError:
        return False


def _find_header(path: Path, lines: list[str], required: list[str]) -> tuple[int, str, list[str]]:
    candidates = [
        (number, delimiter, [plain_heading(cell) for cell in row[: MOST_COLUMNS + 1]])
        for number, line in enumerate(lines[:HEADER_DEPTH], 1)
        for delimiter in DELIMITERS
        for _, row in _rows(path, [line], delimiter, number - 1)
    ]
    number, delimiter, names = max(
        candidates,
        key=lambda found: (len(set(required) & set(found[2])), sum(name[:1].isalpha() for name in found[2])),
    )
    if missing := [name for name in required if name not in names]:
        others = (other for other in names if other not in required)
        nearest = next((f" in place of '{other}'" for other in others if is_like(other, missing[0])), "")
        remedy = f"Head one '{missing[0]}'{nearest}."
        if len(missing) > 1:
            remedy = f"Put headings across the top, and the figures in rows below. It needs {', '.join(required)}."
        raise InputError(path, f"line {number}", f"there is no column '{missing[0]}'", remedy)
    return number, delimiter, names


def _whole_rows(path: Path, lines: list[str], delimiter: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
    """A quote that is never closed would swallow all the rows below it, and with them an empty line that is added."""
    before = lines_before
    for line, row in _rows(path, [*lines, ""], delimiter, lines_before):
        if row and line > lines_before + len(lines):
            raise InputError(path, f"line {before + 1}", "a quotation mark is never closed", "Close it, or remove it.")
        before = line
        yield line, row


def _rows(path: Path, lines: list[str], delimiter: str, lines_before: int) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield lines_before + reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        place = f"line {lines_before + reader.line_num}"
        raise InputError(path, place, f"not a table ({error})", "Look for an open quotation mark above.") from None

"""The one reader of tables, as people and spreadsheets save them: delimited text, or an Excel workbook."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, TypeAlias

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

# A row's line, and its cells.
Row: TypeAlias = tuple[int, list[str]]


class Sheet(NamedTuple):
    """`delimiters` are those that could part its cells. A workbook's is empty, since its cells came apart."""

    lines: list[str]
    delimiters: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table whose header is yet to be found."""

    path: Path
    rows: list[Row]
    delimiter: str

    def notation(self) -> Notation:
        return _notation([cells for _, cells in self.rows], self.delimiter)

    def under(self, place: int) -> list[Row]:
        """The rows below the header that stands at that place, each as wide as it."""
        header = self.rows[place][1]
        body = [(line, cells) for line, cells in self.rows[place + 1 :] if cells != header]
        for line, cells in body:
            _require_fit(self.path, line, cells, header, self.delimiter)
        return [(line, (cells + [""] * len(header))[: len(header)]) for line, cells in body]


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
    sheet = next((sheet for sheet in sheets if _has_header(path, sheet, wanted)), sheets[0])
    header_line, delimiter, header = _find_header(path, sheet, wanted)
    lines, names = sheet.lines, [plain_heading(cell) for cell in header]
    _require_size(path, header_line, len(lines), len(names))
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(path, f"line {header_line}", f"two columns are called '{name}'", "Remove one.")
    cells: dict[str, list[str]] = {name: [] for name in names if name}
    table = Table(path, header_line, [], cells, _notation(cells.values(), delimiter))
    for line, row in _whole_rows(path, lines[header_line:], delimiter, header_line):
        if not any(row) or is_note(row[0]) or _repeats(row, names):
            continue
        _require_fit(path, line, row, header, delimiter)
        if len(table.lines) == most_rows:
            raise InputError(path, f"line {line}", f"is over the limit of {most_rows:,} rows", "Use fewer.")
        table.lines.append(line)
        for name, cell in zip(names, row + [""] * len(names), strict=False):
            if name:
                cells[name].append(cell)
    if not table.lines:
        raise InputError(path, f"line {header_line}", "there are no rows under the header", "Add some.")
    return table


def read_grid(path: Path) -> Grid:
    """For a table of figures with any header or none. Its cells have plain digits and single spaces."""
    grid = next((grid for grid in read_grids(path) if grid.rows), Grid(path, [], ""))
    rows = [(line, [" ".join(unicodedata.normalize("NFKC", cell).split()) for cell in row]) for line, row in grid.rows]
    return Grid(path, rows, grid.delimiter)


def read_grids(path: Path) -> Iterator[Grid]:
    """One for each sheet of a workbook, starting with the one that was open. Empty rows and notes are skipped."""
    for lines, delimiters in read_sheets(path):
        # Among equals the comma comes last, since it may be a decimal one.
        delimiter = max(reversed(delimiters), key=partial(_likeness_to_a_table, path, lines[:HEADER_DEPTH]))
        rows = []
        for line, row in _whole_rows(path, lines, delimiter, 0):
            _require_size(path, line, len(lines), len(row))
            if any(row) and not _is_aside(row):
                rows.append((line, row))
        yield Grid(path, rows, delimiter)


def read_sheets(path: Path, most_bytes: int = MOST_BYTES) -> list[Sheet]:
    """The lines of a text file, or of each of a workbook's sheets."""
    if is_workbook(raw := read_bytes(path, most_bytes)):
        sheets = [Sheet(lines, [""]) for lines in workbook_sheets(path, raw)]
    else:
        lines = decoded(path, raw).removesuffix("\n").split("\n", MOST_LINES)
        sheets = [Sheet(lines, [mark for mark in DELIMITERS if lines[0] == f"sep={mark}"] or DELIMITERS)]
    for lines, _ in sheets:
        if len(lines) > MOST_LINES:
            raise InputError(path, "", f"is over the limit of {MOST_LINES:,} lines", "Use fewer.")
        if len(longest := max(lines, key=len)) > LONGEST_LINE:
            cause = f"is over the limit of {LONGEST_LINE:,} characters"
            raise InputError(path, f"line {lines.index(longest) + 1}", cause, "Put each row on a line of its own.")
    return sheets


def loose_numbers(line: str) -> list[float | None]:
    """The cells of a line from a measuring instrument, which may be parted by spaces, and unlike the other lines'."""
    line = re.split(r"(?<=[\s\d])(?<!DIV/0)[#!]", line)[0].strip(" \t,;")
    line = re.sub(r'"([^"]*)"', lambda quoted: str(parse_number(quoted[1])), line)
    # A comma is a decimal comma only where something else parts the cells.
    cells = [parse_number(cell) for cell in re.split(r" ?[;|] ?|,? ", " ".join(line.split()))]
    if len(cells) >= 2 and None not in cells:
        return cells
    return [parse_number(cell) for cell in re.split(r"[\s,;|]+", line)]


def overflows(row: list[str], header: list[str], delimiter: str) -> bool:
    """Whether a delimiter inside a cell seems to have pushed the row past the last heading.

    Spreadsheets save the header as wide as any remark beside the table, so there only a comma's figure is suspect.
    """
    width = len(header)
    while width and not header[width - 1]:
        width -= 1
    if not (delimiter and any(row[width:])):
        return False
    return len(row) > len(header) or (delimiter == "," and parse_number(row[width]) is not None)


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def plain_heading(name: str) -> str:
    """In lower case with underscores."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def _notation(rows: Iterable[Iterable[str]], delimiter: str) -> Notation:
    """Where the comma parts cells, the point is for decimals. No other delimiter tells."""
    return Notation(rows, "." if delimiter == "," else "")


def _likeness_to_a_table(path: Path, lines: list[str], delimiter: str) -> tuple[int, int]:
    """The most rows on end that the delimiter parts and that fit under the first of them; then all that it parts."""
    widths = [len(row) for _, row in _rows(path, lines, delimiter, 0) if any(row) and not _is_aside(row)]
    runs = (list(takewhile(lambda width: width > 1, widths[start:])) for start in range(len(widths)))
    return max((sum(width <= run[0] for width in run) for run in runs), default=0), len(widths) - widths.count(1)


def _is_aside(row: list[str]) -> bool:
    heads_row_numbers = row[0] == "#"
    return row[0].startswith("sep=") or (is_note(row[0]) and not heads_row_numbers)


def _repeats(row: list[str], names: list[str]) -> bool:
    """Tables that were pasted together have their header again."""
    return len(row) == len(names) and all(plain_heading(cell) == name for cell, name in zip(row, names, strict=True))


def _require_fit(path: Path, line: int, row: list[str], header: list[str], delimiter: str) -> None:
    if overflows(row, header, delimiter):
        remedy = "Head or remove the extra cells. With decimal commas, separate the cells by semicolons."
        raise InputError(path, f"line {line}", "there are more cells than columns", remedy)


def _require_size(path: Path, line: int, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        cause = f"is over the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells"
        raise InputError(path, f"line {line}", cause, "Delete the columns that are not needed.")


def _has_header(path: Path, sheet: Sheet, required: list[str]) -> bool:
    try:
        return bool(_find_header(path, sheet, required))
    except InputError:
        return False


def _find_header(path: Path, sheet: Sheet, required: list[str]) -> tuple[int, str, list[str]]:
    """Its last line, its delimiter and its cells. Each line is tried afresh, as a title may leave a quote open."""
    candidates = [
        (number, delimiter, row, [plain_heading(cell) for cell in row[: MOST_COLUMNS + 1]])
        for start in range(min(HEADER_DEPTH, len(sheet.lines)))
        for delimiter in sheet.delimiters
        for number, row in [next(_rows(path, sheet.lines[start : start + HEADER_DEPTH], delimiter, start))]
    ]
    number, delimiter, header, names = max(
        candidates,
        key=lambda found: (len(set(required) & set(found[3])), sum(name[:1].isalpha() for name in found[3])),
    )
    if missing := [name for name in required if name not in names]:
        others = (other for other in names if other not in required)
        nearest = next((f" in place of '{other}'" for other in others if is_like(other, missing[0])), "")
        remedy = f"Head one '{missing[0]}'{nearest}."
        if len(missing) > 1:
            remedy = f"Put headings across the top, and the figures in rows below. It needs {', '.join(required)}."
        raise InputError(path, f"line {number}", f"there is no column '{missing[0]}'", remedy)
    return number, delimiter, header


def _whole_rows(path: Path, lines: list[str], delimiter: str, lines_before: int) -> Iterator[Row]:
    """A quote that is never closed would swallow all the rows below it, and with them an empty line that is added."""
    before = lines_before
    for line, row in _rows(path, [*lines, ""], delimiter, lines_before):
        if row and line > lines_before + len(lines):
            raise InputError(path, f"line {before + 1}", "a quotation mark is never closed", "Close it, or remove it.")
        before = line
        yield line, row


def _rows(path: Path, lines: list[str], delimiter: str, lines_before: int) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter or "\t", skipinitialspace=True)
    try:
        for row in reader:
            yield lines_before + reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        place = f"line {lines_before + reader.line_num}"
        raise InputError(path, place, f"not a table ({error})", "Look for an open quotation mark above.") from None

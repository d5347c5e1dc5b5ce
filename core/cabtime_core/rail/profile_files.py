"""Reads the points of a measured profile: SIMPACK (.prw, .prr), MiniProf (.whl, .ban), or plain columns."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from cabtime_core.errors import InputError
from cabtime_core.notation import parse_number
from cabtime_core.rail.outlines import rotated
from cabtime_core.tables import is_note, loose_numbers, read_sheets
from cabtime_core.text import MEGABYTE
from cabtime_core.units import Floats

MOST_BYTES = 4 * MEGABYTE
FEWEST_POINTS, MOST_POINTS = 5, 20_000
LARGEST_COORDINATE = 1e9
# Of three coordinates, one that spans less than this share of the middle one's span is the section's own place.
LEAST_SPAN = 0.002

What = Literal["wheel", "rail"]

_SIMPACK_TYPES: dict[float, What] = {0: "rail", 1: "wheel"}
_COMMENT = re.compile(r"""[!%]|//|"(?![^"]*")""")
_FIGURES_ONLY = re.compile(r"\W*+\d[\W\d]*+")
_HEADS_A_COORDINATE = re.compile(r'[ "#]*[xyz]', re.IGNORECASE)
_ROW_REMEDY = "Write each point as two numbers on a line of its own, or start the line with #."


class Points(NamedTuple):
    """In the file's own units and axes, and the line on which they start."""

    rows: Floats
    line: int


def read_points(path: Path, what: What) -> Points:
    sheet = read_sheets(path, MOST_BYTES)[0]
    lines = [(number, text) for number, text in enumerate(sheet.lines, 1) if text.strip(" \t,;")]
    if len(lines) > 2 * MOST_POINTS:  # That is more than any header would explain.
        _count(path, len(lines), lines[0][0])
    if any(text.strip().lower().startswith(("header.begin", "point.begin")) for _, text in lines):
        return _simpack(path, [(number, text.partition("!")[0].strip()) for number, text in lines], what)
    return _points(path, lines, among_text=True)


def _simpack(path: Path, lines: list[tuple[int, str]], what: What) -> Points:
    words = [text.lower() for _, text in lines]
    for marker in ("point.begin", "point.end"):
        if marker not in words:
            place = f"line {max(number for number, text in lines if text)}"
            raise InputError(path, place, f"the file ends without '{marker}'", "Export the whole profile again.")
    begin, end = words.index("point.begin"), words.index("point.end")
    settings = {
        key.strip().lower(): (number, value.strip())
        for number, text in reversed(lines[:begin] + lines[end:])
        for key, _, value in [text.partition("=")]
    }

    def setting(key: str, usual: float = 0.0) -> float:
        number, text = settings.get(key, (0, str(usual)))
        if (value := parse_number(text)) is None or (key.startswith("units") and value <= 0):
            raise InputError(path, f"line {number}", f"'{text[:40]}' is not a value for {key}", "Write a number.")
        return value

    # The header's `type` comes first; the spline's says something else.
    if "header.begin" in words and (found := _SIMPACK_TYPES.get(setting("type", -1), what)) != what:
        raise InputError(path, f"line {settings['type'][0]}", f"this is a {found}'s profile", f"Name a {what}'s.")
    rows, line = _points(path, lines[begin + 1 : end], among_text=False)
    shift = setting("shift.y"), setting("shift.z")
    rows = rotated(rows + shift, setting("rotate") / setting("units.ang.f", 1))
    for column, axis in enumerate("yz"):
        low, high = setting(f"bound.{axis}.min", 1), setting(f"bound.{axis}.max")
        if low < high:
            rows = rows[(rows[:, column] >= low) & (rows[:, column] <= high)]
    _count(path, len(rows), line)
    # SIMPACK's z points down, and its y away from the middle of the track.
    return Points(rows * (-1 if setting("mirror.y") else 1, 1 if setting("mirror.z") else -1), line)


def _points(path: Path, lines: list[tuple[int, str]], among_text: bool) -> Points:
    """With `among_text`, a header may come before the points and notes after them."""
    rows = [(number, text, loose_numbers(text)) for number, text in lines if not _is_comment(text.strip())]
    if not any(_is_point(cells) for _, _, cells in rows):
        # Every row may carry a note after its point.
        rows = [(number, text, cells[:2]) for number, text, cells in rows]
    good = [at for at, (_, _, cells) in enumerate(rows) if _is_point(cells)]
    if not good:
        place = f"line {rows[0][0] if rows else 1}"
        raise InputError(path, place, "no line from here on holds a point", _ROW_REMEDY)
    columns = len(rows[good[0]][2])
    for at, (number, text, cells) in enumerate(rows):
        beside = at in (good[0] - 1, good[-1] + 1) and _was_a_point(text, cells, columns)
        if not _is_point(cells) and (beside or good[0] < at < good[-1] or not among_text):
            raise InputError(path, f"line {number}", f"'{text.strip()[:40]}' is not a point", _ROW_REMEDY)
    _count(path, len(good), rows[good[0]][0])
    width = min(len(rows[at][2]) for at in good)
    header = next((text for number, text in reversed(lines) if number < rows[good[0]][0]), "")
    points = _section(np.array([rows[at][2][:width] for at in good], dtype=float), header)
    if (size := np.abs(points).max(axis=1)).max() > LARGEST_COORDINATE:
        raise InputError(path, f"line {rows[good[size.argmax()]][0]}", "the point is far off", "Correct or remove it.")
    return Points(points, rows[good[0]][0])


def _section(columns: Floats, header: str) -> Floats:
    """The first two columns, but for row numbers, and for the coordinate along the track that CAD adds."""
    counts = columns[0, 0] in (0, 1) and (columns[1:, 0] == columns[:-1, 0] + 1).all()
    if columns.shape[1] > 2 and counts and not _HEADS_A_COORDINATE.match(header):
        columns = columns[:, 1:]
    spans = np.ptp(columns[:, :3].clip(-LARGEST_COORDINATE, LARGEST_COORDINATE), axis=0)
    if len(spans) == 3 and spans.min() < LEAST_SPAN * np.median(spans):
        columns = np.delete(columns, spans.argmin(), axis=1)
    return columns[:, :2]


def _is_comment(text: str) -> bool:
    return not text or is_note(text) or bool(_COMMENT.match(text))


def _is_point(cells: list[float | None]) -> bool:
    return len(cells) >= 2 and None not in cells


def _was_a_point(text: str, cells: list[float | None], columns: int) -> bool:
    """Tells a damaged first or last row from a header, whose numbers are settings, counts and serial numbers."""
    if len(cells) > columns or "=" in text or ":" in text:
        return False
    if len(cells) == columns and (cells[0] is not None or _FIGURES_ONLY.fullmatch(text)):
        return True
    return any(cell and cell % 1 for cell in cells)


def _count(path: Path, count: int, line: int) -> None:
    if not FEWEST_POINTS <= count <= MOST_POINTS:
        remedy = f"Give between {FEWEST_POINTS} and {MOST_POINTS:,}."
        raise InputError(path, f"line {line}", f"the profile has {count:,} points", remedy)

"""Reads a truck's VDI 2198 figures from a table with one truck a row, and refuses those that no truck can have."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from cabtime_core.errors import InputError, suggest
from cabtime_core.notation import parse_number
from cabtime_core.tables import Table, read_table

MOST_TRUCKS = 10_000
REQUIRED = ("capacity_kg", "load_centre_mm", "load_distance_x_mm", "wheelbase_mm", "service_weight_kg")

REAR_TRACKS = "track_rear_mm", "track_rear_twin_mm"

# Every figure that is used, with the range that a counterbalance truck can have.
RANGES = {
    "capacity_kg": (500, 10_000),
    "load_centre_mm": (300, 1200),
    "load_distance_x_mm": (200, 1000),
    "wheelbase_mm": (800, 3500),
    "service_weight_kg": (800, 20_000),
    "laden_front_kg": (500, 30_000),
    "laden_rear_kg": (50, 10_000),
    "unladen_front_kg": (200, 15_000),
    "unladen_rear_kg": (200, 15_000),
    "track_front_mm": (500, 2500),
    "track_rear_mm": (0, 2500),
    "track_rear_twin_mm": (0, 500),
    "length_to_fork_face_mm": (1200, 6000),
    "width_mm": (700, 3000),
    "turning_radius_mm": (900, 6000),
    "lift_mm": (1000, 8000),
    "tilt_fwd_deg": (1, 20),
    "tilt_back_deg": (1, 20),
    "travel_speed_kmh": (5, 40),
    "drive_motors_kw": (1, 100),
    "lift_motor_kw": (1, 100),
}

# Axle loads may miss the weight that they add up to by this share: sheets round them, and options differ.
AXLE_SUM_TOLERANCE = 0.03

_BLANKS = ("", "-", "–", "—", "n/a", "na", "?")
_UNIT = {"kg": "kg", "mm": "mm", "deg": "°|deg", "kmh": "km/?h", "kw": "kw"}
_ANY_UNIT = {*_UNIT, "m", "cm", "in", "ft", "t", "lb", "lbs", "mph", "hp", "w"}
_THOUSANDS = re.compile(r"(\d{1,2})[.,'’\s](\d{3}(?:[.,]\d+)?)")
_SEVERAL = re.compile(r"(\d)\s*[x×*]\s*(.+)")


@dataclass(frozen=True)
class Sheet:
    """`figures` holds those that the row gives, in their columns' units. The drive motors' power is their sum."""

    model: str
    figures: dict[str, float]
    table: Table
    row: int

    @property
    def unused(self) -> list[str]:
        return [column for column in self.table.cells if column not in (*RANGES, "model")]

    @property
    def missing(self) -> list[str]:
        """Either rear track stands for the other."""
        has_rear_track = any(column in self.figures for column in REAR_TRACKS)
        absent = (column for column in RANGES if column not in self.figures)
        return [column for column in absent if not (has_rear_track and column in REAR_TRACKS)]

    def refuse(self, column: str, cause: str, remedy: str = "Check it against the data sheet.") -> InputError:
        return self.table.error(column, self.row, cause, remedy)


def read_sheet(path: Path, model: str | None = None) -> Sheet:
    """The row of that `model`, which need not be named if there is only one."""
    table = read_table(path, REQUIRED, MOST_TRUCKS)
    for column in list(table.cells):
        if (joined := re.sub(r"_(k_w|km_h)$", lambda unit: "_" + unit[1].replace("_", ""), column)) != column:
            table.cells.setdefault(joined, table.cells.pop(column))  # "km/h", once a heading is split into words
    for column in table.cells:
        nearest = [name for name in RANGES if name not in table.cells and _is_slip_for(column, name)]
        if column not in RANGES and nearest:
            raise InputError(path, f"line {table.header_line}", f"unknown column '{column}'", suggest(column, nearest))
    names = [" ".join(name.split()) for name in table.cells.get("model", [""] * len(table.lines))]
    sheet = Sheet(names[row := _choose(table, names, model)] or path.stem, {}, table, row)
    for column in RANGES:
        cell = table.cells[column][row] if column in table.cells else ""
        if cell.lower() not in _BLANKS:
            sheet.figures[column] = _figure(sheet, column, cell)
        elif column in REQUIRED:
            raise sheet.refuse(column, "the figure is missing", "Fill it in: it cannot be estimated.")
    _check_axle_loads(sheet)
    return sheet


def _is_slip_for(column: str, name: str) -> bool:
    """Whether it is that column in another unit or with a letter or two wrong. Other columns are simply not used."""
    stem, (own_stem, _, own_unit) = name.rpartition("_")[0], column.rpartition("_")
    return stem == (own_stem if own_unit in _ANY_UNIT else column) or SequenceMatcher(None, column, name).ratio() > 0.85


def _choose(table: Table, names: list[str], model: str | None) -> int:
    def plain(name: str) -> str:
        return "".join(name.split()).casefold()

    rows = [row for row, name in enumerate(names) if model is None or plain(name) == plain(model)]
    if not rows:
        remedy = suggest(model or "", filter(None, names)) if any(names) else "Name the trucks in a 'model' column."
        raise InputError(table.path, "", f"there is no model '{model}'", remedy)
    if len({tuple(cells[row] for cells in table.cells.values()) for row in rows}) == 1:
        return rows[0]
    if model is not None:
        raise table.error("model", rows[1], f"two rows are called '{model}'", "Rename one.")
    listed = ", ".join(f"'{name}'" for name in names[:12] if name) or "a name from a new column headed 'model'"
    raise InputError(table.path, "", f"holds {len(rows)} trucks", f"Choose one with --model: {listed}.")


def _figure(sheet: Sheet, column: str, cell: str) -> float:
    unit = column.rpartition("_")[2]
    text, count = re.sub(rf" ?({_UNIT[unit]}) ?", "", " ".join(cell.lower().split())), 1
    if unit == "kmh":
        text = text.rpartition("/")[2]  # laden/unladen
    elif unit == "kw" and (several := _SEVERAL.fullmatch(text)):
        count, text = int(several[1]), several[2]
    elif unit in ("kg", "mm") and (grouped := _THOUSANDS.fullmatch(text)):
        text = grouped[1] + grouped[2]  # Nothing here weighs 3.001 kg, so the mark can only part thousands.
    if (number := parse_number(text)) is None:
        raise sheet.refuse(column, f"'{cell[:40]}' is not a number", "Write a plain number, in the column's unit.")
    low, high = RANGES[column]
    if not low <= count * number <= high:
        raise sheet.refuse(column, f"'{cell}' is impossible for a counterbalance truck", f"Give {low} to {high}.")
    return count * number


def _check_axle_loads(sheet: Sheet) -> None:
    figures = sheet.figures
    for state, total, of in (
        ("unladen", figures["service_weight_kg"], "service_weight_kg"),
        ("laden", figures["service_weight_kg"] + figures["capacity_kg"], "service_weight_kg and capacity_kg"),
    ):
        front, rear = f"{state}_front_kg", f"{state}_rear_kg"
        if front in figures and rear in figures:
            both = figures[front] + figures[rear]
            if abs(both - total) > AXLE_SUM_TOLERANCE * total:
                raise sheet.refuse(front, f"it and {rear} add up to {both:g} kg, not the {total:g} kg of {of}")

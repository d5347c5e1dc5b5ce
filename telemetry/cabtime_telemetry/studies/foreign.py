"""A study's table from elsewhere: a row a run, with its player, its variant and some numbers."""

import re
from collections.abc import Sequence
from pathlib import Path

from cabtime_core.errors import InputError, suggest
from cabtime_core.tables import HEADER_DEPTH, Grid, Row, read_grid
from cabtime_telemetry.studies.comparison import Comparison, summarise
from cabtime_telemetry.studies.measures import Measure
from cabtime_telemetry.studies.statistics import Observation
from cabtime_telemetry.surveys.columns import is_blank, words
from cabtime_telemetry.surveys.summaries import is_summary

MOST_VARIANTS = 20
LARGEST_FIGURE = 1e50  # Its variance, squared, must be finite.

# What each of the columns that are not measures may be headed, likeliest first.
HEADINGS = {
    "player": ("player", "participant", "subject", "driver", "trainee", "respondent", "user", "person", "pid", "id"),
    "variant": ("variant", "condition", "treatment", "system", "design", "machine", "version", "group"),
    "position": ("position", "period", "order"),
    "excluded": ("excluded",),
}
# Anything that was meant as a number, however it is marked, and with any unit.
_FIGURE = re.compile(r"[-+−]?[.,]?\d[\d.,'’ ]*+(e[-+]?\d+)?\D{0,6}|true|false", re.IGNORECASE)
_NOT_EXCLUDED = re.compile(r"0*[.,]?0*|n|no|none|false|included|nein|non|falsch|faux", re.IGNORECASE)
_NO_MEASURES = re.compile(r"id|run|trial|step|seed|age|synthetic|answer .*|")


def compare_table(path: Path, chosen: Sequence[str] = ()) -> Comparison:
    """Unless some are `chosen`, each column of numbers is a measure. Rows marked under `excluded` are skipped."""
    grid = read_grid(path)
    notation, (headings, roles, body) = grid.notation(), _split(grid)
    if not body:
        raise InputError(path, "", "there are no rows under the header", "Add some.")
    rows, notes = _runs(path, roles, body)

    def number(line: int, cells: list[str], index: int) -> float | None:
        if (value := notation.number(cells[index])) is None and not is_blank(cells[index]):
            raise InputError(path, f"line {line}, column {headings[index]}", *notation.complaint(cells[index]))
        if value and abs(value) > LARGEST_FIGURE:
            cause = f"{value:g} is over the limit of {LARGEST_FIGURE:g}"
            raise InputError(path, f"line {line}, column {headings[index]}", cause, "Correct it, or empty the cell.")
        return value

    measures = _measures(path, headings, roles, [cells for _, cells in rows], chosen)
    spellings: dict[str, str] = {}  # "Slow" and "slow" are one variant.
    observations = []
    for line, cells in rows:
        variant = spellings.setdefault(cells[roles["variant"]].casefold(), cells[roles["variant"]])
        position = number(line, cells, roles["position"]) if "position" in roles else None
        values = {name: value for name, index in measures.items() if (value := number(line, cells, index)) is not None}
        player = cells[roles["player"]].casefold()
        observations.append(Observation(player, variant, None if position is None else round(position), values))
    if not 2 <= len(spellings) <= MOST_VARIANTS:
        place, remedy = f"column {headings[roles['variant']]}", f"Give it from 2 to {MOST_VARIANTS}."
        raise InputError(path, place, f"names {len(spellings)} different variants", remedy)
    variants = {variant: variant for variant in spellings.values()}
    return summarise(path.name, observations, variants, [Measure(name, name) for name in measures], notes)


def _runs(path: Path, roles: dict[str, int], body: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows to compare, and notes of the others."""
    runs, nameless, excluded, notes = [], [], 0, []
    for line, cells in body:
        mark = cells[roles["excluded"]] if "excluded" in roles else ""
        if not (is_blank(mark) or _NOT_EXCLUDED.fullmatch(mark)):
            excluded += 1
        elif is_summary(cells[roles["player"]]) or (is_summary(cells[0]) and roles["variant"] != 0):
            notes.append(f"Line {line} sums up others, and is left out.")
        elif cells[roles["player"]] and cells[roles["variant"]]:
            runs.append((line, cells))
        else:
            nameless.append(line)
            notes.append(f"Line {line} lacks a player or a variant, and is left out.")
    if nameless and len(nameless) >= len(runs):
        cause = "the player or the variant is missing, here and in half of the rows or more"
        raise InputError(path, f"line {nameless[0]}", cause, "Name both in every row, and merge no cells.")
    if excluded and not runs:
        raise InputError(path, "column excluded", "every run is excluded", "Leave it empty for those that count.")
    return runs, [f"Runs marked as excluded, and left out: {excluded}."] * bool(excluded) + notes


def _split(grid: Grid) -> tuple[list[str], dict[str, int], list[Row]]:
    for place, (line, headings) in enumerate(grid.rows[:HEADER_DEPTH]):
        plain = [re.sub(r" (id|no|nr|number|name|code)$", "", words(heading)) for heading in headings]
        roles = {
            role: plain.index(name) for role, names in HEADINGS.items() for name in reversed(names) if name in plain
        }
        if not {"player", "variant"} <= roles.keys():
            continue
        if twice := next((name for name in headings if name and headings.count(name) > 1), None):
            raise InputError(grid.path, f"line {line}", f"two columns are called '{twice}'", "Remove one.")
        return headings, roles, grid.under(place)
    remedy = "Give each run a row, under the headings player, variant, and a name for each measure."
    raise InputError(grid.path, "", "has no columns for the player and the variant", remedy)


def _measures(
    path: Path, headings: list[str], roles: dict[str, int], rows: list[list[str]], chosen: Sequence[str]
) -> dict[str, int]:
    others = {heading: index for index, heading in enumerate(headings) if index not in roles.values()}
    for name in chosen:
        if name not in others:
            raise InputError(path, "", f"there is no measure '{name}'", suggest(name, filter(None, others)))

    def numeric(index: int) -> bool:
        """Numbers with units count, so that they are refused rather than passed over."""
        filled = [cells[index] for cells in rows if not is_blank(cells[index])]
        return sum(not _FIGURE.fullmatch(cell) for cell in filled) < len(filled) / 2

    if chosen:
        return {name: others[name] for name in chosen}
    if found := {
        name: index for name, index in others.items() if not _NO_MEASURES.fullmatch(words(name)) and numeric(index)
    }:
        return found
    raise InputError(path, "", "has no column of numbers to compare", "Add one, such as time_s.")

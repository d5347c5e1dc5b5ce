"""A study's table from elsewhere: a row a run, with its player, its variant and some numbers."""

import re
from collections.abc import Sequence
from pathlib import Path

from cabtime_core.errors import InputError, suggest
from cabtime_core.tables import HEADER_DEPTH, Grid, read_grid
from cabtime_telemetry.studies.comparison import Comparison, summarise
from cabtime_telemetry.studies.measures import Measure
from cabtime_telemetry.studies.statistics import Observation
from cabtime_telemetry.surveys.columns import is_blank, is_summary, words

MOST_VARIANTS = 20

# What each of the columns that are not measures may be headed, likeliest first.
HEADINGS = {
    "player": ("player", "participant", "subject", "driver", "trainee", "respondent", "user", "person", "pid", "id"),
    "variant": ("variant", "condition", "treatment", "system", "design", "machine", "version", "group"),
    "position": ("position", "period", "order"),
    "excluded": ("excluded",),
}
# Anything that was meant as a number, however it is marked, and with any unit.
_FIGURE = re.compile(r"[-+−]?[.,]?\d[\d.,'’ ]*+(e[-+]?\d+)?\D{0,6}|true|false", re.IGNORECASE)
_NO_MEASURES = re.compile(r"id|run|trial|step|seed|age|synthetic|answer .*|")


def compare_table(path: Path, chosen: Sequence[str] = ()) -> Comparison:
    """Unless some are `chosen`, each column of numbers is a measure. Rows marked under `excluded` are skipped."""
    grid, notation = read_grid(path)
    headings, roles, body = _split(path, grid)
    if not body:
        raise InputError(path, "", "there are no rows under the header", "Add some.")
    notes, rows = [], []
    for line, cells in body:
        if "excluded" in roles and words(cells[roles["excluded"]]) not in ("", "0", "no", "false"):
            continue
        if is_summary(cells) or not (cells[roles["player"]] and cells[roles["variant"]]):
            notes.append(f"Line {line} lacks a player or a variant, and is left out.")
        else:
            rows.append((line, cells))

    def number(line: int, cells: list[str], index: int) -> float | None:
        if (value := notation.number(cells[index])) is None and not is_blank(cells[index]):
            raise InputError(path, f"line {line}, column {headings[index]}", *notation.complaint(cells[index]))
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


def _split(path: Path, grid: Grid) -> tuple[list[str], dict[str, int], Grid]:
    for place, (line, headings) in enumerate(grid[:HEADER_DEPTH]):
        plain = [re.sub(r" (id|no|nr|number|name|code)$", "", words(heading)) for heading in headings]
        roles = {
            role: plain.index(name) for role, names in HEADINGS.items() for name in reversed(names) if name in plain
        }
        if not {"player", "variant"} <= roles.keys():
            continue
        body = [(line, cells + [""] * (len(headings) - len(cells))) for line, cells in grid[place + 1 :]]
        if twice := next((name for name in headings if name and headings.count(name) > 1), None):
            raise InputError(path, f"line {line}", f"two columns are called '{twice}'", "Remove one.")
        if long := next((line for line, cells in body if any(cells[len(headings) :])), None):
            remedy = "Remove the extra cells. With decimal commas, separate the cells by semicolons."
            raise InputError(path, f"line {long}", "there are more cells than columns", remedy)
        return headings, roles, [row for row in body if row[1] != headings]
    remedy = "Give each run a row, under the headings player, variant, and a name for each measure."
    raise InputError(path, "", "has no columns for the player and the variant", remedy)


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

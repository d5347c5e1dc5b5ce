"""Scores answers that were collected elsewhere: a table with a row a person and a column a question."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from cabtime_core.errors import InputError, suggest
from cabtime_core.notation import parse_number
from cabtime_core.tables import HEADER_DEPTH, Grid, Row, read_grid
from cabtime_telemetry.surveys import columns
from cabtime_telemetry.surveys.columns import is_blank, words
from cabtime_telemetry.surveys.summaries import summary_rows
from cabtime_telemetry.surveys.survey import Scale, Survey

GROUPINGS = ("system", "variant", "condition", "group", "version")
AGREEMENT = {
    **dict.fromkeys(("strongly disagree", "totally disagree", "completely disagree"), 1),
    **dict.fromkeys(("disagree", "somewhat disagree"), 2),
    **dict.fromkeys(("neutral", "neither", "neither agree nor disagree", "neither disagree nor agree"), 3),
    **dict.fromkeys(("agree", "somewhat agree"), 4),
    **dict.fromkeys(("strongly agree", "totally agree", "completely agree"), 5),
}
_SEVEN_POINTS = {"disagree", "somewhat disagree", "somewhat agree", "agree"}

# A number with its label: "5 - Strongly agree", or "Slight (1)".
_LABELLED = re.compile(r"(\d+)\s*[-–=:.(]?\s*[^\W\d][^\d]*|[^\d]+\((\d+)\)")


@dataclass
class Scored:
    """`notes` tell what was assumed or left out."""

    survey: Survey
    headings: list[str]
    rows: list[tuple[int, str, dict[str, float]]] = field(default_factory=list)  # line, group, scores
    notes: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        """`mean` and `sd` are of the survey's first score."""
        groups = defaultdict(list)
        for _, group, scores in self.rows:
            groups[group].append(scores)
        return {
            "survey": self.survey.id,
            **self._summary([scores for *_, scores in self.rows]),
            "groups": {group: self._summary(own) for group, own in groups.items() if group},
            "columns": self.headings,
            "notes": self.notes,
            "rows": [{"line": line, "group": group or None, **scores} for line, group, scores in self.rows],
        }

    def _summary(self, people: list[dict[str, float]]) -> dict[str, Any]:
        values = {score.name: [person[score.name] for person in people] for score in self.survey.scores}
        scores = {name: {"mean": fmean(v), "sd": stdev(v) if len(v) > 1 else None} for name, v in values.items()}
        return {"n": len(people), **scores[self.survey.scores[0].name], "scores": scores}


def score_table(
    survey: Survey, path: Path, first: str | None = None, by: str | None = None, ends: tuple[float, float] | None = None
) -> Scored:
    """`first` names the first question's column, `by` a column of groups, and `ends` another coding of the scale."""
    if not survey.scores:
        raise InputError(survey.id, "", "has no scores", "Add [[scores]] to its file, or name sus, tlx or ssq.")
    scales = list(survey.scales.values())
    headings, body = _split(read_grid(path), scales)
    notes: list[str] = []
    if first:
        start = _column(path, headings, first)
        if (found := list(range(start, start + len(scales))))[-1] >= len(headings):
            raise InputError(path, "", f"has under {len(scales)} columns from '{first}' on", "Name an earlier one.")
    else:
        found = _find(path, survey, headings, body, notes)
    grouping = _column(path, headings, by) if by else _grouping(headings)
    scored = Scored(survey, [headings[index] or str(index + 1) for index in found], notes=notes)
    values: set[float] = set()
    spellings: dict[str, str] = {}
    numbers = [[_number(cells[index], scale) for index, scale in zip(found, scales, strict=True)] for _, cells in body]
    summaries = summary_rows([next(filter(None, cells), "") for _, cells in body], numbers)
    for row, (line, cells) in enumerate(body):
        given = [cells[index] for index in found]
        if row in summaries or all(number is None for number in numbers[row]):
            notes.append(f"Line {line} is no one's answers, and is left out.")
        elif blank := [heading for heading, cell in zip(scored.headings, given, strict=True) if is_blank(cell)]:
            notes.append(f"Line {line} has no answer under '{blank[0]}', and is left out.")
        else:
            answers = {
                scale.name: _answer(cell, scale, ends, path, f"line {line}, column {heading[:40]}")
                for scale, heading, cell in zip(scales, scored.headings, given, strict=True)
            }
            values.update(answers.values())
            group = "" if grouping is None else spellings.setdefault(cells[grouping].casefold(), cells[grouping])
            scored.rows.append((line, group, survey.score(answers)))
    if not scored.rows:
        raise InputError(path, "", "has no row with every question answered", "Fill in the answers.")
    if len({words(cells[index]) for _, cells in body for index in found} & _SEVEN_POINTS) > 2:
        raise InputError(path, "", "has both 'agree' and 'somewhat agree'", "Write numbers, and give --range 1 7.")
    if not ends and _looks_recoded(values, scales[0]):
        seen, whole = f"{min(values):g} to {max(values):g}", f"{scales[0].first} to {scales[0].values[-1]}"
        notes.append(f"The answers run only from {seen}, on a scale of {whole}. If theirs was another, give --range.")
    return scored


def _looks_recoded(values: set[float], scale: Scale) -> bool:
    """As if the marks had been numbered 1, 2, 3… on a scale that counts from 0, or in larger steps."""
    return max(values) <= len(scale.marks) and (scale.step > 1 or min(values) > scale.first == 0)


def _split(grid: Grid, scales: Sequence[Scale]) -> tuple[list[str], list[Row]]:
    """The headings, which are empty if there are none, and the rows below them."""
    for place, (_, cells) in enumerate(grid.rows[:HEADER_DEPTH]):
        if sum(map(bool, cells)) < len(scales):  # A title, or a note.
            continue
        numbers = [_number(cell, scales[0]) for cell in cells]
        counting = [number for number in numbers if number is not None] == list(range(1, len(scales) + 1))
        if counting or sum(number is not None for number in numbers) < len(scales) / 2:
            body = grid.under(place)
            # Some survey tools write a code for each question, and then its wording.
            second = body[0][1] if len(body) > 1 else []
            if sum(map(bool, second)) >= len(scales) and all(_number(cell, scales[0]) is None for cell in second):
                return [f"{code} {text}".strip() for code, text in zip(cells, second, strict=True)], body[1:]
            return cells, body
        width = max(len(cells) for _, cells in grid.rows)
        return [""] * width, [(line, cells + [""] * (width - len(cells))) for line, cells in grid.rows[place:]]
    raise InputError(grid.path, "", f"has no row of {len(scales)} answers", "Give each question a column.")


def _find(path: Path, survey: Survey, headings: list[str], body: list[Row], notes: list[str]) -> list[int]:
    if not body:
        raise InputError(path, "", "there are no rows under the header", "Add some.")
    scales = list(survey.scales.values())
    count, usable, in_range = len(scales), set(), set()
    for index in range(len(headings)):
        filled = [_number(cells[index], scales[0]) for _, cells in body if not is_blank(cells[index])]
        numbers = [number for number in filled if number is not None]
        if numbers and len(numbers) >= len(filled) / 3:
            usable.add(index)
            if scales[0].first <= min(numbers) and max(numbers) <= scales[0].values[-1]:
                in_range.add(index)
    worded = columns.by_wording(headings, scales, usable)
    if all(len(named) == 1 for named in worded) and len({named[0] for named in worded}) == count:
        return [named[0] for named in worded]
    if columns.lists_questions([cells[0] for _, cells in body[:HEADER_DEPTH]], scales, survey.id):
        remedy = "Turn the table, so that each person has a row."
        raise InputError(path, f"line {body[0][0]}", "the questions run down the side", remedy)
    numbered = columns.by_number(headings, count, survey.id, usable)
    if len(numbered) == 1:
        return numbered[0]
    placed = columns.by_place(headings, count, usable, in_range)
    # A heading that names one question must not be taken for another.
    if placed and all(index in named or not named for index, named in zip(placed, worded, strict=True)):
        notes.append(f"Columns {', '.join(str(index + 1) for index in placed)} are taken as the questions, in order.")
        return placed
    remedy = f"Head them q1 to q{count}, or name the first with --first COLUMN."
    if numbered or all(worded):
        raise InputError(path, "", "has more than one set of columns that could be the questions", remedy)
    missing = next(scale for scale, named in zip(scales, worded, strict=True) if not named)
    cause = f"has no column for '{missing.text}'" if any(worded) else f"has {len(usable)} columns of numbers"
    raise InputError(path, "", f"{cause}, and the {count} questions cannot be found", remedy)


def _column(path: Path, headings: list[str], reference: str) -> int:
    """By its heading, or its number from 1."""
    plain = [words(heading) for heading in headings]
    if words(reference) and words(reference) in plain:
        return plain.index(words(reference))
    if reference.isdecimal() and 1 <= int(reference) <= len(headings):
        return int(reference) - 1
    raise InputError(path, "", f"there is no column '{reference}'", suggest(reference, filter(None, headings)))


def _grouping(headings: list[str]) -> int | None:
    return next((index for index, heading in enumerate(headings) if words(heading) in GROUPINGS), None)


def _label(cell: str, scale: Scale) -> int | None:
    """The value of an answer that is given in words."""
    marks = {words(mark): value for mark, value in zip(scale.marks, scale.values, strict=True) if not mark.isdecimal()}
    agreeing = words(scale.high) in AGREEMENT and scale.values == range(1, 6)
    return (AGREEMENT | marks if agreeing else marks).get(words(cell)) if words(cell) else None


def _number(cell: str, scale: Scale) -> float | None:
    if (number := parse_number(cell.removesuffix("%"))) is not None:
        return number
    if (labelled := _LABELLED.fullmatch(cell)) and _label(re.sub(r"\d", "", cell), scale) is not None:
        return float(labelled[1] or labelled[2])
    return _label(cell, scale)


def _answer(cell: str, scale: Scale, ends: tuple[float, float] | None, path: Path, place: str) -> float:
    if (worded := _label(re.sub(r"\d", "", cell), scale)) is not None:
        return worded
    first, last = scale.first, scale.values[-1]
    low, high = ends or (first, last)
    if (number := _number(cell, scale)) is None:
        raise InputError(path, place, f"'{cell[:40]}' is not an answer", f"Write a number from {low:g} to {high:g}.")
    if not min(low, high) <= number <= max(low, high):
        remedy = "Correct it or, if the answers were coded otherwise, give the scale's ends with --range LOW HIGH."
        raise InputError(path, place, f"{number:g} is outside the scale, {low:g} to {high:g}", remedy)
    return first + (number - low) * (last - first) / (high - low)

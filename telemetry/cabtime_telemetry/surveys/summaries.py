"""Tells the rows of means and totals that people add to a spreadsheet from the rows of people."""

import re
from collections.abc import Callable, Sequence
from statistics import fmean, pstdev, stdev
from typing import TypeAlias

from cabtime_telemetry.surveys.columns import words

Answers: TypeAlias = Sequence[float | None]
Statistic: TypeAlias = Callable[[list[float]], float]

ROUNDING = 0.051  # A spreadsheet may show one decimal.

_LABEL = re.compile(
    r"((item|grand|overall|group) )?(mean|average|avg|median|mode|sd|std|std? ?dev|standard deviation|variance|totals?"
    r"|sum|count|overall|minimum|maximum|mittelwert|durchschnitt|summe|gesamt|moyenne|promedio)( (score|value)s?)?"
)
# These are people's names too.
_EXTREMES: dict[str, list[Statistic]] = {"min": [min], "max": [max]}


def is_summary(label: str) -> bool:
    return bool(_LABEL.fullmatch(words(label)))


def summary_rows(labels: Sequence[str], rows: Sequence[Answers]) -> set[int]:
    """By their labels or, in any language, where the other rows bear their figures out."""
    labelled = {at for at, label in enumerate(labels) if is_summary(label)}
    suspects = {at: fits for at, label in enumerate(labels) if (fits := _could_be(label, rows[at]))}
    people = [row for at, row in enumerate(rows) if at not in labelled and at not in suspects]
    columns = [[value for value in column if value is not None] for column in zip(*people, strict=True)]
    if min(map(len, columns), default=0) < 2:
        return labelled
    statistics = {each for fits in suspects.values() for each in fits}
    figures = {each: [each(column) for column in columns] for each in statistics}
    return labelled | {at for at, fits in suspects.items() if any(_shows(rows[at], figures[each]) for each in fits)}


def _could_be(label: str, row: Answers) -> list[Statistic]:
    fractions = sum(bool(value and value % 1) for value in row)
    return _EXTREMES.get(words(label), [fmean, stdev, pstdev] if fractions > len(row) / 3 else [])


def _shows(row: Answers, figures: list[float]) -> bool:
    return all(value is not None and abs(value - due) <= ROUNDING for value, due in zip(row, figures, strict=True))

"""Numbers as people write them: with a decimal point or a decimal comma, and perhaps with their thousands marked."""

import math
import re
from collections.abc import Iterable
from functools import cached_property

_PLAIN = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_WORDS = {"true": 1.0, "false": 0.0}
_OTHER_MARK = {".": ",", ",": "."}


def parse_number(text: str) -> float | None:
    """A finite number, in which a point or a comma can only be the decimal mark; None for anything else."""
    text = _tidy(text)
    if not _PLAIN.fullmatch(text):
        return _WORDS.get(text.lower())
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def is_ambiguous(text: str) -> bool:
    """Whether it is like 1.250 or 1,250, either of which is one and a quarter in some countries and 1250 in others."""
    return bool(_AMBIGUOUS.fullmatch(_tidy(text)))


class Notation:
    """Reads a table's numbers. An ambiguous one is read only if the others show what its mark means.

    `usual_mark` is taken as the decimal mark where they show nothing.
    """

    def __init__(self, rows: Iterable[Iterable[str]], usual_mark: str = "") -> None:
        self._rows, self._usual_mark = rows, usual_mark

    def number(self, cell: str) -> float | None:
        """None for what is not a number, or remains ambiguous."""
        if not (grouped := _GROUPED.fullmatch(text := _tidy(cell))):
            return parse_number(text)
        if is_ambiguous(text):
            decimal, thousands = self._marks
            if decimal == {grouped[1]}:
                return parse_number(text)
            if grouped[1] not in thousands - decimal:
                return None
        return parse_number(text.replace(grouped[1], ""))

    def complaint(self, cell: str) -> tuple[str, str]:
        """The cause and the remedy, for a cell that gave no number."""
        if is_ambiguous(cell):
            cause = f"'{cell}' is ambiguous: its mark could stand for decimals or for thousands"
            return cause, f"Write {re.sub('[.,]', '', cell)}, or {cell}0."
        cause = f"'{cell[:40]}' is not a number" if cell else "the cell is empty"
        return cause, "Write a plain number, such as 0.25, without a unit."

    @cached_property
    def _marks(self) -> tuple[set[str], set[str]]:
        """Those that the unambiguous numbers show to be for decimals, and for thousands."""
        decimal, thousands = set[str](), set[str]()
        for text in {_tidy(cell) for row in self._rows for cell in row}:
            if is_ambiguous(text):
                continue
            if (grouped := _GROUPED.fullmatch(text)) and grouped[1] in _OTHER_MARK:
                thousands.add(grouped[1])
                decimal.add(_OTHER_MARK[grouped[1]])
            elif grouped or _PLAIN.fullmatch(text):
                decimal.update(mark for mark in _OTHER_MARK if mark in text)
        return decimal or set(self._usual_mark), thousands


def _tidy(text: str) -> str:
    return text.strip().replace("−", "-")

"""What the referee says of a run."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["passed", "failed", "abandoned", "interrupted"]


@dataclass(frozen=True)
class Event:
    """Something marked: when, where, by which rule, and what to learn from it."""

    time_s: float
    rule: str
    points: float
    text: str
    advice: str
    x_m: float
    y_m: float


@dataclass(frozen=True)
class Progress:
    """`met` has an entry for each of the level's goals; `current` is the one to guide the driver to."""

    score: float
    met: tuple[bool, ...]
    current: int | None

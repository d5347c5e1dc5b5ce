"""What the referee says of a run."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["passed", "failed", "abandoned", "interrupted"]


@dataclass(frozen=True)
class Event:
    """Something marked: when, where, by which rule, and what to learn from it.

    A fault has a `group`, the skill that it shows to be lacking; a goal or a reward has none. One that `fails`
    disqualified the driver.
    """

    time_s: float
    rule: str
    points: float
    text: str
    advice: str
    x_m: float
    y_m: float
    group: str = ""
    fails: bool = False


RemarkKind = Literal["pause", "device", "moment", "retry", "gave_up", "message", "fault", "weather"]


@dataclass(frozen=True)
class Remark:
    """Something that happened around the driving, and is not marked: done `by` the "driver" or the "instructor"."""

    time_s: float
    kind: str
    text: str
    by: str


@dataclass(frozen=True)
class Progress:
    """`met` has an entry for each of the level's goals; `current` is the one to guide the driver to.

    The goals that are `missed` can no longer be met, and the others go on without them.
    """

    score: float
    met: tuple[bool, ...]
    current: int | None
    missed: tuple[int, ...] = ()

    @property
    def settled(self) -> tuple[bool, ...]:
        """Of each goal, whether it is met or missed."""
        return tuple(met or index in self.missed for index, met in enumerate(self.met))

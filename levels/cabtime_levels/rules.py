"""How a rule is written, and the rules that hold for any machine.

A rule is a function that makes a watcher. Its name is the rule's, its docstring says when it is broken, and its
keyword arguments are the thresholds that a rubric may change.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from cabtime_core.language import N_
from cabtime_core.progress import Event, Progress
from cabtime_core.sample import Sample
from cabtime_levels.watcher import Watcher

Group = Literal["safety", "precision", "efficiency", "care"]
Settles = Literal["met", "missed"]

AnyLevel = TypeVar("AnyLevel")
Shared = TypeVar("Shared")
Maker = TypeVar("Maker", bound=Callable[..., Watcher])


@dataclass
class Judging(Generic[AnyLevel]):
    """What a watcher knows besides the samples. The referee keeps `progress` and `events` up to date."""

    level: AnyLevel
    progress: Progress
    events: list[Event] = field(default_factory=list)
    _shared: dict[Any, Any] = field(default_factory=dict)

    def shared(self, make: Callable[[AnyLevel], Shared]) -> Shared:
        """One thing of its kind for all of a run's watchers."""
        if make not in self._shared:
            self._shared[make] = make(self.level)
        return self._shared[make]


class Rule(NamedTuple):
    """One that `settles` closes the current goal as it is broken, and so is watched whatever the rubric lists."""

    watcher: Callable[..., Watcher]
    group: Group | None
    thresholds: dict[str, float]
    settles: Settles | None = None


class Rules(dict[str, Rule]):
    def add(self, group: Group | None, settles: Settles | None = None) -> Callable[[Maker], Maker]:
        """Decorates a rule. One without a group is a reward."""

        def register(maker: Maker) -> Maker:
            arguments = inspect.signature(maker).parameters.values()
            thresholds = {each.name: float(each.default) for each in arguments if each.kind is each.KEYWORD_ONLY}
            self[maker.__name__] = Rule(maker, group, thresholds, settles)
            return maker

        return register


COMMON = Rules()


@COMMON.add("efficiency")
def time_limit(judging: Judging[Any]) -> Watcher:
    """The level's time limit is reached. This fails the run, whatever the rubric says."""
    return lambda sample: N_("Time ran out") if sample.time_s >= judging.level.time_limit_s else None


@COMMON.add("efficiency")
def overtime(judging: Judging[Any], *, every_s: float = 60) -> Watcher:
    """The par time is over, and again at each further interval."""
    due = judging.level.par_time_s or judging.level.time_limit_s

    def late(sample: Sample) -> str | None:
        nonlocal due
        if sample.time_s <= due:
            return None
        due += max(every_s, 1)
        return N_("Over the set time")

    return late

"""What each kind of machine brings to a level: its goals, rules and director."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

from cabtime_core.sample import Sample
from cabtime_levels.forklift import director as forklift_director
from cabtime_levels.forklift import judging as forklift
from cabtime_levels.forklift.goals import YardGoal
from cabtime_levels.level import Level
from cabtime_levels.rail import director as rail_director
from cabtime_levels.rail import judging as rail
from cabtime_levels.rail.goals import RailGoal
from cabtime_levels.rules import COMMON, Judging, Rule
from cabtime_levels.script import Driver
from cabtime_levels.watcher import Watcher


class Kind(NamedTuple):
    goal_kinds: list[str]
    goal_watcher: Callable[[Any, Judging[Any]], Watcher]
    rules: Mapping[str, Rule]
    limit_kmh: Callable[[Any, Sample], float | None]
    deal: Callable[[Any, int], Any]
    director: Callable[[Any, int], Driver]


def _kind(goals: Any, judging: Any, director: Any) -> Kind:
    names = [name for goal in get_args(get_args(goals)[0]) for name in get_args(goal.model_fields["kind"].annotation)]
    rules = COMMON | judging.RULES
    return Kind(names, judging.goal_watcher, rules, judging.limit_kmh, director.deal, director.Director)


KINDS = {"forklift": _kind(YardGoal, forklift, forklift_director), "rail": _kind(RailGoal, rail, rail_director)}


def deal(level: Level, seed: int) -> Level:
    """The level as it is driven, with all that is left to chance decided. Dealing it again changes nothing."""
    return KINDS[level.kind].deal(level, seed)


def has_goals(level: Level) -> bool:
    """Some levels get theirs only as they are dealt."""
    return bool(level.goals or deal(level, 0).goals)

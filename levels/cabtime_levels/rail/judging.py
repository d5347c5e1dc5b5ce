"""A train's goals and rules, gathered for the referee."""

from cabtime_core.sample import Sample
from cabtime_levels.rail import handling_rules, line_rules, station_rules
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.meeting import goal_watcher
from cabtime_levels.rail.outlook import limit_in_force

__all__ = ["RULES", "goal_watcher", "limit_kmh"]

RULES = line_rules.RULES | station_rules.RULES | handling_rules.RULES


def limit_kmh(level: RailLevel, sample: Sample) -> float | None:
    return limit_in_force(sample)

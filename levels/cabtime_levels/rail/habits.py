"""The train driver's habits."""

from cabtime_levels.habits import Habit

HABITS: list[Habit] = []

"""The train driver's habits. Each is the demo driver with one vice or one quirk, and its runs are synthetic."""

from cabtime_levels.rail.habits import handling, right_ways, safety, stations

HABITS = [*safety.HABITS, *stations.HABITS, *handling.HABITS, *right_ways.HABITS]

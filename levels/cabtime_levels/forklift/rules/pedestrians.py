"""Driving among people on foot."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.forklift.rules.watching import Examiner
from cabtime_levels.forklift.tasks.pedestrians import Footprint, is_moving
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Watcher

RULES = Rules()

SAME_ENCOUNTER = 3.0  # s

# A driver leaves a blind corner this many times its radius behind before it counts again.
CLEAR_OF_CORNER = 1.5


@RULES.add("safety")
def hit_pedestrian(judging: Examiner) -> Watcher:
    """The truck, its forks or its load touch someone as it moves."""
    people, down = judging.level.world.pedestrians, 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal down
        before, down = down, sum(sample[person.struck] for person in people)
        return N_("Hit a pedestrian") if down > before else None

    return watch


@RULES.add("safety")
def near_pedestrian(judging: Examiner, *, gap_m: float = 1.0) -> Watcher:
    """The truck moves with less than this clear space between it and someone on foot."""
    footprint = Footprint(judging.level.machine, judging.level.world)

    def watch(sample: Sample) -> str | None:
        near = is_moving(sample) and footprint.nearest(sample, gap_m) < gap_m
        return N_("Drove within {gap} of a pedestrian").format(gap=f"{gap_m:.1f} m") if near else None

    return Episode(watch, SAME_ENCOUNTER)


@RULES.add("safety")
def fast_near_pedestrian(judging: Examiner, *, gap_m: float = 3.0, speed_kmh: float = 6.0) -> Watcher:
    """The truck goes faster than a brisk walk with someone on foot this near."""
    footprint = Footprint(judging.level.machine, judging.level.world)

    def watch(sample: Sample) -> str | None:
        fast = abs(sample["speed_m_s"]) > speed_kmh * KMH and footprint.nearest(sample, gap_m) < gap_m
        return N_("Over {speed} near a pedestrian").format(speed=f"{speed_kmh:g} km/h") if fast else None

    return Episode(watch, SAME_ENCOUNTER)


@RULES.add("safety")
def no_horn(judging: Examiner, *, within_s: float = 8.0) -> Watcher:
    """The truck comes to a blind corner, and the driver has not pressed the horn within this time."""
    corners, pressed_at = judging.level.blind_corners, -math.inf
    inside = [math.dist(corner.at_m, judging.level.world.start.at_m) <= corner.radius_m for corner in corners]

    def watch(sample: Sample) -> str | None:
        nonlocal pressed_at
        pressed_at, arrived = sample.time_s if sample["horn"] else pressed_at, False
        for index, corner in enumerate(corners):
            reach = corner.radius_m * (CLEAR_OF_CORNER if inside[index] else 1)
            was_inside, inside[index] = inside[index], math.dist(corner.at_m, sample.machine[:2]) <= reach
            arrived |= inside[index] and not was_inside
        return N_("No horn at a blind corner") if arrived and sample.time_s - pressed_at > within_s else None

    return watch

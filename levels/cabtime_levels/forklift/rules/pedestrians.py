"""Driving among people on foot."""

import math
from functools import partial

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.forklift.rules.watching import Examiner, Recent, Travelled, either, unless
from cabtime_levels.forklift.tasks.pedestrians import Footprint, is_moving
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

RULES = Rules()

SAME_ENCOUNTER = 3.0  # s
CLOSING_IN = 7  # second thoughts, in which a near miss may yet turn out to be a hit
PULLING_UP = 0.25  # m
REACTION = 0.7  # s that a driver has to brake, once someone is near
BRAKING_TIME, STOPPING = 0.2, 1.5  # s over which the truck slows, and m/s² at which it is then being stopped

# A second of horn is forgiven after this many seconds of quiet.
QUIET_S = 4.0
HORN_AGAIN = 10.0  # s after which it is marked again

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
    """The truck moves with less than this clear space to someone on foot, and nothing between them.

    If they are walking, the driver has a short way in which to stop.
    """
    footprint = Footprint(judging.level.machine, judging.level.world)
    text = N_("Drove within {gap} of a pedestrian").format(gap=f"{gap_m:.1f} m")

    def near(sample: Sample, walkers: bool = True) -> str | None:
        return text if is_moving(sample) and footprint.nearest(sample, gap_m, walkers) < gap_m else None

    misses = Episode(either(partial(near, walkers=False), Travelled(judging, near, PULLING_UP)), SAME_ENCOUNTER)
    return unless(judging, ("hit_pedestrian",), SAME_ENCOUNTER, misses, rank=CLOSING_IN)


@RULES.add("safety")
def fast_near_pedestrian(judging: Examiner, *, gap_m: float = 3.0, speed_kmh: float = 6.0) -> Watcher:
    """The truck keeps on faster than a brisk walk with someone on foot this near, and nothing between them."""
    footprint, recent = Footprint(judging.level.machine, judging.level.world), Recent(BRAKING_TIME)

    def watch(sample: Sample) -> str | None:
        speeds = recent(sample, abs(sample["speed_m_s"]))
        keeps_on = speeds[-1] > speed_kmh * KMH and speeds[0] - speeds[-1] < STOPPING * BRAKING_TIME
        is_so = keeps_on and footprint.nearest(sample, gap_m) < gap_m
        return N_("Over {speed} near a pedestrian").format(speed=f"{speed_kmh:g} km/h") if is_so else None

    return Episode(Held(watch, REACTION), SAME_ENCOUNTER)


@RULES.add("safety")
def no_horn(judging: Examiner, *, within_s: float = 8.0) -> Watcher:
    """The truck comes to a blind corner, and the driver has not begun to sound the horn within this time."""
    corners, pressed_at, was_pressed = judging.level.blind_corners, -math.inf, 0.0
    inside = [math.dist(corner.at_m, judging.level.world.start.at_m) <= corner.radius_m for corner in corners]

    def watch(sample: Sample) -> str | None:
        nonlocal pressed_at, was_pressed
        if sample["horn"] > was_pressed:
            pressed_at = sample.time_s
        was_pressed, arrived = sample["horn"], False
        for index, corner in enumerate(corners):
            reach = corner.radius_m * (CLEAR_OF_CORNER if inside[index] else 1)
            was_inside, inside[index] = inside[index], math.dist(corner.at_m, sample.machine[:2]) <= reach
            arrived |= inside[index] and not was_inside
        return N_("No horn at a blind corner") if arrived and sample.time_s - pressed_at > within_s else None

    return watch


@RULES.add("safety")
def horn_held(judging: Examiner, *, time_s: float = 3) -> Watcher:
    """The horn sounds for that long with hardly a break, and so warns nobody. It is marked again if it goes on."""
    sounded = time = 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal sounded, time
        seconds, time = sample.time_s - time, sample.time_s
        if sample["horn_sounding"]:
            sounded += seconds
        else:
            sounded -= math.copysign(min(seconds / QUIET_S, abs(sounded)), sounded)
        if sounded <= time_s:
            return None
        sounded = time_s - HORN_AGAIN
        return N_("Held the horn down")

    return watch

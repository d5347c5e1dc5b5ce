"""How the truck is driven from place to place."""

import math
from collections import deque

from cabtime_core.declaration import FAULT
from cabtime_core.geometry import wrap_angle
from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.watching import (
    Examiner,
    Lasting,
    Notebook,
    Recent,
    Travelled,
    clearance,
    either,
    onlooker,
    unless,
)
from cabtime_levels.forklift.tasks.goals import Inspect
from cabtime_levels.forklift.tasks.pedestrians import someone_in_the_way
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

RULES = Rules()

SAME_SPELL = 3.0  # s for which a lasting fault must end, to be marked again
SAME_TRIP = 15.0  # s
BRAKING_TIME = 0.5  # s over which deceleration is measured
HANDLED_HERE = 1.0  # m
ALARM = 4.0  # s after something fails, in which an emergency stop is right
STACKING_PACE = 1.2  # m/s, above which a raised load is travelling even at a stack
SQUARING_UP = math.radians(25)  # A raised load may be turned that far, to square it to its place.

# How far [m] a lasting danger goes before it is marked again, and a lasting bad habit.
DANGER_AGAIN, HABIT_AGAIN = 3.0, 15.0


@RULES.add("safety")
def raised_travel(judging: Examiner, *, height_m: float = 1.5, distance_m: float = 2) -> Watcher:
    """With a load above that height, the truck travels that far away from a stack, or turns anywhere."""
    see = onlooker(judging)
    heading: float | None = None  # as the load went up, or as its turn was last marked

    def raised(sample: Sample) -> str | None:
        is_so = see(sample).carried and clearance(judging, sample) > height_m
        return N_("Travelled with the load raised high") if is_so else None

    def turned(sample: Sample) -> str | None:
        nonlocal heading
        if not raised(sample):
            heading = None
        elif heading is None:
            heading = sample.machine.heading
        elif abs(wrap_angle(sample.machine.heading - heading)) > SQUARING_UP:
            heading = sample.machine.heading
            return N_("Turned with the load raised high")
        return None

    def rushed(sample: Sample) -> str | None:
        return raised(sample) if see(sample).speed > STACKING_PACE and see(sample).at_stack else None

    travelled = Lasting(judging, raised, distance_m, DANGER_AGAIN, spares_stacks=True)
    return either(travelled, Travelled(judging, rushed, distance_m / 2), Episode(turned, SAME_SPELL))


@RULES.add("safety")
def forks_high(judging: Examiner, *, height_m: float = 0.5, distance_m: float = 2) -> Watcher:
    """Away from a stack, the truck travels that far with the forks or the pallet more than that off the ground."""

    def high(sample: Sample) -> str | None:
        return N_("Travelled with the forks too high") if clearance(judging, sample) > height_m else None

    watch = Lasting(judging, high, distance_m, DANGER_AGAIN, spares_stacks=True)
    return unless(judging, ("raised_travel",), SAME_TRIP, watch)


@RULES.add("safety")
def forks_low(judging: Examiner, *, height_m: float = 0.05, distance_m: float = 3) -> Watcher:
    """Away from a stack, the truck travels that far with the forks or the pallet less than that off the ground."""

    def low(sample: Sample) -> str | None:
        return N_("Travelled with the forks too low") if clearance(judging, sample) < height_m else None

    return Lasting(judging, low, distance_m, HABIT_AGAIN, spares_stacks=True)


@RULES.add("safety")
def travel_tilt(judging: Examiner, *, back_deg: float = 2, distance_m: float = 3) -> Watcher:
    """Away from a stack, a load is carried that far with less back tilt than that."""
    see = onlooker(judging)

    def upright(sample: Sample) -> str | None:
        is_so = see(sample).carried and sample["tilt_rad"] > -math.radians(back_deg)
        return N_("Carried a load without tilting back") if is_so else None

    return Lasting(judging, upright, distance_m, HABIT_AGAIN, spares_stacks=True)


@RULES.add("safety")
def speeding(judging: Examiner, *, limit_kmh: float = 10, margin_kmh: float = 1, time_s: float = 1) -> Watcher:
    """The truck is over the site's limit by more than the margin, for that long."""
    most, text = (limit_kmh + margin_kmh) * KMH, N_("Over the site limit of {limit:g} km/h").format(limit=limit_kmh)

    def fast(sample: Sample) -> str | None:
        return text if abs(sample["speed_m_s"]) > most else None

    allowed = most * time_s
    return either(Episode(Held(fast, time_s), SAME_SPELL), Lasting(judging, fast, allowed + HABIT_AGAIN, HABIT_AGAIN))


def limit_kmh(level: ForkliftLevel, sample: Sample) -> float | None:
    """The site's speed limit, if the rubric has one."""
    mark = level.rubric.rules.get("speeding")
    return mark.thresholds["limit_kmh"] if mark else None


@RULES.add("care")
def harsh_braking(judging: Examiner, *, deceleration_m_s2: float = 3) -> Watcher:
    """The brakes slow the truck harder than that, over half a second.

    An emergency stop is right: for someone in the way, when something has just failed, and to try the brakes.
    """
    see, level, speeds = onlooker(judging), judging.level, Recent(BRAKING_TIME)
    faults = [FAULT + name for name in level.known_faults]
    samples: deque[Sample] = deque()

    def harsh(sample: Sample) -> str | None:
        recent = speeds(sample, see(sample).speed)
        braking = sample["brake"] or sample["parking_brake"]
        return N_("Braked harshly") if braking and recent[0] - recent[-1] > deceleration_m_s2 * BRAKING_TIME else None

    def is_emergency(sample: Sample) -> bool:
        goal = None if judging.progress.current is None else level.goals[judging.progress.current]
        is_test = isinstance(goal, Inspect) and goal.item == "brakes"
        has_failed = any(sample[fault] > samples[0][fault] for fault in faults)
        return is_test or has_failed or someone_in_the_way(level.world, sample, see(sample).rolling)

    stops = Episode(harsh, SAME_SPELL)

    def needless(sample: Sample) -> str | None:
        samples.append(sample)
        if samples[0].time_s < sample.time_s - ALARM:
            samples.popleft()
        return text if (text := stops(sample)) and not is_emergency(sample) else None

    return unless(judging, ("collision", "violent_collision", "racking_damage"), 1.0, needless, rank=4)


@RULES.add("care")
def against_brake(judging: Examiner, *, time_s: float = 1) -> Watcher:
    """The accelerator is down for that long in gear, with the parking brake on."""

    def straining(sample: Sample) -> str | None:
        is_so = sample["parking_brake"] and sample["direction"] and sample["throttle"]
        return N_("Drove against the parking brake") if is_so else None

    return Episode(Held(straining, time_s), SAME_SPELL)


@RULES.add("efficiency")
def shunt(judging: Examiner, *, least_m: float = 0.3, most_m: float = 3) -> Watcher:
    """The truck goes back the way it came by between these distances, only to try again, with no load handled."""
    see = onlooker(judging)
    way, began, handled_at, carried, may_shunt = 0, 0.0, -math.inf, None, False

    def watch(sample: Sample) -> str | None:
        nonlocal way, began, handled_at, carried, may_shunt
        now = see(sample)
        if now.carried is not carried:
            carried, handled_at = now.carried, now.odometer
        if now.way in (0, way):
            return None
        shunted = may_shunt and least_m <= now.odometer - began <= most_m and handled_at < began - HANDLED_HERE
        # Neither the first move nor the second try itself is a shunt, nor the rest of a move after a tiny correction.
        may_shunt = bool(way) and not shunted and now.odometer - began >= least_m
        way, began = now.way, now.odometer
        return N_("Shunted to try again") if shunted else None

    return watch


@RULES.add("precision")
def off_course(judging: Examiner) -> Watcher:
    """A goal does not count: part of the way to it was left out, or a load is not where it should be by then."""
    notebook = judging.shared(Notebook)

    def refused(sample: Sample) -> str | None:
        text, notebook.refusal = notebook.refusal, None
        return text

    return Episode(refused, SAME_TRIP)


def _uphill(level: ForkliftLevel, sample: Sample, least_percent: float) -> float | None:
    """On a slope that steep, the angle [rad] between the truck's heading and straight up it."""
    truck = sample.machine
    slopes = [slab for slab in level.world.slabs if abs(slab.slope) * 100 >= least_percent]
    for slab in slopes:
        if 0 < slab.height_at(truck.x, truck.y) == level.world.height_at(truck.x, truck.y):
            return abs(wrap_angle(truck.heading - slab.pose.heading + math.pi * (slab.slope < 0)))
    return None


@RULES.add("safety")
def ramp_turn(judging: Examiner, *, slope_percent: float = 5, across_deg: float = 20) -> Watcher:
    """On a slope that steep, the truck stands further than that from straight up or down."""

    def across(sample: Sample) -> str | None:
        angle = _uphill(judging.level, sample, slope_percent)
        is_so = angle is not None and min(angle, math.pi - angle) > math.radians(across_deg)
        return N_("Turned on a ramp") if is_so else None

    return either(Episode(across, SAME_TRIP), Lasting(judging, across, DANGER_AGAIN, DANGER_AGAIN))


@RULES.add("safety")
def ramp_direction(judging: Examiner, *, slope_percent: float = 5, distance_m: float = 2.5) -> Watcher:
    """On a slope that steep, the truck travels that far with its load facing downhill, or its empty forks uphill."""
    see = onlooker(judging)

    def wrong(sample: Sample) -> str | None:
        if (angle := _uphill(judging.level, sample, slope_percent)) is None:
            return None
        if see(sample).carried:
            return N_("Load facing downhill") if angle > math.pi / 2 else None
        return N_("Empty forks facing uphill") if angle < math.pi / 2 else None

    return unless(judging, ("ramp_turn",), SAME_TRIP, Lasting(judging, wrong, distance_m, DANGER_AGAIN))

"""What a level gives a driver the chance of. Each function takes a level that has been dealt."""

import math
from itertools import accumulate, pairwise
from typing import Any

from cabtime_core.units import GRAVITY, KN
from cabtime_levels.rail import goals
from cabtime_levels.rail.cues import SignalCue
from cabtime_levels.rail.level import RailLevel

# A run of this length [m] has room for a detour, or for a habit to show several times.
LONG_RUN_M = 1500.0
# A train that is the first of these [m] from any stand is too fast to stop within the second.
AT_SPEED_M, TOO_NEAR_M = 300.0, 20.0


def is_driven(level: RailLevel) -> bool:
    return bool(level.goals) and not level.world.hold_speed


def has(level: RailLevel, kind: str) -> bool:
    return is_driven(level) and any(goal.kind == kind and not goal.optional for goal in level.goals)


def end_m(level: RailLevel) -> float:
    """The furthest that the duty takes the train."""
    marks = (level.mark_m(goal) for goal in level.goals if not goal.optional)
    blocks = (level.cue_places(cue)[cue.name[0]] for cue in level.cues if cue.kind == "obstruction")
    return max(place for place in (level.world.start_m, *marks, *blocks) if place is not None)


def is_long(level: RailLevel) -> bool:
    return is_driven(level) and end_m(level) - level.world.start_m > LONG_RUN_M


def can_set_back(level: RailLevel) -> bool:
    """Early in a long run: it could push its train back up any fall there."""
    train = level.machine
    early = (segment for start, segment in segments(level) if start < level.world.start_m + LONG_RUN_M)
    fall = -min(segment.gradient_permille for segment in early) / 1000 if is_long(level) else math.inf
    return 2 * fall * train.mass_kg * GRAVITY < train.starting_effort_kn * KN


def segments(level: RailLevel) -> list[tuple[float, Any]]:
    """Those of the track that the duty runs over, each with the distance at which it starts."""
    every = level.world.track.segments
    starts = accumulate((each.length_m for each in every), initial=0.0)
    pairs = zip(starts, every, strict=False)
    return [(start, each) for start, each in pairs if level.world.start_m - each.length_m < start < end_m(level)]


def has_limits(level: RailLevel) -> bool:
    """And a train that can break them."""
    limits = [limit.limit_kmh for limit in level.world.speed_limits if limit.from_m < end_m(level)]
    return is_long(level) and bool(limits) and min(limits) < level.machine.top_speed_kmh


def has_signaller(level: RailLevel) -> bool:
    return is_driven(level) and level.world.rule_book is not None


def has_obstruction(level: RailLevel) -> bool:
    return has(level, "stop_short") and any(cue.kind == "obstruction" for cue in level.cues)


def meets_a_red(level: RailLevel) -> bool:
    """One that stays so until the train is near, after a run long enough to gather speed."""
    cues = [cue for cue in level.cues if isinstance(cue, SignalCue) and not (cue.at_m or cue.before_m or cue.at_s)]
    places = (level.cue_places(cue)[cue.name[0]] for cue in cues if cue.until is None)
    return is_driven(level) and any(level.world.start_m + LONG_RUN_M < place < end_m(level) for place in places)


def meets_a_failed_signal(level: RailLevel) -> bool:
    return has_signaller(level) and any(cue.kind == "signal" and cue.order == "failed" for cue in level.cues)


def cannot_stop_for_a_red(level: RailLevel) -> bool:
    """One goes back just before the train, well clear of any place where the duty has it stand."""
    cues = (cue for cue in level.cues if isinstance(cue, SignalCue) and not (cue.at_m or cue.at_s or cue.delay_s))
    late = (cue for cue in cues if cue.before_m and cue.before_m[0] <= TOO_NEAR_M and not cue.until)
    places = (level.cue_places(cue)[cue.name[0]] for cue in late)
    stands = [level.world.start_m, end_m(level), *(level.station(stop).stop_m for stop in stops(level))]
    clear = (place for place in places if all(abs(place - stand) > AT_SPEED_M for stand in stands))
    return is_driven(level) and any(level.world.start_m < place < end_m(level) for place in clear)


def stops(level: RailLevel) -> list[goals.Stop]:
    """The required ones that the train has to be driven to."""
    every = (goal for goal in level.goals if isinstance(goal, goals.Stop) and not goal.optional)
    return [stop for stop in every if level.station(stop).stop_m > level.world.start_m + stop.tolerance_m]


def runs_non_stop(level: RailLevel) -> bool:
    """For a long run, somewhere."""
    places = [level.world.start_m, *(level.station(stop).stop_m for stop in stops(level)), end_m(level)]
    return any(there - here > LONG_RUN_M for here, there in pairwise(places))


def calls_on_the_way(level: RailLevel) -> bool:
    return is_driven(level) and len(stops(level)) > 1


def has_passengers(level: RailLevel) -> bool:
    return is_driven(level) and any(stop.doors for stop in stops(level))


def is_timed(level: RailLevel) -> bool:
    return is_driven(level) and any(stop.arrive_s is not None for stop in stops(level))

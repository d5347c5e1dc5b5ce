"""When a rail level's goals are met and its rules are broken."""

import math
from functools import partial

from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.goals import RailGoal, Stop
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rules import Judging, Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Held, Watcher

STANDSTILL = 0.05  # m/s

# A speed that hovers at the margin, or a handle thrown twice in one stop, is one fault within this time [s].
LAPSE_GAP = 5.0


RULES = Rules()


@RULES.add(None)
def precise_stop(judging: Judging[RailLevel]) -> Watcher:
    """The train stands right on a mark."""
    level = judging.level
    stops = (goal for goal in level.goals if isinstance(goal, Stop))
    return _once_each([_standing(level, stop, stop.precise_m, "Right on the mark") for stop in stops])


@RULES.add("precision")
def overshoot(judging: Judging[RailLevel]) -> Watcher:
    """The train runs past a mark at which it has not yet made its stop."""
    return _once_each([Overshoot(judging, goal) for goal in judging.level.goals if isinstance(goal, Stop)])


@RULES.add("safety")
def overspeed(judging: Judging[RailLevel], *, margin_kmh: float = 3) -> Watcher:
    """The train is over the limit by more than the margin."""
    return Episode(partial(_speeding, judging.level, margin_kmh), LAPSE_GAP)


@RULES.add("care")
def emergency_brake(judging: Judging[RailLevel]) -> Watcher:
    """The emergency brake is on while the train moves."""
    return Episode(_emergency, LAPSE_GAP)


@RULES.add("safety")
def collision(judging: Judging[RailLevel]) -> Watcher:
    """The train hits something."""
    return Episode(_collision, SCRAPE_GAP)


@RULES.add("safety")
def gauging(judging: Judging[RailLevel]) -> Watcher:
    """A body fouls a gauging gate."""
    return Episode(_fouling, SCRAPE_GAP)


@RULES.add("safety")
def derailment(judging: Judging[RailLevel]) -> Watcher:
    """A wheel leaves the rails."""
    return Episode(_derailed, math.inf)


def limit_kmh(level: RailLevel, sample: Sample) -> float | None:
    """A limit holds until the tail has cleared it."""
    front = sample["distance_m"]
    return level.world.limit_kmh(front - level.machine.length_m, front)


class Overshoot:
    """The train runs past a mark at which it has not yet made its stop."""

    def __init__(self, judging: Judging[RailLevel], stop: Stop) -> None:
        self._too_far, self._station = judging.level.mark_m(stop) + stop.tolerance_m, stop.station
        self._stopping = goal_watcher(stop, judging)
        self._stopped = False

    def __call__(self, sample: Sample) -> str | None:
        self._stopped = self._stopped or self._stopping(sample) is not None
        return (
            f"Ran past the mark at {self._station}"
            if not self._stopped and sample["distance_m"] > self._too_far
            else None
        )


def goal_watcher(goal: RailGoal, judging: Judging[RailLevel]) -> Watcher:
    if isinstance(goal, Stop):
        return _standing(judging.level, goal, goal.tolerance_m, goal.station)
    return lambda sample: f"Reached {goal.distance_m:g} m" if sample["distance_m"] >= goal.distance_m else None


def _standing(level: RailLevel, stop: Stop, within: float, title: str) -> Watcher:
    mark = level.mark_m(stop)

    def at_the_mark(sample: Sample) -> str | None:
        past = sample["distance_m"] - mark
        if abs(past) > within or abs(sample["speed_m_s"]) > STANDSTILL:
            return None
        return f"{title}: {abs(past):.1f} m {'long' if past > 0 else 'short'}"

    return Held(at_the_mark, stop.dwell_s)


def _once_each(conditions: list[Watcher]) -> Watcher:
    def first_to_speak(sample: Sample) -> str | None:
        for condition in conditions:
            if text := condition(sample):
                conditions.remove(condition)
                return text
        return None

    return first_to_speak


def _speeding(level: RailLevel, margin_kmh: float, sample: Sample) -> str | None:
    limit = limit_kmh(level, sample)
    over = limit is not None and abs(sample["speed_m_s"]) / KMH > limit + margin_kmh
    return f"Over the {limit:g} km/h limit" if over else None


def _emergency(sample: Sample) -> str | None:
    return "Emergency brake" if sample["emergency_brake"] and abs(sample["speed_m_s"]) > STANDSTILL else None


def _collision(sample: Sample) -> str | None:
    obstacles = (contact.other for contact in sample.contacts if contact.other not in (FLOOR, MACHINE))
    return next((f"Hit the {obstacle.replace('_', ' ')}" for obstacle in obstacles), None)


def _fouling(sample: Sample) -> str | None:
    return "Fouled a gauging gate" if sample["gauge_clearance_m"] < 0 else None


def _derailed(sample: Sample) -> str | None:
    return f"Derailed at {abs(sample['speed_m_s']) / KMH:.0f} km/h" if sample["derailed"] else None

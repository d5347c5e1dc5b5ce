"""The rules of a passenger train: marks, doors, the timetable and comfort."""

import math
from collections import deque
from collections.abc import Callable

from cabtime_core.language import N_
from cabtime_core.progress import Progress
from cabtime_core.rail.conditions import POWER_CUTS
from cabtime_core.sample import Sample
from cabtime_levels.rail.duty import SHORT_OVERRUN_M, Duty
from cabtime_levels.rail.goals import Stop
from cabtime_levels.rail.hazards import Hazards
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import STANDSTILL, is_standing, is_unbraked
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Examiner
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

# Passengers feel the acceleration over this long [s], and a stop by its last half metre a second.
FELT_OVER, LAST_SPEED = 1.0, 0.5
# A train that creeps this far [m], with its doors open or before its time, has moved off too.
CREEP_M = 2.0

RULES = Rules()


class _Served(dict[int, bool]):
    """The stops at which the train has stood, with its doors open if need be, and whether that was at the mark.

    Without doors, a stand off the mark is a call only if it lasts the dwell.
    """

    def __init__(self, level: RailLevel) -> None:
        super().__init__()
        self._moved_s = 0.0
        self._stops = [
            (index, goal, level.station(goal)) for index, goal in enumerate(level.goals) if goal.kind == "stop"
        ]

    def see(self, sample: Sample, progress: Progress) -> float | None:
        """How far [m] past its mark the train is, while it serves the next stop."""
        if not is_standing(sample):
            self._moved_s = sample.time_s
            return None
        settled = progress.settled
        for index, stop, station in self._stops:
            if not (settled[index] or stop.optional):
                past = sample["distance_m"] - station.stop_m
                there = abs(past) <= SHORT_OVERRUN_M or (past < 0 and sample["train_rear_m"] >= station.platform[0])
                if not there or (stop.doors and sample["doors_open"] < 1):
                    return None
                at_the_mark = abs(past) <= stop.tolerance_m
                if at_the_mark or stop.doors or sample.time_s - self._moved_s >= stop.dwell_s:
                    self[index] = self.get(index, False) or at_the_mark
                return past
        return None


def _at_each_stop(judging: Examiner, watcher: Callable[[Stop, float], Watcher], once_met: bool = False) -> Watcher:
    """Lets each stop's watcher speak once: while that stop is the goal, or else `once_met`."""
    level = judging.level
    stops = ((index, goal) for index, goal in enumerate(level.goals) if isinstance(goal, Stop))
    watchers = {index: watcher(stop, level.station(stop).stop_m) for index, stop in stops}

    def current(sample: Sample) -> str | None:
        progress = judging.progress
        for index, watch in watchers.items():
            if (progress.met[index] if once_met else index == progress.current) and (text := watch(sample)):
                del watchers[index]
                return text
        return None

    return current


def _in_ordinary_running(judging: Examiner, watcher: Watcher) -> Watcher:
    """Silent during and just after an emergency or a safety system's braking, which other rules judge."""
    hazards, quiet_until = judging.shared(Hazards), 0.0

    def unless_forced(sample: Sample) -> str | None:
        nonlocal quiet_until
        forced = (
            sample["protection"] or sample["emergency_brake"] or POWER_CUTS[int(sample["power_cut"])] == "emergency"
        )
        if hazards.see(sample).is_emergency or forced:
            quiet_until = sample.time_s + 2 * FELT_OVER
        text = watcher(sample)
        return text if sample.time_s >= quiet_until else None

    return unless_forced


@RULES.add(None)
def precise_stop(judging: Examiner) -> Watcher:
    """The train has been brought to a stand right on a mark. Beginning on one earns nothing."""

    def watcher(stop: Stop, mark: float) -> Watcher:
        def on_the_mark(sample: Sample) -> str | None:
            right = abs(sample["distance_m"] - mark) <= stop.precise_m and is_standing(sample)
            return N_("Right on the mark") if right else None

        began_there = abs(judging.level.world.start_m - mark) <= stop.precise_m
        return (lambda sample: None) if began_there else Held(on_the_mark, stop.dwell_s)

    return _at_each_stop(judging, watcher)


def _stands_past(judging: Examiner, text: str, least_m: float, most_m: float) -> Watcher:
    """The train stands, having gone between these distances beyond the tolerance of the current stop."""
    duty = judging.shared(Duty)

    def watcher(stop: Stop, mark: float) -> Watcher:
        furthest = 0.0

        def beyond(sample: Sample) -> str | None:
            nonlocal furthest
            furthest = max(furthest, sample["distance_m"] - mark - stop.tolerance_m)
            if not least_m < furthest <= most_m or sample["speed_m_s"] > STANDSTILL:
                return None
            return None if duty.lies_behind(judging.progress.current) else text.format(station=stop.station)

        return beyond

    return _at_each_stop(judging, watcher)


@RULES.add("precision")
def overshoot(judging: Examiner) -> Watcher:
    """The train comes to a stand beyond a mark at which it has not yet made its stop."""
    most_m = SHORT_OVERRUN_M if "overrun" in judging.level.rubric.rules else math.inf
    return _stands_past(judging, N_("Ran past the mark at {station}"), 0.0, most_m)


@RULES.add("safety")
def overrun(judging: Examiner) -> Watcher:
    """The same, so far beyond that it may not set back unasked."""
    return _stands_past(judging, N_("Overran the platform at {station}"), SHORT_OVERRUN_M, math.inf)


@RULES.add("precision", settles="met")
def irregular_call(judging: Examiner) -> Watcher:
    """Passengers board with the train off its mark, or it goes on after a stop that was off the mark or too short."""
    served, duty = judging.shared(_Served), judging.shared(Duty)
    since_s = 0.0

    def irregular(sample: Sample) -> str | None:
        nonlocal since_s
        index, off_m = judging.progress.current, served.see(sample, judging.progress)
        since_s = sample.time_s if off_m is None else since_s
        if index is None or index not in served or not isinstance(stop := judging.level.goals[index], Stop):
            return None
        if stop.doors and abs(off_m or 0.0) > stop.tolerance_m and sample.time_s - since_s >= stop.dwell_s:
            return N_("Called at {station} off the mark").format(station=stop.station)
        if sample["speed_m_s"] <= 0 or duty.goes_either_way(index, sample):
            return None
        past = duty.past_m(index, sample) or 0.0
        if served[index]:
            return N_("Cut the stop at {station} short").format(station=stop.station) if past > 0 else None
        return N_("Called at {station} off the mark").format(station=stop.station) if past > SHORT_OVERRUN_M else None

    return irregular


@RULES.add("precision", settles="missed")
def failed_to_call(judging: Examiner) -> Watcher:
    """The train leaves a station behind with no stop there, or without having opened its doors."""
    served, duty = judging.shared(_Served), judging.shared(Duty)

    def failed(sample: Sample) -> str | None:
        index = judging.progress.current
        if index is None or index in served or not isinstance(stop := judging.level.goals[index], Stop):
            return None
        text = N_("Failed to call at {station}")
        return text.format(station=stop.station) if duty.has_left_behind(index, sample) else None

    return failed


@RULES.add("efficiency")
def late(judging: Examiner, *, margin_s: float = 30) -> Watcher:
    """The train is not standing at a station by this long after the timetable's time."""

    def watcher(stop: Stop, mark: float) -> Watcher:
        due = math.inf if stop.arrive_s is None else stop.arrive_s + margin_s

        def overdue(sample: Sample) -> str | None:
            nonlocal due
            if sample.time_s > due:
                return N_("Late at {station}").format(station=stop.station)
            if abs(sample["distance_m"] - mark) <= stop.tolerance_m and is_standing(sample):
                due = math.inf
            return None

        return overdue

    return _at_each_stop(judging, watcher)


@RULES.add("precision")
def early_departure(judging: Examiner, *, margin_s: float = 2) -> Watcher:
    """The train leaves a station before the timetable's time, by more than the margin."""

    def watcher(stop: Stop, mark: float) -> Watcher:
        text, due = N_("Left {station} early").format(station=stop.station), (stop.depart_s or 0.0) - margin_s
        stood_at = math.inf

        def leaving(sample: Sample) -> str | None:
            nonlocal stood_at
            stood_at = sample["distance_m"] if stood_at == math.inf else stood_at
            crept = sample["distance_m"] > stood_at + CREEP_M
            return text if sample.time_s < due and (crept or sample["speed_m_s"] > LAST_SPEED) else None

        return leaving

    return _at_each_stop(judging, watcher, once_met=True)


@RULES.add("safety")
def doors(judging: Examiner, *, margin_m: float = 2) -> Watcher:
    """The doors are open while the train moves, or while it overhangs the platform by more than the margin."""
    platforms = [station.platform for station in judging.level.world.stations]
    shut_at = judging.level.world.start_m

    def unsafe(sample: Sample) -> str | None:
        nonlocal shut_at
        if not sample["doors_open"]:
            shut_at = sample["distance_m"]
            return None
        if abs(sample["speed_m_s"]) > LAST_SPEED or abs(sample["distance_m"] - shut_at) > CREEP_M:
            return N_("Moved with the doors open")
        rear, front = sample["train_rear_m"] + margin_m, sample["train_front_m"] - margin_m
        alongside = any(start <= rear and front <= end for start, end in platforms)
        return None if alongside else N_("Opened the doors off the platform")

    return Episode(unsafe, LAPSE_GAP)


@RULES.add("safety")
def unbraked_stand(judging: Examiner, *, for_s: float = 5) -> Watcher:
    """The doors have stood open for this long with no brake applied, on a train that does not hold itself."""

    def unbraked(sample: Sample) -> str | None:
        unsafe = sample["doors_open"] == 1 and is_unbraked(judging.level.machine, sample)
        return N_("Doors open with no brake on") if unsafe else None

    return Episode(Held(unbraked, for_s), LAPSE_GAP)


@RULES.add("care")
def discomfort(judging: Examiner, *, acceleration_m_s2: float = 1.0) -> Watcher:
    """Over one second, the speed changes faster than standing passengers can bear, short of an emergency."""
    recent: deque[tuple[float, float]] = deque()

    def harsh(sample: Sample) -> str | None:
        recent.append((time_s := sample.time_s, speed := sample["speed_m_s"]))
        if time_s - recent[0][0] < FELT_OVER:
            return None
        then, before = recent.popleft()
        return N_("Passengers thrown about") if abs(speed - before) > acceleration_m_s2 * (time_s - then) else None

    return Episode(_in_ordinary_running(judging, harsh), LAPSE_GAP)


@RULES.add("care")
def jolt(judging: Examiner, *, deceleration_m_s2: float = 0.7) -> Watcher:
    """The train comes to rest with its service brake still hard on, short of an emergency."""
    last_moving = -math.inf

    def jolted(sample: Sample) -> str | None:
        nonlocal last_moving
        if abs(sample["speed_m_s"]) > LAST_SPEED:
            last_moving = sample.time_s
        sudden = is_standing(sample) and (sample.time_s - last_moving) * deceleration_m_s2 < LAST_SPEED - STANDSTILL
        return N_("Stopped with a jolt") if sudden else None

    return Episode(_in_ordinary_running(judging, jolted), LAPSE_GAP)

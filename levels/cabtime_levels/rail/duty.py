"""Which way a duty sends the train, how far it may set back unasked, and when it has left a goal behind."""

import math
from collections.abc import Iterator

from cabtime_core.sample import Sample
from cabtime_levels.rail import goals
from cabtime_levels.rail.level import RailLevel

# A train that stands no further than this [m] past its mark may set back unasked. The move may be a little longer.
SHORT_OVERRUN_M, SHORT_SET_BACK_M = 50.0, 60.0
# A shunting duty may move either way this far [m] from its hand switches and its wagons.
SHUNTING_LIMIT_M = 500.0
# Buffers are pressed together to uncouple, wherever that is done, by setting back no further than this [m].
EASING_UP_M = 20.0


class Duty:
    """Goals are known by their numbers, from 0."""

    def __init__(self, level: RailLevel) -> None:
        self._level, world = level, level.world
        self._shunts = any(isinstance(goal, goals.Couple | goals.Uncouple | goals.SetSwitch) for goal in level.goals)
        self._yard = [switch.at_m for switch in world.switches if switch.hand] + [cut.front_m for cut in world.cuts]
        self._ends = [self._end_m(goal) for goal in level.goals]
        self._next_places = [self._next_place_m(index) for index in range(len(level.goals))]
        self._backward = set(self._backward_goals())

    def lies_behind(self, goal: int | None) -> bool:
        """Whether the duty itself sends the train back to a goal, from the one before."""
        return goal in self._backward

    def goes_either_way(self, goal: int | None, sample: Sample) -> bool:
        """In shunting, toward a goal that lies behind, and where there is no duty at all."""
        if not self._level.goals or self.lies_behind(goal):
            return True
        low, high = sample["train_rear_m"] - SHUNTING_LIMIT_M, sample["train_front_m"] + SHUNTING_LIMIT_M
        return self._shunts and any(low <= place <= high for place in self._yard)

    def past_m(self, goal: int, sample: Sample) -> float | None:
        """How far the train is beyond the last place at which it could meet a goal that has a place to stand."""
        end, stands = self._ends[goal], isinstance(self._level.goals[goal], goals.Stand)
        return None if end is None else sample["train_front_m" if stands else "distance_m"] - end

    def needs_authority(self, goal: int, sample: Sample) -> bool:
        """Whether the signaller must be asked before the train sets back to a goal."""
        return (self.past_m(goal, sample) or 0.0) > SHORT_OVERRUN_M and not self.goes_either_way(goal, sample)

    def is_short_set_back(self, goal: int | None, from_m: float, to_m: float) -> bool:
        """Of the train's front: along a platform, back to where it is to stand, or to ease the couplers."""
        if goal is not None and isinstance(self._level.goals[goal], goals.Uncouple) and from_m - to_m <= EASING_UP_M:
            return True
        places = [(station.platform[0], station.stop_m) for station in self._level.world.stations]
        if goal is not None and isinstance(own := self._level.goals[goal], goals.Stand):
            places.append((own.from_m, own.to_m))
        elif goal is not None and isinstance(own, goals.Stop):
            places.append((self._level.station(own).platform[0], self._level.station(own).stop_m + own.tolerance_m))
        there = (
            low <= to_m and from_m <= high + SHORT_SET_BACK_M and min(from_m, high) - to_m <= SHORT_SET_BACK_M
            for low, high in places
        )
        return any(there)

    def has_left_behind(self, goal: int, sample: Sample) -> bool:
        """Whether the train is too far past a goal to be let back to it, or is being driven on from it."""
        if not self.needs_authority(goal, sample):
            return False
        book, past = self._level.world.rule_book, self.past_m(goal, sample) or 0.0
        if book is None or past > book.authority.set_back_m - SHORT_OVERRUN_M:
            return True
        drives_on = sample["power"] and sample["direction"] > 0 and sample["speed_m_s"] > 0
        return bool(drives_on and past > sample["train_length_m"]) or self.has_come_to_the_next(goal, sample)

    def has_come_to_the_next(self, goal: int, sample: Sample) -> bool:
        """Whether the train has gone on from the place of the goals so far, to near that of a later one."""
        return sample["distance_m"] > self._next_places[goal] and not self.goes_either_way(goal, sample)

    def _backward_goals(self) -> Iterator[int]:
        level, before = self._level, self._level.world.start_m
        cuts = {cut.name: cut.front_m for cut in level.world.cuts}
        for index, goal in enumerate(level.goals):
            place = cuts[goal.cut] if isinstance(goal, goals.Couple) else level.mark_m(goal)
            if place is not None and not goal.optional:
                if (self._ends[index] or place) + SHORT_OVERRUN_M < before and not isinstance(goal, goals.Reach):
                    yield index
                before = place

    def _next_place_m(self, goal: int) -> float:
        level = self._level
        marks = [None if each.optional else level.mark_m(each) for each in level.goals]
        here = next((mark for mark in marks[goal::-1] if mark is not None), level.world.start_m)
        later = zip(marks[goal + 1 :], level.goals[goal + 1 :], strict=True)
        nears = (mark - SHORT_OVERRUN_M * (each.kind != "reach") for mark, each in later if mark is not None)
        return next((near for near in nears if near > here + SHORT_OVERRUN_M), math.inf)

    def _end_m(self, goal: goals.RailGoal) -> float | None:
        match goal:
            case goals.Stop():
                return self._level.station(goal).stop_m + goal.tolerance_m
            case goals.Stand():
                return goal.to_m
        return None

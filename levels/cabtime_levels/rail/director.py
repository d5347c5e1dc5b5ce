"""What happens in a rail level without the driver: it gives the level's cues, as an instructor would."""

import math
from collections.abc import Mapping

import numpy as np

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.rail.cues import AnyCue, Moment
from cabtime_levels.rail.level import RailLevel


def deal(level: RailLevel, seed: int) -> RailLevel:
    """Decides which cues happen, and draws each of their lists. Each required `stop_short` gets an obstruction."""
    random = np.random.default_rng(seed)
    dealt = {index: cue.drawn(random) for index, cue in enumerate(level.cues) if random.random() < cue.chance}
    blocks = {index for index, cue in enumerate(level.cues) if cue.kind == "obstruction" and cue.chance}
    lacking = sum(goal.kind == "stop_short" and not goal.optional for goal in level.goals) - len(blocks & dealt.keys())
    for index in random.permutation(sorted(blocks - dealt.keys()))[: max(lacking, 0)].tolist():
        dealt[index] = level.cues[index].drawn(random)
    cues = tuple(dealt[index].model_copy(update={"chance": 1.0}) for index in sorted(dealt))
    return level.model_copy(update={"cues": cues})


class _Wait:
    """Waits for a moment. Then it `changes` the controls, and the wait for the cue's end, if any, `follows`."""

    def __init__(self, moment: Moment, place: float, changes: dict[str, float], follows: "_Wait | None" = None):
        self.changes, self.follows, self._goal = changes, follows, moment.after_goal
        self._time, self._delay = (value[0] if value else 0.0 for value in (moment.at_s, moment.delay_s))
        self._place = max([-math.inf, *(moment.at_m or ()), *(place - before for before in moment.before_m or ())])
        self._due = math.inf

    def is_over(self, time_s: float, front: float, progress: Progress) -> bool:
        if front >= self._place and time_s >= self._time and (not self._goal or progress.settled[self._goal - 1]):
            self._due = min(self._due, time_s + self._delay)
        return time_s >= self._due


class Director:
    """Is shown each sample of a dealt level, and returns the faults and world controls to change."""

    def __init__(self, level: RailLevel, seed: int) -> None:
        self._waits = [self._wait_for(cue, level.cue_places(cue).get(cue.name[0], 0.0)) for cue in level.cues]

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        changes: dict[str, float] = {}
        time_s, front = sample.time_s, sample["distance_m"]
        for wait in [wait for wait in self._waits if wait.is_over(time_s, front, progress)]:
            changes |= wait.changes
            self._waits.remove(wait)
            self._waits += [wait.follows] if wait.follows else []
        # A train without the equipment cannot have its fault.
        return changes and {name: value for name, value in changes.items() if name in sample.declaration.columns}

    @staticmethod
    def _wait_for(cue: AnyCue, place: float) -> _Wait:
        changes = cue.controls()
        undone = dict.fromkeys(list(changes)[:1], 0.0)
        return _Wait(cue, place, changes, _Wait(cue.until, place, undone) if cue.until else None)

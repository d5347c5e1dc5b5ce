"""What the signaller has been told about the brakes."""

import math

from cabtime_core.declaration import FAULT
from cabtime_core.progress import Progress
from cabtime_core.rail.rule_book import REPORTS
from cabtime_core.sample import Sample
from cabtime_levels.rail.duty import SHORT_OVERRUN_M
from cabtime_levels.rail.goals import BrakeStep, Report, Stop
from cabtime_levels.rail.level import RailLevel

# A call that is not answered this long [s] after the rule book's time was never put through.
LOST_CALL_S = 0.5


class Reports:
    """Is shown the samples in order. A call carries the finding that was chosen as it was made.

    One made during the brake test, or at the stop before it, is kept until its `report` goal is due.
    """

    def __init__(self, level: RailLevel) -> None:
        self._level, book = level, level.world.rule_book
        self._answered_within_s = (book.authority.reply_s if book else 0.0) + LOST_CALL_S
        self._told = {index: set[str]() for index, goal in enumerate(level.goals) if isinstance(goal, Report)}
        self._pressed, self._answers, self._called_s, self._finding = 0.0, 0.0, -math.inf, 0

    def see(self, sample: Sample, progress: Progress) -> None:
        if not self._told:
            return
        if sample["calls_answered"] > self._answers:
            for index, told in self._told.items():
                if self._finding and self._is_at_hand(index, sample, progress):
                    told.add(REPORTS[self._finding])
            self._called_s = -math.inf
        if sample.time_s > self._called_s + self._answered_within_s:
            self._finding = round(sample["report"])
            if sample["call_signaller"] > self._pressed:
                self._called_s = sample.time_s
        self._pressed, self._answers = sample["call_signaller"], sample["calls_answered"]

    def is_true(self, goal: int | None, sample: Sample) -> bool | None:
        """Whether all that was told for a goal is so. None if nothing was."""
        if goal is None or not (told := self._told.get(goal)):
            return None
        faults = {name for name in REPORTS if name in sample.declaration.faults and sample[FAULT + name]}
        return told <= (faults or {"sound"})

    def _is_at_hand(self, goal: int, sample: Sample, progress: Progress) -> bool:
        level, here = self._level, sample["distance_m"]
        return all(
            isinstance(each, BrakeStep)
            or (isinstance(each, Stop) and abs(here - level.station(each).stop_m) <= SHORT_OVERRUN_M)
            for each, settled in zip(level.goals[:goal], progress.settled, strict=False)
            if not (settled or each.optional)
        )

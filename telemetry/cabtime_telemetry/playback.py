"""Any moment of a stored run, from its recorded poses. Nothing is simulated, so it outlives changes to the physics."""

from bisect import bisect_right
from functools import lru_cache

from cabtime_core.link import RECENT_EVENTS, Verdict
from cabtime_core.sample import Sample
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.goals import progress_with
from cabtime_levels.level import Level
from cabtime_levels.referee import misses
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.summary import RunSummary


class Playback:
    """Its marks are the summary's, which an instructor may have overruled."""

    def __init__(self, log: RunLog, run: RunSummary) -> None:
        self.level, self.seed, self.events, self.remarks = log.header.level, log.header.seed, run.events, log.remarks
        self.seconds = log.steps / STEPS_PER_SECOND
        self._steps, self._goals_met, self._starts = log.column("step"), log.goals_met, log.page_starts
        self._marked = log.events  # before any overruling
        self._page = lru_cache(maxsize=2)(log.page)

    def at(self, seconds: float) -> Sample:
        return self.around(seconds)[0]

    def around(self, seconds: float) -> tuple[Sample, Sample]:
        """The last sample up to that time, and the next. At the end they are the same."""
        row = max(int(self._steps.searchsorted(round(seconds * STEPS_PER_SECOND, 6), "right")) - 1, 0)
        return self._sample(row), self._sample(min(row + 1, len(self._steps) - 1))

    def verdict(self, sample: Sample) -> Verdict:
        """As the referee had it then."""
        events = self.events[: bisect_right(self.events, sample.time_s, key=lambda event: event.time_s)]
        met = {goal for step, goal in self._goals_met if step <= sample.step}
        goals, score = self.level.goals, sum(event.points for event in events)
        missed = misses(self.level, (event for event in self._marked if event.time_s <= sample.time_s))
        progress = progress_with(goals, [goal in met for goal in range(len(goals))], score, missed)
        remarks = [remark for remark in self.remarks if remark.time_s <= sample.time_s]
        return Verdict(progress, tuple(events[-RECENT_EVENTS:]), remarks=tuple(remarks[-RECENT_EVENTS:]))

    def _sample(self, row: int) -> Sample:
        page = bisect_right(self._starts, row) - 1
        return self._page(page).sample(row - self._starts[page])


def without_models(level: Level) -> Level:
    """With built-in shapes for the user's own models, the only files that a log names and does not hold."""
    if level.kind != "forklift":
        return level
    things = {
        name: tuple(
            thing.model_copy(update={"model": None}) if getattr(thing, "model", None) else thing
            for thing in getattr(level.world, name)
        )
        for name in ("props", "loads")
    }
    machine, world = level.machine.model_copy(update={"models": {}}), level.world.model_copy(update=things)
    return level.model_copy(update={"machine": machine, "world": world})

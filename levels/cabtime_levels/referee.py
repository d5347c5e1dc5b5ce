"""Judges a run. It sees nothing but the samples, in order, so a stored run is judged as the live one was."""

from cabtime_core.progress import Event, Outcome, Progress
from cabtime_core.sample import Sample
from cabtime_levels.forklift import judging as forklift
from cabtime_levels.goals import Goal
from cabtime_levels.level import Level
from cabtime_levels.rail import judging as rail
from cabtime_levels.rubric import Mark, RuleName

# How long [s] a run goes on after a fault has failed it, so that the driver sees what follows.
AFTERMATH = 3.0

_UNMARKED = Mark(title="")


class Referee:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._goal_watchers, rules = forklift.watchers(level) if level.kind == "forklift" else rail.watchers(level)
        self._rule_watchers = {rule: watcher for rule, watcher in rules.items() if rule in level.rubric.rules}
        self._met = [False] * len(level.goals)
        self._open = self._open_goals()
        self._ends_at = level.time_limit_s
        self.score = 0.0
        self.outcome: Outcome | None = None
        self.over = False

    @property
    def progress(self) -> Progress:
        current = next((index for index in self._open if not self._level.goals[index].optional), None)
        return Progress(self.score, tuple(self._met), current)

    def judge(self, sample: Sample) -> list[Event]:
        events = [] if self.outcome else self._rules(sample)
        events += [] if self.outcome else self._goals(sample)
        self.over = sample.time_s >= self._ends_at
        if self.over and not self.outcome:
            self.outcome = "failed"
            events.append(self._mark("time_limit", "Time ran out", sample))
        return events

    def _rules(self, sample: Sample) -> list[Event]:
        events = []
        for rule, watcher in self._rule_watchers.items():
            if text := watcher(sample):
                events.append(self._mark(rule, text, sample))
                if self._level.rubric.rules[rule].fails:
                    self.outcome, self._ends_at = "failed", sample.time_s + AFTERMATH
        return events

    def _goals(self, sample: Sample) -> list[Event]:
        events = []
        for index in self._open:
            if text := self._goal_watchers[index](sample):
                self._met[index] = True
                events.append(self._mark(self._level.goals[index].kind, text, sample))
        if events:
            self._open = self._open_goals()
            required = [met for goal, met in zip(self._level.goals, self._met, strict=True) if not goal.optional]
            if required and all(required):
                self.outcome, self._ends_at = "passed", sample.time_s
        return events

    def _open_goals(self) -> list[int]:
        """The goals that can be met now."""
        goals: tuple[Goal, ...] = self._level.goals
        owed = [index for index, goal in enumerate(goals) if not self._met[index] and not goal.optional]
        return [
            index
            for index, goal in enumerate(goals)
            if not self._met[index] and not any(goal.waits_for(goals[other]) for other in owed if other < index)
        ]

    def _mark(self, rule: RuleName, text: str, sample: Sample) -> Event:
        mark, place = self._level.rubric.rules.get(rule, _UNMARKED), sample.machine
        self.score += mark.points
        return Event(sample.time_s, rule, mark.points, text, mark.advice, place.x, place.y)

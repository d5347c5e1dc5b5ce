"""Judges a run. It sees nothing but the samples, in order, so a stored run is judged as the live one was."""

from collections.abc import Iterable
from dataclasses import replace

from cabtime_core.progress import Event, Outcome, Progress
from cabtime_core.sample import Sample
from cabtime_levels.goals import open_goals, progress_with
from cabtime_levels.kinds import KINDS
from cabtime_levels.level import Level
from cabtime_levels.rubric import Mark
from cabtime_levels.rules import Judging

# How long [s] a run goes on after a fault has failed it, so that the driver sees what follows.
AFTERMATH = 3.0

_UNMARKED = Mark(title="")


def misses(level: Level, events: Iterable[Event]) -> int:
    """How many goals were missed in these events."""
    rules = KINDS[level.kind].rules
    return sum(event.fails and event.rule in rules and rules[event.rule].settles == "missed" for event in events)


class Referee:
    """A missed goal fails the run, but only at its end: the goals after it are still driven and marked."""

    def __init__(self, level: Level) -> None:
        self._level, kind = level, KINDS[level.kind]
        self._settling = {name: rule.settles for name, rule in kind.rules.items() if rule.settles}
        self._marks = dict(level.rubric.rules)
        for name in ("time_limit", *self._settling):
            mark = self._marks.get(name, Mark(title="", group=kind.rules[name].group))
            self._marks[name] = mark.model_copy(update={"fails": mark.fails or self._settling.get(name) != "met"})
        self._met = [False] * len(level.goals)
        self._open = open_goals(level.goals, self._met)
        self._judging = judging = Judging(level, progress_with(level.goals, self._met, 0.0))
        self._goal_watchers = [kind.goal_watcher(goal, judging) for goal in level.goals]
        self._rule_watchers = {
            rule: kind.rules[rule].watcher(judging, **mark.thresholds)
            for rule, mark in self._marks.items()
            if rule in kind.rules
        }
        self.events = judging.events
        self._ends_at = level.time_limit_s
        self.outcome: Outcome | None = None
        self.over = False

    @property
    def progress(self) -> Progress:
        return self._judging.progress

    @property
    def score(self) -> float:
        return self.progress.score

    @property
    def completed(self) -> bool:
        required = [met for goal, met in zip(self._level.goals, self._met, strict=True) if not goal.optional]
        return bool(required) and all(required)

    def judge(self, sample: Sample) -> list[Event]:
        events = [] if self.outcome else self._rules(sample)
        events += [] if self.outcome else self._goals(sample)
        self.over = sample.time_s >= self._ends_at
        return events

    def end_after(self, sample: Sample) -> None:
        """Makes the next sample the last, with no verdict."""
        self._ends_at = sample.time_s

    def _rules(self, sample: Sample) -> list[Event]:
        events = []
        for rule, watch in self._rule_watchers.items():
            if text := watch(sample):
                events.append(self._mark(rule, text, sample))
                if rule in self._settling and (current := self.progress.current) is not None:
                    self._met[current] = self._settling[rule] == "met"
                    self._move_on(sample)
        return events

    def _goals(self, sample: Sample) -> list[Event]:
        events = []
        for index in self._open:
            if text := self._goal_watchers[index](sample):
                self._met[index] = True
                events.append(self._mark(self._level.goals[index].kind, text, sample))
        if events:
            self._move_on(sample)
        return events

    def _move_on(self, sample: Sample) -> None:
        goals = self._level.goals
        self._judging.progress = progress_with(goals, self._met, self.score, misses(self._level, self.events))
        self._open = open_goals(goals, self.progress.settled)
        if self.progress.current is None and (self.completed or self.progress.missed) and not self.outcome:
            self.outcome, self._ends_at = self._level.rubric.verdict(self.events, self.completed), sample.time_s

    def _mark(self, rule: str, text: str, sample: Sample) -> Event:
        mark, place = self._marks.get(rule, _UNMARKED), sample.machine
        self._judging.progress = replace(self.progress, score=self.score + mark.points)
        fails = mark.disqualifies(1 + sum(event.rule == rule for event in self.events))
        if fails and self._settling.get(rule) != "missed":
            self.outcome, self._ends_at = "failed", min(self._ends_at, sample.time_s + AFTERMATH)
        event = Event(sample.time_s, rule, mark.points, text, mark.advice, place.x, place.y, mark.group or "", fails)
        self.events.append(event)
        return event

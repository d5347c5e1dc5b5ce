"""What a player's runs have earned: stars, open levels, badges, and a place on each leaderboard.

It is all worked out from the runs, so it follows a run that is overruled or given to someone else.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cabtime_core.language import N_
from cabtime_levels.kinds import has_goals
from cabtime_levels.level import Level
from cabtime_telemetry import mocks
from cabtime_telemetry.summary import RunSummary

MOST_STARS = 3
SAFE_LEVELS = 5

# What each star takes, on top of the ones before. Speed comes last, so that haste never outscores care.
STARS = N_("Pass"), N_("No safety fault"), N_("No fault at all, within the par time")


class Badge(NamedTuple):
    title: str
    how: str
    earned: bool


WEEK = N_("End of the week")


def stars(run: RunSummary, level: Level) -> int:
    if run.verdict != "passed":
        return 0
    groups = {event.group for event in run.events} - {""}
    if "safety" in groups:
        return 1
    return 2 if groups or run.sim_seconds > (level.par_time_s or level.time_limit_s) else MOST_STARS


def standing(run: RunSummary) -> tuple[int, float, int, float]:
    """Lowest is best: the fewest safety faults, then the score, then the fewest faults, and only then the time."""
    groups = [event.group for event in run.events if event.group]
    score = run.score if run.score_kind == "penalties" else -run.score
    return groups.count("safety"), score, len(groups), run.sim_seconds


def leaderboard(runs: Iterable[RunSummary], level: Level) -> list[RunSummary]:
    """Each person's best pass, of those that can be compared and were marked as the level is now."""
    marking = level.id, level.rubric.version
    best: dict[str | None, RunSummary] = {}
    for run in sorted(filter(_is_a_pass, runs), key=standing):
        if run.comparable and (run.level, run.rubric_version) == marking:
            best.setdefault(run.player, run)
    return list(best.values())


class Career:
    """Of one player's `runs`, in any order, on the `levels` that there are."""

    def __init__(self, runs: Sequence[RunSummary], levels: Sequence[Level]) -> None:
        self._runs, self.levels = [run for run in runs if not run.synthetic], {level.id: level for level in levels}
        self.stars: defaultdict[str, int] = defaultdict(int)
        for run in filter(_is_a_pass, runs):
            if (level := self.levels.get(run.level)) and mocks.counts(run, level):
                self.stars[level.id] = max(self.stars[level.id], stars(run, level))

    def best(self, level: Level) -> RunSummary | None:
        return next(iter(leaderboard(self._runs, level)), None)

    def has_mock(self, level: Level) -> bool:
        """One whose marks would pass."""
        return any(run.level == level.id and run.verdict == "mock" for run in self._runs)

    def missing(self, level: Level) -> list[Level]:
        """What must still be passed before a level opens."""
        return [self.levels[name] for name in level.requires if name in self.levels and not self.stars[name]]

    @property
    def earned(self) -> set[str]:
        """The titles of the badges."""
        return {badge.title for badge in self.badges() if badge.earned}

    def badges(self) -> list[Badge]:
        marked = [level for level in self.levels.values() if has_goals(level) and not level.choices]
        earned = [self.stars[level.id] for level in marked]
        upright = [self.stars[level.id] for level in marked if all(goal.kind != "overturn" for goal in level.goals)]
        exams = {level.kind: self.stars[level.id] > 0 for level in marked if level.exam}
        failed = [run for run in self._runs if run.outcome == "failed"]
        came_back = any(
            run.level == failure.level and run.started_at > failure.started_at
            for run in filter(_is_a_pass, self._runs)
            for failure in failed
        )
        safe = sum(count >= 2 for count in earned)
        return [
            Badge(N_("First day"), N_("Pass a level"), any(earned)),
            Badge(N_("Back in the seat"), N_("Pass a level that you had failed"), came_back),
            Badge(N_("Not a scratch"), N_("Earn three stars on a level"), MOST_STARS in upright),
            Badge(N_("Safe pair of hands"), N_("Pass five levels with no safety fault"), safe >= SAFE_LEVELS),
            Badge(N_("Keys to the truck"), N_("Pass the forklift exam"), exams.get("forklift", False)),
            Badge(N_("Keys to the cab"), N_("Pass the train exam"), exams.get("rail", False)),
            Badge(WEEK, N_("Pass both exams"), len(exams) > 1 and all(exams.values())),
            Badge(N_("Old hand"), N_("Earn three stars on every level"), set(earned) == {MOST_STARS}),
        ]


def _is_a_pass(run: RunSummary) -> bool:
    return run.verdict == "passed" and not run.synthetic

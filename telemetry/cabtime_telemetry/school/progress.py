"""How trainees are getting on: by level, by skill, and in the faults that they share.

Only what people drove in their training counts, and only the marks that stand.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from cabtime_core.progress import Outcome
from cabtime_levels.level import Level
from cabtime_telemetry import mocks
from cabtime_telemetry.conditions import PERSON
from cabtime_telemetry.schema import DecisionRow, EventRow, OverruleRow, ResultRow, RunRow
from cabtime_telemetry.summary import Decision

# A trainee's present form is that of so many runs.
RECENT_RUNS = 5
COMMONEST = 8

# In a study it is the machine that is tested, so those runs are on no one's record.
IN_TRAINING = (RunRow.driver == PERSON) & ~RunRow.caveats.contains("study")


class Attempt(NamedTuple):
    run_id: str
    player_id: str
    level: str
    started_at: datetime
    outcome: Outcome
    score: float
    score_kind: str
    seconds: float
    exam: bool
    caveats: list[str]
    mock: list[str]
    overruled: bool
    decisions: list[Decision]

    @property
    def accepted(self) -> bool:
        return bool(self.decisions) and self.decisions[-1].accepted

    @property
    def verdict(self) -> mocks.Verdict:
        return mocks.verdict(self.outcome, bool(self.mock), self.accepted)


@dataclass
class LevelProgress:
    """Both are oldest first. A pass that does not count is only an attempt."""

    attempts: list[Attempt] = field(default_factory=list)
    passes: list[Attempt] = field(default_factory=list)

    @property
    def best(self) -> Attempt | None:
        return max(self.passes, key=lambda run: run.score if run.score_kind == "points" else -run.score, default=None)

    @property
    def mock(self) -> Attempt | None:
        """The latest that an instructor could accept."""
        return next((run for run in reversed(self.attempts) if run.verdict == "mock"), None)


class Skill(NamedTuple):
    """Faults a run: in the latest runs that came to an end, and in those before, if there were any."""

    recent: float
    before: float | None


class CommonFault(NamedTuple):
    title: str
    group: str
    advice: str
    trainees: int
    times: int


def attempts(session: Session, player_ids: Sequence[str]) -> list[Attempt]:
    """Oldest first."""
    marks = EventRow.id.in_(select(OverruleRow.event_id))
    overruled = set(session.scalars(select(ResultRow.run_id).join(EventRow).where(marks)))
    known = RunRow.id, RunRow.player_id, RunRow.level, RunRow.started_at, RunRow.outcome, RunRow.score
    decisions = defaultdict(list)
    for made in session.scalars(select(DecisionRow).join(RunRow).where(*_of(player_ids)).order_by(DecisionRow.number)):
        decisions[made.run_id].append(Decision.of(made))
    query = select(*known, ResultRow.score_kind, RunRow.sim_seconds, RunRow.exam, RunRow.caveats, RunRow.mock)
    rows = session.execute(query.join(ResultRow).where(*_of(player_ids)).order_by(RunRow.started_at))
    return [
        Attempt._make((*row[:-2], row.caveats.split(), row.mock.split(), row.id in overruled, decisions[row.id]))
        for row in rows
    ]


def by_level(runs: Iterable[Attempt], levels: Mapping[str, Level]) -> defaultdict[tuple[str, str], LevelProgress]:
    """By player's id and level's id."""
    progress: defaultdict[tuple[str, str], LevelProgress] = defaultdict(LevelProgress)
    for run in runs:
        (entry := progress[run.player_id, run.level]).attempts.append(run)
        if mocks.counts(run, levels.get(run.level)):
            entry.passes.append(run)
    return progress


def skills(session: Session, runs: Sequence[Attempt], groups: Iterable[str]) -> dict[str, dict[str, Skill]]:
    """By player's id and group."""
    finished: defaultdict[str, list[str]] = defaultdict(list)
    for run in runs:
        if run.outcome in ("passed", "failed"):
            finished[run.player_id].append(run.run_id)
    query = _faults(ResultRow.run_id, EventRow.group, func.count()).where(*_of(list(finished)))
    counts = {(run, group): n for run, group, n in session.execute(query.group_by(ResultRow.run_id, EventRow.group))}

    def mean(run_ids: list[str], group: str) -> float:
        return sum(counts.get((run_id, group), 0) for run_id in run_ids) / len(run_ids)

    def skill(run_ids: list[str], group: str) -> Skill:
        earlier = run_ids[:-RECENT_RUNS]
        return Skill(mean(run_ids[-RECENT_RUNS:], group), mean(earlier, group) if earlier else None)

    return {player: {group: skill(run_ids, group) for group in groups} for player, run_ids in finished.items()}


def commonest_faults(session: Session, player_ids: Sequence[str], levels: Mapping[str, Level]) -> list[CommonFault]:
    """Those that most trainees make come first."""
    query = _faults(EventRow.rule, EventRow.group, RunRow.level, RunRow.player_id, func.count()).where(*_of(player_ids))
    query = query.group_by(EventRow.rule, EventRow.group, RunRow.level, RunRow.player_id)
    who: defaultdict[str, set[str]] = defaultdict(set)
    times: Counter[str] = Counter()
    wording: dict[str, tuple[str, str, str]] = {}
    for rule, group, level, player_id, count in session.execute(query.order_by(func.count())):
        who[rule].add(player_id)
        times[rule] += count
        mark = levels[level].rubric.rules.get(rule) if level in levels else None
        wording[rule] = (mark.title, group, mark.advice) if mark else (rule.replace("_", " ").capitalize(), group, "")
    faults = (CommonFault(*wording[rule], len(who[rule]), times[rule]) for rule in who)
    return sorted(faults, key=lambda fault: (-fault.trainees, -fault.times))[:COMMONEST]


def _of(player_ids: Sequence[str]) -> list[ColumnElement[bool]]:
    return [RunRow.player_id.in_(player_ids), IN_TRAINING]


def _faults(*columns: Any) -> Select[*tuple[Any, ...]]:
    struck_out = select(OverruleRow.event_id).where(OverruleRow.points.is_(None))
    marks = select(*columns).select_from(RunRow).join(ResultRow).join(EventRow)
    return marks.where(EventRow.group != "", EventRow.id.not_in(struck_out))

"""The few runs that a level's leaderboard needs, found without loading the many."""

from collections import defaultdict

from sqlalchemy import Select, case, func, or_, select

from cabtime_telemetry.conditions import PERSON
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import EventRow, OverruleRow, ResultRow, RunRow
from cabtime_telemetry.summary import RunSummary

LEADERS = 25


def leading_runs(records: Records, level_id: str) -> list[RunSummary]:
    """The best pass of each of the leading people, for each version of the rubric."""
    best: defaultdict[str, dict[str | None, str]] = defaultdict(dict)
    with records.session() as session:
        for run_id, player_id, version in session.execute(_ranked(level_id)):
            if len(best[version]) < LEADERS:
                best[version].setdefault(player_id, run_id)
    return records.runs_where(RunRow.id.in_([run_id for runs in best.values() for run_id in runs.values()]))


def _ranked(level_id: str) -> Select[str, str | None, str]:
    """Comparable passes, in the order of `career.standing`."""
    stands = or_(OverruleRow.event_id.is_(None), OverruleRow.points.is_not(None))
    faults = select(func.count()).select_from(EventRow).outerjoin(OverruleRow)
    faults = faults.where(EventRow.result_id == ResultRow.id, stands)
    return (
        select(RunRow.id, RunRow.player_id, ResultRow.rubric_version)
        .join(ResultRow)
        .where(RunRow.level == level_id, RunRow.outcome == "passed", RunRow.driver == PERSON, RunRow.caveats == "")
        .order_by(
            faults.where(EventRow.group == "safety").scalar_subquery(),
            case((ResultRow.score_kind == "penalties", RunRow.score), else_=-RunRow.score),
            faults.where(EventRow.group != "").scalar_subquery(),
            RunRow.sim_seconds,
        )
    )

"""Results, a row a run."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import MemberRow, PlayerRow, RunRow
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.surveys.schema import QuizRow

# A theory quiz is a row too: its `level` is the quiz's name, and its score the number of right answers.
COLUMNS: dict[str, type] = {
    "started_at": datetime,
    **dict.fromkeys(("player", "reference", "kind", "level", "machine", "outcome"), str),
    **{"score": float, "score_kind": str, "out_of": int, "faults": int, "time_s": float, "synthetic": bool},
    **dict.fromkeys(("driver", "device", "station", "caveats", "rubric", "rubric_version", "original_outcome"), str),
    **{"original_score": float, "run_id": str, "verdict": str, "exam": bool, "mock": str},
    **{"accepted_by": str, "accepted_at": datetime, "accepted_because": str},
}


class Results(NamedTuple):
    """`shared_references` are those that several of the school's people have."""

    runs: Sequence[RunSummary]
    quizzes: Sequence[QuizRow]
    players: Sequence[PlayerRow]
    shared_references: set[str]


def gather(records: Records, player_id: str | None = None, class_id: int | None = None) -> Results:
    """One player's, one class's, or everyone's."""
    people = select(PlayerRow)
    if player_id is not None:
        people = people.filter_by(id=player_id)
    if class_id is not None:
        people = people.where(PlayerRow.id.in_(select(MemberRow.player_id).filter_by(class_id=class_id)))
    ids = people.with_only_columns(PlayerRow.id)
    everyone = player_id is None and class_id is None
    runs = records.runs_where() if everyone else records.runs_where(RunRow.player_id.in_(ids))
    with records.session() as session:
        quizzes = session.scalars(select(QuizRow).where(QuizRow.player_id.in_(ids)).order_by(QuizRow.taken_at)).all()
        return Results(runs[::-1], quizzes, session.scalars(people).all(), _shared_references(session))


def of_one_run(records: Records, reference: str) -> Results:
    _, run = records.marked(reference)
    with records.session() as session:
        players = session.scalars(select(PlayerRow).filter_by(name=run.player)).all()
        return Results([run], [], players, _shared_references(session))


def result_rows(results: Results) -> list[dict[str, Any]]:
    """Oldest first, under `COLUMNS`. Times are in UTC."""
    references = {player.name: player.reference for player in results.players}
    names = {player.id: player.name for player in results.players}
    rows = [_run_row(run) for run in results.runs] + [_quiz_row(quiz, names) for quiz in results.quizzes]
    rows.sort(key=lambda row: row["started_at"])
    for row in rows:
        row["reference"] = references.get(row["player"])
    return [{heading: row.get(heading) for heading in COLUMNS} for row in rows]


def _shared_references(session: Session) -> set[str]:
    return set(session.scalars(select(PlayerRow.reference).group_by(PlayerRow.reference).having(func.count() > 1)))


def _run_row(run: RunSummary) -> dict[str, Any]:
    row = {name: getattr(run, name) for name in COLUMNS if name in RunSummary.model_fields}
    if run.accepted:
        last = run.decisions[-1]
        row |= {"accepted_by": last.by, "accepted_at": last.at, "accepted_because": last.reason}
    return row | {
        "kind": "run",
        "verdict": run.verdict,
        "mock": " ".join(run.mock),
        "faults": sum(bool(event.group) for event in run.events),
        "time_s": run.sim_seconds,
        "caveats": " ".join(run.caveats),
        "original_outcome": run.original and run.original.outcome,
        "original_score": run.original and run.original.score,
    }


def _quiz_row(quiz: QuizRow, names: dict[str, str]) -> dict[str, Any]:
    return {
        "started_at": quiz.taken_at,
        "player": names[quiz.player_id],
        "kind": "quiz",
        "level": quiz.quiz,
        **dict.fromkeys(("outcome", "verdict"), "passed" if quiz.passed else "failed"),
        "score": float(quiz.right),
        "score_kind": "points",
        "out_of": quiz.out_of,
        "synthetic": False,
    }

"""Stored runs: the list, the debrief, notes, overruled marks, and accepted mocks."""

from typing import Annotated, Literal

from fastapi import Form, Query
from fastapi.responses import Response
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_core.notation import parse_number
from cabtime_telemetry.debrief.findings import VERDICTS, score
from cabtime_telemetry.debrief.report import report, report_body
from cabtime_telemetry.schema import DecisionRow, EventRow, MemberRow, PlayerRow, RunRow
from cabtime_telemetry.school import accepting, classes, overruling, privacy
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.surveys.answers import comments
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import ClassId, Field, Number, find, levels_of
from cabtime_telemetry.web.visit import Missing, Visit, Visiting

RUNS_A_PAGE = 50

router = instructor_router()


@router.get("/runs")
def run_list(
    visit: Visiting,
    player_id: str = "",
    class_id: ClassId = 0,
    level: str = "",
    outcome: str = "",
    page: Annotated[int, Query(ge=1, le=10**6)] = 1,
) -> Response:
    chosen = {"player_id": player_id, "class_id": class_id, "level": level, "outcome": outcome}
    filters = {
        "player_id": RunRow.player_id == player_id,
        "class_id": RunRow.player_id.in_(select(MemberRow.player_id).filter_by(class_id=class_id)),
        "level": RunRow.level == level,
        "outcome": _with_verdict(outcome),
    }
    wanted = select(RunRow.id).where(RunRow.outcome.is_not(None), *(filters[name] for name in chosen if chosen[name]))
    shown = wanted.order_by(RunRow.started_at.desc()).offset((page - 1) * RUNS_A_PAGE).limit(RUNS_A_PAGE)
    with visit.records.session() as session:
        total = session.scalar(select(func.count()).select_from(wanted.subquery())) or 0
        ids, players = session.scalars(shown).all(), _everyone(session)
        groups = [(row.id, row.name) for row in classes.all_classes(session)]
    levels = levels_of(visit)
    return visit.page(
        "runs/list.html",
        runs=visit.records.runs_where(RunRow.id.in_(ids)),
        total=total,
        page=page,
        pages=-(-total // RUNS_A_PAGE),
        chosen=chosen,
        players=players,
        groups=groups,
        levels=levels,
        titles={name: level.title for name, level in levels.items()},
    )


@router.get("/runs/{run_id}")
def run_page(visit: Visiting, run_id: str) -> Response:
    with visit.records.session() as session:
        row, players, said = _stored(session, run_id), _everyone(session), comments(session, run_id)
    try:
        debrief, problem = report_body(*visit.records.marked(run_id)), ""
    except InputError as error:  # The marks outlive a lost log.
        debrief, problem = None, f"The debrief cannot be drawn: {error.cause}. {error.remedy}"
    return visit.page(
        "runs/run.html",
        run=RunSummary.of(row),
        player_id=row.player_id,
        marks=[mark for mark in row.results[0].events if mark.group or mark.points],
        obstacle=accepting.obstacle(row),
        debrief=debrief,
        problem=problem,
        comments=said,
        players=players,
        levels=levels_of(visit),
    )


@router.get("/runs/{run_id}/debrief.html")
def debrief_file(visit: Visiting, run_id: str) -> Response:
    with visit.records.session() as session:
        _stored(session, run_id)
    return visit.download(f"debrief-{run_id[:8]}.html", report(*visit.records.marked(run_id)), "text/html")


@router.post("/runs/{run_id}/notes")
def add_note(visit: Visiting, run_id: str, text: Field = "") -> Response:
    with visit.records.session() as session:
        overruling.add_note(_stored(session, run_id), text, visit.author)
    return visit.redirect(f"/runs/{run_id}", "The note is added to the debrief.")


@router.post("/runs/{run_id}/marks/{event_id}")
def overrule(
    visit: Visiting,
    run_id: str,
    event_id: Number,
    action: Annotated[Literal["strike", "change", "restore"], Form()],
    points: Field = "",
    reason: Field = "",
) -> Response:
    with visit.records.session() as session:
        run = _stored(session, run_id)
        if (event := find(session, EventRow, event_id, "mark")) not in run.results[0].events:
            raise Missing("mark")
        was_accepted = run.accepted
        if action == "restore":
            overruling.restore(session, run, event, visit.author)
        else:
            overruling.overrule(
                session, run, event, _points(points) if action == "change" else None, reason, visit.author
            )
    return _verdict_told(visit, RunSummary.of(run), was_accepted and not run.accepted)


@router.post("/runs/{run_id}/decisions")
def decide(
    visit: Visiting,
    run_id: str,
    action: Annotated[Literal["accept", "take_back"], Form()],
    seen: Annotated[int, Form()],
    reason: Field = "",
) -> Response:
    with visit.records.session() as session:
        accepting.decide(session, run := _stored(session, run_id), action == "accept", reason, visit.author, seen)
    return _verdict_told(visit, RunSummary.of(run))


@router.post("/runs/{run_id}/player")
def reassign(visit: Visiting, run_id: str, player_id: Field = "") -> Response:
    with visit.records.session() as session:
        player = find(session, PlayerRow, player_id, "trainee")
        overruling.reassign(run := _stored(session, run_id), player, visit.author)
    mock = " It is a mock, and counts only if you accept it." if RunSummary.of(run).verdict == "mock" else ""
    return visit.redirect(f"/runs/{run_id}", f"This run is now filed under {player.name}.{mock}")


@router.post("/runs/{run_id}/erase")
def erase(visit: Visiting, run_id: str) -> Response:
    """Only one that no trainee's record rests on: every attempt stays listed."""
    with visit.records.session() as session:
        if (run := RunSummary.of(_stored(session, run_id))).player and not run.synthetic:
            raise InputError("Run", "", "it is part of a trainee's record", "File it under the right name instead.")
    privacy.erase_run(visit.records, run_id)
    return visit.redirect("/runs", "The run is erased.")


def _stored(session: Session, run_id: str) -> RunRow:
    if not (run := find(session, RunRow, run_id, "run")).outcome:
        raise Missing("run")
    return run


def _with_verdict(verdict: str) -> ColumnElement[bool]:
    """`mocks.verdict`, as a query."""
    latest = select(DecisionRow.accepted).where(DecisionRow.run_id == RunRow.id).order_by(DecisionRow.number.desc())
    mock = (RunRow.outcome == "passed") & (RunRow.mock != "") & latest.limit(1).scalar_subquery().is_not(True)
    return mock if verdict == "mock" else (RunRow.outcome == verdict) & ~mock


def _everyone(session: Session) -> list[tuple[str, str]]:
    return [(row.id, row.name) for row in classes.players(session)]


def _points(text: str) -> float:
    if (points := parse_number(text)) is None:
        raise InputError("Points", "", f"'{text[:20]}' is not a number", "Write one, or strike the mark out.")
    return points


def _verdict_told(visit: Visit, run: RunSummary, lapsed: bool = False) -> Response:
    told = f"The run now stands as: {VERDICTS[run.verdict].lower()}, with {score(run.score, run.score_kind)}."
    if lapsed:
        told += " It was accepted with other marks, so that is taken back."
    if run.outcome == "abandoned" and run.original and run.original.outcome == "failed":
        told += " It was stopped before its goals were met, so it cannot become a pass."
    return visit.redirect(f"/runs/{run.run_id}", told)

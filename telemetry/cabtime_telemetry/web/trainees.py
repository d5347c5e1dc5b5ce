"""One trainee: progress, assignments, the training record, and their data."""

import tempfile
from collections import defaultdict
from datetime import date
from typing import Annotated

from fastapi import Form
from fastapi.responses import Response, StreamingResponse
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.background import BackgroundTask

from cabtime_core.errors import InputError
from cabtime_core.text import MEGABYTE
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.findings import GROUPS
from cabtime_telemetry.names import name_key
from cabtime_telemetry.schema import AssignmentRow, ClassRow, MemberRow, PlayerRow, RunRow
from cabtime_telemetry.school import classes, privacy, progress
from cabtime_telemetry.school.roster import LONGEST_REFERENCE
from cabtime_telemetry.surveys.answers import quiz_results
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Day, Field, Fields, Tick, find, levels_of, ticked_levels
from cabtime_telemetry.web.visit import Visiting, attachment
from cabtime_telemetry.web.wording import counted

LATEST_RUNS = 12

# A level whose goals are mostly of these kinds is recorded as an inspection.
CHECKS = "inspect", "brake_test"

router = instructor_router()


@router.get("/trainees")
def trainee_list(visit: Visiting, search: str = "") -> Response:
    driven = select(RunRow.player_id, func.count(), func.max(RunRow.started_at)).where(progress.IN_TRAINING)
    with visit.records.session() as session:
        players = classes.players(session)
        activity = {row[0]: row[1:] for row in session.execute(driven.group_by(RunRow.player_id))}
        groups = defaultdict(list)
        for player_id, row in session.execute(select(MemberRow.player_id, ClassRow).join(ClassRow)):
            groups[player_id].append(row)
    sought = classes.unaccented(search)
    found = [player for player in players if sought in classes.unaccented(f"{player.name} {player.reference}")]
    return visit.page("trainees/list.html", players=found, activity=activity, groups=groups, search=search)


@router.get("/trainees/{player_id}")
def trainee_page(visit: Visiting, player_id: str) -> Response:
    levels = levels_of(visit)
    with visit.records.session() as session:
        player, groups = find(session, PlayerRow, player_id, "trainee"), _classes(session, player_id)
        runs = progress.attempts(session, [player_id])
        theirs = AssignmentRow.class_id.in_([row.id for row in groups]) | (AssignmentRow.player_id == player_id)
        assignments = sorted(session.scalars(select(AssignmentRow).where(theirs)), key=lambda row: bool(row.player_id))
        skills = progress.skills(session, runs, GROUPS).get(player_id)
        faults = progress.commonest_faults(session, [player_id], levels)
        others = [row for row in classes.all_classes(session) if row not in groups]
    assigned = {assignment.level: assignment for assignment in assignments}
    return visit.page(
        "trainees/trainee.html",
        player=player,
        groups=groups,
        other_groups=others,
        levels=levels,
        assigned=assigned,
        shown=_in_order(levels, {*assigned, *(run.level for run in runs)}),
        done=progress.by_level(runs, levels),
        runs=runs,
        latest=runs[::-1][:LATEST_RUNS],
        skills=skills,
        faults=faults,
        today=date.today(),
    )


@router.post("/trainees/{player_id}")
def change_trainee(
    visit: Visiting,
    player_id: str,
    name: Field = "",
    reference: Annotated[str, Form(max_length=LONGEST_REFERENCE)] = "",
    all_levels_open: Tick = False,
) -> Response:
    with visit.records.session() as session:
        classes.rename_trainee(session, player := find(session, PlayerRow, player_id, "trainee"), name)
        player.reference, player.all_levels_open = reference.strip(), all_levels_open
    return visit.redirect(f"/trainees/{player_id}", "Saved.")


@router.post("/trainees/{player_id}/assignments")
def assign(visit: Visiting, player_id: str, level: Fields, due: Day = None) -> Response:
    with visit.records.session() as session:
        player = find(session, PlayerRow, player_id, "trainee")
        classes.assign(session, player, ticked := ticked_levels(visit, level), due)
    return visit.redirect(f"/trainees/{player_id}", f"{counted(len(ticked), 'level')} assigned.")


@router.get("/trainees/{player_id}/record")
def training_record(visit: Visiting, player_id: str) -> Response:
    levels = levels_of(visit)
    with visit.records.session() as session:
        player, groups = find(session, PlayerRow, player_id, "trainee"), _classes(session, player_id)
        runs, quizzes = progress.attempts(session, [player_id]), quiz_results(session, player_id)
    practice = [run for run in runs if not run.exam]
    tried = _in_order(levels, {run.level for run in practice})
    checks = {name for name, level in levels.items() if _is_an_inspection(level)}
    sittings = progress.by_level((run for run in runs if run.exam), levels)
    return visit.page(
        "trainees/record.html",
        player=player,
        groups=groups,
        levels=levels,
        runs=runs,
        done=progress.by_level(practice, levels),
        quizzes=quizzes,
        inspections=[name for name in tried if name in checks],
        lessons=[name for name in tried if name not in checks],
        inspection_exams=[entry.attempts for (_, name), entry in sittings.items() if name in checks],
        exams=[entry.attempts for (_, name), entry in sittings.items() if name not in checks],
        today=date.today(),
    )


@router.get("/trainees/{player_id}/data.zip")
def export_data(visit: Visiting, player_id: str) -> Response:
    with visit.records.session() as session:
        player = find(session, PlayerRow, player_id, "trainee")
    file = tempfile.TemporaryFile()  # noqa: SIM115  It is closed once it has been sent.
    privacy.export_person(visit.records, player_id, file)
    file.seek(0)
    chunks, headers = iter(lambda: file.read(MEGABYTE), b""), attachment(f"Cabtime data of {player.name}.zip")
    return StreamingResponse(chunks, 200, headers, "application/zip", BackgroundTask(file.close))


@router.post("/trainees/{player_id}/erase")
def erase(visit: Visiting, player_id: str, name: Field = "") -> Response:
    with visit.records.session() as session:
        if name_key(name) != find(session, PlayerRow, player_id, "trainee").name_key:
            raise InputError("Erase", "", "that is not this trainee's name", "Nothing was erased.")
    runs = counted(privacy.erase_person(visit.records, player_id), "run")
    return visit.redirect("/trainees", f"Erased, with {runs}. Each station erases its copies when it next connects.")


def _classes(session: Session, player_id: str) -> list[ClassRow]:
    return list(session.scalars(select(ClassRow).join(MemberRow).where(MemberRow.player_id == player_id)))


def _in_order(levels: dict[str, Level], names: set[str]) -> list[str]:
    """Those that the school no longer has come last."""
    return [name for name in levels if name in names] + sorted(names - levels.keys())


def _is_an_inspection(level: Level) -> bool:
    return sum(goal.kind in CHECKS for goal in level.goals) > len(level.goals) / 2

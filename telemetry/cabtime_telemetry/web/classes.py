"""Classes: their rosters, their assignments, and how they are getting on."""

import tempfile
from datetime import date
from pathlib import Path
from typing import Any

from fastapi import UploadFile
from fastapi.responses import Response
from pydantic import ValidationError
from sqlalchemy import delete, func, select

from cabtime_core.errors import InputError
from cabtime_telemetry.debrief.findings import GROUPS
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.schema import AssignmentRow, ClassRow, MemberRow, PlayerRow, RunRow
from cabtime_telemetry.school import classes, progress, roster
from cabtime_telemetry.summary import PERSON
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Day, Field, Fields, Number, Tick, find, levels_of, ticked_levels
from cabtime_telemetry.web.visit import Visiting
from cabtime_telemetry.web.wording import counted

router = instructor_router()


@router.get("/classes")
def class_list(visit: Visiting) -> Response:
    sizes = select(MemberRow.class_id, func.count()).group_by(MemberRow.class_id)
    assigned = select(AssignmentRow.class_id, func.count()).group_by(AssignmentRow.class_id)
    driven = select(MemberRow.class_id, func.max(RunRow.started_at)).where(RunRow.driver == PERSON)
    driven = driven.join(RunRow, RunRow.player_id == MemberRow.player_id).group_by(MemberRow.class_id)
    with visit.records.session() as session:
        rows = sorted(session.scalars(select(ClassRow)), key=lambda row: name_key(row.name))
        figures: dict[str, dict[Any, Any]] = {
            name: dict(session.execute(query).all())
            for name, query in (("sizes", sizes), ("assigned", assigned), ("driven", driven))
        }
    return visit.page("classes/list.html", classes=rows, **figures)


@router.post("/classes")
def new_class(visit: Visiting, name: Field = "") -> Response:
    with visit.records.session() as session:
        return visit.redirect(f"/classes/{classes.add_class(session, name).id}")


@router.get("/classes/{class_id}")
def class_page(visit: Visiting, class_id: Number) -> Response:
    levels = levels_of(visit)
    with visit.records.session() as session:
        row, members = find(session, ClassRow, class_id, "class"), classes.members(session, class_id)
        ids = [member.id for member in members]
        assignments = session.scalars(
            select(AssignmentRow).filter_by(class_id=class_id).order_by(AssignmentRow.id)
        ).all()
        runs = progress.attempts(session, ids)
        skills, faults = progress.skills(session, runs, GROUPS), progress.commonest_faults(session, ids, levels)
    done = progress.by_level(runs, levels)
    assigned, tried = {assignment.level: assignment for assignment in assignments}, {run.level for run in runs}
    return visit.page(
        "classes/class.html",
        group=row,
        members=members,
        levels=levels,
        assigned=assigned,
        shown=[level for level in levels if level in (assigned or tried)],
        done=done,
        passed={level: sum(bool(done[id_, level].passes) for id_ in ids) for level in assigned},
        runs=runs,
        skills=skills,
        faults=faults,
        today=date.today(),
    )


@router.post("/classes/{class_id}")
def change_class(visit: Visiting, class_id: Number, name: Field = "", all_levels_open: Tick = False) -> Response:
    with visit.records.session() as session:
        classes.rename_class(session, row := find(session, ClassRow, class_id, "class"), name)
        row.all_levels_open = all_levels_open
    return visit.redirect(f"/classes/{class_id}", "Saved.")


@router.post("/classes/{class_id}/delete")
def delete_class(visit: Visiting, class_id: Number) -> Response:
    with visit.records.session() as session:
        classes.remove_class(session, row := find(session, ClassRow, class_id, "class"))
    return visit.redirect("/classes", f"The class {row.name} is deleted. Its trainees and their runs are kept.")


@router.post("/classes/{class_id}/assignments")
def assign(visit: Visiting, class_id: Number, level: Fields, due: Day = None) -> Response:
    with visit.records.session() as session:
        classes.assign(session, find(session, ClassRow, class_id, "class"), ticked := ticked_levels(visit, level), due)
    return visit.redirect(f"/classes/{class_id}", f"{counted(len(ticked), 'level')} assigned.")


@router.post("/assignments/{assignment_id}/delete")
def withdraw(visit: Visiting, assignment_id: Number) -> Response:
    with visit.records.session() as session:
        session.delete(row := find(session, AssignmentRow, assignment_id, "assignment"))
    return visit.redirect(f"/trainees/{row.player_id}" if row.player_id else f"/classes/{row.class_id}", "Withdrawn.")


@router.post("/classes/{class_id}/members/{player_id}/delete")
def remove_member(visit: Visiting, class_id: Number, player_id: str) -> Response:
    with visit.records.session() as session:
        session.execute(delete(MemberRow).filter_by(class_id=class_id, player_id=player_id))
    return visit.redirect(f"/trainees/{player_id}", "Taken out of the class. Their runs are kept.")


@router.post("/roster")
def preview_roster(
    visit: Visiting, file: UploadFile | None = None, names: Field = "", class_name: Field = ""
) -> Response:
    """Nothing is stored until the instructor has seen how the list was read."""
    if file and file.filename:
        entries, source = _read(file), file.filename
        class_name = class_name or Path(source).stem.replace("_", " ")
    else:
        lines = [(number, line) for number, line in enumerate(names.splitlines(), 1) if line.strip()]
        entries, source = [roster.Entry(name=tidy_name(line, "Names", f"line {number}")) for number, line in lines], ""
    if not 0 < len(entries) <= roster.MOST_TRAINEES:
        remedy = f"Choose a file, or type from 1 to {roster.MOST_TRAINEES} names."
        raise InputError("Roster", "", f"there are {len(entries)} names", remedy)
    with visit.records.session() as session:
        known = set(session.scalars(select(PlayerRow.name_key)))
    keys = [name_key(entry.name) for entry in entries]
    return visit.page("classes/roster.html", entries=entries, keys=keys, known=known, source=source, usual=class_name)


@router.post("/roster/confirm")
def enrol_roster(visit: Visiting, entry: Fields, class_name: Field = "") -> Response:
    try:
        entries = [roster.Entry.model_validate_json(text) for text in entry]
        with visit.records.session() as session:
            done = roster.enrol_all(session, entries, class_name)
    except (InputError, ValidationError) as error:
        cause = error if isinstance(error, InputError) else "The list was changed on its way."
        return visit.redirect("/classes", f"No one was added. {cause}", problem=True)
    told = f"{counted(done.new, 'new trainee')} added" + (f", and {done.known} known already." if done.known else ".")
    return visit.redirect(f"/classes/{done.classes[0].id}" if len(done.classes) == 1 else "/classes", told)


def _read(file: UploadFile) -> list[roster.Entry]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "roster").write_bytes(file.file.read())
        try:
            return roster.read_roster(path)
        except InputError as error:
            raise InputError(file.filename, error.place, error.cause, error.remedy) from None

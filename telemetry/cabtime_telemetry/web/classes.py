"""Classes: their members, their assignments, and how they are getting on."""

from datetime import date
from typing import Any

from fastapi.responses import Response
from sqlalchemy import func, select

from cabtime_telemetry.debrief.findings import GROUPS
from cabtime_telemetry.schema import AssignmentRow, ClassRow, MemberRow, PlayerRow, RunRow
from cabtime_telemetry.school import classes, progress
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Day, Field, Fields, Number, Tick, find, levels_of, ticked_levels
from cabtime_telemetry.web.visit import Visiting
from cabtime_telemetry.web.wording import counted

router = instructor_router()


@router.get("/classes")
def class_list(visit: Visiting) -> Response:
    sizes = select(MemberRow.class_id, func.count()).group_by(MemberRow.class_id)
    assigned = select(AssignmentRow.class_id, func.count()).group_by(AssignmentRow.class_id)
    driven = select(MemberRow.class_id, func.max(RunRow.started_at)).where(progress.IN_TRAINING)
    driven = driven.join(RunRow, RunRow.player_id == MemberRow.player_id).group_by(MemberRow.class_id)
    with visit.records.session() as session:
        rows = classes.all_classes(session)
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
        classes.withdraw(session, row := find(session, AssignmentRow, assignment_id, "assignment"))
    return visit.redirect(f"/trainees/{row.player_id}" if row.player_id else f"/classes/{row.class_id}", "Withdrawn.")


@router.post("/classes/{class_id}/members/{player_id}")
def join_class(visit: Visiting, class_id: Number, player_id: str) -> Response:
    with visit.records.session() as session:
        group, player = find(session, ClassRow, class_id, "class"), find(session, PlayerRow, player_id, "trainee")
        classes.add_member(session, group.id, player.id)
    return visit.redirect(f"/trainees/{player_id}", f"Added to {group.name}.")


@router.post("/classes/{class_id}/members/{player_id}/delete")
def remove_member(visit: Visiting, class_id: Number, player_id: str) -> Response:
    with visit.records.session() as session:
        classes.remove_member(session, class_id, player_id)
    return visit.redirect(f"/trainees/{player_id}", "Taken out of the class. Their runs are kept.")

"""Classes, their members, and what each trainee has been set."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.records import player_called
from cabtime_telemetry.schema import AssignmentRow, ClassRow, MemberRow, PlayerRow
from cabtime_telemetry.school import releases
from cabtime_telemetry.school.messages import Assignment, Trainee

# Letters whose stroke is no accent to Unicode.
_STROKED = str.maketrans("łøđħı", "lodhi")


def unaccented(name: str) -> str:
    """For sorting and searching: Łukasz stands among the Ls, and "muller" finds Müller."""
    letters = unicodedata.normalize("NFKD", name_key(name)).translate(_STROKED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def players(session: Session, *conditions: ColumnElement[bool]) -> list[PlayerRow]:
    """By name."""
    return sorted(session.scalars(select(PlayerRow).where(*conditions)), key=_by_name)


def all_classes(session: Session) -> list[ClassRow]:
    """By name."""
    return sorted(session.scalars(select(ClassRow)), key=_by_name)


def on_the_roster() -> ColumnElement[bool]:
    """Of a player: that they are in a class, or have been set something."""
    in_a_class, set_work = (PlayerRow.id.in_(select(table.player_id)) for table in (MemberRow, AssignmentRow))
    return in_a_class | set_work | PlayerRow.all_levels_open


def class_called(session: Session, name: str) -> ClassRow | None:
    return next((row for row in session.scalars(select(ClassRow)) if name_key(row.name) == name_key(name)), None)


def add_class(session: Session, name: str) -> ClassRow:
    rename_class(session, row := ClassRow(), name)
    session.add(row)
    session.flush()
    return row


def rename_class(session: Session, row: ClassRow, name: str) -> None:
    if class_called(session, name := tidy_name(name, "Class")) not in (None, row):
        raise InputError("Class", "", f"there is one called '{name}' already", "Choose another name.")
    row.name = name


def remove_class(session: Session, row: ClassRow) -> None:
    """Its trainees and their runs stay."""
    for table in (MemberRow, AssignmentRow):
        session.execute(delete(table).where(table.class_id == row.id))
    session.delete(row)
    releases.bring_up_to_date(session)


def rename_trainee(session: Session, player: PlayerRow, name: str) -> None:
    if player_called(session, name := tidy_name(name, "Name")) not in (None, player):
        remedy = "Add an initial, so that each can pick their own name."
        raise InputError("Name", "", f"another trainee is called '{name}'", remedy)
    player.name, player.name_key = name, name_key(name)


def members(session: Session, class_id: int) -> list[PlayerRow]:
    return players(session, PlayerRow.id.in_(select(MemberRow.player_id).filter_by(class_id=class_id)))


def add_member(session: Session, class_id: int, player_id: str) -> None:
    session.merge(MemberRow(class_id=class_id, player_id=player_id))
    releases.bring_up_to_date(session)


def remove_member(session: Session, class_id: int, player_id: str) -> None:
    session.execute(delete(MemberRow).filter_by(class_id=class_id, player_id=player_id))
    releases.bring_up_to_date(session)


def assign(session: Session, to: ClassRow | PlayerRow, levels: Iterable[str], due: date | None) -> None:
    """To assign a level again changes its date."""
    owner = {"class_id" if isinstance(to, ClassRow) else "player_id": to.id}
    for level in levels:
        row = session.scalar(select(AssignmentRow).filter_by(level=level, **owner))
        session.add(row := row or AssignmentRow(level=level, **owner))
        row.due = due
    releases.bring_up_to_date(session)


def withdraw(session: Session, assignment: AssignmentRow) -> None:
    session.delete(assignment)
    releases.bring_up_to_date(session)


def roster(session: Session) -> list[Trainee]:
    """By name."""
    classes: dict[str, list[ClassRow]] = defaultdict(list)
    for player_id, row in session.execute(select(MemberRow.player_id, ClassRow).join(ClassRow).order_by(ClassRow.name)):
        classes[player_id].append(row)
    work: dict[int | str | None, list[AssignmentRow]] = defaultdict(list)
    for assignment in session.scalars(select(AssignmentRow).order_by(AssignmentRow.id)):
        work[assignment.player_id or assignment.class_id].append(assignment)
    return [_trainee(player, classes[player.id], work) for player in players(session, on_the_roster())]


def _by_name(row: PlayerRow | ClassRow) -> tuple[str, str]:
    return unaccented(row.name), row.name


def _trainee(player: PlayerRow, classes: list[ClassRow], work: dict[int | str | None, list[AssignmentRow]]) -> Trainee:
    """A date that is set for the trainee alone replaces the class's."""
    owners: list[int | str] = [*(row.id for row in classes), player.id]
    due = {row.level: row.due for owner in owners for row in work[owner]}
    return Trainee(
        id=player.id,
        name=player.name,
        classes=[row.name for row in classes],
        assignments=[Assignment(level=key, due=due[key]) for key in sorted(due, key=lambda key: due[key] or date.max)],
        all_levels_open=player.all_levels_open or any(row.all_levels_open for row in classes),
    )

"""Bringing in a list of trainees."""

import tempfile
from pathlib import Path

from fastapi import UploadFile
from fastapi.responses import Response
from pydantic import ValidationError
from sqlalchemy import select

from cabtime_core.errors import InputError
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.schema import PlayerRow
from cabtime_telemetry.school import roster
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Field, Fields
from cabtime_telemetry.web.visit import Visiting
from cabtime_telemetry.web.wording import counted

router = instructor_router()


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

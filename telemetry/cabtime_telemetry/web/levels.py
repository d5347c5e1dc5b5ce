"""The school's own levels: adding their files, and seeing what is wrong with them."""

import re
from pathlib import PureWindowsPath

from fastapi import UploadFile
from fastapi.responses import Response

from cabtime_core.errors import InputError
from cabtime_core.outputs import write_keeping
from cabtime_core.text import listed
from cabtime_telemetry.debrief.drawing import plan_svg
from cabtime_telemetry.school import shelf
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Field
from cabtime_telemetry.web.visit import Missing, Visiting

SUFFIX = ".toml"
_FILE_NAME = re.compile(r"\w[\w ()-]{0,79}\.toml", re.IGNORECASE)

router = instructor_router()


@router.get("/levels")
def level_list(visit: Visiting) -> Response:
    folder, own = visit.records.folder / shelf.FOLDER, shelf.own(visit.records.folder)
    others = [path for path in listed(folder, SUFFIX) if path not in own.levels]
    problems = [str(error).removeprefix(str(folder)).lstrip("/\\") for error in own.left_out]
    return visit.page("levels.html", folder=folder, own=own.levels, others=others, problems=problems, plan=plan_svg)


@router.post("/levels")
def add_files(visit: Visiting, file: list[UploadFile] | None = None) -> Response:
    """They are kept even if they have mistakes, since a level may be waiting for its machine. The page then says so."""
    contents = {_file_name(upload.filename): upload.file.read() for upload in file or () if upload.filename}
    if not contents:
        raise InputError("Levels", "", "no file is chosen", "Choose a level's file, and any that it names.")
    (folder := visit.records.folder / shelf.FOLDER).mkdir(exist_ok=True)
    told = [f"Added {', '.join(contents)}."]
    for name, content in contents.items():
        if earlier := write_keeping(folder / name, content):
            told.append(f"The earlier {name} is kept as {earlier.name}.")
    return visit.redirect("/levels", " ".join(told))


@router.post("/levels/delete")
def remove_file(visit: Visiting, name: Field = "") -> Response:
    if not (path := {path.name: path for path in listed(visit.records.folder / shelf.FOLDER, SUFFIX)}.get(name)):
        raise Missing("file")
    kept = write_keeping(path, b"")
    path.unlink()
    return visit.redirect("/levels", f"Removed {name}." + (f" It is kept as {kept.name}." if kept else ""))


def _file_name(name: str) -> str:
    """One that stays in the folder, on any system."""
    if not _FILE_NAME.fullmatch(name) or PureWindowsPath(name).is_reserved():
        remedy = "Name it with letters, digits and hyphens, ending in .toml. Copy other files into the folder yourself."
        raise InputError(name[:80], "", "cannot be added under that name", remedy)
    return name

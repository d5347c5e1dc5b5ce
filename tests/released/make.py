"""Writes what this release must always be able to open again, in a folder named after it.

    python -m tests.released.make

Run it once for each release, commit the folder, and never change it afterwards. Every run in it is synthetic, and its
people and their answers are made up. It starts from the files in `written/`; add one there for each new format.
"""

import gzip
import json
import os
import re
import shutil
import socket
import sys
import zipfile
from contextlib import chdir, suppress
from datetime import date
from importlib.metadata import version
from pathlib import Path

import numpy as np
from sqlalchemy import select

from cabtime import headless
from cabtime.recording import record
from cabtime.run import Run
from cabtime_core.launcher import RunRequest
from cabtime_core.rail.shapes import rail_head, s1002
from cabtime_game.settings import SettingsFile
from cabtime_levels.catalogue import LIBRARY, built_in_levels, load_level
from cabtime_levels.kinds import deal
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import ClassRow, RunRow
from cabtime_telemetry.school import accounts, classes, overruling, stations
from cabtime_telemetry.school.address import JOINED, Address
from cabtime_telemetry.surveys.answers import Comment, Response
from cabtime_telemetry.surveys.survey import FOLDER as SURVEYS
from cabtime_telemetry.surveys.survey import load_survey
from tests.released.reading import INSTRUCTOR, PASSWORD, files_read, opened_copy, records_read, told
from tests.released.surface import costly_surface, surface

HERE = Path(__file__).parent
MADE_UP = "Made up for this sample."


def write_files():
    """In the current folder, beside those that are written by hand."""
    shutil.copytree(HERE / "written", ".", dirs_exist_ok=True)
    told("new", "machine", "--from-datasheet", "datasheet.csv", "-o", "forklift.toml")
    for kind in ("forklift", "rail"):
        told("new", "level", "--kind", kind, "-o", f"new-{kind}-level.toml")
    shutil.copy(LIBRARY.find("track", "metro-line"), "track.toml")
    shutil.copy(LIBRARY.find("rule book", "harbour"), "rule-book.toml")
    shutil.copy(SURVEYS / "machine-and-simulation.toml", "survey.toml")
    np.savetxt("wheel.prw", s1002()[::10], "%.4f")
    np.savetxt("rail.prr", rail_head("60e1")[::10], "%.4f")
    train = LIBRARY.find("machine", "metro-car").read_text("utf-8")
    Path("train.toml").write_text(re.sub(r'profile = "\w+".*', 'profile = "wheel.prw"', train), "utf-8")
    Path("de.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Back"\nmsgstr "Zurück"\n', "utf-8"
    )
    Address(url="http://server.invalid", public_url="http://server.invalid", token="sample").save(Path(JOINED))


def write_records():
    """Returns what was read of them as they were backed up, which is before the last runs."""
    records = Records()
    told("roster", "roster.csv")
    truck = load_level("forklift-level.toml")
    # Its model is on no disk, as happens to a user's sooner or later.
    props = tuple(prop.model_copy(update={"model": "/school/gone.glb"}) for prop in truck.world.props)
    truck = truck.model_copy(update={"world": truck.world.model_copy(update={"props": props})})
    marked = headless.drive(RunRequest(truck, player="Trainee 1"), Path("inputs.csv")).run_id
    headless.drive(RunRequest(load_level("rail-level.toml"), player="Trainee 2"), "idle")
    told("study", "study.toml", "--synthetic", 1)

    with records.session() as session:
        run = session.get_one(RunRow, marked)
        fault = next(event for event in run.results[0].events if event.group)
        overruling.overrule(session, run, fault, None, MADE_UP, INSTRUCTOR)
        overruling.add_note(run, MADE_UP, INSTRUCTOR)
        classes.assign(session, session.scalars(select(ClassRow)).one(), ["yard"], date(2030, 1, 31))
        accounts.add_account(session, INSTRUCTOR, "instructor", PASSWORD)
        stations.admit(session, "Station 1")
    survey, quiz = load_survey("survey.toml"), load_survey("forklift-theory")
    for run in records.runs():
        records.post(Response(survey=survey, answers={"machine_feel": 4, "comment": MADE_UP}, run_id=run.run_id))
    records.post(Comment(run_id=marked, time_s=1, text=MADE_UP))
    answers = {question.name: question.options[0] for question in quiz.marked}
    records.post(Response(survey=quiz, answers=answers, player_id=records.player_id("Trainee 2")))

    settings = SettingsFile()
    for key, value in {"units": "imperial", "quality": "low", "window_px": (480, 320), "volumes.master": 0.5}.items():
        settings.change(key, value)
    told("backup", "../backup.zip")
    backed_up = records_read(records)

    told("study", "study.toml", "--synthetic", 2)
    request = RunRequest(load_level("yard"), player="Trainee 2")
    with suppress(KeyboardInterrupt), Run(request.level) as run, record(run, records, "inputs", request):
        run.set_controls({"parking_brake": 0, "direction": 1, "throttle": 1})
        run.advance(1000)
        raise KeyboardInterrupt
    for lock in records.folder.rglob("*.lock"):
        lock.unlink()
    return backed_up


def write_json(path, value):
    path.write_text(json.dumps(value, indent=0, sort_keys=True) + "\n", "utf-8")


def refuse_traces_of_this_computer(folder):
    traces = {str(HERE.parents[1]), str(Path.home()) + os.sep, "/tmp/", socket.gethostname()}
    for path in filter(Path.is_file, folder.rglob("*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        if found := [trace for trace in traces if len(trace) > 4 and trace.encode() in data]:
            sys.exit(f"{path} holds {found}.")


def main(folder):
    (folder / "files").mkdir(parents=True)
    os.environ["CABTIME_HOME"] = str(folder / "data")
    os.environ.pop("CABTIME_DATABASE", None)
    with chdir(folder / "files"):
        write_files()
        backed_up = write_records()
    (folder / "out.csv").unlink()
    # As the header of a log of each would hold them.
    levels = "\n".join(deal(level, 0).model_dump_json() for level in built_in_levels())
    (folder / "levels.jsonl.gz").write_bytes(gzip.compress(levels.encode(), mtime=0))
    with opened_copy(folder):
        expected = {"files": files_read(), "records": records_read(Records()), "backup": backed_up}
        (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
        write_json(folder / "surface.json", surface())
        write_json(folder / "costly-surface.json", costly_surface())
    refuse_traces_of_this_computer(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else HERE / version("cabtime")).resolve())

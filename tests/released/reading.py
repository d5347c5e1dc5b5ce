"""Reads a release's sample. What this gave then is kept beside it, and must be part of what it gives now."""

import csv
import shutil
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from cabtime.bare import load_machine
from cabtime.cli import app
from cabtime.sweep.plan import load_plan
from cabtime_core.rail.profiles import load_rail, load_wheel
from cabtime_core.translations import read_translation
from cabtime_game.settings import SettingsFile
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.playback import Playback
from cabtime_telemetry.schema import PlayerRow
from cabtime_telemetry.school import classes
from cabtime_telemetry.school.address import read_address
from cabtime_telemetry.school.roster import read_roster
from cabtime_telemetry.studies.study import load_design
from cabtime_telemetry.surveys.answers import comments, quiz_results

INSTRUCTOR, PASSWORD = "Instructor 1", "only for this sample"


def told(*arguments):
    """The output of a command that must succeed."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@contextmanager
def opened_copy(release):
    """Goes into a copy of its files, with a copy of its data folder in use."""
    with tempfile.TemporaryDirectory() as temporary, pytest.MonkeyPatch.context() as patch:
        copy = shutil.copytree(release, Path(temporary, "copy"))
        patch.setenv("CABTIME_HOME", str(copy / "data"))
        with chdir(copy / "files"):
            yield copy


def rows_of(*arguments):
    """Of the CSV file that a command writes."""
    told(*arguments, "-o", "../out.csv")
    return list(csv.DictReader(Path("../out.csv").read_text("utf-8-sig").splitlines()))


def files_read():
    """What each file means. The parts that come from something built in are left out, since that may be retuned."""
    rail = load_level("rail-level.toml")
    design = load_design("study.toml")
    told("new", "machine", "--from-datasheet", "datasheet.csv", "-o", "../twin.toml")
    twin = load_machine("../twin.toml")
    return {
        "forklift level, machine and rubric": load_level("forklift-level.toml").model_dump(mode="json"),
        "rail level, train, track and rule book": rail.model_dump(mode="json", exclude={"rubric"}),
        "study and survey": design.study.model_dump(mode="json", exclude={"level"}),
        "sweep": [case.values for case in load_plan("sweep.toml").cases],
        "route": load_level("route.yaml").world.model_dump(mode="json", include={"track", "speed_limits"}),
        "rolling stock": load_machine("rolling-stock.yaml").length_m,
        "wheel": load_wheel("wheel.prw").model_dump(mode="json"),
        "rail": load_rail("rail.prr").model_dump(mode="json"),
        "data sheet": [twin.capacity_kg, twin.chassis.wheelbase_m, round(twin.mass_kg)],
        "roster": [entry.model_dump() for entry in read_roster(Path("roster.csv"))],
        "translation": read_translation(Path("de.po"))[0].gettext("Back"),
        "station": read_address(Path("station.json")).model_dump(),
        "settings": SettingsFile().values.model_dump(mode="json", exclude_unset=True),
    }


def records_read(records):
    with records.session() as session:
        players = session.scalars(select(PlayerRow)).all()
        quizzes = {row.name: [list(quiz[2:]) for quiz in quiz_results(session, row.id)] for row in players}
        roster = [trainee.model_dump(mode="json") for trainee in classes.roster(session)]
    runs = {run.run_id: _run_read(records, run.run_id) for run in records.runs()}
    return {"runs": runs, "quizzes": quizzes, "roster": roster, "study": rows_of("study", "study")}


def _run_read(records, run_id):
    log, run = records.marked(run_id)
    playback = Playback(log, run)
    sample = playback.at(playback.seconds / 2)
    with records.session() as session:
        said = [list(item) for item in comments(session, run_id).items()]
    return {
        "summary": run.model_dump(mode="json"),
        "comments": said,
        "state_hash": log.state_hash(),
        "rubric_version": log.header.level.rubric.version,
        "inputs": [list(change) for change in log.inputs[:20]],
        "poses halfway": sample.poses.tolist(),
        "score at the end": playback.verdict(playback.at(playback.seconds)).progress.score,
        "last row exported": rows_of("export", run_id)[-1],
    }

"""Every release's data and files open whole, and its public surface is still there. See docs/data.md."""

import gzip
import json
import re
import shutil
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from markupsafe import escape
from pydantic import TypeAdapter
from sqlalchemy import select

from cabtime.checking import check_file
from cabtime_core.errors import InputError
from cabtime_levels.level import Level
from cabtime_telemetry.database import REVISION
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import ClassRow, PlayerRow
from cabtime_telemetry.school.address import read_address
from cabtime_telemetry.studies.schema import StudyRow
from tests.released.reading import INSTRUCTOR, PASSWORD, files_read, opened_copy, records_read, told
from tests.released.surface import costly_surface, surface
from tests.support.kills import SIZE
from tests.support.site import Visitor, running_site
from tests.support.trouble import contents
from tests.support.whole import before_a_release
from tests.support.window import Window, x_server

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    with opened_copy(request.param) as copy:
        yield copy


def expected(release, name):
    return json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))[name]


def differences(then, now, place=""):
    """Where `now` is not all that `then` was. It may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [line for key in then for line in differences(then[key], now.get(key, "nothing"), f"{place}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            line for at, pair in enumerate(zip(then, now, strict=True)) for line in differences(*pair, f"{place}[{at}]")
        ]
    close = isinstance(then, float) and now == pytest.approx(then, rel=1e-9, abs=1e-9)
    return [] if close or then == now else [f"{place} was {then!r:.100}, and is {now!r:.100}"]


def lost(path, now):
    then = json.loads(path.read_text("utf-8"))
    return [f"{group}: {line}" for group, lines in then.items() for line in lines if line not in now.get(group, ())]


def test_this_release_has_its_sample():
    assert "dev" in version("cabtime") or version("cabtime") in [folder.name for folder in RELEASES]


def test_what_is_added_is_no_difference_but_all_else_is():
    then = {"a": [1.0, {"b": "c"}]}
    assert differences(then, {"a": [1.0, {"b": "c", "new": 2}], "newer": 3}) == []
    for now in ({}, {"a": [1.0]}, {"a": [1.1, {"b": "c"}]}, {"a": [1.0, {"b": "d"}]}, {"a": [1.0, {}]}):
        assert len(differences(then, now)) == 1


@pytest.mark.slow
def test_its_files_mean_what_they_meant(release):
    assert differences(expected(release, "files"), files_read()) == []
    checked = [str(path) for path in Path().iterdir() if path.suffix not in (".csv", ".json")]
    assert told("check", *checked).count("no mistakes found") == len(checked)


def test_the_level_in_any_of_its_logs_is_read_as_it_was(release):
    for line in gzip.decompress((release / "levels.jsonl.gz").read_bytes()).splitlines():
        assert differences(json.loads(line), TypeAdapter(Level).validate_json(line).model_dump(mode="json")) == []


@pytest.mark.slow
def test_its_data_folder_opens_whole(release):
    records, then = Records(), expected(release, "records")
    assert not records.notices and differences(then, records_read(records)) == []
    for run_id, run in then["runs"].items():
        told("report", run_id, "-o", page := release / "report.html")
        faults = [event for event in run["summary"]["events"] if event["group"]]
        assert all(escape(event["advice"]) in page.read_text("utf-8") for event in faults)
    told("export", "results", "--format", "xapi", "-o", release / "statements.json")

    with records.session() as session:
        pages = [f"/runs/{run_id}" for run_id in then["runs"]]
        for row, path in ((ClassRow, "/classes/{}"), (PlayerRow, "/trainees/{}/record"), (StudyRow, "/studies/{}")):
            pages += map(path.format, session.scalars(select(row.id)))
    with running_site(records) as site, Visitor(site.url) as instructor:
        instructor.submit("/login", name=INSTRUCTOR, password=PASSWORD)
        assert {instructor.get(page, follow_redirects=False).status_code for page in pages} == {200}


@pytest.mark.slow
def test_its_backup_is_restored_whole(release):
    shutil.rmtree(release / "data")
    told("restore", release / "backup.zip")
    assert differences(expected(release, "backup"), records_read(Records())) == []


@pytest.mark.slow
@pytest.mark.parametrize("player", ["Trainee 1", "Trainee 2"], ids=["a truck whose model has gone", "a train"])
def test_its_runs_replay_in_the_window(release, tmp_path, player):
    run = Records().runs(player)[-1]
    with x_server(SIZE) as display, Window(display, tmp_path, "replay", run.run_id) as window:
        if player == "Trainee 1":
            window.until(lambda seen: any("gone.glb cannot be read" in text for text in seen["texts"]))
        window.until(lambda seen: seen["replay_s"] > 0.2)


@pytest.mark.slow
def test_its_public_surface_is_all_still_there(release):
    assert lost(release / "surface.json", surface()) == []


@before_a_release
def test_its_rigs_and_sweeps_still_give_all_their_keys(release):
    assert lost(release / "costly-surface.json", costly_surface()) == []


@pytest.mark.slow
def test_the_same_files_from_a_newer_release_are_refused_untouched(release):
    Records()
    documents = sorted(Path().glob("*.toml"))
    for path in documents:
        original = path.read_text("utf-8")
        path.write_text(re.sub(r"(?m)^format = \d+", "format = 999\nnovelty = true", original), "utf-8")
        assert "format 999 is newer than this Cabtime reads" in str(check_file(str(path)).problems[0]), path
        path.write_text(original, "utf-8")

    (station := Path("station.json")).write_text('{"format": 999}')
    with pytest.raises(InputError, match="format 999 is newer"):
        read_address(station)

    shutil.rmtree(release / "data")
    before = contents(Records().folder)
    for manifest in ({"format": 999, "revision": REVISION}, {"format": 1, "revision": "9999"}):
        with zipfile.ZipFile(release / "newer.zip", "w") as archive:
            archive.writestr("cabtime-backup.json", json.dumps(manifest))
        with pytest.raises(InputError, match="newer"):
            told("restore", release / "newer.zip")
    assert contents(release / "data") == before

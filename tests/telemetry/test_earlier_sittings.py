"""Sittings that were stored before mocks were told apart."""

import json
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from cabtime_levels.catalogue import load_level
from cabtime_telemetry.exports import results, xapi
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import backup, classes, releases
from cabtime_telemetry.school.roster import Entry, enrol_all
from tests.support.school import enter_run, rewritten
from tests.support.trouble import AS_A_USER, contents, read_only

pytestmark = pytest.mark.slow

NEW_COLUMNS = "exam", "mock"


def as_of_revision_2(records, path):
    """A backup, without what came later."""
    backup.back_up(records, whole := path.with_name("whole.zip"))
    with zipfile.ZipFile(whole) as new, zipfile.ZipFile(path, "w") as old:
        for name in new.namelist():
            content = new.read(name)
            if name == backup.MANIFEST:
                content = json.dumps({"format": 1, "revision": "0002"})
            elif name == "tables/runs.jsonl":
                rows = map(json.loads, content.splitlines())
                content = "\n".join(json.dumps({k: v for k, v in row.items() if k not in NEW_COLUMNS}) for row in rows)
            old.writestr(name, content)
    return path


def test_they_keep_their_marks_and_are_mocks_only_for_what_was_stored(records, yard_log, tmp_path):
    old, yard = Records(tmp_path / "old"), yard_log.header.level
    choice = load_level("free-driving").choices[-1]
    own = {"exam": True, "id": "own"}
    cases = {
        "never released": ("forklift-exam", [], None, []),
        "slow": ("forklift-exam", ["slow"], None, ["slow"]),
        "with a fault from the examiner": ("rail-exam", ["instructor"], None, []),
        "a slow lesson": ("yard", ["slow"], {}, None),
        "a school's own": ("own", ["chosen_seed"], own, ["chosen_seed"]),
        "the same, with its log lost": ("own", ["slow"], None, ["slow"]),
        "the same, made a lesson": ("own", ["changed_level"], own | {"exam": False}, ["changed_level"]),
        "by its choices": ("own", ["changed_level"], own | {"choices": (choice,), "changes": (choice.setting(1),)}, []),
    }
    expected = {}
    for case, (level, caveats, logged, mock) in cases.items():
        expected[run_id := enter_run(old, "Ann", ["collision"], level=level, caveats=caveats)] = case, mock
        if logged is not None:
            rewritten(yard_log, run_id=run_id, level=yard.model_copy(update=logged)).save(old.path(run_id))
    with old.session() as session:
        classes.assign(session, enrol_all(session, [Entry(name="Ann")], "March").classes[0], ["rail-exam"], None)
    exported_then = json.loads(xapi.as_xapi(results.gather(old)))

    backup.restore(records, as_of_revision_2(old, tmp_path / "old.zip"))
    added = {"exam", "mock", "verdict", "decisions"}
    for then, now in zip(old.runs(), records.runs(), strict=True):
        case, mock = expected[now.run_id]
        assert now.model_dump(exclude=added) == then.model_dump(exclude=added), case
        assert (now.exam, now.mock, now.verdict) == (mock is not None, mock or [], "mock" if mock else "passed"), case

    exported = json.loads(xapi.as_xapi(results.gather(records)))
    voided = {each["object"]["id"] for each in exported if each["verb"]["id"].endswith("voided")}
    for passed in exported_then:
        is_a_mock = bool(expected[passed["context"]["registration"]][1])
        assert (passed["id"] in voided, passed in exported) == (is_a_mock, not is_a_mock)
    with records.session() as session:
        long_ago = datetime(2020, 1, 1, tzinfo=UTC)
        assert releases.was_released(session, old.player_id("Ann"), "rail-exam", long_ago)


def test_an_earlier_releases_folder_can_be_read_though_it_is_read_only(home):
    shutil.copytree(Path(__file__).parents[1] / "released" / "0.1.0" / "data", home)
    before, cabtime = contents(home), [*AS_A_USER, sys.executable, "-m", "cabtime"]
    with read_only(home):
        listed = subprocess.run([*cabtime, "runs", "--json"], capture_output=True, text=True)
        added = subprocess.run([*cabtime, "station", "add", "Bay 1"], capture_output=True, text=True)
    assert "passed" in [run["verdict"] for run in json.loads(listed.stdout)]
    assert "the records cannot be written" in added.stderr and contents(home) == before

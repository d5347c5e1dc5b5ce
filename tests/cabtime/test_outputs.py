"""What `-o` and `backup` may replace."""

import errno
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from cabtime_core.outputs import save
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.privacy import erase_run
from tests.support.command import as_json, cabtime, refusal

pytestmark = pytest.mark.slow

WRITERS = {
    "run.html": ("report", "latest", "-o"),
    "run.csv": ("export", "latest", "--format", "csv", "-o"),
    "results.parquet": ("export", "results", "--format", "parquet", "-o"),
    "run.json": ("export", "latest", "--format", "xapi", "-o"),
    "ann.zip": ("person", "export", "Ann", "-o"),
    "school.zip": ("backup",),
}


def drive():
    return Records().path(as_json("run", "yard", "--seconds", 1, "--player", "Ann")["run_id"])


@pytest.mark.parametrize("name", WRITERS)
def test_it_replaces_only_its_own_kind_and_only_by_a_whole_file(name, home, tmp_path, monkeypatch):
    log, own = drive(), tmp_path / name
    (level := tmp_path / "site.toml").write_text("my edits")
    for precious in (level, home / "cabtime.sqlite", log, shutil.copy(log, tmp_path / "mine.parquet")):
        before = precious.read_bytes()
        assert str(precious) in refusal(*WRITERS[name], precious)
        assert precious.read_bytes() == before

    own.write_text("an earlier one")
    cabtime(*WRITERS[name], own)
    assert (earlier := own.read_bytes()) != b"an earlier one"

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    drive()
    monkeypatch.setattr(os, "fsync", full)
    assert "Make room on the disk" in refusal(*WRITERS[name], own)
    assert own.read_bytes() == earlier and not list(tmp_path.glob("*.partial"))


def test_a_link_stays_a_link_a_private_file_private_and_a_pipe_a_pipe(tmp_path):
    (target := tmp_path / "private.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(target)
    save(link, b"new", ".csv")
    assert link.is_symlink() and (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)

    read_end, write_end = os.pipe()
    save(Path(f"/dev/fd/{write_end}"), b"piped", ".csv")
    os.close(write_end)
    with os.fdopen(read_end, "rb") as pipe:
        assert pipe.read() == b"piped"


def test_a_picture_is_not_named_as_what_it_is_not(tmp_path):
    assert "End it in .png or .jpg" in refusal("shot", "yard", "-o", tmp_path / "yard.gif")


def test_a_backup_names_the_logs_that_are_harmed_and_keeps_its_good_copies_of_them(tmp_path):
    logs = cut, turned, gone, sound = [drive() for _ in range(4)]
    whole = {f"runs/{log.name}": log.read_bytes() for log in logs}
    backup = tmp_path / "school.zip"
    assert not cabtime("backup", backup).stderr
    cut.write_bytes(cut.read_bytes()[:-50])
    turned.write_bytes((bits := turned.read_bytes())[:60] + bytes([bits[60] ^ 1]) + bits[61:])
    gone.unlink()

    for path, mended in ((backup, 3), (tmp_path / "new.zip", 0)):
        told = cabtime("backup", path).stderr
        assert f"{cut}: the log is damaged" in told and f"{turned}: the log is damaged" in told
        assert f"{gone}: the log is missing" in told and sound.name not in told
        assert told.count("The backup still has a whole one") == mended
    with zipfile.ZipFile(backup) as archive:
        assert {name: archive.read(name) for name in whole} == whole


def test_a_backup_forgets_what_was_erased_but_is_not_replaced_by_other_records(home, tmp_path, monkeypatch):
    erased, _ = drive(), drive()
    cabtime("backup", backup := tmp_path / "school.zip")
    erase_run(Records(), erased.stem)
    assert "Runs in it: 1" in cabtime("backup", backup).stdout
    assert erased.stem.encode() + b".parquet" not in (before := backup.read_bytes())

    (home / "cabtime.sqlite").unlink()
    for _ in range(2):
        assert "Restore it" in refusal("backup", backup)
    monkeypatch.setenv("CABTIME_HOME", str(tmp_path / "a slip"))
    assert "Check CABTIME_HOME" in refusal("backup", backup)
    assert backup.read_bytes() == before

"""Logs that are cut short or damaged, at any place, and putting away that is cut short, at any step."""

import os
import shutil
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from cabtime.verification import verify
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.folders import write_whole
from cabtime_telemetry.records import Records
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import OutboxRow
from cabtime_telemetry.school.address import JOINED
from cabtime_telemetry.school.privacy import erase_run
from tests.support.trouble import interrupted_run

TRIALS = int(os.environ.get("CABTIME_TEST_TRIALS", 15))


def spoilt(whole):
    """Cut off, with a bit turned, and with a block of zeros such as a power cut leaves."""
    dice = Random(0)
    for _ in range(TRIALS):
        at = dice.randrange(len(whole))
        yield whole[:at]
        yield whole[:at] + bytes([whole[at] ^ 1 << dice.randrange(8)]) + whole[at + 1 :]
        yield whole[:at] + bytes(512) + whole[at + 512 :]


@pytest.mark.parametrize(("bytes_lost", "seconds"), [(0, 2.2), (300, 2.0)])
def test_an_interrupted_run_is_kept_as_far_as_its_log_is_whole(records, bytes_lost, seconds):
    stream = interrupted_run(2.2)
    os.truncate(stream, stream.stat().st_size - bytes_lost)
    (run,) = (opened := Records()).runs()
    assert (run.outcome, run.sim_seconds, opened.notices) == ("interrupted", seconds, [])
    assert verify(opened.log(run.run_id)).matches
    assert [path.suffix for path in opened.logs.iterdir()] == [".parquet"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".arrows", ".parquet"])
def test_a_damaged_log_gives_true_samples_or_a_message(sqlite_records, tmp_path, suffix):
    true = RunLog.read(stream := interrupted_run(2.2))
    table, lengths = true.table, set()
    for data in spoilt(stream.read_bytes() if suffix == ".arrows" else true.parquet):
        (path := tmp_path / f"log{suffix}").write_bytes(data)
        try:
            log = RunLog.read(path)
            log.state_hash(), log.events, log.inputs, log.remarks, log.goals_met, log.column("time_s")
            found = log.table
        except InputError as error:
            assert str(path) in str(error)
            lengths.add(0)
        else:
            assert log.header == true.header and found.equals(table.slice(0, len(found)))
            lengths.add(len(found))
    assert lengths >= ({0, 51, 101, 151} if suffix == ".arrows" else {0})


@pytest.mark.slow
def test_a_database_damaged_anywhere_gives_its_runs_or_a_message(sqlite_records, home):
    interrupted_run(0.1)
    Records()
    whole, dice, messages = (path := home / "cabtime.sqlite").read_bytes(), Random(0), set()
    for at in dice.sample([at for at, byte in enumerate(whole) if byte], TRIALS):
        path.write_bytes(whole[:at] + dice.randbytes(8) + whole[at + 8 :])
        try:
            Records().runs()
        except CabtimeError as error:
            messages.add(str(error).partition(".sqlite: ")[2].partition(".")[0])
    assert "the database is damaged" in messages


def test_a_stream_damaged_midway_is_listed_up_to_there_and_kept(sqlite_records):
    data = bytearray((stream := interrupted_run(2.2)).read_bytes())
    data[data.rindex(b'"outcome"') + 1] ^= 1
    stream.write_bytes(data)
    (run,) = (opened := Records()).runs()
    assert run.sim_seconds == 2 and "damaged. Its run is listed as far as the damage, at 2.0 s" in opened.notices[0]
    assert stream.with_suffix(".damaged").read_bytes() == data
    erase_run(opened, run.run_id)
    assert not any(opened.logs.iterdir())


@pytest.mark.parametrize(
    ("owner", "step"), [(os, "fsync"), (Path, "replace"), (Session, "flush"), (Path, "unlink")], ids=str
)
def test_putting_away_can_be_cut_short_at_any_step(sqlite_records, home, tmp_path, monkeypatch, owner, step):
    stream, real = interrupted_run(0.2), getattr(owner, step)

    def keep_the_folder_as_it_is(*arguments, **options):
        if any(stream.parent.glob("*.parquet*")) and not (tmp_path / "killed").exists():
            shutil.copytree(home, tmp_path / "killed")
        return real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, keep_the_folder_as_it_is)
        runs = Records().runs()
    assert (tmp_path / "killed" / "runs" / stream.name).exists()
    assert (after := Records(tmp_path / "killed")).runs() == runs != []
    assert [path.suffix for path in after.logs.iterdir()] == [".parquet"]


def test_a_stream_that_the_database_never_heard_of_is_listed(sqlite_records, migrated_sqlite, home):
    stream = interrupted_run(0.2)
    shutil.copy(migrated_sqlite, home)
    assert [run.run_id for run in Records().runs()] == [stream.stem]


def test_a_station_that_loses_its_database_sends_only_the_runs_since_it_joined(sqlite_records, home):
    interrupted_run(0.1)
    later = interrupted_run(0.1).stem
    joined_at = Records().run(later).started_at.timestamp() - 0.001
    (home / JOINED).touch()
    os.utime(home / JOINED, (joined_at, joined_at))
    (home / "cabtime.sqlite").unlink()
    with (records := Records()).session() as session:
        assert len(records.runs()) == 2 and session.scalars(select(OutboxRow.run_id)).all() == [later]


def test_files_that_are_open_elsewhere_wait_their_turn_as_on_windows(sqlite_records, tmp_path, monkeypatch):
    stream, replace, refusals = interrupted_run(0.2), Path.replace, [PermissionError, PermissionError]

    def refuse(*_):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        patch.setattr(Path, "replace", lambda *paths: refuse() if refusals and refusals.pop() else replace(*paths))
        assert len(Records().runs()) == 1 and stream.exists()
    assert len(Records().runs()) == 1 and not stream.exists()

    (path := tmp_path / "folder" / "file").parent.mkdir()
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(PermissionError):
        write_whole(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]

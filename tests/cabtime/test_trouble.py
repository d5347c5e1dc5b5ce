"""Each bad day gets a clear message on the command line, and harms no earlier record."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import numpy as np
import pytest

from cabtime.headless import drive
from cabtime.recording import record
from cabtime.run import Run
from cabtime.verification import verify
from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_telemetry import database, header
from cabtime_telemetry.records import Records
from tests.support.command import command, status_of
from tests.support.rigs import open_yard
from tests.support.trouble import AS_A_USER, RUNAWAY, contents, interrupted_run, locked, read_only

pytestmark = pytest.mark.slow

KEPT = "Whatever was driven is kept as an interrupted run."
CABTIME = sys.executable, "-m", "cabtime"


@pytest.fixture
def earlier(home):
    """A run from before the trouble, which must be the same after it."""
    run = drive(RunRequest(open_yard(), player="Zoë Łuk 李"), "idle", 0.1)
    log = Records().path(run.run_id).read_bytes()
    yield run
    assert (home / "runs" / f"{run.run_id}.parquet").read_bytes() == log


@pytest.fixture
def small_disk(home):
    home.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", home], capture_output=True).returncode:
        pytest.skip("mounting is not allowed here")
    yield
    subprocess.run(["umount", "--lazy", home], check=True)


@contextmanager
def filled(home, but_for):
    (filler := home / "filler").write_bytes(bytes(shutil.disk_usage(home).free - but_for))
    yield
    filler.unlink()


def test_a_full_disk_ends_the_run_and_keeps_what_was_driven(small_disk, earlier, home):
    with filled(home, but_for=0):
        status, _, errors = command("run", "yard")
        assert status == 1 and f"{home}: the disk is full. Make room" in errors and KEPT not in errors
    with filled(home, but_for=200_000):
        status, _, errors = command("run", "yard")
        assert status == 1 and f"{home}: the disk is full" in errors and KEPT in errors
        status, listed, errors = command("runs")
        assert status == 0 and earlier.run_id[:8] in listed and "kept, but cannot be listed yet" in errors
    run, before = Records().runs()
    assert before == earlier and run.outcome == "interrupted" and run.sim_seconds >= 1
    assert verify(Records().log(run.run_id)).matches
    assert {path.suffix for path in (home / "runs").iterdir()} == {".parquet"}


def test_a_write_that_fails_midway_loses_only_its_own_half_second(earlier):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with Run(open_yard()) as run, pytest.raises(CabtimeError, match=f"File too large.*{KEPT}"):
        try:
            with record(run, Records(), "idle", RunRequest(run.level)):
                resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, limits[1]))
                run.advance(100_000)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Records().run("latest").sim_seconds == run.sample.time_s - 0.5


def test_a_read_only_folder_can_be_read_and_says_why_it_takes_no_run(earlier, home):
    interrupted_run(0.1)
    before = contents(home)
    with read_only(home):
        listed = subprocess.run([*AS_A_USER, *CABTIME, "runs"], capture_output=True, text=True)
        driven = subprocess.run([*AS_A_USER, *CABTIME, "run", "yard"], capture_output=True, text=True)
    assert listed.returncode == 0 and earlier.run_id[:8] in listed.stdout and "cannot be listed yet" in listed.stderr
    assert driven.returncode == 1 and "Traceback" not in driven.stderr
    assert driven.stderr.splitlines()[-1].startswith(f"cabtime: {home}: the records cannot be written (Permission")
    assert contents(home) == before


def test_a_log_that_cannot_be_read_is_named_and_kept_until_it_is_deleted(earlier):
    (stream := interrupted_run(0.1)).write_bytes(b"rubbish")
    status, listed, errors = command("runs", "--json")
    assert status == 0 and [run["run_id"] for run in json.loads(listed)] == [earlier.run_id]
    assert errors.startswith(f"cabtime: A run is not listed. {stream}: not a whole Cabtime log")
    assert stream.read_bytes() == b"rubbish"
    stream.unlink()
    assert command("runs")[2] == "" and len(list(stream.parent.iterdir())) == 1


def test_a_finished_log_that_is_cut_short_is_named_and_its_result_stands(earlier, tmp_path):
    run = drive(RunRequest(open_yard()), "idle", 0.1)
    os.truncate(log := Records().path(run.run_id), 5000)
    for arguments in (["verify"], ["report", "-o", tmp_path / "a.html"], ["export", "-o", tmp_path / "a.csv"]):
        status, _, errors = command(*arguments, "latest")
        assert status == 2 and f"{log}: not a whole Cabtime log: it is cut short or damaged" in errors
    assert Records().runs() == [run, earlier]


def test_a_database_that_is_locked_during_a_run_lists_it_later(earlier, home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.05)
    with locked(home):
        status, _, errors = command("runs")
    assert status == 1 and "cabtime.sqlite: another program has locked the database" in errors
    lock = locked(home)
    with (
        pytest.raises(CabtimeError, match=r"locked the database.*The run is kept whole"),
        Run(open_yard()) as run,
        record(run, Records(), "idle", RunRequest(run.level)),
    ):
        lock.__enter__()
        run.advance(120)
    lock.__exit__(None, None, None)
    run, before = Records().runs()
    assert (run.outcome, run.sim_seconds, before) == ("abandoned", 0.12, earlier)


@pytest.mark.parametrize(
    "damage", [lambda data: b"rubbish" * 100, lambda data: data[:9000], lambda data: data[:8192].ljust(len(data), b"x")]
)
def test_a_damaged_database_is_left_alone_and_its_remedy_works(earlier, home, damage):
    (path := home / "cabtime.sqlite").write_bytes(damage(path.read_bytes()))
    before = contents(home)
    status, _, errors = command("run", "yard")
    assert status == 1 and f"{path}: the database is damaged" in errors and contents(home) == before

    path.rename(home / "moved.sqlite")
    status, _, errors = command("runs")
    assert status == 0 and f"{path}: the database is missing. A new one lists the runs from their logs" in errors
    (run,) = (records := Records()).runs()
    assert run.player.startswith("Unknown ") and run.model_copy(update={"player": earlier.player}) == earlier
    assert not records.notices


def test_two_first_starts_at_once_share_one_database_and_one_player(home):
    """Each waits for the other at the line, so that they make the tables and enrol the name together."""
    script = (
        "import alembic.command, cabtime.cli, cabtime.headless, cabtime_sim.forklift.simulation;"
        "print(flush=True); input(); cabtime.cli.main()"
    )
    arguments = sys.executable, "-c", script, "run", "yard", "--seconds", "1", "--player", "Ann"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(arguments, **pipes) as one, subprocess.Popen(arguments, **pipes) as other:
        one.stdout.readline(), other.stdout.readline()
        one.stdin.write(b"\n"), other.stdin.write(b"\n"), one.stdin.flush(), other.stdin.flush()
        assert [one.communicate()[1], other.communicate()[1]] == [b"", b""]
    first, second = Records().runs("Ann")
    assert first.state_hash == second.state_hash and first.sim_seconds == 1


def test_a_truck_that_runs_away_is_stopped_and_its_run_kept(earlier, tmp_path):
    (tmp_path / "lift.csv").write_text("time_s,parking_brake,direction,throttle,lift\n0,0,1,1,1\n")
    status, _, errors = command("run", "yard", "--set", RUNAWAY, "--inputs", tmp_path / "lift.csv")
    assert status == 1 and "The simulation of 'study-20' diverged at" in errors and KEPT in errors
    run, before = Records().runs()
    assert (run.outcome, run.events, before) == ("interrupted", [], earlier)
    assert verify(Records().log(run.run_id)).matches


@pytest.mark.parametrize("level", ["first-stop", "shunting"])
@pytest.mark.parametrize("speed", [np.nan, 1e4])
def test_a_train_that_diverges_is_kept_up_to_its_last_sound_sample(monkeypatch, level, speed):
    from cabtime_sim.rail.simulation import RailSimulation

    steps, advance = [], RailSimulation.advance

    def diverge(simulation, count):
        steps.append(count)
        if sum(steps) > 700:
            simulation.vehicles["speed"] = speed
        advance(simulation, count)

    with monkeypatch.context() as patch, pytest.raises(CabtimeError, match=rf"diverged at 0\.7\d? s.*{KEPT}"):
        patch.setattr(RailSimulation, "advance", diverge)
        drive(RunRequest(load_level(level)), "idle", 2)
    log, run = Records().marked("latest")
    assert run.outcome == "interrupted" and run.sim_seconds >= 0.69 and abs(log.column("speed_m_s")).max() < 300


def test_a_newer_database_is_refused_untouched(earlier, home):
    interrupted_run(0.1)
    with closing(sqlite3.connect(home / "cabtime.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    (home / "cabtime.lock").unlink(missing_ok=True)
    before = contents(home)
    status, _, errors = command("run", "yard")
    assert status == 2 and "a newer Cabtime wrote it (revision 9999). Upgrade Cabtime." in errors
    assert contents(home) == before


def test_newer_logs_are_refused_untouched(earlier, home, monkeypatch):
    stream = interrupted_run(0.1)
    before = contents(home)
    monkeypatch.setattr(header, "FORMAT", header.FORMAT - 1)  # as this release's logs are to an older one
    status, _, errors = command("verify", earlier.run_id)
    for log in (stream, stream.with_name(f"{earlier.run_id}.parquet")):
        assert f"{log}: format {header.FORMAT + 1} is newer than this Cabtime reads. Upgrade Cabtime." in errors
    assert status == 2 and contents(home) == before


def test_a_name_outside_the_consoles_code_page_is_printed_plainly(earlier):
    environment = os.environ | {"PYTHONIOENCODING": "cp437", "COLUMNS": "200"}
    done = subprocess.run([*CABTIME, "runs"], capture_output=True, env=environment, check=True)
    assert "Zoë Luk \\u674e" in done.stdout.decode("cp437")


def test_a_command_needs_no_standard_streams_as_under_pythonw(earlier, monkeypatch):
    for arguments, expected in ((["runs"], 0), (["verify", "none"], 2)):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            assert status_of(*arguments) == expected
            sys.stdout.close(), sys.stderr.close()


def test_output_to_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*CABTIME, "runs"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "No space left on device" in done.stderr

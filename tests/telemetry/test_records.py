import os
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from cabtime.headless import drive
from cabtime.recording import record
from cabtime.verification import verify
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_levels.referee import Referee
from cabtime_telemetry.database import REVISION
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import Base
from tests.support.rigs import Rig, open_yard


def test_the_migrations_build_exactly_the_declared_tables(records):
    import cabtime_telemetry.web.sections  # noqa: F401  It brings in every module that declares tables.

    with records.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, Base.metadata) == []


def test_a_run_and_its_answers_are_there_at_the_next_start(records):
    name = "Ann'); DROP TABLE runs;--"
    run = drive(RunRequest(load_level("yard"), player=name), "demo", seconds=7)
    Records().store_answers(run.run_id, "survey", {"feel": 4, "comment": "<b>Très</b> bien"})
    (stored,) = Records().runs(f"  {name.upper()} ")
    assert (stored.player, stored.score, [event.rule for event in stored.events]) == (name, 8, ["gate"])
    assert stored.answers == {"survey": {"feel": 4, "comment": "<b>Très</b> bien"}}

    log = Records().log(run.run_id)
    referee = Referee(log.header.level)
    assert [event for sample in log.samples() for event in referee.judge(sample)] == stored.events
    assert "Ann" not in log.header.model_dump_json()


def interrupted_run(seconds):
    with (
        pytest.raises(KeyboardInterrupt),
        Rig(open_yard()) as rig,
        record(rig, Records(), "demo", RunRequest(rig.level)) as recording,
    ):
        rig.drive(seconds, 1)
        assert Records().runs() == [], "a live run is left alone"
        raise KeyboardInterrupt
    return recording.run_id


@pytest.mark.parametrize(("bytes_lost", "seconds"), [(0, 2.2), (3000, 1.99)])
def test_an_interrupted_run_is_kept_as_far_as_its_log_is_whole(records, home, bytes_lost, seconds):
    stream = home / "runs" / f"{interrupted_run(2.2)}.arrows"
    os.truncate(stream, stream.stat().st_size - bytes_lost)
    (run,) = Records().runs()
    assert (run.outcome, run.sim_seconds) == ("interrupted", seconds)
    assert verify(Records().log(run.run_id)).matches
    assert [path.suffix for path in (home / "runs").iterdir()] == [".parquet"]


def test_a_log_damaged_past_reading_is_kept_and_harms_no_other_record(records, home):
    stream = home / "runs" / f"{interrupted_run(0.1)}.arrows"
    stream.write_bytes(b"rubbish")
    run = drive(RunRequest(open_yard()), "idle", seconds=0.1)
    assert Records().runs() == [run]
    assert stream.read_bytes() == b"rubbish"


def test_a_newer_database_is_refused_untouched(home):
    Records()
    with closing(sqlite3.connect(home / "cabtime.sqlite")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "cabtime.sqlite").read_bytes()
    with pytest.raises(InputError, match="a newer Cabtime wrote it"):
        Records()
    assert (home / "cabtime.sqlite").read_bytes() == before


def test_a_damaged_database_gets_a_message(home):
    home.mkdir()
    (home / "cabtime.sqlite").write_bytes(b"rubbish" * 100)
    with pytest.raises(CabtimeError, match="file is not a database"):
        Records()


@pytest.mark.parametrize("name", [" ", "x" * 41, "bell\a"])
def test_what_cannot_be_a_name_is_refused(name):
    with pytest.raises(InputError, match="cannot be a name"):
        Records().player_id(name)

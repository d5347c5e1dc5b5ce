import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from cabtime.headless import drive
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_levels.referee import Referee
from cabtime_telemetry.database import REVISION
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import Base
from cabtime_telemetry.surveys.answers import Response
from cabtime_telemetry.surveys.survey import load_survey
from tests.support.rigs import open_yard


def test_the_migrations_build_exactly_the_declared_tables(records):
    import cabtime_telemetry.web.sections  # noqa: F401  It brings in every module that declares tables.

    with records.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, Base.metadata) == []


@pytest.mark.slow
def test_a_run_and_its_answers_are_there_at_the_next_start(records):
    name = "Ann'); DROP TABLE runs;--"
    run = drive(RunRequest(load_level("yard"), player=name), "demo", seconds=10)
    answers = {"machine_feel": 4, "comment": "<b>Très</b> bien"}
    Records().post(Response(survey=load_survey("machine-and-simulation"), answers=answers, run_id=run.run_id))
    (stored,) = Records().runs(f"  {name.upper()} ")
    assert (stored.player, stored.score, [event.rule for event in stored.events]) == (name, 8, ["gate"])
    assert stored.answers == {"machine-and-simulation": answers}

    log = Records().log(run.run_id)
    referee = Referee(log.header.level)
    assert [event for sample in log.samples() for event in referee.judge(sample)] == stored.events
    assert "Ann" not in log.header.model_dump_json()


@pytest.mark.parametrize("name", [" ", "x" * 41, "bell\a"])
def test_what_cannot_be_a_name_is_refused(name):
    with pytest.raises(InputError, match="cannot be a name"):
        Records().player_id(name)


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("mysql://ann:secret@/school", "not a PostgreSQL address"),
        ("postgres://ann:secret@/school?host={}", "is running"),
    ],
)
def test_a_bad_database_address_gets_a_message_without_its_password(tmp_path, url, message):
    with pytest.raises(CabtimeError, match=message) as refusal:
        Records(tmp_path, url.format(tmp_path))
    assert "secret" not in str(refusal.value)


def test_a_log_from_elsewhere_has_its_marks_without_being_stored(sqlite_records, tmp_path):
    run = drive(RunRequest(open_yard(), player="Ann"), "idle", seconds=0.1)
    elsewhere = Records(tmp_path / "elsewhere")
    assert elsewhere.marked(str(sqlite_records.path(run.run_id)))[1] == run.model_copy(update={"player": None})
    assert elsewhere.runs() == []

import io
import json
import zipfile
from datetime import date

import pytest
from sqlalchemy import select

from cabtime_core.errors import InputError
from cabtime_telemetry.database import reflected
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import PlayerRow, RunRow
from cabtime_telemetry.school import accounts, classes, overruling, privacy
from cabtime_telemetry.school.backup import back_up, restore
from cabtime_telemetry.school.roster import Entry, enrol_all
from cabtime_telemetry.surveys.answers import Comment, Response
from cabtime_telemetry.surveys.survey import load_survey, offered_surveys
from tests.support.school import enter_run

pytestmark = pytest.mark.slow

# These hold nothing about any one trainee.
IMPERSONAL = {"accounts", "logins", "classes", "stations", "rubrics", "receipts", "erased", "studies"}


def enrolled(records, name):
    """Someone with a row in each table that the instructor's pages and the surveys fill."""
    run_id, player_id = enter_run(records, name, ["collision"] * 3), records.player_id(name)
    records.path(run_id).write_text(f"the log of {name}")
    records.post(Response(survey=load_survey("machine-and-simulation"), answers={"comment": name}, run_id=run_id))
    records.post(Comment(run_id=run_id, time_s=1, text=name))
    paper = next(survey for survey in offered_surveys().values() if survey.marked)
    records.post(Response(survey=paper, answers={}, player_id=player_id))
    with records.session() as session:
        enrol_all(session, [Entry(name=name, reference=f"{name}-1")], "March")
        classes.assign(session, session.get(PlayerRow, player_id), ["yard"], date(2027, 1, 2))
        run = session.get(RunRow, run_id)
        overruling.add_note(run, f"About {name}", "Ines")
        overruling.overrule(session, run, run.results[0].events[0], None, f"{name} slipped", "Ines")
    return player_id


def everything(records):
    with records.engine.connect() as connection:
        tables = {table.name: sorted(map(repr, connection.execute(select(table)))) for table in reflected(connection)}
    return tables | {"logs": sorted(path.read_text() for path in records.logs.iterdir())}


def test_every_other_table_leads_to_a_person(sqlite_records):
    with sqlite_records.engine.connect() as connection:
        personal = {"players"}
        for table in (tables := reflected(connection)):
            if any(link.column.table.name in personal for link in table.foreign_keys):
                personal.add(table.name)
    assert {table.name for table in tables} - personal == IMPERSONAL


def test_erasing_someone_leaves_things_as_if_they_had_never_come(records):
    enrolled(records, "Bo")
    before = everything(records)
    player_id = enrolled(records, "Zoltán")
    assert privacy.erase_person(records, player_id) == 1
    after = everything(records)
    assert len(after.pop("erased")) == 2 + len(before.pop("erased"))
    assert after == before
    assert not [path for path in records.folder.rglob("*.*") if "Zoltán".encode() in path.read_bytes()]


def test_an_export_has_all_of_one_person_and_nothing_of_another(records):
    player_id = enrolled(records, "Zoltán")
    held = {name: len(rows) for name, rows in everything(records).items() if rows and name not in IMPERSONAL}
    enrolled(records, "Bo Other")
    privacy.export_person(records, player_id, file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    tables = {name[7:-5]: len(json.loads(text)) for name, text in files.items() if name.startswith("tables/")}
    assert tables | {"logs": sum(text == "the log of Zoltán" for text in files.values())} == held
    assert not any("Bo Other" in text for text in files.values())


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_backup_restores_into_either_database(records, target, tmp_path, request, cheap_passwords):
    enrolled(records, "Zoltán")
    (records.folder / "levels").mkdir()
    (records.folder / "levels" / "notes.txt").write_text("ours")
    with records.session() as session:
        token = accounts.log_in(session, accounts.add_account(session, "Ines", "instructor", "a long password"))
    assert back_up(records, tmp_path / "school.zip") == 1

    url = request.getfixturevalue("new_postgres_database")() if target == "postgresql" else None
    restored = Records(tmp_path / "new", url)
    (restored.folder / "levels").mkdir()
    (restored.folder / "levels" / "notes.txt").write_text("newer")
    assert restore(restored, tmp_path / "school.zip") == 1
    assert (restored.folder / "levels" / "notes.txt.1.bak").read_text() == "newer"
    assert restored.runs() == records.runs()
    assert {name: len(rows) for name, rows in everything(restored).items()} == {
        name: len(rows) for name, rows in everything(records).items()
    } | {"logins": 0}
    assert (restored.folder / "levels" / "notes.txt").read_text() == "ours"
    with restored.session() as session, records.session() as original:
        assert classes.roster(session) == classes.roster(original)
        assert accounts.with_password(session, "Ines", "a long password")
        assert not accounts.logged_in(session, token)
    enrolled(restored, "Next")  # New rows get new numbers.
    restored.engine.dispose()


def test_a_restore_overwrites_nothing_and_a_bad_backup_restores_nothing(sqlite_records, tmp_path):
    enrolled(sqlite_records, "Ann")
    back_up(sqlite_records, backup := tmp_path / "school.zip")
    with pytest.raises(InputError, match="there are records here"):
        restore(sqlite_records, backup)

    def altered(changes):
        with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(path := tmp_path / "altered.zip", "w") as archive:
            for name, content in ({name: whole.read(name) for name in whole.namelist()} | changes).items():
                archive.writestr(name, content)
        return path

    empty = Records(tmp_path / "new")
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-40])
    for path in (tmp_path / "cut.zip", altered({"tables/events.jsonl": "{"})):
        with pytest.raises(InputError, match="not a whole Cabtime backup"):
            restore(empty, path)
    with pytest.raises(InputError, match="a newer Cabtime"):
        restore(empty, altered({"cabtime-backup.json": '{"format": 1, "revision": "9999"}'}))
    assert empty.runs() == []
    assert restore(empty, altered({"runs/../../outside": "x", "station.json": "x"})) == 1
    assert not (tmp_path / "outside").exists()
    assert not empty.joined

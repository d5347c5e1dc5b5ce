"""What a station can learn, and keeps, of people who drive elsewhere."""

import json

import pytest
from sqlalchemy import select

from cabtime_core.errors import InputError
from cabtime_telemetry.career import standing
from cabtime_telemetry.schema import PlayerRow, RunRow
from cabtime_telemetry.school import classes, overruling, progress
from cabtime_telemetry.school.address import JOINED, Address, read_address
from cabtime_telemetry.school.copies import Copies
from cabtime_telemetry.school.courier import Courier
from cabtime_telemetry.school.disclosure import leaders_of, progress_of
from cabtime_telemetry.school.roster import Entry, enrol_all
from tests.support.school import enter_run


def enrol(records, *names):
    with records.session() as session:
        return enrol_all(session, [Entry(name=name) for name in names], "March").classes[0]


def test_progress_is_the_standing_marks_of_those_on_the_roster(sqlite_records):
    enrol(records := sqlite_records, "Ann")
    run_id = enter_run(records, "Ann", ["collision", "blind_reverse"])
    enter_run(records, "Ann", caveats=["study"]), enter_run(records, "Ann", driver="demo"), enter_run(records, "Bo")
    with records.session() as session:
        run = session.get(RunRow, run_id)
        overruling.overrule(session, run, run.results[0].events[0], None, "She was ill", "Ines")
        overruling.add_note(run, "In confidence", "Ines")
    (told,) = progress_of(records, "ann")
    assert (told.run_id, told.score, [event.rule for event in told.events]) == (run_id, 1, ["blind_reverse"])
    assert not [word for word in ("ill", "Ines", "confidence", "Collision") if word in told.model_dump_json()]
    assert progress_of(records, "Bo") == []


def test_a_leaderboard_ranks_alike_without_saying_what_the_faults_were(sqlite_records):
    run_id = enter_run(records := sqlite_records, "Ann", ["collision", "blind_reverse"])
    enter_run(records, "Bo", ["tip_over"])
    (told,) = leaders_of(records, "yard")
    assert standing(told) == standing(records.run(run_id))
    assert not [word for word in ("collision", "looking", "blind") if word in told.model_dump_json().lower()]


def test_a_run_in_a_study_is_on_no_record(sqlite_records):
    enter_run(sqlite_records, "Ann", ["collision"], caveats=["study", "slow"])
    lesson, ann = enter_run(sqlite_records, "Ann", caveats=["slow"]), [sqlite_records.player_id("Ann")]
    with sqlite_records.session() as session:
        assert [run.run_id for run in progress.attempts(session, ann)] == [lesson]
        assert progress.commonest_faults(session, ann, {}) == []


@pytest.mark.slow
def test_a_station_forgets_a_class_that_has_ended_but_for_who_drove_there(site, station):
    group, bay = enrol(site.records, "Ann", "Bo"), station()
    enter_run(site.records, "Bo")
    (courier := Courier(bay)).fetch_bulletin()
    courier.fetch_runs("trainee", "bo")
    enter_run(bay, "Ann")
    assert len(Copies(bay.folder).runs("trainee", "bo")) == 1
    with site.records.session() as session:
        classes.remove_class(session, session.merge(group))
    courier.fetch_bulletin()
    courier.fetch_runs("trainee", "bo")
    with bay.session() as session:
        assert session.scalars(select(PlayerRow.name)).all() == ["Ann"]
    assert not [path for path in bay.folder.rglob("*.json") if b'"Bo"' in path.read_bytes()]


def test_an_address_from_a_newer_cabtime_is_neither_read_nor_replaced(tmp_path):
    (path := tmp_path / JOINED).write_text(newer := json.dumps({"format": 2, "servers": []}))
    for use in (read_address, Address(url="", public_url="", token="").save):
        with pytest.raises(InputError, match="format 2 is newer"):
            use(path)
    assert path.read_text() == newer

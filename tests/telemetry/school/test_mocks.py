"""Sittings that are mocks: how they come about, how they show, and what an instructor can do about them."""

import csv
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from cabtime import recording
from cabtime.headless import drive
from cabtime.run import Run
from cabtime_core.errors import InputError
from cabtime_core.launcher import Retry, RunRequest
from cabtime_levels.catalogue import adjusted, load_level
from cabtime_telemetry.career import Career, stars
from cabtime_telemetry.database import SQLITE_FILE
from cabtime_telemetry.debrief.report import report
from cabtime_telemetry.exports import results, xapi
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import AssignmentRow, DecisionRow, PlayerRow, RunRow
from cabtime_telemetry.school import accepting, backup, classes, overruling, privacy, progress, shelf, sittings
from cabtime_telemetry.school.courier import Courier
from cabtime_telemetry.school.desk import Desk
from cabtime_telemetry.school.disclosure import progress_of
from cabtime_telemetry.school.roster import Entry, enrol_all
from tests.released.reading import told
from tests.support.school import EXAM, enter_run, keep_run, own_exam, rewritten

CHOICE = """
[[choices]]
title = "Weather"
key = "level.world.weather"
options = { Day = "day", Night = "night" }
"""


@pytest.fixture(scope="module")
def passing(tmp_path_factory):
    """The log of a synthetic drive whose marks pass the exam."""
    records = Records(tmp_path_factory.mktemp("driven"))
    run = drive(RunRequest(own_exam(records.folder)), "demo", records=records)
    assert run.outcome == "passed"
    return rewritten(records.log(run.run_id), ending={"wall_s": run.sim_seconds, "worst_lag_s": 0})


def sit(records, passing, player="Ann", **changes):
    return keep_run(records, passing, player, **{"started_at": datetime.now(UTC), **changes})


def enrol(records, *names):
    with records.session() as session:
        enrol_all(session, [Entry(name=name) for name in names], "March")


def release(records, level="short-exam", to=None):
    with records.session() as session:
        owner = session.get(PlayerRow, records.player_id(to)) if to else classes.class_called(session, "March")
        classes.assign(session, owner, [level], None)


def withdraw(records):
    with records.session() as session:
        for assignment in session.scalars(select(AssignmentRow)).all():
            classes.withdraw(session, assignment)


def decide(records, run_id, accepted, reason="I watched it all", seen=None):
    with records.session() as session:
        run = session.get(RunRow, run_id)
        accepting.decide(session, run, accepted, reason, "Ines", len(run.decisions) if seen is None else seen)
    return records.run(run_id)


def slow_mock(records, rules=(), **more):
    return enter_run(records, "Ann", rules, level="forklift-exam", **{"mock": ["slow"], **more})


def passes_in_a_store(*exports):
    """The scores of the passes that stand in a learning record store that was sent all those."""
    sent = {statement["id"]: statement for export in exports for statement in export}
    voided = {each["object"]["id"] for each in sent.values() if each["verb"]["id"].endswith("voided")}
    standing = (each for each in sent.values() if each["id"] not in voided)
    return [each["result"]["score"]["raw"] for each in standing if each.get("result", {}).get("success")]


def statements(records):
    return json.loads(xapi.as_xapi(results.gather(records)))


def test_what_is_known_before_the_start(sqlite_records, tmp_path):
    exam = own_exam((records := sqlite_records).folder)

    def known(level=exam, player="Ann", **request):
        sitting = sittings.foreseen(records, RunRequest(level, 7, player, **request))
        return sitting.mock if sitting.exam else None

    def copy(text):
        (path := tmp_path / "short-exam.toml").write_text(text)
        return load_level(str(path))

    assert known() == [], "with no roster, nothing has to be released"
    assert known(load_level("yard"), chosen_seed=True) is None
    assert known(chosen_seed=True, retry=Retry("", 0)) == ["chosen_seed", "retried"]
    assert known(adjusted(exam, ["drive.top_speed_kmh=9"])) == ["changed_machine"]
    for setting in ("level.rubric.pass_mark=-99", "level.exam=false", "level.time_limit_s=999"):
        assert known(adjusted(exam, [setting])) == ["changed_level"]
    assert known(copy(EXAM)) == []
    for old, new in (("exam = true", ""), ("time_limit_s = 60", "time_limit_s = 99"), ("points = -5", "points = -1")):
        assert known(copy(EXAM.replace(old, new))) == ["changed_level"]

    enrol(records, "Ann", "Bo")
    release(records, to="Bo")
    assert [known(player=name) for name in ("Ann", "bo", "Guest")] == [["not_released"], [], ["not_released"]]


def test_an_exams_own_choices_are_no_change(sqlite_records):
    night = adjusted(own_exam(sqlite_records.folder, EXAM + CHOICE), ["level.world.weather=night"])
    assert sittings.foreseen(sqlite_records, RunRequest(night)).mock == []
    for other in ("level.world.weather=rain", "level.time_limit_s=999"):
        assert sittings.foreseen(sqlite_records, RunRequest(adjusted(night, [other]))).mock == ["changed_level"]


def drive_by_a_clock(records, monkeypatch, level, pace=lambda _: 1.0, remarks=(), seconds=0):
    """A run that is stored as a person's. `pace` gives the clock's at each simulated time."""
    now = [0.0]
    monkeypatch.setattr(recording.time, "perf_counter", lambda: now[0])
    with Run(level) as run, recording.record(run, records, "person", RunRequest(level, player="Ann")) as kept:
        for remark in remarks:
            run.remark(*remark)
        while run.sample.time_s < seconds:
            now[0] += 0.01 / pace(run.sample.time_s)
            run.advance(10)
    return records.run(kept.run_id)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pace", "expected"),
    [
        pytest.param(lambda t: 0.5 if 30 < t < 32.5 else 1, ["slow_spell"], id="slow only in the hard part"),
        pytest.param(lambda t: 0.5 if 10 < t < 11.5 or 50 < t < 51.5 else 1, [], id="two hitches, far apart"),
        pytest.param(lambda t: 0.94, ["slow"], id="a little slow all along"),
    ],
)
def test_a_sitting_must_keep_pace_in_every_part(sqlite_records, monkeypatch, pace, expected):
    assert drive_by_a_clock(sqlite_records, monkeypatch, load_level("rail-exam"), pace, seconds=70).mock == expected


def test_only_the_drivers_third_pause_makes_a_mock_and_no_lesson_is_one(sqlite_records, monkeypatch):
    exam, own = own_exam(sqlite_records.folder), ("pause", "", "driver")
    examiner = [("pause", "", "instructor"), ("fault", "dead horn set", "instructor")] * 3

    def mock(level, *remarks):
        return drive_by_a_clock(sqlite_records, monkeypatch, level, remarks=remarks).mock

    assert mock(exam, own, own, *examiner) == []
    assert mock(exam, own, own, own) == ["paused"]
    assert mock(exam, ("retry",)) == ["retried"]
    assert mock(load_level("yard"), own, own, own, ("retry",)) == []


def test_a_mock_is_a_pass_nowhere_until_it_is_accepted_nor_after_that_is_taken_back(records, passing):
    exam, ann = own_exam(records.folder), records.player_id("Ann")
    run_id, sent = sit(records, passing, chosen_seed=True), []

    def shown_as_a_pass():
        log, run = records.marked(run_id)
        sent.append(statements(records))
        with records.session() as session:
            grid = progress.by_level(progress.attempts(session, [ann]), shelf.levels(records.folder))
        assert (run.outcome, run.mock, run.events) == ("passed", ["chosen_seed"], passing.events)
        assert "the seed was chosen" in report(log, run) and not Desk(records).level_runs(exam.id)
        told("export", "results", "-o", path := records.folder / "results.csv")
        (row,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())
        return {
            json.loads(told("runs", "--json"))[0]["verdict"] == "passed",
            "passed" in told("runs"),
            "Passed" in report(log, run),
            stars(run, exam) > 0,
            Career([run], [exam]).stars[exam.id] > 0,
            bool(grid[ann, exam.id].passes),
            (row["verdict"], row["accepted_by"]) == ("passed", "Ines"),
            passes_in_a_store(*sent) == [run.score] if run.accepted else bool(passes_in_a_store(*sent)),
        }

    assert shown_as_a_pass() == {False}
    for accepted in (True, False, True):
        run = decide(records, run_id, accepted, f"Because {accepted}")
        assert shown_as_a_pass() == {accepted}
    assert [(each.reason, each.by) for each in run.decisions] == [(f"Because {n}", "Ines") for n in (True, False, True)]


def test_a_sitting_that_no_person_drove_is_never_a_pass(sqlite_records):
    own_exam(sqlite_records.folder)
    assert re.search(r"Mock: .*\nA mock: no person drove it", told("run", "short-exam", "--player", "Ann"))
    run = sqlite_records.run("latest")
    assert (run.outcome, run.verdict, passes_in_a_store(statements(sqlite_records))) == ("passed", "mock", [])
    with pytest.raises(InputError, match="no trainee's sitting"):
        decide(sqlite_records, run.run_id, True)


def test_accepting_needs_a_mock_good_marks_and_a_reason(sqlite_records):
    for run_id, reason, message in (
        (slow_mock(sqlite_records), " ", "Reason"),
        (slow_mock(sqlite_records, ["tip_over"]), "Why", "do not pass"),
        (slow_mock(sqlite_records, mock=[]), "Why", "no mock"),
        (slow_mock(sqlite_records, mock=["study"]), "Why", "no trainee's sitting"),
    ):
        with pytest.raises(InputError, match=message):
            decide(sqlite_records, run_id, True, reason)
        assert sqlite_records.run(run_id).decisions == []


def test_a_form_that_is_sent_twice_or_late_decides_once(records):
    run_id = slow_mock(records)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: decide(records, run_id, True, seen=0), range(4)))
    assert {(run.verdict, len(run.decisions)) for run in answers} == {("passed", 1)}
    decide(records, run_id, False)
    with pytest.raises(InputError, match="since that page was opened"):
        decide(records, run_id, True, seen=0)
    assert records.run(run_id).verdict == "mock"


def test_an_overrule_is_no_way_round(records):
    run_id = slow_mock(records, ["collision"] * 3)
    sent = [statements(records)]

    def changed(change, *arguments):
        with records.session() as session:
            run = session.get(RunRow, run_id)
            change(session, run, run.results[0].events[0], *arguments, "Ian")
        sent.append(statements(records))
        return records.run(run_id).verdict, passes_in_a_store(*sent)

    assert changed(overruling.overrule, None, "A glitch") == ("mock", [])
    decide(records, run_id, True)
    sent.append(statements(records))
    assert passes_in_a_store(*sent) == [10]
    assert changed(overruling.restore) == ("failed", [])
    assert changed(overruling.overrule, None, "A glitch") == ("mock", []), "it was accepted once, but not since"


def test_moving_a_sitting_takes_no_release_and_no_acceptance_with_it(sqlite_records, passing):
    enrol(records := sqlite_records, "Ann", "Bo", "Cy")
    release(records, to="Ann"), release(records, to="Cy")
    run_id = sit(records, passing)

    def moved_to(name):
        with records.session() as session:
            overruling.reassign(session.get(RunRow, run_id), session.get(PlayerRow, records.player_id(name)), "Ines")
        return (run := records.run(run_id)).verdict, run.mock, run.accepted

    assert moved_to("Bo") == ("mock", ["moved"], False)
    decide(records, run_id, True)
    assert moved_to("Cy") == ("passed", [], False)
    assert moved_to("Bo") == ("mock", ["moved"], False)


def test_decisions_survive_a_backup_and_go_with_the_person(records, tmp_path):
    enrol(records, "Ann")
    release(records)
    run = decide(records, slow_mock(records), True)
    backup.back_up(records, path := tmp_path / "school.zip")
    backup.restore(restored := Records(tmp_path / "restored"), path)
    assert restored.runs() == [run] and run.verdict == "passed"
    privacy.erase_person(records, records.player_id("Ann"))
    with records.session() as session:
        assert not session.scalars(select(DecisionRow)).all()


def test_a_mock_is_still_one_when_the_database_is_lost(sqlite_records, passing):
    run_id = sit(sqlite_records, passing, mock=["not_released"])
    (sqlite_records.folder / SQLITE_FILE).unlink()
    assert Records().run(run_id).verdict == "mock"


@pytest.mark.slow
def test_the_server_decides_by_what_was_released_when_the_sitting_began(site, records, station, passing):
    own_exam(records.folder)
    bay, sat = station(), {}
    sat["with no roster"] = sit(bay, passing)
    Courier(bay).sync()
    enrol(records, "Ann")
    sat["released only afterwards"] = sit(bay, passing)
    release(records)
    sat["withdrawn afterwards"] = sit(bay, passing)
    sat["by a stranger"] = sit(bay, passing, "Guest")
    sat["by one who joined the class later"] = sit(bay, passing, "Bo")
    sat["told that it was a mock"] = sit(bay, passing, mock=["not_released"])
    enrol(records, "Bo")
    sat["once in the class"] = sit(bay, passing, "Bo")
    withdraw(records)
    sat["before the station heard of the withdrawal"] = sit(bay, passing)
    release(records)
    assert Courier(bay).sync() == len(sat) - 1
    for where in (records, bay):
        counted = [case for case, run_id in sat.items() if where.run(run_id).verdict == "passed"]
        assert counted == ["with no roster", "withdrawn afterwards", "once in the class"]
        assert {tuple(run.mock) for run in where.runs()} == {(), ("not_released",)}

    decide(records, run_id := sat["released only afterwards"], True, "In confidence")
    Courier(bay).sync()
    assert bay.run(run_id).verdict == "passed"
    (elsewhere,) = (run for run in progress_of(records, "Ann") if run.run_id == run_id)
    assert elsewhere.verdict == "passed" and not re.search("confidence|Ines", elsewhere.model_dump_json())


@pytest.mark.slow
def test_a_stations_wrong_clock_and_its_claims_change_nothing(site, station, passing):
    own_exam((records := site.records).folder)
    enrol(records, "Ann")
    level, hour, began_early = passing.header.level, timedelta(hours=1), datetime.now(UTC)
    time.sleep(0.5)  # An upload takes a moment, by which the server misjudges a wrong clock.
    release(records)

    def mock(began=None, error=timedelta(), **changes):
        log = rewritten(passing, driver="person", started_at=(began or datetime.now(UTC)) + error, **changes)
        about = {"player_id": records.player_id("Ann"), "player": "Ann"}
        with site.address().client() as client:
            about["clock"] = (datetime.now(UTC) + error).isoformat()
            answer = client.put(f"/api/logs/{log.header.run_id}", content=log.parquet, params=about, timeout=60)
        return answer.json()["run"]["mock"]

    assert mock(error=-hour) == []
    assert mock(began_early, hour) == ["not_released"]
    lenient = level.rubric.model_copy(update={"pass_mark": -99})
    for change in ({"rubric": lenient}, {"exam": False}, {"time_limit_s": 999}):
        assert mock(level=level.model_copy(update=change)) == ["changed_level"]
    assert mock(level=level.model_copy(update={"id": "other"})) == ["unknown_level", "not_released"]

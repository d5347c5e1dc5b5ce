import io
import json
import zipfile

import pytest
from pytest import approx
from sqlalchemy import func, select, update

from cabtime_core.errors import InputError
from cabtime_telemetry.exports.sheets import as_csv
from cabtime_telemetry.schema import RunRow
from cabtime_telemetry.school.privacy import erase_person, export_person
from cabtime_telemetry.studies.foreign import compare_table
from cabtime_telemetry.studies.measures import ChannelMeasure
from cabtime_telemetry.studies.register import enter, pseudonym
from cabtime_telemetry.studies.report import report_on
from cabtime_telemetry.studies.schema import ParticipantRow, TrialRow
from cabtime_telemetry.studies.trials import next_step
from cabtime_telemetry.surveys.answers import Comment, Response
from cabtime_telemetry.surveys.schema import CommentRow, QuizRow
from cabtime_telemetry.surveys.survey import load_survey
from tests.support.studies import cohort, consent, drive, open_study, take_part, valve


def changed(**keys):
    return valve().model_copy(update={"study": valve().study.model_copy(update=keys)})


@pytest.mark.slow
def test_a_report_finds_the_difference_that_was_put_in_and_its_table_gives_the_same(records, tmp_path):
    cohort(records, players=8)
    report = report_on(records, "valve")
    found = {result.name: result.differences[0] for result in report.comparison().measures}
    assert found["time"].low < 10 < found["time"].high < 12
    assert [name for name, one in found.items() if one.verdict == "differs"] == ["time", "energy", "stability_margin"]
    assert (found["tlx"].players, report.devices, report.preferences["fast"]) == (8, {"keyboard": 8}, 8)
    assert [trial.step.variant for trial in report.counted if trial.step.position == 1] == ["fast", "slow"] * 4

    (tmp_path / "runs.csv").write_bytes(as_csv(report.table()))
    again = {result.name: result.differences[0] for result in compare_table(tmp_path / "runs.csv").measures}
    assert list(again) == ["time_s", "faults", "energy_kj", "stability_margin_m", "control_reversals", "tlx"]
    assert [one.p for one in again.values()] == approx([one.p for one in found.values()])
    everything = json.dumps([report.as_json(), report.table()])
    assert "Player " not in everything
    assert not any(secret in everything for secret in (records.player_id("Player 0"), report.trials[0].run_id))


def test_what_is_read_from_a_run(sqlite_records):
    design = changed(channels=(ChannelMeasure(name="top", channel="fork_height_m", statistic="max"),))
    open_study(sqlite_records, design)
    drive(sqlite_records, consent(sqlite_records, "Ann"), 1, 30, remarks=[(3.0, "moment")], bumps=2, design=design)
    (trial,) = report_on(sqlite_records, "valve").trials
    # The lever goes up, down, up and back to rest; the horn is a switch, and does not count.
    wanted = {"time": 30, "faults": 2, "energy": 60, "stability_margin": 0.47, "control_reversals": 3, "top": 1}
    assert trial.reading.values == approx(wanted | {"score": 6, "passed": 1})
    assert trial.reading.hesitations == [(5, -3.8, 0, 3)], "neither the start nor work with the lever is one"
    assert trial.reading.faults == trial.reading.collisions
    assert (trial.reading.collisions, trial.reading.moments) == ([(10, -3.2, 0, 1)] * 2, [(3, -4.1, 0, 1)])


def test_spoilt_runs_are_named_and_one_that_ended_early_gives_no_time(sqlite_records):
    open_study(records := sqlite_records)
    place = consent(records, "Ann")
    drive(records, place, 1, outcome="interrupted")
    drive(records, place, 1, wall_s=30)
    drive(records, place, 1, remarks=[(2.0, "fault")])
    drive(records, place, 1, seconds=11, outcome="failed")
    drive(records, place, 1)
    drive(records, place, 2, seconds=10, outcome="abandoned")
    report = report_on(records, "valve")
    assert [trial.excluded for trial in report.exclusions] == [
        "it was interrupted",
        "it ran at under 95% of real time",
        "the instructor set a fault or the weather",
        "it was driven twice",
    ]
    assert [set(trial.reading.values) for trial in report.counted] == [
        {"passed", "faults", "score", "stability_margin"},
        {"passed"},
    ]
    assert [trial.reading.goal for trial in report.given_up] == ["Stack the drums at eye level"]
    assert report.comparison().verdict == "too few to tell"
    assert next_step(records, valve(), place.id) == 2


def test_the_files_freeze_at_the_first_consent(records):
    open_study(records, changed(title="A draft"))
    open_study(records)
    assert (report_on(records, "valve").design, report_on(records, "valve").frozen) == (valve(), False)
    consent(records, "Ann")
    open_study(records)
    with pytest.raises(InputError, match="frozen"):
        open_study(records, changed(runs_each=2))
    with records.session() as session:
        assert enter(session, changed(runs_each=2), synthetic=True).id == "valve.synthetic"
    assert (report_on(records, "valve").design, report_on(records, "valve").frozen) == (valve(), True)


def test_nothing_goes_in_without_consent(sqlite_records):
    open_study(records := sqlite_records)
    ann, ben = consent(records, "Ann"), consent(records, "Ben")
    drive(records, ann.model_copy(update={"player_id": records.player_id("Cy")}), 1)
    drive(records, ann.model_copy(update={"player_id": ben.player_id}), 1)
    refiled = drive(records, ben, 1)
    assert [trial.player for trial in report_on(records, "valve").trials] == [pseudonym(ben.id)]
    with records.session() as session:
        session.execute(update(RunRow).filter_by(id=refiled).values(player_id=ann.player_id))
    assert not report_on(records, "valve").trials
    with pytest.raises(InputError, match="someone else's"):
        records.post(ann.model_copy(update={"player_id": ben.player_id}))


def test_withdrawing_takes_everything_out_for_good(records):
    open_study(records)
    place = take_part(records, "Ann")
    assert len(report_on(records, "valve").trials) == 3
    records.post(place.model_copy(update={"withdrawn": True}))
    records.post(place.model_copy(update={"reason": "late"}))
    report = report_on(records, "valve")
    assert (report.withdrawn, report.members, report.trials, report.frozen) == (1, [], [], True)


@pytest.mark.slow
def test_a_persons_export_and_erasure_cover_studies_comments_and_quizzes(records):
    ann, _ = cohort(records, players=2)
    records.post(Comment(run_id=records.runs("Player 0")[0].run_id, time_s=1, text="Jerky"))
    records.post(Response(survey=load_survey("train-theory"), answers={}, player_id=ann.player_id))
    report_on(records, "valve")
    export_person(records, ann.player_id, file := io.BytesIO())
    tables = ParticipantRow, TrialRow, CommentRow, QuizRow
    assert {f"tables/{table.__tablename__}.json" for table in tables} <= set(zipfile.ZipFile(file).namelist())
    erase_person(records, ann.player_id)
    with records.session() as session:
        assert [session.scalar(select(func.count()).select_from(table)) for table in tables] == [1, 3, 0, 0]
    assert report_on(records, "valve").comparison().players == 1

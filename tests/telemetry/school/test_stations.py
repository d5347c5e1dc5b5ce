import uuid
from datetime import date

import httpx
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sqlalchemy import func, select

from cabtime_levels.catalogue import LIBRARY
from cabtime_telemetry.schema import PlayerRow, RunRow
from cabtime_telemetry.school import classes, marking, overruling, privacy
from cabtime_telemetry.school.address import JOINED, Address, read_address
from cabtime_telemetry.school.courier import Courier, ServerAway
from cabtime_telemetry.school.desk import Desk
from cabtime_telemetry.school.roster import Entry, enrol_all
from cabtime_telemetry.surveys.answers import Response, quiz_results
from cabtime_telemetry.surveys.survey import load_survey, offered_surveys
from cabtime_telemetry.web import guard
from tests.support.school import enter_run, keep_run, rewritten
from tests.support.window import wait_for

pytestmark = pytest.mark.slow


def comment(run_id):
    return Response(survey=load_survey("machine-and-simulation"), answers={"comment": "Heavy"}, run_id=run_id)


def quiz(player_id):
    paper = next(survey for survey in offered_surveys().values() if survey.marked)
    return Response(survey=paper, answers={}, player_id=player_id)


def stop(site):
    site.server.stop()
    wait_for(lambda: site.server.listener.fileno() < 0)


def upload(site, log, path, **params):
    if log:
        log.save(path)
    with site.address("Forger").client() as client:
        run_id = log.header.run_id if log else uuid.uuid4()
        return client.put(f"/api/logs/{run_id}", content=path.read_bytes(), params=params, timeout=60)


def test_all_that_a_station_sends_arrives_once_though_every_answer_is_lost(
    site, records, station, yard_log, monkeypatch
):
    ann, bay = records.player_id("Ann"), station()
    bay.post(comment(run_id := keep_run(bay, yard_log, "ANN")))
    bay.post(quiz(bay.player_id("ann")))
    request, sent = httpx.Client.request, []

    def answer_lost_the_first_time(client, method, path, **options):
        answer = request(client, method, path, **options)
        sent.append(path)
        if sent.count(path) == 1:
            raise httpx.ReadError("lost")
        return answer

    monkeypatch.setattr(httpx.Client, "request", answer_lost_the_first_time)
    for _ in range(3):
        with pytest.raises(ServerAway):
            Courier(bay).deliver()
    assert (Courier(bay).deliver(), Courier(bay).deliver(), len(sent)) == (1, 0, 6)

    (run,) = records.runs()
    assert (run.run_id, run.player, run.station, run.caveats) == (run_id, "Ann", "Bay 1", [])
    assert (run.events, run.state_hash) == (yard_log.events, yard_log.state_hash())
    assert run.answers == {"machine-and-simulation": {"comment": "Heavy"}}
    with records.session() as session:
        assert len(quiz_results(session, ann)) == 1
        assert session.scalar(select(func.count()).select_from(PlayerRow)) == 1


def test_progress_and_assignments_follow_a_trainee_and_outlast_the_server(site, station, yard_log):
    with site.records.session() as session:
        (group,) = enrol_all(session, [Entry(name="Ann"), Entry(name="Bo")], "March").classes
        classes.assign(session, group, ["yard", "chicane"], date(2027, 5, 1))
        classes.assign(session, classes.members(session, group.id)[0], ["chicane", "forklift-exam"], date(2027, 4, 1))
    passed = enter_run(site.records, "Bo")
    here, there = station("Bay 1"), station("Bay 2")
    first, second = Desk(here), Desk(there)
    run_id = keep_run(here, yard_log, "Ann")
    first.set_driving(False)
    wait_for(lambda: site.records.runs("Ann"))
    wait_for(lambda: second.runs("ann") and second.level_runs("yard") and second.roster())
    assert second.news
    first.close()
    second.close()

    stop(site)
    offline, desk = keep_run(there, yard_log, "Ann"), Desk(there)
    wait_for(lambda: "cannot be reached" in desk.problem)
    desk.close()
    assert {run.run_id: desk.has_log(run) for run in desk.runs("Ann")} == {run_id: False, offline: True}
    assert [run.run_id for run in desk.level_runs("yard")] == [passed]
    assert [each.level for each in desk.trainee("ann").assignments] == ["chicane", "forklift-exam", "yard"]
    assert [each.level for each in desk.trainee("Bo").assignments] == ["yard", "chicane"]
    assert desk.roster() == Desk(site.records).roster()


def test_an_instructors_changes_reach_the_station_that_holds_the_run(site, station, yard_log):
    bay, bo = station(), site.records.player_id("Bo")
    misfiled, erased = keep_run(bay, yard_log, "Ann"), keep_run(bay, yard_log, "Ann")
    Courier(bay).sync()
    late = keep_run(bay, yard_log, "Ann")
    with site.records.session() as session:
        run = session.get(RunRow, misfiled)
        overruling.overrule(session, run, run.results[0].events[0], 3, "Clipped it", "Ines")
        overruling.reassign(run, session.get(PlayerRow, bo), "Ines")
    assert privacy.erase_person(site.records, site.records.player_id("Ann")) == 1

    assert Courier(bay).deliver() == 0, "a late upload does not bring her back"
    Courier(bay).sync()
    for records in (bay, site.records):
        (run,) = records.runs()
        assert (run.run_id, run.player, run.score, run.original.score) == (misfiled, "Bo", 3, 8)
        assert not records.path(erased).exists() and not records.path(late).exists()
        assert b"Ann" not in (records.folder / "cabtime.sqlite").read_bytes()
    assert (len(site.records.run(misfiled).notes), bay.run(misfiled).notes) == (1, [])


def test_the_server_believes_none_of_a_logs_marks(site, yard_log, tmp_path):
    level = yard_log.header.level
    gate = level.rubric.rules["gate"].model_copy(update={"points": 100.0})
    generous = level.rubric.model_copy(update={"rules": level.rubric.rules | {"gate": gate}})
    events = [[event | {"points": 100.0} for event in row] for row in yard_log.table["events"].to_pylist()]
    at = yard_log.table.schema.get_field_index("events")
    table = yard_log.table.set_column(at, yard_log.table.field(at), pa.array(events, yard_log.table.field(at).type))

    def marked(**changes):
        ending = {"outcome": "passed", "completed": True}
        forged = rewritten(yard_log, table, ending, level=level.model_copy(update={"rubric": generous, **changes}))
        assert upload(site, forged, tmp_path / "log.parquet").status_code == 200
        log, run = site.records.marked(forged.header.run_id)
        assert log.header.level.rubric.version == run.rubric_version
        return run.outcome, run.score, run.caveats

    assert marked() == ("abandoned", 8, [])
    assert marked(goals=level.goals[:1]) == ("abandoned", 8, ["changed_level"])
    assert marked(machine=level.machine.model_copy(update={"id": "other"})) == ("abandoned", 8, ["changed_machine"])
    assert marked(id="elsewhere") == ("abandoned", 100, ["unknown_level"])

    (own := site.records.folder / "levels" / "rubrics").mkdir(parents=True)
    (own / "strict.toml").write_text(LIBRARY.find("rubric", "yard").read_text().replace("points = 8", "points = 2"))
    text = LIBRARY.find("level", "yard").read_text().replace('rubric = "yard"', 'rubric = "rubrics/strict.toml"')
    (own.parent / "yard.toml").write_text(text)
    assert marked() == ("abandoned", 2, [])


def test_a_bad_log_is_refused_and_leaves_nothing(site, yard_log, tmp_path, monkeypatch):
    path, table = tmp_path / "log.parquet", yard_log.table

    def refusal(log=None, status=400, **params):
        answer = upload(site, log, path, **params)
        assert answer.status_code == status
        return answer.json()["problem"]

    assert "samples are missing" in refusal(rewritten(yard_log, pa.concat_tables([table[:100], table[200:]])))
    speeds = pa.array(np.full(len(table), np.nan))
    at = table.schema.get_field_index("speed_m_s")
    assert "not a number" in refusal(rewritten(yard_log, table.set_column(at, "speed_m_s", speeds)))
    pq.write_table(pq.read_table(path).drop_columns("contacts"), path, use_dictionary=False)
    assert "not a whole" in refusal()
    assert "impossible" in refusal(rewritten(yard_log, seed=2**70))
    assert "cannot be a name" in refusal(rewritten(yard_log), player_id=str(uuid.uuid4()), player="x" * 50)
    assert "another run's" in refusal()
    path.write_bytes(path.read_bytes()[:-100])
    assert "not a whole" in refusal()
    pq.write_table(table, path, use_dictionary=True)
    assert "unpacks to more" in refusal()
    monkeypatch.setattr(marking, "MOST_VALUES", 1000)
    assert "unpacks to more" in refusal(yard_log)
    monkeypatch.setattr(guard, "MOST_LOG_BYTES", 2**16)
    assert "over the limit" in refusal(yard_log, 413)
    assert site.records.runs() == []
    assert not [*site.records.logs.iterdir(), *(site.records.folder / "incoming").iterdir()]


def test_a_refused_run_is_kept_with_its_parcels_and_holds_up_no_other(site, station, yard_log):
    bay = station()
    bad, good = keep_run(bay, yard_log, "Ann"), keep_run(bay, yard_log, "Ann")
    bay.post(comment(bad))
    whole = bay.path(bad).read_bytes()
    bay.path(bad).write_bytes(whole[:-9])
    assert Courier(bay).sync() == 1
    assert [run.run_id for run in site.records.runs()] == [good]
    assert [bad in refusal for refusal in Courier(bay).refusals()] == [True]
    bay.path(bad).write_bytes(whole)
    assert Courier(bay).sync() == 2
    assert site.records.run(bad).answers


def test_a_station_cannot_touch_anothers_run(site, station, yard_log):
    mine, theirs = station("Bay 1"), station("Bay 2")
    theirs.post(comment(run_id := keep_run(theirs, yard_log, "Ann")))
    Courier(theirs).sync()
    site.visitor("instructor").submit(f"/runs/{run_id}/notes", page="/account", text="In confidence")
    before = site.records.run(run_id)
    with site.records.session() as session:
        enrol_all(session, [Entry(name="Ann")], "March")
    posted = {"kind": "response", "body": comment(run_id).model_dump_json().replace("Heavy", "x"), "person": None}
    with read_address(mine.folder / JOINED).client() as client:
        assert client.get(f"/api/runs/{run_id}").status_code == 409
        assert client.put(f"/api/logs/{run_id}", content=theirs.path(run_id).read_bytes()).status_code == 409
        assert client.put(f"/api/parcels/{uuid.uuid4()}", json=posted).status_code == 409
        (seen,) = client.get("/api/results/trainee", params={"name": "Ann"}).json()
    assert (seen["score"], seen["answers"], seen["notes"]) == (8, {}, [])
    assert site.records.run(run_id) == before
    assert before.answers and before.notes


def test_a_station_that_is_shut_out_keeps_its_runs_until_it_joins_again(site, station, yard_log):
    bay, instructor = station(), site.visitor("instructor")
    Courier(bay).sync()
    run_id = keep_run(bay, yard_log, "Ann")
    assert "Bay 1 is shut out" in instructor.submit("/settings/stations/2/revoke").text
    with pytest.raises(ServerAway, match="does not know this station's token"):
        Courier(bay).sync()
    token = (
        instructor.submit("/settings/stations", name="bay 1").text.partition(f"join {site.url} ")[2].partition("<")[0]
    )
    Courier(bay, Address(url=site.url, public_url=site.url, token=token)).sync()
    assert site.records.run(run_id).station == "Bay 1"

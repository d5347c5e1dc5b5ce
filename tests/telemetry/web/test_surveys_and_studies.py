import re
from dataclasses import replace

import pytest
from sqlalchemy import update

from cabtime.recording import record
from cabtime.run import Run
from cabtime_telemetry.school.address import JOINED, Address
from cabtime_telemetry.school.courier import Courier
from cabtime_telemetry.studies.offers import fetch_offers, offers
from cabtime_telemetry.studies.register import pseudonym
from cabtime_telemetry.studies.report import report_on
from cabtime_telemetry.studies.schema import StudyRow
from cabtime_telemetry.surveys.answers import Comment, Response, quiz_results
from cabtime_telemetry.surveys.links import make_link
from cabtime_telemetry.surveys.survey import load_survey
from tests.support.school import enter_run
from tests.support.studies import cohort, consent, drive, open_study, valve

pytestmark = pytest.mark.slow

MARKUP = "<script>alert(1)</script>"


def link_from(response):
    return re.search(r'id="survey-link" href="[^"]*(/s/\w+)"', response.text)[1]


@pytest.fixture(autouse=True)
def any_pace(monkeypatch):
    """A busy computer must not get these runs excluded as slow."""
    monkeypatch.setattr("cabtime_telemetry.studies.trials.SPOILING", ())


def begin(station, name):
    """A moment of real driving, which a server can mark, with the survey and a preference."""
    place = consent(station, name)
    request = replace(valve().request(place.id, place.ticket, valve().steps(place.ticket)[1]), player=name)
    with Run(request.level, request.seed) as run, record(run, station, "person", request) as recording:
        run.advance(50)
    station.post(Response(survey=valve().study.survey, answers={"effort": 40}, run_id=recording.run_id))
    station.post(place.model_copy(update={"preference": "fast"}))
    return place


def test_a_survey_is_answered_once_on_a_phone(site, page):
    run_id = enter_run(site.records, "Ann")
    link = link_from(site.visitor("instructor").submit(f"/runs/{run_id}/survey-link", survey="tlx"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(link)
    assert "Ann" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    mark = page.locator("[name=q_effort][value='65']")
    assert min(mark.bounding_box()["width"], mark.bounding_box()["height"]) >= 36
    mark.check()
    page.click("text=Send")
    page.wait_for_selector("text=Thank you")
    assert site.records.run(run_id).answers == {"tlx": {"effort": 65}}
    assert page.goto(link).status == 404


def test_a_quiz_by_link_hides_its_answers_until_it_is_sent(site):
    ann, quiz, phone = site.records.player_id("Ann"), load_survey("train-theory"), site.visitor()
    link = link_from(site.visitor("instructor").submit(f"/trainees/{ann}/quiz-link", survey=quiz.id))
    missed, *known = quiz.marked
    assert missed.why not in phone.get(link).text
    assert "at least one" in phone.submit(link, page=link).text
    assert phone.submit(link, page=link, q_caution="Anything").status_code == 400
    marked = phone.submit(link, page=link, **{f"q_{question.name}": question.right for question in known}).text
    assert "Passed: 11 of 12" in marked
    assert missed.why in marked
    assert phone.submit(link, q_caution=known[0].right).status_code == 404
    with site.records.session() as session:
        assert [result.right for result in quiz_results(session, ann)] == [11]


def test_a_designer_sees_everything_under_pseudonyms_and_as_text(site):
    cohort(site.records, players=6)
    place = consent(site.records, "Player X")
    run_id = drive(site.records, place, 1, outcome="abandoned", remarks=[(4.0, "moment")])
    site.records.post(Comment(run_id=run_id, time_s=4, text=MARKUP))
    site.records.post(place.model_copy(update={"preference": "slow", "reason": MARKUP}))
    designer = site.visitor("designer")
    moment = f"/studies/valve/traces?player={pseudonym(place.id)}&step=1&at=4.0&channel=lift&channel=nothing"
    paths = "/studies", "/studies/valve", "/studies/valve/traces", moment, "/studies/valve/table.csv"
    listed, report, traces, one_run, _ = pages = [designer.get(path).raise_for_status().text for path in paths]
    assert not any(secret in text for text in pages for secret in ("Player X", "Player 0", run_id, MARKUP))
    assert "7 players" in listed
    assert re.search(r"Time: [\d.]+ s higher with Slow valve than with Fast valve", report)
    assert (report.count("&lt;script&gt;"), one_run.count("&lt;script&gt;")) == (2, 1)
    assert "Stack the drums at eye level" in report, "where they gave up"
    assert "The first 12 of 13 runs" in traces
    assert "Open to players" in designer.submit("/studies/valve/open", wanted="False").text
    assert designer.get("/studies/other").status_code == 404


def test_stations_share_the_orders_and_all_that_is_given_there_reaches_the_server(site, tmp_path):
    open_study(site.records)
    one, other = (site.station(tmp_path / name, name) for name in "AB")
    places = [begin(one, "Ann"), begin(other, "Ben"), begin(other, "Ann")]
    assert [place.ticket for place in places] == [0, 1, 2]
    link = make_link(one, site.url, load_survey("sus"), run_id := one.runs()[0].run_id)
    for station in (one, other):
        Courier(station).sync()
        assert not Courier(station).refusals()
    site.visitor().submit(link, q_easy="4").raise_for_status()
    assert site.records.run(run_id).answers["sus"] == {"easy": 4}
    report = report_on(site.records, "valve")
    assert (report.comparison().players, report.preferences["fast"]) == (2, 2)
    assert {trial.excluded for trial in report.exclusions} == {"they had already taken part at another station"}
    assert [trial.answers for trial in report.counted] == [{"effort": 40}] * 2

    with site.records.session() as session:
        session.execute(update(StudyRow).values(open=False))
    fetch_offers(one)
    with one.session() as session:
        assert (offers(session), [offer.open for offer in offers(session, places[0].player_id)]) == ([], [False])


def test_a_station_goes_on_while_its_server_refuses_it(site, tmp_path):
    open_study(site.records)
    fetch_offers(station := site.station(tmp_path / "A"))
    joined = (station.folder / JOINED).read_bytes()
    Address(url=site.url, public_url=site.url, token="no longer good").save(station.folder / JOINED)
    begin(station, "Ann")
    (station.folder / JOINED).write_bytes(joined)
    Courier(station).sync()
    assert len(report_on(site.records, "valve").counted) == 1

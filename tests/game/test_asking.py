"""Surveys, quizzes and a study, worked through their panels. One test does it in the real window."""

import pytest

from cabtime_game import asking, studying
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.address import SERVING, Address
from cabtime_telemetry.studies.report import report_on
from cabtime_telemetry.studies.study import LIBRARY
from cabtime_telemetry.surveys.answers import quiz_results
from cabtime_telemetry.surveys.links import linked_survey
from cabtime_telemetry.surveys.survey import load_survey
from tests.support.command import as_json, cabtime
from tests.support.school import enter_run
from tests.support.studies import drive, open_study, valve

pytestmark = pytest.mark.slow


class Player:
    def __init__(self):
        self.panel, self.read = None, []

    def show(self, panel):
        self.panel = panel
        self.read += self.texts

    def leave(self):
        self.panel = None

    @property
    def texts(self):
        return [path.node().text for path in self.panel.canvas.node.find_all_matches("**/+TextNode")]

    def click(self, *labels, across=0.5):
        for label in labels:
            rect = {widget.label: widget.rect for widget in self.panel.widgets}[label]
            self.panel.click(rect.x + across * rect.width, rect.centre[1])

    def type(self, text):
        self.click("Type here")
        for character in text:
            self.panel.type(character)


def enter_study(player, records, name):
    def driven(request, then):
        with records.session() as session:
            (offer,) = studying.offers(session, records.player_id(request.player))
        place = offer.participation
        then(
            drive(records, place, step := int(request.tags["step"]), remarks=[(12.0, "moment")] * (step == 2), bumps=1)
        )

    studying.choose(player.show, records, name, driven, lambda: False, player.leave)
    player.click("Two forklifts")


def test_a_player_goes_through_a_study_in_two_sittings_and_learns_nothing_of_the_variants():
    records, ann = Records(), Player()
    assert not studying.is_offered(records)
    open_study(records)
    enter_study(ann, records, "Ann")
    ann.panel.command("accept")
    assert (ann.panel, report_on(records, "valve").frozen) == (None, False), "a stray Enter is no consent"

    enter_study(ann, records, "Ann")
    ann.click("I agree", "Less than a year", "Send", "Drive", "Drive")
    ann.click(*valve().study.survey.scales, "Send", "Stop for now")
    enter_study(ann, records, "Ann")
    ann.click("Continue")
    assert "Machine B" in ann.texts
    ann.click("Drive")
    assert "At 0:12, after: Hit the rack" in ann.texts
    ann.type("Late")
    ann.click("Send", "Skip", "Machine B")
    ann.type("Gentler")
    ann.click("Send", "Done")

    report = report_on(records, "valve")
    assert report.members[0][1:] == ("Less than a year", "slow", "Gentler", True, False, ["fast", "slow"])
    assert [(report.values(trial).get("tlx"), trial.comments) for trial in report.counted] == [
        (50, {}),
        (None, {12: "Late"}),
    ]
    assert not [text for text in ann.read if any(word in text.lower() for word in ("valve", "slow", "fast"))]

    enter_study(ann, records, "Ann")
    ann.click("Withdraw", "Yes, withdraw")
    assert (report_on(records, "valve").withdrawn, report_on(records, "valve").trials) == (1, [])


def test_a_quiz_is_marked_explained_and_put_on_record():
    records, ann, quiz = Records(), Player(), load_survey("forklift-theory")
    asking.quizzes(ann.show, records, "Ann", ann.leave)
    ann.click("Forklift theory")
    for question in quiz.marked:
        ann.click(question.options[0], question.right, "Next" if question != quiz.marked[-1] else "Back")
    ann.click(quiz.marked[-2].options[0], "Next", "Send")
    assert {"Passed: 11 of 12 right", quiz.marked[-2].why} <= set(ann.texts)
    with records.session() as session:
        assert [result.right for result in quiz_results(session, records.player_id("Ann"))] == [11]


@pytest.mark.parametrize(("url", "offered"), [("http://school.example:8000", True), ("http://127.0.0.1:8000", False)])
def test_a_phone_is_offered_only_where_one_could_reach_the_server(url, offered, monkeypatch):
    records, ann, links = Records(), Player(), []
    Address(url=url, public_url=url, token="").save(records.folder / SERVING)
    asking.ask(ann.show, records, enter_run(records, "Ann"), [load_survey("sus")], True, ann.leave)
    assert ("On my phone" in ann.texts) == offered
    if offered:
        make = asking.panels.segno.make
        monkeypatch.setattr(asking.panels.segno, "make", lambda link: links.append(link) or make(link))
        ann.click("On my phone", "Done")
        with records.session() as session:
            assert linked_survey(session, links[0].removeprefix(f"{url}/s/")).id == "sus"


def test_a_study_in_the_real_window(game):
    cabtime("study", LIBRARY.find("study", "valve"), "--open")
    with game() as window:
        window.click("Type your name")
        window.type("Robin")
        for label in ("Take part in a study", "Two forklifts", "I agree", "None", "Send", "Drive"):
            window.click(label)
        window.start()
        window.press("m")
        window.press("Escape")
        window.click("End the run")
        window.click("Type here")
        window.type("Which lever?")
        window.click("Send")
        window.until(lambda seen: "Machine A" in seen["texts"])
    report = as_json("study", "valve")
    assert (report["frozen"], report["experience"], report["reached"]["warm_up"]) == (True, {"None": 1}, 1)
    assert [(one["variant"], one["text"]) for one in report["comments"]] == [("warm-up", "Which lever?")]

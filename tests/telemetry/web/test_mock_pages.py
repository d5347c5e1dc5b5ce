"""A mock on the instructor's pages, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from cabtime_telemetry.school import classes
from cabtime_telemetry.school.roster import Entry, enrol_all
from tests.support.school import enter_run

pytestmark = pytest.mark.slow

REASON = "I stood <b>behind</b> her"


def test_a_mock_prints_as_passed_only_while_it_is_accepted(site, page):
    with site.records.session() as session:
        classes.assign(session, enrol_all(session, [Entry(name="Ann")], "March").classes[0], ["forklift-exam"], None)
    enter_run(site.records, "Ann", ["tip_over"], level="forklift-exam", mock=["paused"])
    run_id = enter_run(site.records, "Ann", ["collision"], level="forklift-exam", mock=["slow"])
    trainee, instructor = f"/trainees/{site.records.player_id('Ann')}", site.visitor("instructor")

    def passed_on():
        pages = "/classes/1", trainee, f"{trainee}/record", "/runs", f"/runs/{run_id}"
        tables = (re.sub(r"(?s)<select.*?</select>", "", instructor.get(url).text) for url in pages)
        filtered = [run_id in instructor.get(f"/runs?outcome={word}").text for word in ("passed", "mock")]
        return {*("Passed" in text for text in tables), filtered[0], not filtered[1]}

    assert passed_on() == {False}
    assert (
        site.visitor("designer")
        .submit(f"/runs/{run_id}/decisions", page="/account", action="accept", seen=0, reason="Why")
        .is_client_error
    )
    site.log_in(page)
    page.goto("/classes/1")
    page.get_by_role("link", name="Mock").click()
    page.fill("#mock [name=reason]", REASON)
    page.get_by_role("button", name="Accept as a pass").dblclick()
    expect(page.get_by_role("heading", name="An accepted mock")).to_be_visible(timeout=60_000)
    assert passed_on() == {True} and len(site.records.run(run_id).decisions) == 1

    page.fill("#mock [name=reason]", "Wrong run")
    page.get_by_role("button", name="Take it back").click()
    expect(page.get_by_text("The run now stands as: mock")).to_be_visible(timeout=60_000)
    assert passed_on() == {False}
    page.goto(f"{trainee}/record")
    page.emulate_media(media="print")
    failed, mock = page.locator("tbody tr").all_inner_texts()
    assert re.search(r"(?s)1 of 2.*Failed.*paused more than twice", failed)
    assert re.search(rf"(?s)Mock.*under 95%.*Accepted by Instructor on [\d: -]+: {REASON}.*Taken back.*Wrong run", mock)

"""An instructor's day, in a real browser."""

import threading

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from cabtime.headless import drive
from cabtime.verification import verify
from cabtime_core.launcher import RunRequest
from cabtime_telemetry.school.desk import Desk
from cabtime_telemetry.studies.register import enter
from cabtime_telemetry.studies.study import load_design
from tests.support.rigs import open_yard
from tests.support.school import keep_run

pytestmark = pytest.mark.slow

NAME = "Zoë <b>O'Neil</b>"

expect.set_options(timeout=240_000)


def test_from_the_roster_to_the_debrief_a_survey_and_a_study(site, page, browser, tmp_path, monkeypatch):
    site.log_in(page)
    (book := Workbook()).active.append(["Surname", "First name"])
    for row in (["<b>O'Neil</b>", "Zoë"], ["Okafor", "Amara"], ["Printed on", "Monday"]):
        book.active.append(row)
    book.save(tmp_path / "March intake.xlsx")
    page.set_input_files("[name=file]", tmp_path / "March intake.xlsx")
    page.click("text=Read the list")
    page.get_by_label("Monday Printed on").uncheck()
    page.click("text=Add these trainees")
    expect(page.get_by_role("heading", name="March intake")).to_be_visible()
    page.check("[name=level][value=yard]")
    page.get_by_role("button", name="Assign", exact=True).click()
    expect(page.get_by_text("0 of 2 passed")).to_be_visible()
    assert [each.level for each in Desk(site.records).trainee(NAME).assignments] == ["yard"]

    # The run goes on until the browser has done with it, however long that takes.
    done = threading.Event()
    monkeypatch.setattr(
        "cabtime.headless.built_in_driver",
        lambda *_: lambda *_: {"throttle": float(done.is_set()), "parking_brake": 0, "direction": 1},
    )
    level = open_yard([{"kind": "gate", "text": "Through the gate", "at_m": [1, 0]}])
    (driving := threading.Thread(target=drive, args=(RunRequest(level, player=NAME), "demo", None, True))).start()
    try:
        page.click("nav >> text=Live")
        page.click("a.card:has-text('Zoë')")
        expect(page.locator("#moving .machine")).to_be_visible()
        expect(page.locator("#goal")).to_contain_text("Through the gate")
        page.click("button:text('Pause')")
        expect(page.locator("#state")).to_contain_text("Paused")
        page.click("button:text('Weak brake')")
        expect(page.get_by_text("Mend: Weak brake")).to_be_visible()
        page.click("button:text('Rain')")
        page.get_by_label("Message").fill("Test the <brake> first")
        page.keyboard.press("Enter")
        expect(page.locator("#feed")).to_contain_text("Instructor: Test the <brake> first")
        page.click("button:text('Resume')")
        expect(page.locator("#state")).to_contain_text("Driving")
    finally:
        done.set()
    driving.join()

    debrief = page.locator(".debrief")
    for words in (
        NAME,
        "weak brake set",
        "weather: rain",
        "paused the run",
        "Test the <brake> first",
        "Not comparable",
    ):
        expect(debrief).to_contain_text(words)
    log = site.records.log("latest")
    assert {change.control: change.value for change in log.inputs}.items() >= {
        ("fault_weak_brake", 1),
        ("world_weather", 3),
    }
    assert verify(log).matches

    page.click("#marks summary")
    page.get_by_label("Reason").fill("Crept through")
    page.get_by_label("Points").fill("2,5")
    page.click("text=Set points")
    expect(debrief).to_contain_text("The simulator's own verdict: Passed, 8.")
    assert site.records.run("latest").score == 2.5

    page.goto(driven := f"/runs/{keep_run(site.records, log, NAME)}")  # Only a person's run has surveys.
    page.select_option("select[name=survey]", "machine-and-simulation")
    page.click("text=Make a link")
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        (phone := context.new_page()).goto(page.get_attribute("#survey-link", "href"))
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        phone.check("input[name=q_machine_feel][value='4']")
        phone.fill("textarea[name=q_comment]", "The brake was soft")
        phone.click("button:text('Send')")
        expect(phone.locator("h1")).to_have_text("Thank you")
    page.goto(driven)
    expect(page.locator("main")).to_contain_text("The brake was soft")

    with site.records.session() as session:
        enter(session, load_design("valve"))
    page.click("nav >> text=Studies")
    page.get_by_role("link", name="Two forklifts").first.click()
    expect(page.locator("h1")).to_contain_text("Two forklifts")

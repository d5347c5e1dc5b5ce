import json
import re

import pytest

from cabtime_telemetry.school.desk import Desk
from cabtime_telemetry.surveys.answers import Comment
from cabtime_telemetry.web.guard import MOST_FORM_BYTES
from tests.support.school import enter_run

pytestmark = pytest.mark.slow

NAME, SHOWN = '<script>"Zoë"\');--', "&lt;script&gt;&#34;Zoë&#34;&#39;);--"


@pytest.fixture
def instructor(site):
    return site.visitor("instructor")


def notice(answer):
    return re.search(r'class="notice \w+" role="\w+">(.*?)</p>', answer.text)[1]


def enrol(instructor, *names, class_name="March"):
    preview = instructor.submit("/roster", names="\n".join(names))
    assert preview.text.count('name="entry"') == len(names)
    entries = [json.dumps({"name": name}) for name in names]
    return instructor.submit("/roster/confirm", entry=entries, class_name=class_name)


def test_what_people_type_stays_text_on_every_page(site, records, instructor):
    enrol(instructor, NAME, class_name=NAME)
    run_id, player = enter_run(records, NAME, ["collision"], level=NAME), records.player_id(NAME)
    instructor.submit(f"/runs/{run_id}/notes", text=f"{NAME}\0")
    instructor.submit("/settings/stations", name=NAME)
    pages = "/classes", "/classes/1", "/trainees", f"/trainees/{player}", f"/trainees/{player}/record", "/runs"
    for page in (*pages, f"/runs/{run_id}", "/settings", f"/trainees?search={NAME}", f"/runs?level={NAME}"):
        answer = instructor.get(page)
        assert SHOWN in answer.text and "<script>" not in answer.text, page
        assert "default-src 'self'" in answer.headers["content-security-policy"]
    assert records.run(run_id).notes[0].text == f"{NAME}�"


def test_assigning_releasing_and_opening_reach_the_game(site, records, instructor):
    enrol(instructor, "Ann", "Bo")
    desk, ann = Desk(records), records.player_id("Ann")
    instructor.submit("/classes/1/assignments", level=["yard", "no-such-level"], due="2020-01-31")
    instructor.submit(f"/trainees/{ann}/assignments", level="forklift-exam", due="")
    assert [[each.level for each in trainee.assignments] for trainee in desk.roster()] == [
        ["yard", "forklift-exam"],
        ["yard"],
    ]
    enter_run(records, "Ann")
    page = instructor.get("/classes/1").text
    assert ("1 of 2 passed" in page, page.count(">Late<")) == (True, 1)

    instructor.submit("/assignments/2/delete")
    instructor.submit("/classes/1", name="April", all_levels_open="on")
    trainee = desk.trainee("Ann")
    assert (trainee.classes, trainee.all_levels_open, len(trainee.assignments)) == (["April"], True, 1)
    instructor.submit(f"/classes/1/members/{ann}/delete")
    assert [trainee.name for trainee in desk.roster()] == ["Bo"]
    instructor.submit("/classes/1/delete")
    assert (desk.roster(), len(records.runs("Ann"))) == ([], 1)


def test_the_record_keeps_its_parts_apart_and_certifies_nothing(site, instructor):
    for level, rules in (
        ("inspection", []),
        ("yard", []),
        ("forklift-exam", ["collision"] * 3),
        ("forklift-exam", ["tip_over"]),
    ):
        run_id = enter_run(site.records, "Ann", rules, level=level, completed="tip_over" not in rules)
    enter_run(site.records, "Ann", level="chicane", driver="demo")
    told = notice(instructor.submit(f"/runs/{run_id}/marks/4", action="strike", reason="A glitch"))
    assert "cannot become a pass" in told
    text = instructor.get(f"/trainees/{site.records.player_id('Ann')}/record").text
    head, theory, inspection, lessons, exams = re.split(
        "<h2>Theory|<h2>Pre-use inspection|<h2>Practical|<h3>Exams", text
    )
    assert "This is not a certificate" in head and text.lower().count("certif") == 1
    assert "None taken" in theory
    assert (inspection.count("penalty point"), lessons.count("penalty point")) == (1, 1)
    assert re.findall("Passed|Failed|Ended early|overruled", exams) == ["Failed", "Ended early", "overruled"]


def test_a_misfiled_run_moves_with_its_marks_and_only_a_name_erases(site, instructor):
    run_id, bo = enter_run(site.records, "Ann"), site.records.player_id("Bo")
    assert instructor.submit(f"/runs/{run_id}/erase").status_code == 400
    instructor.submit(f"/runs/{run_id}/player", player_id=bo)
    assert (site.records.runs("Ann"), len(site.records.runs("Bo"))) == ([], 1)
    assert instructor.get(f"/trainees/{bo}/data.zip").content.startswith(b"PK")
    assert "Nothing was erased" in instructor.submit(f"/trainees/{bo}/erase", name="Ann").text
    assert "Erased, with 1 run" in notice(instructor.submit(f"/trainees/{bo}/erase", name="bo"))
    assert instructor.get(f"/runs/{run_id}").status_code == 404


def test_a_mistake_in_a_form_is_told_on_the_page_that_it_came_from(site, instructor):
    enrol(instructor, "Ann", "Bo")
    instructor.headers["Referer"] = f"{site.url}/classes"
    run_id, other = enter_run(site.records, "Ann", ["collision"]), enter_run(site.records, "Bo")

    def told(url, **fields):
        answer = instructor.submit(url, **fields)
        assert answer.url.path == "/classes"
        return notice(answer)

    assert "list.csv: line 2: the name is missing" in told("/roster", files={"file": ("list.csv", b"Name,ID\n,1\n")})
    assert "not a workbook" in told("/roster", files={"file": ("old.xls", b"\xd0\xcf\x11\xe0" + bytes(99))})
    assert "limit of 5 MB" in told("/roster", files={"file": ("big.csv", bytes(MOST_FORM_BYTES))})
    assert "already" in told("/classes", name="MARCH")
    assert "no level is ticked" in told("/classes/1/assignments")
    assert "Due:" in told("/classes/1/assignments", level="yard", due="soon")
    assert "another trainee" in told(f"/trainees/{site.records.player_id('Bo')}", name="ann")
    assert "not a number" in told(f"/runs/{run_id}/marks/1", action="change", points="two", reason="Why")
    assert "your own" in told("/settings/accounts/1/delete")
    assert instructor.submit(f"/runs/{other}/marks/1", action="strike", reason="Why").status_code == 404
    assert [instructor.get(page).status_code for page in ("/classes/9", f"/classes/{10**30}", "/nowhere")] == [
        404,
        400,
        404,
    ]


def test_names_are_sorted_and_found_without_their_accents(site, instructor):
    enrol(instructor, "Zoë", "Łukasz", "Émile", "Müller")

    def listed(page):
        return re.findall(r'href="/trainees/[\w-]+">(\w+)<', instructor.get(page).text)

    assert listed("/classes/1") == listed("/trainees") == ["Émile", "Łukasz", "Müller", "Zoë"]
    assert listed("/trainees?search=muller") == ["Müller"]


def test_the_list_of_runs_exports_those_of_its_class(site, instructor):
    enrol(instructor, "Ann")
    enter_run(site.records, "Ann"), enter_run(site.records, "Bo")

    def exported(page):
        link = re.search(r'href="(/exports/results.csv[^"]*)', instructor.get(page).text)[1]
        return re.findall("Ann|Bo", instructor.get(link).text)

    assert [exported(page) for page in ("/runs", "/runs?class_id=1", "/classes/1")] == [["Ann", "Bo"], ["Ann"], ["Ann"]]


def test_a_runs_page_shows_what_its_driver_said_of_a_moment(site, instructor):
    site.records.post(Comment(run_id=(run_id := enter_run(site.records, "Ann")), time_s=75, text=NAME))
    assert re.search(f"1:15.*{re.escape(SHOWN)}", instructor.get(f"/runs/{run_id}").text)


def test_an_upload_of_unstated_size_is_cut_off_at_the_limit(site, instructor):
    chunks = (b"names=" + b"x" * 2**19 + b"&" for _ in range(2 * MOST_FORM_BYTES // 2**19))
    headers = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRF-Token": instructor.csrf()}
    assert instructor.post("/roster", content=chunks, headers=headers).status_code == 413


def test_a_removed_account_is_logged_out(site, instructor):
    designer = site.visitor("designer")
    assert designer.get("/").url.path == "/studies"
    instructor.submit("/settings/accounts/2/delete")
    assert designer.get("/").url.path == "/login"

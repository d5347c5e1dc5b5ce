"""A trainee on a roster, in the real window, with an instructor at the real server."""

import re

import pytest
from PIL import ImageStat

from cabtime.headless import drive
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import classes, roster
from tests.game.test_lessons import LEVEL
from tests.support.school import keep_run
from tests.support.site import running_site
from tests.support.window import wait_for

pytestmark = pytest.mark.slow


def brightness(window):
    return ImageStat.Stat(window.picture().convert("L")).mean[0]


def test_a_trainee_finds_what_is_set_races_their_ghost_and_hears_from_the_instructor(game, home):
    (home / "levels").mkdir()
    (own := home / "levels" / "two-gates.toml").write_text('order = 15\nrequires = ["shift"]\n' + LEVEL)
    records = Records()
    with records.session() as session:
        roster.enrol_all(session, [roster.Entry(name=name) for name in ("Ann Lee", "Zoë O'Hara")], "March")
        classes.assign(session, classes.class_called(session, "March"), ["two-gates"], None)
    best = records.log(drive(RunRequest(load_level(str(own))), "demo").run_id)
    keep_run(records, best, "Zoë O'Hara", ending={"wall_s": 1})

    with running_site(records) as site, game() as window:
        instructor = site.visitor("instructor")
        window.click("Zoë O'Hara")
        window.type("zoe")
        assert "Ann Lee" not in window.panel("roster")["widgets"]
        window.click("Zoë O'Hara")
        assert "Your instructor releases the exam" in window.panel("levels")["texts"]
        window.click("→")
        window.click("Two gates")
        window.start()
        ahead = window.until(lambda seen: seen["time_s"] > best.steps / 1000)["ghost_x"]
        assert ahead == pytest.approx(best.column("chassis.x_m")[-1], abs=1e-3)

        by_day = brightness(window)
        orders = wait_for(lambda: re.search(r"/live/[\w-]{36}", instructor.get("/live").text))[0] + "/orders"
        instructor.submit(orders, kind="weather", text="night")
        changed_at = window.until(lambda seen: seen["world_weather"])["time_s"]
        window.until(lambda seen: seen["time_s"] > changed_at + 0.5)
        assert brightness(window) < by_day / 2
        instructor.submit(orders, kind="pause")
        window.panel("pause")
        instructor.submit(orders, kind="message", text="Mind the <b> 5 m")
        window.until(lambda seen: "Instructor: Mind the <b> 5 m" in seen["texts"])
        window.click("End the run")
        window.panel("results")
    run = records.runs("Zoë O'Hara")[0]
    assert (run.level, run.pauses, "instructor" in run.caveats) == ("two-gates", 1, True)

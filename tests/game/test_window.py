"""The real window, worked by real key and mouse events."""

import pytest
from PIL import ImageStat

from cabtime_telemetry.records import Records
from tests.support.command import as_json

pytestmark = pytest.mark.slow


def test_a_newcomer_drives_through_a_gate_lifts_and_answers_the_survey(game):
    with game() as window:
        window.panel("menu")
        window.click("Type your name")
        window.type("Robin O'Hara")
        window.click("Drive")
        window.click("The yard")
        window.start()
        window.get_ready()
        window.hold("w", until=lambda seen: seen["score"] == 8)
        window.hold("s", until=lambda seen: seen["speed_m_s"] < 0.05)
        window.hold("Up", until=lambda seen: seen["score"] == 11)
        assert min(ImageStat.Stat(window.picture()).stddev) > 20
        window.press("Escape")
        window.click("End the run")
        window.click("Continue")
        window.click("machine_control", across=0.7)
        window.press("Down", "2")
        window.click("Type here")
        window.type("A bit <fast>")
        window.click("Send")
        window.click("Back")
        window.click("Quit")
        assert window.process.wait() == 0

    (run,) = as_json("runs")
    assert (run["player"], run["synthetic"], run["outcome"], run["score"]) == ("Robin O'Hara", False, "abandoned", 11)
    assert [event["rule"] for event in run["events"]] == ["gate", "full_lift"]
    answers = {"machine_control": 4, "machine_feel": 2, "comment": "A bit <fast>"}
    assert run["answers"] == {"machine-and-simulation": answers}
    assert as_json("verify", run["run_id"])["matches"]

    with game() as window:
        window.panel("menu")
        window.press("Down", "Return")
        assert "The yard" in window.panel("history")["widgets"]


def test_pause_stops_the_clock_restart_begins_afresh_and_quit_keeps_the_run(game):
    with game("play", "yard") as window:
        window.start()
        window.press("space", "f", "v")
        window.hold("w", until=lambda seen: seen["x"] > -24 and seen["view"] == "chase")
        window.press("Escape")
        window.panel("pause")
        paused_at = window.frames(10)["time_s"]
        assert window.frames(10)["time_s"] == paused_at
        window.press("Escape")
        window.until(lambda seen: seen["time_s"] > paused_at)
        window.press("Escape")
        window.click("Restart")
        window.start()
        assert window.seen["x"] == pytest.approx(-25, abs=0.01)
        window.press("Escape")
        window.click("Quit Cabtime")
        assert window.process.wait() == 0
    assert [(run.player, run.outcome) for run in Records().runs()] == [("Guest", "abandoned")] * 2


def test_the_metro_is_driven_to_its_first_stop_by_keyboard(game):
    mark = 760
    with game("play", "first-stop", "--set", f"level.world.start_m={mark - 45}") as window:
        window.start()
        window.press("f", "w", "w")
        window.until(lambda seen: seen["speed_m_s"] > 2)
        window.press("c")
        window.until(lambda seen: mark - seen["distance_m"] < 1 + seen["speed_m_s"] * (0.8 + seen["speed_m_s"] / 1.6))
        window.press(*"ssssss")
        window.until(lambda seen: seen["score"] >= 10)
        window.press("Escape")
        window.click("End the run")
        window.click("Continue")
        window.press("5")
        window.click("Send")
        window.panel("levels")
    (run,) = as_json("runs")
    assert (run["level"], run["events"][-1]["rule"]) == ("first-stop", "stop")
    assert run["answers"] == {"machine-and-simulation": {"machine_performance": 5}}
    assert as_json("verify", "latest")["matches"]


def test_the_test_track_runs_the_vehicle_radius_and_speed_that_are_chosen(game):
    with game("play", "test-track") as window:
        window.click("Vehicle", across=0.3)
        window.click("Radius, m", across=0.05)
        window.click("Speed, km/h", across=0.65)
        window.click("Continue")
        window.start()
        window.panel("results")
    (run,) = Records().runs()
    level = Records().log(run.run_id).header.level
    assert (run.machine, level.world.track.segments[-1].radius_m, level.world.start_speed_kmh) == ("bogie", 100, 160)
    assert (run.outcome, run.events[-1].rule) == ("failed", "derailment")

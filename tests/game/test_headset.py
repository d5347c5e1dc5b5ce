"""The game against a real OpenXR runtime, under the OpenXR validation layer."""

import math
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager

import numpy as np
import pytest
from PIL import ImageGrab
from pytest import approx

from cabtime_telemetry.records import Records
from tests.support.command import as_json, cabtime
from tests.support.monado import LOADER, Player, monado
from tests.support.whole import before_a_release
from tests.support.window import Window, x_server

pytestmark = pytest.mark.slow

# Monado's simulated headset, and the window in which its compositor shows the two eyes side by side.
EYE_DISTANCE, FIELD_OF_VIEW, EYE_PIXELS = 0.063, math.radians(85), (480, 540)


@pytest.fixture
def wearing(home, tmp_path):
    @contextmanager
    def start(*arguments, shown=False, desktop=True, put_on=lambda window: None):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text("window_px = [640, 360]\n")
        with ExitStack() as stack:
            display = stack.enter_context(x_server((640, 360))) if desktop else ""
            lenses = stack.enter_context(x_server((2 * EYE_PIXELS[0], EYE_PIXELS[1])))
            runtime = stack.enter_context(monado(lenses, shown))
            environment = runtime.environment | {"XR_ENABLE_API_LAYERS": "XR_APILAYER_LUNARG_core_validation"}
            environment["PYTHONUNBUFFERED"] = "1"  # Otherwise what the layer prints dies with the game.
            window = stack.enter_context(
                Window(display, tmp_path, *arguments, launcher=LOADER, environment=environment)
            )
            put_on(window)
            window.until(lambda seen: seen.get("attended"))
            player = stack.enter_context(closing(Player(runtime, window)))
            player.runtime, player.eyes = runtime, lambda: np.hsplit(np.array(ImageGrab.grab(xdisplay=lenses)), 2)
            yield player, window
            assert "Core Validation Layer is initialized" in window.errors
            assert "VALID_ERROR" not in window.errors and "VALID_WARNING" not in window.errors
            assert "Traceback" not in window.errors

    return start


def begin(player):
    player.window.panel("briefing")
    player.click("Start")
    player.window.until(lambda seen: seen.get("time_s"))


def test_a_forklift_run_from_the_menu_to_the_surveys_without_taking_the_headset_off(wearing):
    with wearing("--vr") as (player, window):
        for label in ("Type your name", "J", "O", "Done", "Drive", "The yard"):
            player.click(label)
        begin(player)

        rim = [player.on("steer", (0.155 * math.cos(angle), 0.155 * math.sin(angle), 0)) for angle in (0, 0.8, 1.6)]
        player.move("left", rim[0])
        player.set("left", squeeze=1)
        for place in rim[1:]:
            player.move("left", place)
        player.set("left", squeeze=0)
        # The hand wheel turns five times as far as the rear wheels.
        window.until(lambda seen: seen["steer_angle_rad"] == approx(1.6 / 5, abs=0.01))
        player.tap("left", "stick_click")

        player.pull("right", "lift", forward=-0.08)
        window.until(lambda seen: seen["score"] == 3)
        player.set("right", squeeze=0)
        window.until(lambda seen: seen["lift"] == 0)
        player.set("right", stick_y=1)
        window.until(lambda seen: seen["lift_m"] < 3.5)
        player.set("right", stick_y=0)

        player.move("head", (0, 0, 0), yaw=math.radians(-150))
        player.tap("right", "secondary")
        player.pull("left", "direction", forward=-0.07)
        player.set("left", squeeze=0)
        player.set("right", trigger=0.25)
        window.until(lambda seen: seen["x"] < -25.5)
        player.set("right", trigger=0)
        player.move("head", (0, 0, 0))
        stopped = window.until(lambda seen: abs(seen["speed_m_s"]) < 0.02)
        player.tap("right", "secondary")
        window.until(lambda seen: seen["parking_brake"] and seen["time_s"] > stopped["time_s"] + 5)
        player.tap("right", "secondary")
        player.set("right", trigger=0.25)
        window.until(lambda seen: seen["x"] < stopped["x"] - 0.5)
        player.set("right", trigger=0)

        player.tap("left", "secondary")
        player.click("End the run")
        player.click("Continue")
        player.click("machine_feel", across=0.9)
        player.click("Send")
        player.click("nausea", across=0.4)
        player.click("Next")
        player.click("vertigo", across=0.1)
        player.click("Send")
        window.panel("levels")

    (run,) = as_json("runs")
    assert (run["player"], [event["rule"] for event in run["events"]]) == ("Jo", ["full_lift", "blind_reverse"])
    assert run["events"][1]["time_s"] > stopped["time_s"], "only the second reversing was blind"
    assert run["answers"] == {"machine-and-simulation": {"machine_feel": 5}, "ssq": {"nausea": 1, "vertigo": 0}}
    gaze = Records().log("latest").table["gaze_yaw_rad"].to_numpy()
    assert math.degrees(gaze.min()) == approx(-150, abs=0.1)
    assert as_json("verify", "latest")["matches"]


@before_a_release
def test_an_exam_logs_where_the_head_points_and_shows_nothing_from_outside_the_seat(wearing):
    with wearing("play", "yard", "--vr", "--set", "level.exam=true") as (player, window):
        for label in ("Continue", "Start", "Start anyway"):
            player.click(label)
        window.until(lambda seen: seen.get("time_s"))
        player.tap("right", "stick_click")
        player.move("head", (0.4, 0.2, 0), yaw=1.0, pitch=-0.5)
        seen = window.until(lambda seen: (seen["gaze_yaw_rad"], seen["gaze_pitch_rad"]) == approx((1, -0.5), abs=0.01))
        assert (seen["view"], seen["faded"]) == ("cab", 0)
        player.move("head", (0, 0, 0.6))
        window.until(lambda seen: seen["faded"] == 1)


def test_the_train_is_driven_to_its_finish_by_its_handles_over_egl(wearing):
    one_stop = 'level.goals=[{kind = "stop", station = "Mill Lane", text = "Stop", tolerance_m = 20, dwell_s = 0.5}]'
    with wearing(
        "play", "first-stop", "--vr", "--set", "level.world.start_m=737", "--set", one_stop, desktop=False
    ) as (player, window):
        begin(player)
        player.pull("left", "direction", forward=0.05)
        player.set("left", squeeze=0)
        player.pull("left", "power", forward=0.05)
        assert window.until(lambda seen: seen["distance_m"] > 741)["power"] == 0.25
        player.pull("right", "brake", forward=0.2)
        player.click("Continue")
        player.click("machine_control", across=0.5)
        player.click("Send")
        player.click("Skip")
        window.panel("levels")
    (run,) = Records().runs()
    assert (run.outcome, run.answers) == ("passed", {"machine-and-simulation": {"machine_control": 3}})


def amber_button(picture):
    """The middle, across, of the menu's one amber button."""
    band = picture[int(0.53 * len(picture)) : int(0.6 * len(picture)), 180:300].astype(float)
    amber = np.clip(1 - np.abs(band - (255, 184, 28)).max(axis=2) / 120, 0, 1).sum(axis=0)
    assert amber.sum() > 300
    return np.average(np.arange(len(amber)), weights=amber)


def test_the_eyes_differ_by_the_parallax_of_the_menus_depth_and_leaning_moves_it(wearing):
    focal_length = EYE_PIXELS[0] / 2 / math.tan(FIELD_OF_VIEW / 2)
    with wearing(shown=True, put_on=lambda window: window.click("Use a headset")) as (player, window):
        player.set("left", active=False)
        player.set("right", active=False)
        depth = window.frames(5)["targets"]["Drive"][0][1]
        left, right = map(amber_button, player.eyes())
        player.move("head", (0.05, 0, 0))
        window.frames(5)
        leaning = amber_button(player.eyes()[0])
    assert depth == approx(1.5, abs=0.02)
    assert left - right == approx(focal_length * EYE_DISTANCE / depth, abs=0.5)
    assert left - leaning == approx(focal_length * 0.05 / depth, abs=0.5)


def test_killing_the_runtime_pauses_the_run_and_it_goes_on_at_the_desktop(wearing):
    with wearing("play", "yard", "--vr") as (player, window):
        begin(player)
        player.tap("right", "secondary")
        player.tap("right", "primary")
        player.set("right", trigger=0.3)
        window.until(lambda seen: seen["x"] > -24.5)
        player.runtime.service.kill()
        window.click("OK")
        window.click("Resume")
        window.until(lambda seen: seen["throttle"] == 0)
        window.hold("w", until=lambda seen: seen["score"] == 8)
        window.press("Escape")
        window.click("End the run")
        window.panel("results")
    (run,) = Records().runs()
    assert (run.outcome, run.score) == ("abandoned", 8)
    assert as_json("verify", run.run_id)["matches"]


def test_without_a_runtime_or_its_service_it_says_what_is_missing(monkeypatch, tmp_path):
    monkeypatch.setenv("XR_RUNTIME_JSON", str(tmp_path / "none.json"))
    assert "There is no OpenXR runtime. Install" in cabtime("play", "yard", "--vr", status=1, apart=True).stderr
    report = as_json("doctor", apart=True)
    assert list(report) == ["system", "graphics", "openxr", "sound", "input", "data"]
    assert "OpenGL" in report["graphics"] and "no OpenXR runtime" in report["openxr"]

    with x_server((64, 64)) as display, monado(display) as runtime:
        for name, value in runtime.environment.items():
            monkeypatch.setenv(name, value)
        doctor = [*LOADER, sys.executable, "-m", "cabtime", "doctor"]
        assert "Remote HMD, through Monado" in subprocess.run(doctor, capture_output=True, text=True).stdout
        runtime.service.kill()
        runtime.service.wait()
        assert "does not answer. Start it" in subprocess.run(doctor, capture_output=True, text=True).stdout

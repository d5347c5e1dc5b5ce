"""The real game in a real window, driven by SDL's virtual devices."""

import json
import tomllib

import pytest

from tests.game.devices.virtual import CROSS, RIGHT_PADDLE, THROTTLE

pytestmark = pytest.mark.slow

HANDLED = "tests.game.devices.handled_game"


@pytest.fixture
def handled(game):
    """Starts the game as `game` does, and returns its window and a way to work its devices."""

    def start(*arguments):
        window = game(*arguments, module=HANDLED)
        window.until(lambda seen: seen["panel"])

        def work(*order):
            window.process.stdin.write(json.dumps(order).encode() + b"\n")
            window.process.stdin.flush()

        return window, work

    return start


def test_wheel_and_joystick_drive_the_forklift_until_one_is_unplugged(handled):
    window, work = handled("play", "yard")
    with window:
        work("wheel", "plug")
        work("stick", "plug")
        work("wheel", "tap", CROSS)  # Start
        start = window.until(lambda seen: seen.get("time_s"))
        assert start["parking_brake"] == 1

        work("stick", "move", 1, 0.7)
        work("stick", "move", 0, -0.8)
        window.until(lambda seen: seen["fork_height_m"] > start["fork_height_m"] + 0.1 and seen["tilt_rad"] < -0.02)
        work("stick", "move", 0, 0)
        work("stick", "move", 1, 0)
        work("wheel", "tap", CROSS)
        work("wheel", "tap", RIGHT_PADDLE)
        work("wheel", "move", 0, -0.25)
        work("wheel", "move", THROTTLE, 0.6)
        seen = window.until(lambda seen: seen["heading"] > start["heading"] + 0.1)
        assert seen["speed_m_s"] > 0.3
        assert (seen["steer"], seen["throttle"]) == pytest.approx((0.25, 0.17), abs=0.01)

        work("stick", "move", 1, 0.4)
        work("stick", "unplug")
        window.panel("pause")
        work("wheel", "tap", CROSS)  # Resume, with the pedal still down.
        seen = window.until(lambda seen: not seen["panel"] and abs(seen["speed_m_s"]) < 0.02)
        assert [seen[name] for name in ("throttle", "lift", "direction", "parking_brake")] == [0, 0, 0, 1]

        work("stick", "plug")
        work("stick", "move", 1, -1)
        window.until(lambda seen: seen["lift"] == -1)
        assert "Traceback" not in window.errors


def test_a_lever_is_bound_on_the_screen_and_drives_the_train_until_it_is_unplugged(handled, home):
    window, work = handled("play", "first-stop")
    with window:
        window.start()
        window.press("f", "Escape")
        window.click("Settings")
        window.click("Controllers")
        work("lever", "plug")
        window.click("Machine", across=0.4)
        window.click("Power lever")
        window.panel("listening")
        work("lever", "move", 0, -1)
        window.panel("binding")
        work("lever", "move", 0, 0)
        for _ in range(4):
            window.press("Escape")
            window.frames(2)
        bound = tomllib.loads((home / "settings.toml").read_text())["devices"]["layouts"]["Desk lever"]["rail"]
        assert bound == {
            "power_lever": {"input": "axis 0", "full": -1, "notches": 4},
            "brake_lever": {"input": "axis 0", "notches": 7},
        }

        window.until(lambda seen: not seen["panel"] and seen["direction"] == 1)
        work("lever", "move", 0, 0.45)
        window.until(lambda seen: seen["brake"] == 3 / 7)
        work("lever", "move", 0, -0.75)
        seen = window.until(lambda seen: seen["speed_m_s"] > 1)
        assert (seen["power"], seen["brake"]) == (0.75, 0)

        work("lever", "unplug")
        window.panel("pause")
        window.click("Resume")
        seen = window.until(lambda seen: abs(seen["speed_m_s"]) < 0.01)
        assert (seen["power"], seen["brake"], seen["emergency_brake"]) == (0, 1, 0)
        assert "Traceback" not in window.errors

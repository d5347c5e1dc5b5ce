import math
import subprocess
import sys

import pytest

from cabtime_core.geometry import Pose
from cabtime_core.sample import Contact
from cabtime_game.devices import Bindings, report
from cabtime_game.devices.forces import LASTS_MS
from cabtime_game.keyboard.fittings import fitted
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_game.keyboard.scheme import Scheme
from cabtime_game.moment import Moment
from cabtime_levels.catalogue import load_level
from tests.game.devices.virtual import BRAKE, CIRCLE, CROSS, THROTTLE, Virtual, sdl2
from tests.support.rigs import Rig, bricks, open_yard

FORKLIFT = dict.fromkeys(["throttle", "brake", "steer", "direction", "lift", "tilt", "horn"], 0.0) | {
    "parking_brake": 1
}
TRAIN = dict.fromkeys(["power", "brake", "emergency_brake", "direction", "horn"], 0.0)
A, B, START, LEFT_X, RIGHT_Y, LEFT_TRIGGER, RIGHT_TRIGGER = 0, 1, 6, 0, 3, 4, 5
LEFT_Y, RIGHT_X, SLIDER = 1, 2, 3


class Seat:
    """Takes frames as the game does."""

    def __init__(self, devices, kind="forklift", level="first-stop", **extra):
        self.devices, self.kind, self.controls = devices, kind, (FORKLIFT if kind == "forklift" else TRAIN) | extra
        keys = Keys(KeyMap(), str.upper)
        self.scheme = Scheme(keys) if kind == "forklift" else RailScheme(keys, load_level(level))
        self.frame()

    def frame(self):
        self.signals = self.devices.poll()
        self.devices.steer(self.kind, self.controls, 0.1, self.scheme.press)
        return self.controls

    def after(self, device, axis, raw):
        device.move(axis, raw)
        return self.frame()


def test_devices_at_rest_leave_the_controls_to_the_keyboard(devices):
    wheel, _, _ = Virtual("wheel"), Virtual("stick"), Virtual("pad")
    seat = Seat(devices)
    assert seat.after(wheel, 0, 0.49)["steer"] == pytest.approx(-0.5, abs=0.001)
    assert devices.label("forklift", "parking_brake") == "Cross"
    assert devices.label("forklift", "lift") == "Stick ↓"
    seat.controls |= {"steer": 0.2, "throttle": 0.7}
    for tremor in (0.5, 0.48, 0.51):
        assert seat.after(wheel, 0, tremor) == FORKLIFT | {"steer": 0.2, "throttle": 0.7}
    assert devices.label("forklift", "parking_brake") is None
    assert seat.after(wheel, 0, -1)["steer"] == 1


def test_a_pedal_let_go_during_a_pause_is_off_after_it(devices):
    wheel = Virtual("wheel")
    seat = Seat(devices)
    assert seat.after(wheel, THROTTLE, -1)["throttle"] == 1
    wheel.move(THROTTLE, 1)
    devices.poll()
    assert seat.frame()["throttle"] == 0


def test_a_lever_left_in_power_does_nothing_until_it_is_moved(devices):
    stick = Virtual("stick")
    stick.move(SLIDER, -1)
    seat = Seat(devices, "rail")
    assert seat.frame() == TRAIN
    assert seat.after(stick, SLIDER, -0.55)["power"] == 0.5
    # A sprung lever that comes back a little short of the middle is out of power all the same.
    assert seat.after(stick, SLIDER, -0.12) == TRAIN
    assert seat.after(stick, SLIDER, 1) == TRAIN | {"brake": 1}


def test_a_lever_that_trembles_between_two_notches_keeps_one(devices):
    stick = Virtual("stick")
    seat = Seat(devices, "rail")
    seat.after(stick, SLIDER, -0.32)
    assert {seat.after(stick, SLIDER, -0.43 + tremor)["power"] for tremor in (0.03, -0.03) * 3} == {0.25}


def test_a_trigger_latches_the_train_brake_and_never_reaches_emergency(devices):
    pad = Virtual("pad")
    seat = Seat(devices, "rail")
    for notch in range(1, 10):
        seat.after(pad, LEFT_TRIGGER, 1)
        assert seat.after(pad, LEFT_TRIGGER, -1) == TRAIN | {"brake": min(notch / 7, 1)}
    assert devices.label("rail", "brake") == "LT"


def test_a_gamepad_drives_the_forklift(devices):
    pad = Virtual("pad")
    seat = Seat(devices, side_shift=0.0, seat_belt=0.0)
    pad.tap(sdl2.SDL_CONTROLLER_BUTTON_BACK)
    assert seat.frame()["seat_belt"] == 1
    assert seat.after(pad, LEFT_X, 0.15)["steer"] == 0
    assert seat.after(pad, LEFT_X, -1)["steer"] == 1
    assert seat.after(pad, RIGHT_Y, 1)["lift"] == 1
    assert seat.after(pad, RIGHT_TRIGGER, 1)["throttle"] == 1
    pad.button(sdl2.SDL_CONTROLLER_BUTTON_LEFTSTICK, True)
    assert [seat.frame()["side_shift"] for _ in range(2)] == pytest.approx([0.2, 0.4])
    pad.button(sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT, True)
    pad.tap(START)
    seat.frame()
    assert devices.gaze == (math.radians(70), 0)
    assert seat.signals == ["pause"]


def test_a_gamepads_shortest_taps_are_looks_and_a_long_one_leans(devices, monkeypatch):
    pad = Virtual("pad")
    seat = Seat(devices)
    pad.tap(sdl2.SDL_CONTROLLER_BUTTON_DPAD_RIGHT)
    pad.tap(sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT)
    seat.frame()
    assert devices.looks == ["look_right", "look_left"]
    monkeypatch.setattr("cabtime_game.devices.switches.LONG_PRESS", 0)
    pad.button(sdl2.SDL_CONTROLLER_BUTTON_DPAD_LEFT, True)
    assert [seat.frame() and devices.looks for _ in range(3)] == [["look_left"], ["lean_left"], []]
    pad.button(sdl2.SDL_CONTROLLER_BUTTON_Y, True)
    assert [seat.frame() and (seat.signals, devices.looks) for _ in range(2)] == [(["view"], []), ([], ["look_down"])]
    assert devices.gaze[1] == 0


@pytest.mark.parametrize("level", ["shunting", "brake-test", "signals"])
def test_a_gamepads_right_stick_works_every_fitting_of_a_cab(devices, level):
    pad, fittings = Virtual("pad"), fitted(load_level(level))
    seat = Seat(devices, "rail", level, **{fitting.control: 0.0 for fitting in fittings})
    for fitting in fittings:
        before = dict(seat.controls)
        for axis in (RIGHT_X, RIGHT_Y):
            seat.after(pad, axis, 1)
            seat.after(pad, axis, 0)
        moved = {name for name, value in before.items() if seat.controls[name] != value}
        # A light engine has nowhere else to uncouple, and uncoupling puts the couplers away.
        assert moved == {"uncouple_behind": set(), "uncouple": {"uncouple", "couple"}}.get(
            fitting.control, {fitting.control}
        )
        assert all(devices.label("rail", action) for action in fitting.actions)
    before = dict(seat.controls)
    pad.move(RIGHT_X, 0.71)
    assert seat.after(pad, RIGHT_Y, 0.71) == before and seat.scheme.chosen == 0, "a diagonal does nothing"


def test_a_gamepad_answers_and_leaves_the_seat_only_with_a_long_press(devices, monkeypatch):
    pad, clock = Virtual("pad"), [0.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    seat = Seat(devices, seated=1.0, approve=0.0, refuse=0.0)
    assert seat.after(pad, LEFT_Y, -1)["approve"] == 1
    assert seat.after(pad, LEFT_Y, 1)["refuse"] == 1
    pad.button(sdl2.SDL_CONTROLLER_BUTTON_X, True)
    seated = []
    for clock[0] in (0.1, 0.5, 1.0, 2.0, 3.0):
        seated.append(seat.frame()["seated"])
    assert seated == [1, 1, 0, 0, 0]
    assert devices.label("forklift", "seated") == "X, held"


def test_presses_within_one_slow_frame_all_count(devices):
    wheel = Virtual("wheel")
    devices.poll()
    for bits in (sdl2.SDL_HAT_DOWN, 0, sdl2.SDL_HAT_DOWN, 0):
        wheel.hat(bits)
    wheel.tap(CROSS)
    assert devices.poll() == ["down", "down", "accept"]
    seat = Seat(devices)
    wheel.tap(CIRCLE)
    assert [seat.frame()["horn"] for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("button", [A, B])
def test_the_button_that_closes_a_menu_does_not_work_the_machine(devices, button):
    pad = Virtual("pad")
    seat = Seat(devices)
    devices.poll()
    pad.button(button, True)
    assert seat.frame() == FORKLIFT
    assert seat.signals == [["accept", "back"][button]]
    assert seat.frame() == FORKLIFT
    pad.button(button, False)
    seat.frame()
    pad.button(button, True)
    assert seat.frame() != FORKLIFT
    assert not seat.signals


def test_a_press_in_the_first_frame_of_a_pause_works_the_menu(devices):
    pad = Virtual("pad")
    Seat(devices)
    devices.rest()
    pad.tap(A)
    assert devices.poll() == ["accept"]


def test_only_a_device_in_use_pauses_the_game_when_it_goes(devices):
    wheel, pad = Virtual("wheel"), Virtual("pad")
    seat = Seat(devices)
    wheel.tap(CROSS)
    seat.after(wheel, BRAKE, 0)
    seat.after(wheel, THROTTLE, -1)
    pad.unplug()
    assert seat.frame()["throttle"] == 1
    assert not seat.signals
    wheel.unplug()
    assert devices.poll() == ["unplugged"]
    devices.poll()
    assert seat.frame() == FORKLIFT


def test_twins_have_their_own_layouts_and_any_declared_control_can_be_bound(devices):
    first, second = Virtual("lever"), Virtual("lever")
    layouts = {"Desk lever (2)": {"controls": {"sander": {"input": "axis 0"}, "absent": {"input": "axis 9"}}}}
    devices.bindings = Bindings.model_validate({"layouts": layouts})
    seat = Seat(devices, "rail", sander=0.0)
    assert seat.after(first, 0, 1) == TRAIN | {"sander": 0}
    assert seat.after(second, 0, 1) == TRAIN | {"sander": 1}


def test_knocks_rumble_by_their_force_and_a_pause_stops_it(devices):
    pad = Virtual("pad")
    Seat(devices).after(pad, LEFT_X, 1)
    heaviest = []
    with Rig(open_yard()) as rig:
        for force in (500, 5e3, 50e3):
            devices.feel(Moment(rig.sample, (), (Contact("machine", "rack", force, 0, 0, 0),), Pose(), True))
            heaviest.append(max(pad.rumbles, default=(0, 0))[0])
            devices.rest()
    assert 0 == heaviest[0] < heaviest[1] < heaviest[2]
    assert pad.rumbles[-1] == (0, 0)


def test_the_steering_centres_with_speed_and_goes_light_under_a_load(devices, monkeypatch):
    """SDL's virtual devices have no steering motor, so this one's calls are caught on their way to SDL."""
    sent, stopped = {}, []

    def update(haptic, number, effect):
        condition = effect._obj.condition
        assert condition.length == LASTS_MS
        sent[condition.type] = condition.left_coeff[0]

    for name, answer in {
        "JoystickIsHaptic": lambda _: 1,
        "HapticOpenFromJoystick": lambda _: "motor",
        "HapticQuery": lambda _: sdl2.SDL_HAPTIC_SPRING | sdl2.SDL_HAPTIC_DAMPER,
        "HapticNewEffect": lambda *_: 0,
        "HapticUpdateEffect": update,
        "HapticRunEffect": lambda *_: 0,
        "HapticStopAll": stopped.append,
        "HapticClose": lambda _: None,
    }.items():
        monkeypatch.setattr(sdl2, f"SDL_{name}", answer)
    wheel = Virtual("wheel")
    Seat(devices).after(wheel, 0, 0.1)

    def felt(sample):
        devices.feel(Moment(sample, (), (), Pose(), True))
        devices.rest()
        return sent.pop(sdl2.SDL_HAPTIC_SPRING), sent.pop(sdl2.SDL_HAPTIC_DAMPER)

    with Rig(open_yard()) as empty, Rig(open_yard(loads=[bricks()])) as laden:
        standing, moving = felt(empty.sample), felt(empty.drive(2, 1)[-1])
        laden.hold(1, lift=0.5)
        loaded = felt(laden.hold(1, lift=0)[-1])
    wheel.unplug()
    devices.poll()
    assert standing[0] < moving[0] / 100
    assert max(loaded[1], moving[1]) < 0.8 * standing[1]
    assert stopped == ["motor"] * 3


def test_the_report_names_each_device(devices):
    plugged = Virtual("wheel"), Virtual("lever")
    assert report() == "G29 Driving Force Racing Wheel (preset, rumble); Desk lever (no preset, rumble)"
    assert not plugged[0].rumbles


def test_without_sdl_the_rest_works():
    program = """
import sys
sys.modules["sdl2"] = None
from cabtime_game.devices import Bindings, Devices, report
devices, controls = Devices(Bindings()), {"throttle": 0.5}
devices.steer("forklift", controls, 0.1, print)
print(devices.poll(), controls, devices.label("forklift", "lift"), report())
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert said == "[] {'throttle': 0.5} None SDL is missing. Install PySDL2 and pysdl2-dll with pip.\n"

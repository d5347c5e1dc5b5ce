"""What a simulated headset cannot show: what is felt, veiled or recentred."""

import math
import struct
import subprocess
import sys
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
import xr
from panda3d.core import NodePath, TransformState
from pytest import approx
from xr.platform import windows

from cabtime_core.declaration import Declaration
from cabtime_core.geometry import Pose
from cabtime_core.sample import Sample
from cabtime_game.cockpit import Cockpit
from cabtime_game.headset import graphics
from cabtime_game.headset.boards import PIXEL, Boards
from cabtime_game.headset.comfort import Comfort
from cabtime_game.headset.controllers import Hand
from cabtime_game.headset.grips import LEVER_LENGTH, Grip
from cabtime_game.headset.handling import Handling
from cabtime_game.headset.rig import Rig
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.ui.panel import Panel
from cabtime_levels.catalogue import load_level


def leaning(degrees):
    half = math.radians(degrees) / 2
    return Sample(Declaration((), (), ("chassis",)), 0, np.array(Pose(qx=math.sin(half), qw=math.cos(half))))


@pytest.mark.parametrize(("degrees", "faded"), [(12, 0), (25, 1)])
def test_a_tip_over_fades_to_black_and_a_steep_ramp_does_not(degrees, faded):
    comfort = Comfort(NodePath("head"))
    comfort.update(leaning(degrees), 0, True, 0.25)
    assert comfort.faded == faded


@pytest.mark.parametrize(("rate", "wanted", "narrowed"), [(0, True, 0), (1, True, 1), (1, False, 0)])
def test_the_vignette_closes_in_a_turn_if_it_is_wanted(rate, wanted, narrowed):
    comfort = Comfort(NodePath("head"))
    for frame in range(50):
        comfort.update(leaning(0), rate * frame / 50, wanted, 1 / 50)
    assert comfort.narrowed == narrowed


def test_recentring_puts_the_head_at_the_seat_facing_forward():
    def eyes(place, heading):
        return [TransformState.make_pos_hpr(place, (heading, 0, 0))] * 2

    rig = Rig()
    rig.follow(eyes((0, 0, 0), 0), 0)
    rig.follow(eyes((1, 2, -0.4), 70), 0)
    assert math.degrees(rig.gaze[0]) == approx(70, abs=1e-3)
    rig.recentre()
    rig.follow(eyes((1, 2, -0.4), 70), 0.1)
    assert [*rig.head.get_pos(rig.seat), *rig.gaze] == approx([0, 0, 0.1, 0, 0], abs=1e-5)


@pytest.mark.parametrize(("yaw", "pitch", "roll"), [(60, -30, 0), (-150, 20, 15), (0, 70, -20)])
def test_the_gaze_is_the_heads_own_turn_and_tilt_however_the_machine_stands(yaw, pitch, roll):
    rig = Rig()
    rig.seat.set_hpr(40, 8, -3)
    rig.follow([TransformState.make_pos_hpr((0, 0, 1.2), (25, -10, 0))] * 2, 0)
    rig.follow([TransformState.make_pos_hpr((0, 0, 1.2), (25 + yaw, pitch, roll))] * 2, 0)
    assert list(map(math.degrees, rig.gaze)) == approx([yaw, pitch], abs=0.01)


@pytest.mark.parametrize(("moved", "left"), [((0.6, 0.3, -0.2), False), ((0, 0, 0.5), True), ((-1, 0, 0), True)])
def test_to_lean_is_to_stay_in_the_seat_and_to_stand_up_or_step_out_is_not(moved, left):
    rig, comfort = Rig(), Comfort(NodePath("head"))
    for place in ((0, 0, 0), moved):
        rig.follow([TransformState.make_pos(place)] * 2, 0)
    comfort.update(leaning(0), 0, True, 0.25, rig.has_left_the_seat)
    assert comfort.faded == left


def test_a_handle_pulses_at_each_notch_and_other_devices_keep_the_controls_that_no_hand_works():
    room, hand, pulses = NodePath("room"), Hand("left"), []
    controllers = SimpleNamespace(hands=(hand, Hand("right")), pulse=lambda *pulse: pulses.append(pulse))
    lever = Grip("power", "lever", room.attach_new_node("lever"), travel=0.16, notches=5)
    handling, controls = Handling("rail", [lever], controllers, room), {"power": 0.0, "direction": 1.0, "horn": 1.0}
    for millimetres in range(200):
        hand.grip = TransformState.make_pos((millimetres / 1000, 0, LEVER_LENGTH))
        hand.down, hand.struck = {"squeeze"}, set() if millimetres else {"squeeze"}
        handling.update(controls, 0.01, None)
    assert controls == {"power": 1, "direction": 1, "horn": 1}
    assert len(pulses) == 1 + 4


@pytest.mark.parametrize(
    ("kind", "side", "state", "presses"),
    [
        ("rail", 0, {"stick": (0, -1)}, ["panel_down"]),
        ("rail", 0, {"stick": (1, 0.2)}, ["panel_more"]),
        ("rail", 0, {"stick": (0.7, 0.7)}, []),
        ("rail", 1, {"struck": {"trigger"}}, ["acknowledge"]),
        ("forklift", 0, {"stick": (0, 1)}, ["seated"]),
        ("forklift", 1, {"struck": {"primary"}}, ["forward"]),
        ("forklift", 1, {"struck": {"primary"}, "down": {"squeeze"}}, ["approve"]),
        ("forklift", 1, {"struck": {"secondary"}, "down": {"squeeze"}}, ["refuse"]),
    ],
)
def test_a_stick_or_a_button_that_is_held_is_one_press(kind, side, state, presses):
    hands, pressed = [Hand("left"), Hand("right")], []
    hands[side] = hand = Hand(hands[side].side, **state)
    handling = Handling(kind, [], SimpleNamespace(hands=hands, pulse=lambda *_: None), NodePath("room"))
    for _ in range(20):
        handling.update({"direction": 0.0, "steer": 0.0}, 0.1, lambda _, action: pressed.append(action))
        hand.struck = set()
    assert pressed == presses


@pytest.mark.parametrize("name", ["timetable", "shunting", "heavy-freight"])
def test_a_trains_gauges_hang_apart_and_above_a_replays_bar(name):
    root, bar = NodePath("seat"), Panel("transport", 1200, 100)
    gauges, bar.docked = Cockpit(load_level(name), Keys(KeyMap(), str), in_headset=True).gauges, True
    Boards(root).show(bar, gauges)
    assert not root.find("gauges").is_hidden()
    arms = [*root.find_all_matches("gauges/arm"), root.find("panels/arm")]
    half = [np.degrees(PIXEL * np.array((sheet.width, sheet.height)) / 2) for sheet in (*gauges, bar)]
    for one, other in combinations(range(len(arms)), 2):
        apart = np.abs(arms[one].get_hpr().xy - arms[other].get_hpr().xy)
        assert (apart > half[one] + half[other]).any(), (one, other)
    assert max(abs(arm.get_h()) for arm in arms) <= 45


def test_on_windows_the_runtime_is_handed_the_whole_of_both_wgl_handles(monkeypatch):
    """With pyopenxr's own structure for Windows, and a stand-in for opengl32."""
    device, context = 0x7FFA_1234_5678, 0x7FFB_0001_0000
    opengl32 = {"wglGetCurrentDC": lambda: device, "wglGetCurrentContext": lambda: context}
    opengl32["wglGetProcAddress"] = lambda name: 0x7FFC_0000_0010 * (name == b"glCopyImageSubData")
    monkeypatch.setattr(xr, "GraphicsBindingOpenGLWin32KHR", windows.GraphicsBindingOpenGLWin32KHR, raising=False)
    monkeypatch.setattr(graphics, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(graphics.ctypes, "CDLL", {"opengl32": opengl32}.get)
    runtime = SimpleNamespace(function=lambda *_: lambda *_: None, instance=None, system=None)
    assert graphics.has_current_context()
    # XrGraphicsBindingOpenGLWin32KHR, as the OpenXR specification lays it out: type, next, hDC, hGLRC.
    assert struct.unpack("iPPP", bytes(graphics.Context(runtime).binding)) == (1000023000, 0, device, context)


def test_openxr_loads_without_the_library_that_needs_visual_studio():
    program = "from cabtime_game.headset.availability import *; load_openxr(); print(open('/proc/self/maps').read())"
    libraries = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "openxr_loader" in libraries and "ApiLayer_python" not in libraries

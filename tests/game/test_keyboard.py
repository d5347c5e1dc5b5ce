"""A laptop's keyboard is enough: taps of a tenth of a second, at most two keys at a time."""

import math

import pytest

from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import KeyMap, Keys
from tests.support.rigs import Rig, bricks, open_yard

FRAME = 0.02
TAP = 0.1


class Typist:
    def __init__(self, rig):
        self.rig, self.keys = rig, Keys(KeyMap(), str.upper)
        self.scheme, self.controls = ForkliftScheme(self.keys, rig.level), rig.declaration.initial_controls()

    def press(self, *keys, seconds=TAP, rest=0.4):
        for down, time in ((True, seconds), (False, rest)):
            for key in keys:
                self.keys.change(key, down)
            for _ in range(round(time / FRAME)):
                self.scheme.update(self.controls, self.rig.sample, FRAME)
                self.keys.end_frame()
                self.rig.hold(FRAME, **self.controls)
        return self.rig.sample


def test_taps_are_fine_enough_to_put_the_forks_in_a_pallet():
    with Rig(open_yard([{"kind": "pick_up", "text": "Pick up", "load": "bricks"}], loads=[bricks([3, 0.1])])) as rig:
        typist = Typist(rig)
        typist.press("space", "f")
        first, second = (typist.press("arrow_up")["lift_m"] for _ in range(2))
        assert 0.001 < second - first < 0.02
        assert 0.5 < math.degrees(typist.press("a")["steer_angle_rad"]) < 3
        assert abs(typist.press("c")["steer_angle_rad"]) < 1e-3
        assert typist.press("lshift", "w", seconds=4, rest=0)["speed_m_s"] < 0.5
        while rig.sample.machine.x < 2:
            typist.press("lshift", "w", seconds=0.3)
        assert rig.sample.pose("load_bricks").x == pytest.approx(3, abs=0.02)
        typist.press("arrow_up", seconds=0.6, rest=1)
    assert rig.rules == ["pick_up"]


def test_steering_stays_where_it_is_left_and_rests_at_straight_ahead():
    with Rig(open_yard()) as rig:
        typist = Typist(rig)
        left = typist.press("a", seconds=0.4, rest=0)["steer"]
        assert typist.press(seconds=1)["steer"] == left > 0
        assert typist.press("d", seconds=0.6)["steer"] == 0
        assert typist.press("d", seconds=0.6)["steer"] < 0

import math

import numpy as np
from pytest import approx

from cabtime_core.declaration import Control, Declaration
from cabtime_core.geometry import Pose
from cabtime_core.link import State
from cabtime_core.sample import Sample
from cabtime_game.interpolation import FURTHEST_AHEAD, Interpolator

DECLARATION = Declaration((Control("horn", ""),), (), ("chassis",))


def moving():
    """4 m/s, turning through the heading at which the quaternion's sign flips."""
    states = [
        State(Sample(DECLARATION, step, np.array([horn, *Pose.on_ground((step / 250, 0), heading)])), step / 1000, 1)
        for step, horn, heading in ((0, 0, math.pi - 0.01), (10, 1, 0.01 - math.pi))
    ]
    interpolator = Interpolator(states[0])
    interpolator.add(states[1])
    return interpolator


def test_between_two_states_poses_blend_the_short_way_and_switches_do_not():
    sample = moving().at(0.0025)
    assert (sample.machine.x, sample.machine.heading, sample["horn"]) == approx((0.01, math.pi - 0.005, 1))


def test_motion_is_carried_on_to_a_predicted_time_but_not_for_ever():
    assert moving().at(0.03).machine.x == approx(0.12)
    assert moving().at(60).machine.x == approx(4 * (0.01 + FURTHEST_AHEAD))

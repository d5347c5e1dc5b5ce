"""The demo driver in trucks other than the one that a level names."""

import pytest

from cabtime_levels.drivers import built_in_driver
from tests.support.rigs import Rig, bricks, open_yard

GOALS = [
    {"kind": "pick_up", "text": "Pick up", "load": "bricks"},
    {"kind": "place", "text": "Place", "load": "bricks", "at_m": [13, 0.5], "size_m": [1.5, 1.5]},
]


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["four-wheel-20", "diesel-30"])
def test_it_fastens_its_belt_and_moves_a_load(machine):
    level = open_yard(GOALS, [f"level.machine={machine}"], loads=[bricks([6.5, 0])], belt_fastened=False)
    with Rig(level) as rig:
        rig.driver = built_in_driver("demo", level)
        rig.hold(90)
    assert (rig.referee.outcome, rig.rules) == ("passed", ["pick_up", "place"])

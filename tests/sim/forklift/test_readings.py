"""The compiled readings against PyBullet's own kinematics, and against plane geometry."""

import math

import pytest
from pytest import approx

from cabtime_core.geometry import Pose
from cabtime_levels.catalogue import load_level
from cabtime_sim.engine import bullet
from tests.support.rigs import Rig, open_yard


def yard_with(machine):
    return open_yard().model_copy(update={"machine": load_level("yard", machine).machine})


@pytest.mark.parametrize("machine", ["study-20", "four-wheel-20", "diesel-30"])
def test_the_parts_are_where_pybullet_has_them(machine):
    with Rig(level := yard_with(machine)) as rig:
        shift = {"side_shift": 1} if level.machine.forks.side_shift else {}
        sample = rig.drive(2, 0.4, steer=0.6, lift=1, tilt=-0.5, **shift)[-1]
        simulation = rig._simulation
        states = bullet.getLinkStates(simulation._body, simulation._joints, 0, True, simulation._engine.client)
    assert sample["lift_m"] > 0.3 and sample["tilt_rad"] < -0.01 and (sample["side_shift_m"] > 0.01) == bool(shift)
    for part, state in zip(("steering", "mast", "stage", "carriage"), (*states[:3], states[-1]), strict=True):
        for point in ((0, 0, 0), (1, 2, 3)):
            assert sample.pose(part).to_world(point) == approx(Pose(*state[4], *state[5]).to_world(point), abs=2e-5)


def test_over_a_pivoting_axle_the_margin_is_the_distance_from_the_triangles_side():
    with Rig(yard_with("four-wheel-20")) as rig:
        truck, sample = rig.level.machine, rig.hold(0.1)[-1]
    half, wheelbase = truck.front.track_m / 2, truck.chassis.wheelbase_m
    across = half * (1 + sample["balance_x_m"] / wheelbase) - abs(sample["balance_y_m"])
    assert sample["stability_margin_m"] == approx(across * math.cos(math.atan2(half, wheelbase)), abs=1e-5)

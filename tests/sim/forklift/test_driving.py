"""The truck on its tyres, against statics and kinematics."""

import math

import numpy as np
import pytest
from pytest import approx

from cabtime_core.forklift import WHEELS
from cabtime_sim.forklift.tyres import fiala_force
from tests.support.rigs import Rig, bricks, open_yard

G = 9.81
WHEELBASE = 1.422
HEIGHT = 0.62  # of the empty truck's centre of mass, from the machine file's lumps


def axle_loads_kg(sample):
    loads = [sample[f"{wheel}_load_n"] / G for wheel in WHEELS]
    return sum(loads[:2]), sum(loads[2:])


def deceleration(samples, fast, slow):
    times = [next(sample.time_s for sample in samples if sample["speed_m_s"] < speed) for speed in (fast, slow)]
    return (fast - slow) / (times[1] - times[0])


def test_fiala_force_starts_linear_and_ends_at_the_friction_limit():
    assert fiala_force(1.0, 1e4) == approx(1.0, rel=1e-4)
    assert fiala_force(1.5e4, 1e4) == approx(1e4 * (1 - 0.5**3))
    assert fiala_force(3e4, 1e4) == fiala_force(9e4, 1e4) == 1e4


def test_the_tyres_carry_the_thesis_weight_and_a_load_shifts_it_by_the_lever_rule():
    with Rig(open_yard(loads=[bricks()])) as rig:
        front, rear = axle_loads_kg(rig.sample)
        assert front + rear == approx(4294, abs=2)
        rig.hold(1, lift=0.3)
        laden_front, laden_rear = axle_loads_kg(rig.hold(4, lift=0)[-1])
    assert laden_front + laden_rear == approx(6294, abs=10)
    # The front tyres give, and the truck's own weight leans forward with them.
    moment = 2000 * rig.sample.pose("load_bricks").to_world((0, 0, 0.425))[0] + 4294 * HEIGHT * rig.sample.machine.lean
    assert rear - laden_rear == approx(moment / WHEELBASE, rel=0.01)


@pytest.mark.parametrize("direction", [1, -1])
def test_it_reaches_top_speed_either_way(direction):
    with Rig(open_yard()) as rig:
        assert rig.drive(7, 1, direction)[-1]["speed_m_s"] * 3.6 == approx(16 * direction, rel=0.01)


@pytest.mark.parametrize("controls", [{"direction": 0, "parking_brake": 0}, {"direction": 1, "parking_brake": 1}])
def test_it_does_not_move_in_neutral_or_when_parked(controls):
    with Rig(open_yard()) as rig:
        assert abs(rig.hold(2, throttle=1, **controls)[-1].machine.x) < 1e-3


def test_coasting_slows_it_by_rolling_resistance_alone():
    with Rig(open_yard()) as rig:
        rig.drive(3, 0.5)
        coasting = rig.drive(9, 0, direction=0)
    spinning_mass = 2 * 5 / 0.23**2 + 2 * 0.4 / 0.19**2
    assert deceleration(coasting, 2.0, 1.2) == approx(0.015 * G * 4294 / (4294 + spinning_mass), rel=0.02)


def test_locked_front_wheels_stop_it_as_friction_and_load_transfer_allow():
    friction = 0.2
    with Rig(open_yard(friction=friction)) as rig:
        front, _ = axle_loads_kg(rig.sample)
        rig.drive(8, 0.8)
        braking = rig.hold(4, throttle=0, brake=1)
    rolling = 0.015 * (4294 - front)
    expected = G * (friction * front + rolling) / 4294 / (1 - friction * HEIGHT / WHEELBASE)
    assert deceleration(braking, 3, 1) == approx(expected, rel=0.03)


@pytest.mark.parametrize("degrees", [20, 45, -45])
def test_a_slow_turn_has_the_radius_of_its_geometry(degrees):
    with Rig(open_yard()) as rig:
        sample = rig.drive(4, 0.1, steer=degrees / 90)[-1]
    assert sample["speed_m_s"] / sample["yaw_rate_rad_s"] == approx(
        WHEELBASE / math.tan(math.radians(degrees)), rel=0.03
    )


def test_at_full_lock_it_pivots_about_the_front_axle():
    with Rig(open_yard()) as rig:
        rig.hold(1.5, steer=1)
        samples = rig.drive(5, 0.15)
    assert samples[-1]["steer_angle_rad"] == approx(math.pi / 2, abs=0.01)
    assert samples[-1].machine.heading > 1.5
    assert max(math.hypot(*sample.machine[:2]) for sample in samples) < 0.05


@pytest.mark.parametrize(("throttle", "tips"), [(1.0, True), (0.2, False)])
def test_a_turn_with_the_load_raised_tips_it_only_at_speed(throttle, tips):
    with Rig(open_yard(loads=[bricks(mass_kg=1200)])) as rig:
        rig.hold(4, lift=0.9)
        rig.drive(7, throttle, lift=0)
        rig.hold(5, steer=0.22)
    assert ("tip_over" in rig.rules) == tips
    assert (rig.referee.outcome == "failed") == tips


def test_too_heavy_a_load_lifts_the_rear_wheels_instead():
    with Rig(open_yard(settings=["hydraulics.valves.relief.cracking_mpa=40"], loads=[bricks(mass_kg=4200)])) as rig:
        assert axle_loads_kg(rig.hold(2, lift=0.2)[-1])[1] == 0


def test_only_friction_holds_the_load_so_braking_with_the_mast_forward_throws_it_off():
    with Rig(open_yard(settings=["drive.service_brake_n_m=6000"], loads=[bricks(mass_kg=300)])) as rig:
        rig.hold(1, lift=0.6)
        rig.drive(6, 1, lift=0, tilt=1)
        end = rig.hold(4, throttle=0, brake=1)[-1]
    assert end.pose("carriage").to_local(end.pose("load_bricks").position)[0] > 0.9


def test_it_cannot_be_driven_through_a_fence():
    fence = {"kind": "fence", "at_m": [14, 0], "heading_deg": 90}
    with Rig(open_yard(props=[fence])) as rig:
        tips = [sample.pose("carriage").to_world((1.15, 0, 0))[0] for sample in rig.drive(8, 1)]
    assert np.max(tips) == approx(13.95, abs=0.03)

"""Awkward and loose loads, the side shift, the stability channels, and racking."""

import math

import pytest
from pytest import approx

from cabtime.lab.forklift.bench import UNASSISTED, Bench, load_truck, rated_load
from cabtime_core.stability import centre_of_gravity

G = 9.81
STUDY = load_truck("study-20")


def carrying(truck, mass=1000, tilt_back=False, **load):
    return Bench.carrying(truck, 0, tilt_back, loads=[rated_load(truck, mass) | load])


def test_an_off_centre_load_presses_on_its_own_side_by_the_lever_rule():
    truck = load_truck("four-wheel-20")
    with carrying(truck, centre_m=(0, 0.2, 0.3)) as bench:
        sample = bench.hold(2)[-1]
    difference = sample["wheel_front_left_load_n"] - sample["wheel_front_right_load_n"]
    assert difference * truck.front.track_m / 2 == approx(1000 * G * 0.2, rel=0.05)
    assert sample["carried_mass_kg"] == 1000
    assert sample["centre_y_m"] == approx(1000 * 0.2 / (1000 + truck.mass_kg), rel=0.02)


def test_a_load_whose_centre_is_outside_the_forks_falls_off():
    with carrying(STUDY, centre_m=(0, 0.42, 0.3)) as bench:
        assert bench.hold(2)[-1].pose("load_test").lean > math.radians(10)


def test_a_load_tilted_right_back_rises_past_the_guard_untouched():
    with carrying(STUDY, 2000, tilt_back=True) as bench:
        before = bench.now.pose("carriage").to_local(bench.now.pose("load_test").position)
        bench.lift_to(2.5)
    assert bench.now.pose("carriage").to_local(bench.now.pose("load_test").position) == approx(before, abs=1e-3)


def test_the_side_shift_carries_the_load_to_either_stop():
    with carrying(load_truck("four-wheel-20"), 2000) as bench:
        left, right = bench.hold(2.5, side_shift=1)[-1], bench.hold(3.5, side_shift=-1)[-1]
    assert (left["side_shift_m"], right["side_shift_m"]) == approx((0.1, -0.1), abs=1e-3)
    assert left.machine.to_local(left.pose("load_test").position)[1] == approx(0.1, abs=0.005)


def test_in_a_turn_the_balance_point_moves_out_by_height_times_acceleration():
    with carrying(STUDY, 2000) as bench:
        sample = bench.cruise(2, 7, steer=0.25)[-1]
    sideways = sample["speed_m_s"] * sample["yaw_rate_rad_s"] / G
    thrown = sample["centre_z_m"] * (sideways + math.asin(sample.machine.to_world((0, 1, 0))[2] - sample.machine.z))
    assert sample["centre_y_m"] - sample["balance_y_m"] == approx(thrown, rel=0.05)


def test_the_live_centre_of_gravity_is_that_of_statics():
    with Bench(STUDY) as bench:
        bench.lift_to(3)
        bench.tilt_back()
    expected = centre_of_gravity(STUDY, bench.now["lift_m"], bench.now["tilt_rad"]).centre
    assert [bench.now[f"centre_{axis}_m"] for axis in "xyz"] == approx(expected, abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(("brake", "falls"), [(0.15, False), (1.0, True)])
def test_a_loose_stack_rides_until_braking_passes_its_width_over_its_height(brake, falls):
    # Columns 0.33 m long and 1.5 m high topple at 0.22 g.
    with carrying(STUDY, 300, size_m=(1, 1, 1.644), centre_m=None, loose=(3, 1, 2)) as bench:
        start = bench.now.pose("load_test").to_local(bench.now.pose("load_test:6").position)
        bench.cruise(3.5, 4)
        end = bench.hold(5, throttle=0, brake=brake)[-1]
    moved = math.dist(start, end.pose("load_test").to_local(end.pose("load_test:6").position))
    assert moved > 0.5 if falls else moved < 0.005
    assert end["carried_mass_kg"] < 290 if falls else end["carried_mass_kg"] == approx(300)


def strike_racking(speed):
    """Backs squarely into the middle frame. A pallet stands on the beams beside it."""
    racking = {"name": "a", "at_m": (-7, 0), "heading_deg": 90}
    stored = {"name": "stored", "mass_kg": 500, "at_m": (-7, 1.4), "elevation_m": 1.4}
    with Bench(load_truck("study-20", UNASSISTED), racking=[racking], loads=[stored]) as bench:
        arrival = bench.cruise(speed, 30, lambda sample: bool(sample.contacts), direction=-1)[-2]
        return abs(arrival["speed_m_s"]), bench.hold(2, direction=0, brake=1)[-1]


def test_a_blow_dents_racking_by_its_energy_over_the_yield_force():
    speed, after = strike_racking(1.0)
    assert after["racking_a_2_dent_m"] == approx(4294 * speed**2 / 2 / 30e3, rel=0.1)
    assert after["racking_a_1_dent_m"] == 0
    assert after.pose("load_stored").z == approx(1.4, abs=0.002)


def test_a_hard_blow_brings_the_racking_and_its_pallets_down():
    assert strike_racking(2.0)[1].pose("load_stored").z < 0.1


def test_a_load_that_slept_far_off_is_lifted_and_set_down_like_any_other():
    load = rated_load(STUDY, 500, at=(8, 0))
    with Bench(STUDY, loads=[load]) as bench:
        bench.hold(2.5)
        bench.cruise(2, 9, lambda sample: sample.machine.x > 6.3)
        bench.cruise(0.3, 9, lambda sample: sample.machine.x > 7.9)
        assert bench.hold(3, throttle=0, lift=0.1)[-1].pose("load_test").z > 0.1
        assert bench.hold(1.5, lift=-1)[-1].pose("load_test").z < 0.002


def test_a_pallet_can_be_set_on_the_beams_and_left_there():
    racking = {"name": "a", "at_m": (3, 0), "heading_deg": 90, "bays": 1, "depth_m": 0.8}
    with Bench.carrying(STUDY, 1000, tilt_back=False, racking=[racking]) as bench:
        bench.lift_to(1.6)
        bench.cruise(0.4, 9, lambda sample: sample.pose("load_test").x > 2.94)
        bench.hold(1, throttle=0, brake=1)
        bench.hold(9, lambda sample: sample["fork_height_m"] < 1.49, lift=-0.15)
        bench.cruise(0.5, 4, lift=0, direction=-1)
    assert bench.now.pose("load_test").z == approx(1.4, abs=0.002)
    assert {contact.other for sample in bench.samples for contact in sample.contacts} == {
        "load_test",
        "machine",
        "floor",
    }

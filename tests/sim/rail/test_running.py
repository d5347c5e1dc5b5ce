import math

import numpy as np
import pytest

from cabtime.lab.bench import load_train
from cabtime_core.errors import InputError
from cabtime_core.rail.derailment import MODES
from tests.support.trains import Driven, free_of_resistance, rail_machines, straight, track

pytestmark = pytest.mark.slow

G = 9.81
RAIL_MACHINES = [name for name in rail_machines() if all(load_train(name).is_3d)]
NO_RESISTANCE = free_of_resistance("motor")


def curve(radius, cant_mm=0):
    arc = {"kind": "arc", "length_m": 1000, "radius_m": radius, "cant_mm": cant_mm}
    return track(straight(90), {"kind": "transition", "length_m": 80}, arc)


def wheel_forces(driven):
    return driven.simulation.spatial.model.wheels["force"].sum(axis=(0, 1))


@pytest.mark.parametrize("machine", RAIL_MACHINES)
def test_every_machine_stands_still_on_its_weight_where_it_is_described(machine):
    driven = Driven(machine, track(straight()))
    driven.run(3, brake=1)
    before, after = driven.run(0.01), driven.run(2)
    assert wheel_forces(driven)[2] == pytest.approx(driven.train.mass_kg * G, rel=1e-3)
    assert after["wheel_unloading"] < 0.01
    for part in driven.train.parts:
        assert after.pose(part.name).position == pytest.approx((80 - part.behind_m, 0, part.height_m), abs=1e-3)
        assert after.pose(part.name) == pytest.approx(before.pose(part.name), abs=1e-5)


@pytest.mark.parametrize("machine", RAIL_MACHINES)
@pytest.mark.parametrize("speed_kmh", [50, -50])
def test_every_machine_holds_a_speed_through_curves_and_gradients(machine, speed_kmh):
    driven = Driven(machine, "metro-line", start_m=330, start_speed_kmh=speed_kmh, hold_speed=True)
    end = driven.run(12)
    assert not end["derailed"]
    assert not end.contacts
    assert end["distance_m"] == pytest.approx(330 + 12 * speed_kmh / 3.6, abs=0.5)
    assert len(end.values) == len(end.declaration.columns)


def test_the_metro_reaches_80_then_stops_and_holds_on_a_gradient():
    metro = Driven("metro", track(straight(gradient_permille=20), irregularities="good"))
    assert metro.run(45, direction=1, power=1)["speed_m_s"] > 80 / 3.6
    stopped = metro.run(25, power=0, brake=1)
    assert abs(metro.run(5)["distance_m"] - stopped["distance_m"]) < 1e-4


def test_effort_accelerates_the_mass_and_the_wheels():
    car = Driven("metro-car", track(straight()), NO_RESISTANCE)
    end = car.run(6, direction=1, power=0.5)
    assert end["tractive_effort_n"] == pytest.approx(26_000, rel=1e-3)
    assert end["acceleration_m_s2"] == pytest.approx(26_000 / (32_000 + 4 * 35 / 0.43**2), rel=0.005)


def test_rolling_down_a_hill_keeps_its_energy():
    car = Driven("metro-car", track(straight(gradient_permille=-30)), NO_RESISTANCE)
    start, end = car.run(0), car.run(20)
    kinetic = (32_000 + 4 * 35 / 0.43**2) * end["speed_m_s"] ** 2 / 2
    assert kinetic == pytest.approx(32_000 * G * (start.machine.z - end.machine.z), rel=0.002)


def test_on_a_slippery_rail_the_wheels_spin_and_lock_and_friction_decides():
    car = Driven("metro-car", track(straight()), NO_RESISTANCE, friction=0.05, start_speed_kmh=50)
    sliding = 0.4 * 0.05  # what Polach leaves of the friction at a high slip
    assert car.run(10, direction=1, power=1)["acceleration_m_s2"] == pytest.approx(sliding * G, rel=0.02)
    rims = car.simulation.spatial.model.axles["spin"][:, 1] * 0.43
    assert 20 < rims.max() < 1.1 * 110 / 3.6
    assert car.run(6, emergency_brake=1)["acceleration_m_s2"] == pytest.approx(-sliding * G, rel=0.02)
    assert car.simulation.spatial.model.axles["spin"][:, 1] == pytest.approx(0, abs=0.01)


def test_the_rails_give_the_centripetal_force_less_the_cants_share():
    car = Driven("metro-car", curve(300, cant_mm=75), start_speed_kmh=72, hold_speed=True)
    end = car.run(14)
    tilt, inwards = math.asin(75 / 1500), 20**2 / 300
    expected = 32_000 * (inwards * math.cos(tilt) - G * math.sin(tilt))
    assert wheel_forces(car)[1] == pytest.approx(expected, rel=0.01)
    assert min(end["right_flange_force_n"], end["right_tread_force_n"], end["right_flange_wear_w"]) > 0
    assert end["left_flange_force_n"] == 0


def test_wheelsets_ride_on_the_rails_that_are_drawn():
    bogie = Driven("bogie", "test-loop", start_m=2400, start_speed_kmh=60, hold_speed=True)
    for _ in range(20):
        sample = bogie.run(0.5)
        left, right = (rail[0] for rail in bogie.simulation.line.rails(sample["distance_m"] - 0.43))
        up = bogie.simulation.line.frames(sample["distance_m"] - 0.43).axes[0, :, 2]
        assert (sample.pose("wheelset_1").position - (left + right) / 2) @ up == pytest.approx(0.43, abs=0.5e-3)
    assert sample["distance_m"] > bogie.simulation.line.length


def test_a_run_depends_on_its_seed_but_not_on_being_watched():
    def final(seed, pieces):
        metro = Driven("metro", "metro-line", seed=seed, start_speed_kmh=60)
        for _ in range(pieces):
            sample = metro.run(1 / pieces, power=1)
        return sample.values[sample.declaration.first_pose :]

    assert np.array_equal(final(1, 1), final(1, 100))
    assert not np.array_equal(final(1, 1), final(2, 1))


def test_too_fast_a_train_overturns_and_its_wreck_comes_to_rest_on_the_ground():
    metro = Driven("metro", curve(100), start_speed_kmh=100, hold_speed=True)
    crash, rest = metro.run(14), metro.run(1)
    assert MODES[int(crash["derailment_mode"])] == "overturn"
    assert ("machine", "floor") in [contact[:2] for contact in crash.contacts]
    assert rest["speed_m_s"] == pytest.approx(0, abs=0.01)
    assert rest.machine.lean > 1
    assert all(-0.3 < rest.pose(part).z < 3 for part in rest.declaration.parts)


@pytest.mark.parametrize(("start_m", "speed_kmh"), [(195, 10), (22, -10)])
def test_a_buffer_stop_stops_a_car(start_m, speed_kmh):
    end = Driven("metro-car", track(straight(200)), start_m=start_m, start_speed_kmh=speed_kmh).run(3)
    assert [contact[:2] for contact in end.contacts] == [("machine", "buffer_stop")]
    assert 17.4 - 0.1 < end["distance_m"] < 200.1


def test_a_wheelset_runs_off_the_end_of_its_track():
    end = Driven("wheelset", track(straight(100)), start_m=95, start_speed_kmh=20).run(3)
    assert MODES[int(end["derailment_mode"])] == "end_of_track"
    assert end["distance_m"] < 100.5


def test_a_gate_that_is_too_small_shows_by_how_much():
    outline = [(1.6, 0), (1.6, 3.0), (1.37, 3.1), (1.6, 3.2), (1.6, 5), (-1.6, 5), (-1.6, 0)]
    car = Driven("metro-car", track(straight()), start_speed_kmh=36, gates=[{"at_m": 90, "outline_m": outline}])
    assert [car.run(seconds)["gauge_clearance_m"] for seconds in (0.9, 2, 1)] == pytest.approx([1, -0.03, 1], abs=1e-3)


def test_worn_wheels_run_on_worn_rails(reference):
    worn = [f"vehicles.motor.wheelset.profile={reference / 'profiles/worn_high_mileage.prw'}"]
    rails = curve(250, cant_mm=100) | {"rail": str(reference / "profiles/avg_HR.BAN"), "rail_inclination": 0}
    end = Driven("metro-car", rails, worn, start_speed_kmh=60, hold_speed=True).run(12)
    assert not end["derailed"]
    assert end["l_over_v"] < 0.6


@pytest.mark.parametrize(
    ("settings", "keys", "message"),
    [
        ([], {"start_m": 10}, "tail would stand before the start"),
        (["vehicles.motor.wheelset.back_to_back_mm=1400"], {}, "flanges ride on the rails"),
        (["vehicles.motor.wheelset.back_to_back_mm=1000"], {}, "wheels drop between the rails"),
        (["vehicles.motor.secondary.stiffness_kn_m=[130, 130, 350000000]"], {}, "too stiff"),
    ],
)
def test_a_machine_that_cannot_run_here_is_refused(settings, keys, message):
    with pytest.raises(InputError, match=message):
        Driven("metro-car", track(straight()), settings, **keys)

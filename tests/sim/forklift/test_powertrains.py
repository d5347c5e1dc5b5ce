"""Motors, battery, engine and converter, against their energy and their curves; and the controller's options."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from cabtime.lab.forklift.bench import SAMPLE, Bench, load_truck, rated_load, series
from cabtime_core.units import RPM

G = 9.81
ELECTRIC, DIESEL = load_truck("three-wheel-20"), load_truck("diesel-30")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["study-20", "four-wheel-20", "diesel-30"])
def test_the_energy_drawn_is_never_less_than_the_work_done(name):
    """The work is found from the motion alone: height and speed gained, and rolling resistance overcome."""
    truck, ramp = load_truck(name), {"kind": "ramp", "at_m": (13, 0), "size_m": (16, 9), "height_m": (0, 1.6)}
    with Bench(truck, loads=[rated_load(truck, truck.capacity_kg)], slabs=[ramp]) as bench:
        bench.lift_to(0.9)
        bench.cruise(3, 6)
        bench.cruise(0, 2)
        bench.cruise(3, 6, direction=-1)
        bench.cruise(0, 3)
    samples, load = bench.samples, truck.capacity_kg
    # Unladen, the channels' centre is the truck's own.
    heights = np.array([s.machine.to_world([s[f"centre_{axis}_m"] for axis in "xyz"])[2] for s in samples]) * (
        truck.mass_kg + series(samples, "carried_mass_kg")
    )
    heights += (load - series(samples, "carried_mass_kg")) * (truck.load_centre_m + 0.122)
    mass, speeds = truck.mass_kg + load, series(samples, "speed_m_s")
    rolling = 0.99 * truck.front.rolling_resistance * mass * G * np.cumsum(np.abs(speeds)) * SAMPLE
    work = G * (heights - heights[0]) + mass * speeds**2 / 2 + rolling
    drawn = series(samples, "energy_drawn_j")
    assert work.max() > 50e3
    assert (drawn >= work - 1).all()
    assert drawn[work.argmax()] < work.max() * (1.8 if truck.drive.kind == "electric" else 12)


def test_the_motors_give_their_torque_and_then_their_power():
    truck = load_truck(
        "three-wheel-20", ["drive.acceleration_m_s2=9", "drive.wheel_torque_n_m=700", "drive.power_kw=5"]
    )
    with Bench(truck) as bench:
        run = bench.hold(3, parking_brake=0, direction=1, throttle=1)
    slow = next(sample for sample in run if sample["speed_m_s"] > 1)
    assert slow["drive_power_w"] == approx(2 * 700 * slow["speed_m_s"] / truck.front.tyre_radius_m, rel=0.04)
    assert run[-1]["drive_power_w"] == approx(10e3, rel=0.001)


def test_braking_by_the_motors_returns_most_of_the_kinetic_energy_to_the_battery():
    with Bench(ELECTRIC) as bench:
        fast = bench.flat_out()[-1]
        stopped = bench.hold(3.7, throttle=0)[-1]
    returned = (stopped["battery_charge"] - fast["battery_charge"]) * ELECTRIC.drive.battery.capacity_kwh * 3.6e6
    assert returned == approx(fast["energy_drawn_j"] - stopped["energy_drawn_j"], rel=0.001)
    assert 0.6 < returned / (ELECTRIC.mass_kg * fast["speed_m_s"] ** 2 / 2) < 0.88


def test_an_empty_battery_moves_nothing():
    with Bench(load_truck("three-wheel-20", ["drive.battery.charge=0"])) as bench:
        sample = bench.hold(1, parking_brake=0, direction=1, throttle=1, lift=1, horn=1)[-1]
    assert [sample[name] for name in ("speed_m_s", "lift_m", "horn_sounding")] == approx([0, 0, 0], abs=1e-3)


def test_the_engine_stalls_against_the_converter_where_their_curves_cross():
    engine, converter = DIESEL.drive.engine, DIESEL.drive.converter

    def surplus(rpm):
        return np.interp(rpm, engine.speeds_rpm, engine.full_load_n_m) - converter.impeller_n_m[0] * (rpm / 1000) ** 2

    with Bench(DIESEL) as bench:
        sample = bench.hold(5, parking_brake=0, direction=1, throttle=1, brake=1)[-1]
    rpm = brentq(surplus, 1000, 2400)
    assert sample["engine_speed_rad_s"] == approx(rpm * RPM, rel=0.005)
    # Small diesels burn 220 to 270 g of fuel, at 835 g a litre, for a kilowatt-hour at full load.
    kilowatts = np.interp(rpm, engine.speeds_rpm, engine.full_load_n_m) * rpm * RPM / 1000
    assert 220 < sample["fuel_flow_m3_s"] * 835e3 * 3600 / kilowatts < 270


def test_the_governor_holds_idle_and_top_speed_within_its_droop():
    with Bench(DIESEL) as bench:
        idle, racing = bench.now["engine_speed_rad_s"], bench.hold(3, throttle=1)[-1]["engine_speed_rad_s"]
    assert 800 - 150 < idle / RPM < 800
    assert 2600 - 150 < racing / RPM < 2600
    burnt = series(bench.samples, "fuel_flow_m3_s").sum() * SAMPLE
    assert (bench.samples[0]["fuel_level"] - bench.now["fuel_level"]) * 0.06 == approx(burnt, rel=0.01)


def test_a_diesel_creeps_in_gear_and_the_inching_pedal_frees_the_engine_to_lift():
    with Bench(DIESEL) as bench:
        assert bench.hold(3, parking_brake=0, direction=1)[-1]["speed_m_s"] > 0.5
        idling = bench.hold(1.5, inching=1, lift=1)[-1]
        racing = bench.hold(2, throttle=1)[-1]
    assert abs(racing["speed_m_s"]) < 0.01
    flows = [sample["pump_flow_m3_s"] / sample["engine_speed_rad_s"] for sample in (idling, racing)]
    assert flows[0] == approx(flows[1], rel=0.01)
    assert racing["pump_flow_m3_s"] > 3 * idling["pump_flow_m3_s"]


@pytest.mark.parametrize("name", ["three-wheel-20", "four-wheel-20"])
def test_speed_reduction_holds_the_sideways_acceleration_in_a_curve(name):
    truck = load_truck(name)
    with Bench(truck) as bench:
        sample = bench.hold(5, parking_brake=0, direction=1, throttle=1, steer=0.4)[-1]
    rear_speed = math.hypot(sample["speed_m_s"], sample["yaw_rate_rad_s"] * truck.chassis.wheelbase_m)
    assert rear_speed * sample["yaw_rate_rad_s"] == approx(truck.options.curve_acceleration_m_s2, rel=0.1)


@pytest.mark.parametrize("truck", [ELECTRIC, DIESEL], ids=["electric", "diesel"])
def test_raised_forks_hold_it_to_a_crawl(truck):
    with Bench(truck) as bench:
        bench.lift_to(1.2)
        assert bench.flat_out()[-1]["speed_m_s"] * 3.6 == approx(3.4, abs=0.5)  # a diesel's clutch opens over 0.9 km/h


@pytest.mark.parametrize(("undone", "lifts"), [("seated", False), ("seat_belt", True)])
def test_the_interlocks_cut_the_drive_and_the_seat_the_hydraulics_too(undone, lifts):
    with Bench(ELECTRIC) as bench:
        cut = bench.hold(1, parking_brake=0, direction=1, throttle=1, lift=0.5, **{undone: 0})[-1]
        assert (abs(cut["speed_m_s"]) < 0.01, cut["lift_m"] > 0.01) == (True, lifts)
        assert bench.hold(1, **{undone: 1})[-1]["speed_m_s"] > 0.5


def test_a_four_wheel_truck_turns_on_the_radius_of_its_geometry():
    truck = load_truck("four-wheel-20")
    with Bench(truck) as bench:
        sample = bench.cruise(0.4, 4, steer=45 / truck.steering.lock_deg)[-1]
    assert sample["speed_m_s"] / sample["yaw_rate_rad_s"] == approx(truck.chassis.wheelbase_m, rel=0.01)

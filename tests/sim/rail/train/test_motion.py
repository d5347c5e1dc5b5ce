"""1D vehicles against closed forms."""

import math

import numpy as np
import pytest

from cabtime.lab.bench import load_train
from cabtime_core.rail.conditions import POWER_CUTS, RAIL_STATES
from cabtime_core.rail.derailment import MODES
from tests.support.trains import Driven, free_of_resistance, rail_machines, straight, track

pytestmark = pytest.mark.slow

G = 9.81
LEVEL = track(straight(9000))
IN_1D = [name for name in rail_machines() if not any(load_train(name).is_3d)]
DIESEL_INERTIA = 88_000 + 4 * 500 / 0.55**2


def arc(radius, cant_mm=0):
    bend = {"kind": "arc", "length_m": 1500, "radius_m": radius, "cant_mm": cant_mm}
    return track(straight(90), {"kind": "transition", "length_m": 40}, bend)


@pytest.mark.parametrize("machine", IN_1D)
def test_every_machine_stands_where_it_is_described_and_its_brake_holds_it_on_a_hill(machine):
    train = Driven(machine, track(straight(3000, gradient_permille=15)), start_m=1000)
    start = train.run(0)
    assert len(start.values) == len(start.declaration.columns)
    along = 1000 - train.train.middles_m[0]
    assert start.machine.position == pytest.approx(train.simulation.line.pose(along).position, abs=1e-3)
    assert [start[f"vehicle_{n + 1}_behind_m"] for n in range(1, len(train.train.lineup))] == pytest.approx(
        train.train.middles_m[1:], abs=1e-3
    )
    held = train.run(200, brake=1)
    assert train.run(60)["distance_m"] == held["distance_m"]
    assert not held["parted"]


def test_rolling_down_a_hill_keeps_its_energy():
    diesel = Driven("diesel", track(straight(gradient_permille=-30)), free_of_resistance("diesel"))
    start, end = diesel.run(0), diesel.run(40)
    fall = start.machine.z - end.machine.z
    assert DIESEL_INERTIA * end["speed_m_s"] ** 2 / 2 == pytest.approx(88_000 * G * fall, rel=1e-3)


def test_it_coasts_against_rolling_air_and_curve_resistance():
    end = Driven("diesel", arc(400), start_m=200, start_speed_kmh=72).run(10)
    force = 0.002 * 88_000 * G + 0.6 * 9.0 * end["speed_m_s"] ** 2 + 6116 * 88 / 400
    assert end["acceleration_m_s2"] == pytest.approx(-force / DIESEL_INERTIA, rel=2e-3)


@pytest.mark.parametrize(("notch", "kmh", "kn"), [(4, 0, 125), (4, 72, 1850 / 4 / 20), (8, 72, 1850 / 20)])
def test_a_diesels_effort_goes_with_its_notch_and_its_power_with_the_square(notch, kmh, kn):
    heavy = ["vehicles.diesel.body.mass_kg=9e6"]
    diesel = Driven("diesel", LEVEL, heavy + free_of_resistance("diesel"), start_speed_kmh=kmh)
    end = diesel.run(15, direction=1, power=notch / 8)
    assert end["tractive_effort_n"] == pytest.approx(kn * 1000, rel=0.01)
    assert end["motor_current_a"] == pytest.approx(1200 * kn / 250, rel=0.01)
    assert end["engine_speed_rad_s"] * 30 / math.pi == pytest.approx(320 + 580 * notch / 8, rel=0.01)


def test_energy_and_fuel_pay_for_the_speed():
    end = Driven("diesel", LEVEL, free_of_resistance("diesel")).run(20, direction=1, power=0.5)
    shaft = DIESEL_INERTIA * end["speed_m_s"] ** 2 / 2 / 0.85
    assert end["energy_drawn_j"] == pytest.approx(shaft, rel=2e-3)
    assert end["fuel_used_kg"] == pytest.approx(12 * 20 / 3600 + 0.21 * shaft / 3.6e6, rel=2e-3)


@pytest.mark.parametrize(("machine", "recovered"), [("electric", 0.85), ("diesel", 0)])
def test_the_dynamic_brake_feeds_back_only_on_an_electric_train_and_cannot_hold_it(machine, recovered):
    loco = Driven(machine, LEVEL, free_of_resistance(machine), start_speed_kmh=72)
    inertia = loco.train.mass_kg + loco.train.lineup[0].rotating_mass_kg
    assert loco.run(5, dynamic_brake=1, power=1)["motor_current_a"] < 0
    end = loco.run(60)
    assert end["energy_recovered_j"] == pytest.approx(recovered * inertia * 20**2 / 2, rel=2e-3)
    assert end["dynamic_brake_effort_n"] == pytest.approx(0, abs=10)


@pytest.mark.parametrize(
    ("controls", "reason"),
    [
        ({}, "none"),
        ({"direction": 0}, "neutral"),
        ({"brake": 0.1}, "train_brake"),
        ({"emergency_brake": 1}, "emergency"),
        ({"dynamic_brake": 0.5}, "dynamic_brake"),
        ({"independent_brake": 1, "parking_brake": 1}, "none"),
    ],
)
def test_it_says_why_there_is_no_power(controls, reason):
    end = Driven("diesel", LEVEL).run(1, **{"direction": 1, "power": 0.25} | controls)
    assert POWER_CUTS[int(end["power_cut"])] == reason
    assert (end["tractive_effort_n"] > 0) == (reason == "none")


@pytest.mark.parametrize("machine", ["emu", "intercity", "freight", "heavy-freight"])
def test_no_train_slips_or_parts_as_it_starts_on_a_dry_rail(machine):
    train = Driven(machine, LEVEL, start_m=1000)
    samples = [train.run(0.05, direction=1, power=1) for _ in range(600)]
    assert not any(sample["wheel_slip_m_s"] or sample["parted"] for sample in samples)
    assert samples[-1]["speed_m_s"] > 3


def test_wheels_spin_on_leaves_until_polachs_friction_is_left_and_sand_helps():
    freight = Driven("freight", LEVEL, start_m=1000)
    spinning = freight.run(20, direction=1, power=0.5, world_rail=RAIL_STATES.index("leaves"))
    slip = spinning["wheel_slip_m_s"]
    assert slip > 5
    assert spinning["adhesion"] == pytest.approx(0.07 * (0.6 * math.exp(-0.2 * slip) + 0.4), rel=0.01)
    freight.run(15, power=0)
    gripping = freight.run(10, power=0.5, sand=1)
    assert (gripping["wheel_slip_m_s"], gripping["adhesion"]) == (0, 0.15)


def test_locked_wheels_slide_further_than_protected_ones():
    def stop(protected):
        coach = Driven("coach", LEVEL, [f"vehicles.coach.slip_protection={protected}"], start_speed_kmh=72)
        return coach.run(10, emergency_brake=1, fault_poor_adhesion=1), coach.run(100)["distance_m"] - 80

    (locked, far), (_, near) = stop("false"), stop("true")
    assert locked["wheel_slip_m_s"] == pytest.approx(-locked["speed_m_s"], abs=0.01)
    assert 20**2 / (2 * 0.07 * G) < near < 0.8 * far


@pytest.mark.parametrize("cant_mm", [0, 150])
def test_a_vehicle_overturns_at_the_rigid_bodys_speed(cant_mm):
    height, tilt = (60_000 * 1.9 + 18_000 * 0.7 + 10_000 * 0.55) / 88_000, math.asin(cant_mm / 1500)
    leaning = (height * math.sin(tilt) + 0.75 * math.cos(tilt)) / (height * math.cos(tilt) - 0.75 * math.sin(tilt))
    critical_kmh = 3.6 * math.sqrt(100 * G * leaning)
    slower, faster = (
        Driven("diesel", arc(100, cant_mm), start_m=200, start_speed_kmh=share * critical_kmh) for share in (0.97, 1.03)
    )
    end = slower.run(10)
    assert (end["overturning_factor"], end["derailed"]) == (pytest.approx(0.97, abs=0.005), 0)
    wreck = faster.run(10)
    assert (MODES[int(wreck["derailment_mode"])], wreck["speed_m_s"]) == ("overturn", 0)


def test_the_liquid_rocks_a_stopped_tank_at_a_shallow_waves_period():
    tank = Driven("tank-wagon", LEVEL, start_speed_kmh=20)
    tank.run(15, emergency_brake=1)
    surge = np.array([tank.run(0.01)["surge_m"] for _ in range(3000)])
    rising = np.flatnonzero((surge[:-1] < 0) & (surge[1:] >= 0))
    assert surge.max() > 0.1
    # A long wave runs there and back at √(gh); a deeper tank's is a little slower.
    assert np.diff(rising).mean() / 100 == pytest.approx(1.03 * 2 * 13.7 / math.sqrt(G * 0.65 * 2.9), rel=0.01)


def test_a_remote_locomotive_obeys_late():
    train = Driven("heavy-freight", LEVEL, start_m=1000)
    train.run(2.9, direction=1, power=0.5)
    efforts = train.simulation.vehicles["effort"]
    assert efforts[0] == efforts[1] > 0 == efforts[-1]
    leading = efforts[0]
    train.run(3)
    assert efforts[-1] == pytest.approx(leading, rel=1e-6)


@pytest.mark.parametrize(
    ("fault", "handle", "channel", "share"),
    [("motor_cut_out", "power", "tractive_effort_n", 0.75), ("dynamic_brake_lost", "dynamic_brake", None, 0)],
)
def test_a_fault_of_the_motors_takes_their_effort(fault, handle, channel, share):
    sound, faulty = (
        Driven("emu", LEVEL, start_speed_kmh=20).run(2, **{handle: 0.5, f"fault_{fault}": on}) for on in (0, 1)
    )
    channel = channel or "dynamic_brake_effort_n"
    assert sound[channel] > 50_000
    assert faulty[channel] == pytest.approx(share * sound[channel], rel=1e-3)


def test_a_run_does_not_depend_on_being_watched():
    def final(pieces):
        freight = Driven("freight", "metro-line", start_m=400, start_speed_kmh=40)
        for _ in range(pieces):
            freight.run(7 / pieces, brake=0.5)
        return freight.run(0).values

    assert np.array_equal(final(1), final(1000))

"""The mast against Mano's results, and against the statics of its cylinders."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.support.rigs import Rig, bricks, open_yard

G = 9.81
FREE_LIFT_AREA = math.pi / 4 * 0.063**2
MAIN_AREA = 2 * math.pi / 4 * 0.029**2


def full_lift(load_kg, settings=()):
    with Rig(open_yard(settings=settings, loads=[bricks(mass_kg=load_kg)] if load_kg else [])) as rig:
        return rig.hold(6, lift=1)


def time_at(samples, channel, value):
    return next(sample.time_s for sample in samples if sample[channel] >= value)


def mean_speed(samples, channel, low, high):
    return (high - low) / (time_at(samples, channel, high) - time_at(samples, channel, low))


@pytest.fixture(scope="module")
def lifts():
    return {load: full_lift(load) for load in (0, 2000)}


@pytest.mark.parametrize(("load", "thesis_s"), [(0, 3.73), (2000, 3.94)])
def test_full_lift_is_four_metres_in_the_thesis_time(lifts, load, thesis_s):
    assert lifts[load][-1]["lift_m"] == approx(4.0, abs=0.005)
    assert time_at(lifts[load], "lift_m", 3.995) == approx(thesis_s, rel=0.08)


def test_the_laden_lift_is_the_slower(lifts):
    assert time_at(lifts[2000], "lift_m", 3.995) > time_at(lifts[0], "lift_m", 3.995) + 0.05


@pytest.mark.parametrize("load", [0, 2000])
def test_each_stage_rises_at_the_thesis_speed(lifts, load):
    assert mean_speed(lifts[load], "free_lift_m", 0.3, 2.0) == approx(0.97, rel=0.1)
    assert mean_speed(lifts[load], "stage_lift_m", 0.2, 1.6) == approx(1.13, rel=0.1)


@pytest.mark.parametrize("load", [0, 2000])
def test_free_lift_comes_first(lifts, load):
    assert max(sample["stage_lift_m"] for sample in lifts[load] if sample["free_lift_m"] < 2.17) < 0.02


def test_wider_main_cylinders_rise_first_since_only_pressure_sets_the_order():
    samples = full_lift(0, [f"hydraulics.cylinders.main_{side}.bore_mm=70" for side in ("left", "right")])
    assert samples[-1]["stage_lift_m"] > 1
    assert samples[-1]["free_lift_m"] < 0.02


@pytest.mark.parametrize(
    ("seconds", "pressure"),
    [(2.5, (2000 + 165) * G * 2 / FREE_LIFT_AREA), (6.0, (2000 + 165 + 210) * G / MAIN_AREA)],
)
def test_holding_pressure_is_weight_over_area(seconds, pressure):
    with Rig(open_yard(loads=[bricks()])) as rig:
        rig.hold(seconds, lift=0.5)
        held = rig.hold(3, lift=0)[-100:]
    assert np.mean([sample["lift_pressure_pa"] for sample in held]) == approx(pressure, rel=0.01)


def test_a_raised_load_stays_up_and_comes_down_at_the_regulated_flow():
    with Rig(open_yard(loads=[bricks()])) as rig:
        rig.hold(2, lift=1)
        held = rig.hold(6, lift=0)
        assert held[-1]["lift_m"] == approx(held[-200]["lift_m"], abs=1e-3)
        lowering = rig.hold(3, lift=-1)
    speed = (lowering[-201]["lift_m"] - lowering[-1]["lift_m"]) / 2
    assert speed == approx(2 * 48e-3 / 60 / FREE_LIFT_AREA, rel=0.03)


def test_the_relief_valve_refuses_a_load_that_needs_more_than_its_pressure():
    samples = full_lift(2000, ["hydraulics.valves.relief.cracking_mpa=10"])
    assert samples[-1]["lift_m"] < 0.1
    assert samples[-1]["pump_pressure_pa"] == approx(11e6, rel=0.02)


def test_the_mast_tilts_six_degrees_forward_and_ten_back():
    with Rig(open_yard()) as rig:
        rig.hold(0.6, lift=1)
        assert math.degrees(rig.hold(4, lift=0, tilt=1)[-1]["tilt_rad"]) == approx(6, abs=0.05)
        assert math.degrees(rig.hold(5, tilt=-1)[-1]["tilt_rad"]) == approx(-10, abs=0.05)

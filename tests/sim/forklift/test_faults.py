"""Each fault does what it says, enters like a control, and is out of the driver's reach."""

import math

import numpy as np
import pytest
from pytest import approx

from cabtime import headless, verification
from cabtime.lab.forklift.bench import Bench, load_truck, series
from cabtime_core.errors import InputError
from cabtime_core.launcher import RunRequest
from cabtime_core.link import Link
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.records import Records

G = 9.81
STUDY = load_truck("study-20")
FREE_LIFT_AREA = math.pi / 4 * 0.063**2


def test_a_blowout_drops_the_left_side_and_drags_the_truck_that_way():
    with Bench.carrying(STUDY, 0) as bench:
        bench.cruise(3, 3.5)
        after = bench.hold(1, direction=0, fault_blowout=1)[-1]
    assert after.pose("wheel_front_left").z == approx(0.78 * 0.23, abs=0.005)
    assert after["speed_m_s"] < 2.5
    assert after.machine.heading > 0.005


def test_a_soft_tyre_leans_the_truck_until_it_is_mended():
    with Bench(STUDY) as bench:
        sound, soft = bench.now, bench.hold(2, fault_soft_tyre=1)[-1]
        mended = bench.hold(2, fault_soft_tyre=0)[-1]
    stiffness = soft["wheel_front_right_load_n"] / (0.23 - soft.pose("wheel_front_right").z)
    assert stiffness == approx(0.3 * 2e6, rel=0.02)
    assert mended.machine.lean == approx(sound.machine.lean, abs=soft.machine.lean / 10)


def test_a_weak_brake_gives_a_quarter_of_the_torque():
    with Bench(STUDY) as bench:
        bench.cruise(3, 3)
        speeds = series(bench.hold(1.5, throttle=0, brake=1, fault_weak_brake=1), "speed_m_s")
    spinning = 2 * 5 / 0.23**2 + 2 * 0.4 / 0.19**2
    assert speeds[49] - speeds[149] == approx((2 * 500 / 0.23 + 0.015 * 4294 * G) / (4294 + spinning), rel=0.02)


@pytest.mark.parametrize(
    ("fault", "litres_a_minute"), [("leaking_cylinder", 1.2 * math.sqrt(13.4 / 14)), ("burst_hose", 55)]
)
def test_lost_oil_lets_the_load_down_at_its_flow(fault, litres_a_minute):
    with Bench.carrying(STUDY, 2000) as bench:
        bench.lift_to(2)
        lifts = series(bench.hold(3, **{f"fault_{fault}": 1}), "lift_m")
    # A fitted line sees through the load's bouncing on the oil.
    sinking = -np.polyfit(np.arange(250) / 100, lifts[50:], 1)[0]
    assert sinking == approx(2 * litres_a_minute / 60e3 / FREE_LIFT_AREA, rel=0.04)


def test_a_flat_battery_leaves_a_crawl_and_no_lift():
    with Bench(STUDY) as bench:
        sample = bench.hold(2, fault_flat_battery=1, parking_brake=0, direction=1, throttle=1, lift=1)[-1]
    assert sample["speed_m_s"] * 3.6 == approx(4, abs=0.1)
    assert sample["lift_m"] < 0.001


def test_a_flat_battery_stops_an_engine_until_it_is_mended():
    with Bench(load_truck("diesel-30")) as bench:
        assert bench.hold(3.5, fault_flat_battery=1)[-1]["engine_speed_rad_s"] == 0
        assert bench.hold(2, fault_flat_battery=0)[-1]["engine_speed_rad_s"] > 70


@pytest.mark.parametrize(("fault", "channel"), [("dead_horn", "horn_sounding"), ("dead_lamp", "lamps_lit")])
def test_a_dead_horn_or_lamp(fault, channel):
    with Bench(STUDY) as bench:
        assert (bench.step(horn=1)[channel], bench.step(**{f"fault_{fault}": 1})[channel]) == (1, 0)


def test_a_scheduled_fault_is_logged_on_change_and_verifies():
    level = load_level("yard", settings=['level.faults=[{name="blowout", at_s=0.5, until_s=1.25}]'])
    log = Records().log(headless.drive(RunRequest(level, 0, None), "demo", 2).run_id)
    assert [(change.step, change.value) for change in log.inputs if change.control == "fault_blowout"] == [
        (500, 1),
        (1250, 0),
    ]
    assert "rim" in log.header.declaration.faults["blowout"]
    assert verification.verify(log).matches


def test_an_unknown_fault_is_refused_with_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'blowout'"):
        load_level("proving-ground", settings=["level.faults.1.name=blow-out"])


def test_the_window_cannot_move_a_fault():
    with Bench(STUDY) as bench:
        link = Link(bench.now.declaration)
    link.write_controls({"throttle": 0.5, "fault_blowout": 0.0})
    controls = link.read_controls()
    assert controls["throttle"] == 0.5
    assert not any(name.startswith("fault_") for name in controls)

import math

import numpy as np
import pytest

from cabtime_core.rail.conditions import POWER_CUTS
from tests.support.trains import Driven, free_of_resistance, straight, track

pytestmark = pytest.mark.slow

BAR = 1e5
LEVEL = track(straight(9000))


def standing(machine, *settings):
    return Driven(machine, LEVEL, settings, start_m=5000)


def cylinders(driven):
    return driven.simulation.model.brakes["cylinder"] / BAR


def stored_air(driven):
    """Pressure times volume of everything that a valve feeds."""
    pipes, brakes, valves = (getattr(driven.simulation.model, name) for name in ("pipes", "brakes", "valves"))
    vessels = brakes["auxiliary"] @ brakes["auxiliary_volume"] + brakes["cylinder"] @ brakes["cylinder_volume"]
    return pipes["pressure"] @ pipes["volume"] + vessels + valves["main"] @ valves["main_volume"]


def test_an_emergency_runs_down_the_pipe_at_nearly_the_speed_of_sound():
    train = standing("freight", 'consist=["diesel", {vehicle="box", count=60}]')
    steps = 0
    while train.run(0.01, emergency_brake=1)["tail_pipe_pa"] > 4.9 * BAR:
        steps += 1
    speed = train.simulation.model.pipes["length"].sum() / (steps / 100)
    assert speed == pytest.approx(math.sqrt(287 * 293), rel=0.06)


def test_a_graduated_brake_follows_the_handle_up_and_down():
    freight = standing("freight")
    for handle in (0.01, 0.5, 1, 0.3):
        fall = 0.4 + 1.1 * handle
        end = freight.run(60, brake=handle)
        assert end["tail_pipe_pa"] / BAR == pytest.approx(5 - fall, abs=0.02)
        assert cylinders(freight) == pytest.approx(3.8 * fall / 1.5, abs=0.06)
    assert freight.run(40, brake=0)["highest_cylinder_pa"] == 0


def test_a_direct_release_brake_equalises_by_boyles_law_and_cannot_be_eased():
    train, swept = standing("heavy-freight"), math.pi * 0.14**2 * 0.2
    train.run(90, brake=1)
    assert cylinders(train)[2:-1] == pytest.approx(5 * 0.033 / (0.033 + swept), abs=0.01)
    train.run(90, brake=0.5)
    assert not cylinders(train)[2:-1].any()


def test_the_least_application_reaches_the_end_of_the_longest_train_and_stays_on():
    train = standing("heavy-freight", 'consist=["diesel", {vehicle="hopper", count=299}]')
    train.run(60, brake=0.01)
    assert 0.9 < cylinders(train).min() <= cylinders(train).max() < 1.3


def test_repeated_applications_run_out_of_air():
    def second_application(pause):
        train = standing("heavy-freight", 'consist=["diesel", {vehicle="hopper", count=80}]')
        train.run(60, brake=1)
        train.run(pause, brake=0)
        train.run(60, brake=0.7)
        return cylinders(train)[1:].mean()

    assert second_application(70) < 0.7 * second_application(600)


def test_recharging_makes_no_air_of_its_own():
    freight = standing("freight")
    freight.simulation.model.brakes["auxiliary"] -= 0.3 * BAR
    before = stored_air(freight)
    assert freight.run(90, fault_failed_compressor=1)["least_auxiliary_pa"] > 4.9 * BAR
    # The valve vents a little where the pipe overshoots. The reservoirs took 3% of all the air.
    assert 0.999 * before < stored_air(freight) <= before


def test_without_its_compressor_a_train_cannot_release_for_ever():
    def last_of_ten(failed):
        freight = standing("freight")
        for _ in range(10):
            freight.run(20, brake=1, fault_failed_compressor=failed)
            end = freight.run(90, brake=0)
        return end

    sound, failed = last_of_ten(0), last_of_ten(1)
    assert sound["main_reservoir_pa"] > 8.5 * BAR > 5 * BAR > failed["main_reservoir_pa"]
    assert failed["highest_cylinder_pa"] > 0 == sound["highest_cylinder_pa"]


def test_the_shoes_force_is_the_riggings():
    end = standing("box-wagon").run(20, brake=1)
    pressing = (end["brake_cylinder_pa"] * math.pi * 0.15**2 - 1500) * 7.5 * 0.85
    assert end["brake_effort_n"] == pytest.approx(0.36 * pressing, rel=1e-3)


def test_a_stop_puts_its_energy_into_the_shoes():
    wagon = Driven("box-wagon", LEVEL, free_of_resistance("box"), start_speed_kmh=100)
    while (end := wagon.run(0.1, emergency_brake=1))["speed_m_s"]:
        pass
    rise = (64_000 + 4 * 100 / 0.46**2) * (100 / 3.6) ** 2 / 2 / (700 * 470)
    assert 0.97 * rise < end["shoe_temperature_c"] - 20 < rise


def test_a_long_descent_on_the_shoes_fades_them_until_the_train_runs_away():
    wagon = Driven("box-wagon", track(straight(30_000, gradient_permille=-30)), start_speed_kmh=60)
    cool = wagon.run(60, brake=0.2)
    hot = wagon.run(600)
    assert cool["acceleration_m_s2"] == pytest.approx(0, abs=0.05)
    assert hot["shoe_temperature_c"] > 450
    assert hot["brake_effort_n"] < 0.6 * cool["brake_effort_n"]
    assert hot["speed_m_s"] > 30


def test_blending_keeps_the_deceleration_whether_or_not_the_motors_brake():
    blended, air = (
        Driven("emu", LEVEL, start_speed_kmh=72).run(8, brake=0.6, fault_dynamic_brake_lost=lost) for lost in (0, 1)
    )
    assert blended["acceleration_m_s2"] == pytest.approx(air["acceleration_m_s2"], rel=0.01)
    assert blended["dynamic_brake_effort_n"] > blended["brake_effort_n"]
    assert blended["energy_recovered_j"] > 0 == air["energy_recovered_j"]
    assert blended["brake_pipe_pa"] == pytest.approx(5 * BAR, rel=0.01)


def test_the_holding_brake_keeps_a_unit_on_a_hill_until_it_is_driven_off():
    emu = Driven("emu", track(straight(gradient_permille=30)), start_m=500)
    stood = emu.run(5, brake=0.5)["distance_m"]
    assert emu.run(30, brake=0)["distance_m"] == stood
    assert min(emu.run(0.1, direction=1, power=0.7)["distance_m"] for _ in range(50)) >= stood
    assert emu.run(1)["speed_m_s"] > 1


def test_the_independent_brake_works_on_the_locomotive_alone():
    freight = standing("freight")
    freight.run(5, independent_brake=0.5)
    assert cylinders(freight) == pytest.approx([1.9] + [0] * 20)
    assert freight.run(5, independent_brake=0)["brake_cylinder_pa"] == 0


def test_the_parking_brake_holds_without_air():
    def rolled(parking):
        return Driven("diesel", track(straight(gradient_permille=-20))).run(20, parking_brake=parking)["speed_m_s"]

    assert rolled(0) > 3 > 0 == rolled(1)


def test_an_emergency_application_holds_until_the_train_stands():
    train = Driven("intercity", LEVEL, start_m=500, start_speed_kmh=100)
    train.run(0.5, emergency_brake=1)
    assert POWER_CUTS[int(train.run(15, emergency_brake=0, power=1)["power_cut"])] == "emergency"
    assert train.run(60)["speed_m_s"] > 5


@pytest.mark.parametrize(
    ("fault", "handle", "expected"),
    [
        ("isolated_brake", 1, [3.8] * 7 + [0] + [3.8] * 13),
        ("blocked_pipe", 1, [3.8] * 8 + [0] * 13),
        ("stuck_brake", 0, [0] * 7 + [1.9] + [0] * 13),
    ],
)
def test_a_fault_shows_in_the_cylinders_at_its_vehicle(fault, handle, expected):
    end = standing("freight").run(40, brake=handle, world_fault_vehicle=8, **{f"fault_{fault}": 1})
    shown = np.array([end[f"section_{number}_cylinder_pa"] for number in range(1, 22)])
    assert shown / BAR == pytest.approx(expected, abs=0.02)


def test_a_leak_shows_as_a_flow_and_as_a_falling_pipe_once_the_valve_is_cut_off():
    sound, leaking = standing("freight"), standing("freight")
    assert sound.run(60, brake_cut_off=1)["brake_pipe_pa"] == 5 * BAR
    fed = leaking.run(120, fault_pipe_leak=1)
    # A choked hole passes 0.0404 A p / √T kilograms a second.
    escaping = 0.0404 * 2e-5 * (fed["tail_pipe_pa"] + 1.013 * BAR) / math.sqrt(293)
    assert fed["pipe_flow_m3_s"] * 1.205 == pytest.approx(escaping, rel=0.02)
    assert leaking.run(10, brake_cut_off=1)["brake_pipe_pa"] < 4 * BAR

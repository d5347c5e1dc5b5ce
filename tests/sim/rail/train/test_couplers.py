import numpy as np
import pytest

from cabtime.lab.bench import load_train
from cabtime_core.rail.derailment import MODES
from tests.support.trains import Driven, free_of_resistance, straight, track

pytestmark = pytest.mark.slow

LEVEL = track(straight(9000))


def wagons(count, front_m):
    train = load_train("box-wagon", [f'consist=[{{vehicle="box", count={count}}}]'])
    return {"name": f"cut-{round(front_m)}", "train": train.model_dump(mode="json"), "front_m": front_m}


def inertias(driven):
    return driven.simulation.vehicles["mass"] + driven.simulation.vehicles["rotating"]


def test_each_coupler_pulls_the_mass_behind_it():
    train = Driven("intercity", LEVEL, free_of_resistance("electric", "coach"), start_m=500)
    end, masses = train.run(25, direction=1, power=0.5), inertias(train)
    behind = 120_000 * (1 - masses.cumsum() / masses.sum())
    assert [end[f"section_{number}_coupler_n"] for number in range(1, 9)] == pytest.approx(behind, abs=500)


def test_the_tail_stands_until_the_slack_has_run_out():
    train = Driven("heavy-freight", LEVEL, ['consist=["diesel", {vehicle="hopper", count=40}]'], start_m=1000)
    while not train.simulation.vehicles["speed"][-1]:
        end = train.run(0.01, direction=1, power=0.5)
    # Each of 40 joints starts in the middle of 25 mm.
    assert 40 * 0.0125 < end["distance_m"] - 1000 < 40 * 0.025


def test_a_blow_keeps_its_momentum_and_loses_most_of_its_energy():
    diesel = Driven("diesel", LEVEL, free_of_resistance("diesel"), start_speed_kmh=7.2, cuts=[wagons(1, 96.6)])
    vehicles, masses = diesel.simulation.vehicles, inertias(diesel)
    diesel.simulation.model.brakes["shoe_area"] = diesel.simulation.model.brakes["parking"] = 0
    diesel.simulation.model.brakes["parked"] = vehicles["rolling_resistance"] = vehicles["square_drag"] = 0
    end = diesel.run(2)
    assert (end["impacts"], end["impact_speed_m_s"], end["vehicles_coupled"]) == (1, pytest.approx(2, abs=0.01), 1)
    assert masses @ vehicles["speed"] == pytest.approx(masses[0] * 2)
    # The buffers give back three tenths of their work, and the damper takes some more.
    assert 0 < (vehicles["speed"][1] - vehicles["speed"][0]) / 2 < np.sqrt(0.32)


def test_an_overloaded_coupler_breaks_and_both_parts_stop_by_themselves():
    freight = Driven("freight", LEVEL, start_m=1000, start_speed_kmh=50)
    freight.simulation.model.joints["breaking"][5] = 60_000
    parting = freight.run(15, power=1)
    assert (parting["parted"], parting["vehicles_coupled"]) == (1, 6)
    freight.run(40)
    end = freight.run(60)
    assert freight.simulation.vehicles["speed"] == pytest.approx(0, abs=1e-6)
    assert end["tractive_effort_n"] == pytest.approx(0, abs=1)


def test_a_shunter_fetches_wagons_and_leaves_one():
    diesel = Driven("diesel", LEVEL, start_m=200, start_speed_kmh=-3, cuts=[wagons(3, 178)])
    coupled = diesel.run(15, couple=1)
    assert (coupled["vehicles_coupled"], coupled["impacts"], coupled["parted"]) == (4, 1, 0)
    assert coupled["train_length_m"] == pytest.approx(17.8 + 3 * (1.24 + 15.3), abs=0.1)
    assert diesel.run(45, couple=0)["brake_effort_n"] == pytest.approx(0, abs=1)
    assert diesel.run(10, direction=1, power=0.25)["speed_m_s"] > 1
    assert diesel.run(1, uncouple=1, uncouple_behind=3)["vehicles_coupled"] == 4, "it came off on the move"
    diesel.run(15, power=0, brake=1, uncouple=0)
    left = diesel.simulation.vehicles["distance"][3]
    diesel.run(30, uncouple=1, brake=0)
    away = diesel.run(10, power=0.25)
    assert (away["vehicles_coupled"], away["parted"]) == (3, 0)
    assert away["speed_m_s"] > 1
    assert diesel.simulation.vehicles["distance"][3] == pytest.approx(left, abs=0.02)


def test_wagons_can_be_coupled_in_front_and_left_there():
    diesel = Driven("diesel", LEVEL, start_m=200, start_speed_kmh=3, cuts=[wagons(2, 235)])
    coupled = diesel.run(15, couple=1)
    assert coupled["train_front_m"] - coupled["distance_m"] == pytest.approx(2 * (1.24 + 15.3), abs=0.1)
    assert diesel.run(1, couple=0, uncouple=1, uncouple_behind=0)["vehicles_coupled"] == 1


def test_wagons_that_were_left_with_an_open_cock_are_charged_from_their_other_end():
    diesel = Driven("diesel", LEVEL, start_m=200, start_speed_kmh=3, cuts=[wagons(2, 235)])
    diesel.simulation.model.pipes["open_front"][1] = 1
    assert diesel.run(90, couple=1)["highest_cylinder_pa"] == 0


@pytest.mark.parametrize("machine", ["emu", "intercity", "freight", "heavy-freight"])
def test_random_handles_and_faults_keep_everything_in_bounds(machine):
    random = np.random.default_rng(1)
    train = Driven(machine, "metro-line", start_m=1100, cuts=[wagons(3, 1200), wagons(2, 100)])
    controls = [each for each in train.simulation.declaration.controls if each.name != "hold_speed_m_s"]
    for _ in range(100):
        moved = {each.name: each.limit(random.uniform(each.low, each.high)) for each in controls}
        calm = {each.name: each.initial for each in controls if random.random() < 0.8}
        end = train.run(random.uniform(0, 20), **moved | calm | {"direction": moved["direction"], "power": 1})
        assert np.isfinite(end.values).all()
        assert 0 <= end["highest_cylinder_pa"] <= 3.8e5
        assert 0 <= train.simulation.model.pipes["pressure"].max() < 6.5e5
        assert 0 < end["train_rear_m"] + 5 < end["train_front_m"] < train.simulation.line.length + 5
    assert end["impacts"]


def test_vehicles_on_another_road_are_passed():
    diesel = Driven("diesel", LEVEL, start_m=200, start_speed_kmh=30, cuts=[wagons(2, 250)])
    diesel.simulation.vehicles["left"][1:] = 4.5
    end = diesel.run(15, couple=1)
    assert end["distance_m"] > 300
    assert (end["impacts"], end["vehicles_coupled"], end["derailed"]) == (0, 1, 0)


@pytest.mark.parametrize("machine", ["emu", "freight", "metro"])
@pytest.mark.parametrize("speed_kmh", [10, 40])
def test_a_train_does_not_rebound_from_a_buffer_stop(machine, speed_kmh):
    train = Driven(machine, track(straight(500)), start_m=498, start_speed_kmh=speed_kmh)
    end = train.run(12)
    assert ("machine", "buffer_stop") in [contact[:2] for contact in end.contacts]
    assert end["impacts"] >= 1
    assert train.simulation.vehicles["speed"] == pytest.approx(0, abs=0.1)
    assert end["distance_m"] == pytest.approx(500, abs=2)


def test_a_heavy_collision_crushes_and_derails():
    end = Driven("freight", track(straight(500)), start_m=498, start_speed_kmh=60).run(10)
    assert MODES[int(end["derailment_mode"])] == "crushed"


def test_a_3d_locomotive_hauls_1d_wagons_as_a_1d_one_does():
    def haul(model):
        consist = [f'consist=[{{vehicle="diesel", model="{model}"}}, {{vehicle="box", count=10}}]']
        return Driven("freight", "metro-line", consist, start_m=300, start_speed_kmh=30).run(12, power=0.5)

    flat, full = haul("1d"), haul("3d")
    assert full["speed_m_s"] == pytest.approx(flat["speed_m_s"], rel=0.01)
    assert full["section_1_coupler_n"] == pytest.approx(flat["section_1_coupler_n"], rel=0.1)
    assert full.machine.position == pytest.approx(flat.machine.position, abs=0.5)
    assert full["left_vertical_force_n"] > 0 == flat["left_vertical_force_n"]


def test_a_3d_wreck_tears_itself_from_its_1d_train():
    bend = {"kind": "transition", "length_m": 40}, {"kind": "arc", "length_m": 900, "radius_m": 100}
    consist = ['consist=[{vehicle="diesel", model="3d"}, {vehicle="box", count=5}]']
    end = Driven("freight", track(straight(450), *bend), consist, start_m=440, start_speed_kmh=100).run(9)
    assert (MODES[int(end["derailment_mode"])], end["parted"]) == ("overturn", 1)
    assert end["coupler_tension_n"] < 1e6
    assert end["speed_m_s"] == pytest.approx(0, abs=0.1)


def test_a_3d_wagon_rides_among_1d_ones():
    consist = ['consist=["diesel", "box", {vehicle="box", model="3d"}, "box"]']
    end = Driven("freight", "metro-line", consist, start_m=300, start_speed_kmh=40).run(8, power=0.25)
    assert end.declaration.parts[:2] == ("body_1", "body_3")
    apart = np.subtract(end.pose("body_1").position, end.pose("body_3").position)
    assert np.linalg.norm(apart) == pytest.approx(end["vehicle_3_behind_m"] - 17.8 / 2, abs=0.1)
    assert not end["derailed"]

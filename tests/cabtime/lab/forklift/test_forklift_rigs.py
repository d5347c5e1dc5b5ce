"""The forklift rigs, and with them the figures that every truck must reach."""

import json

import pytest
from pytest import approx
from typer.testing import CliRunner

from cabtime.lab.forklift import commands, driving, random_runs, tipping
from cabtime.lab.forklift.bench import load_truck
from cabtime_core.errors import InputError

pytestmark = pytest.mark.slow


def lab(*arguments):
    return json.loads(CliRunner().invoke(commands.app, [*arguments, "--json"], catch_exceptions=False).stdout)


def test_the_tipping_load_is_that_of_the_lever_rule():
    # The study truck's lumps, from its file: mass and distance behind the front axle.
    lumps = (1859.85, 0.99), (1100, 0.72), (525.15, 1.42), (119, 1.422), (245, -0.137), (210, -0.175), (165, -0.546)
    moment = sum(mass * behind for mass, behind in lumps)
    assert tipping.tipping_load(load_truck("study-20")) == approx(moment / (0.34 + 0.5), rel=0.05)


@pytest.mark.parametrize("name", ["three-wheel-20", "four-wheel-20"])
def test_a_catalogue_truck_tips_where_statics_says_and_passes_the_laden_tilt_tests(name):
    rows = lab("tilt-table", name)["rows"]
    assert [row["slope_percent"] for row in rows] == approx([row["statics_percent"] for row in rows], rel=0.1)
    assert [row["passes"] for row in rows[:3]] == [True] * 3


def test_a_four_metre_turn_with_the_load_raised_tips_it_at_16_and_not_at_3():
    rows = lab("raised-turn", "four-wheel-20")["rows"]
    assert [(round(row["speed_kmh"]), row["tips"]) for row in rows] == [(3, False), (16, True)]


@pytest.mark.parametrize("rig", [driving.turning_radius, driving.braking_distance])
def test_the_heading_makes_no_difference(rig):
    truck = load_truck("four-wheel-20")
    assert [rig(truck, heading) for heading in (22.5, 135)] == approx([rig(truck, 0)] * 2, rel=0.002)


@pytest.mark.parametrize(("brake", "holds"), [(1600, True), (600, False)])
def test_parked_laden_on_15_percent_it_holds_unless_the_brake_is_too_weak(brake, holds):
    figures = driving.parking(load_truck("three-wheel-20", [f"drive.parking_brake_n_m={brake}"]), 0.15, 3).figures
    assert (figures["stands_on_ramp"] and figures["creep_mm_per_min"] < 1) == holds


@pytest.mark.parametrize("name", ["study-20", "three-wheel-20", "four-wheel-20", "diesel-30"])
def test_random_controls_break_nothing(name):
    figures = lab("random-runs", name, "--runs", "2", "--seed", "3")
    assert figures["unsound"] == 0
    assert figures["collided"] > 0


def test_a_random_run_notices_a_truck_outside_its_walls(monkeypatch):
    pen = random_runs._pen
    monkeypatch.setattr(random_runs, "_pen", lambda *given: pen(*given) | {"props": [], "racking": [], "slabs": []})
    monkeypatch.setattr(random_runs, "CHARGE", 6)
    assert not random_runs.one_run(load_truck("study-20"), 1, 6)["sound"]


@pytest.mark.parametrize("rig", ["drive", "mast"])
def test_a_rig_draws_its_plot_and_finds_the_laden_truck_the_slower(rig, tmp_path):
    empty, laden = lab(rig, "study-20", "--plot", str(tmp_path / "plot.png"))["rows"]
    key = "to_95_percent_s" if rig == "drive" else "lift_time_s"
    assert laden[key] > empty[key]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_rail_machine_is_refused():
    with pytest.raises(InputError, match="is not a forklift"):
        load_truck("metro-car")

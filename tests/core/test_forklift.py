"""The forklift's and the yard's descriptions, and the statics that follow from them."""

import re

import pytest
from pytest import approx

from cabtime_core.errors import InputError
from cabtime_core.stability import Weight, downhill, load_chart, safe_load, tipping_slope
from cabtime_levels.catalogue import load_level


def truck(name, *settings):
    return load_level("yard", name, settings).machine


def test_a_rigid_truck_tips_forward_when_the_slope_is_its_distance_over_its_height():
    assert tipping_slope(truck("study-20"), Weight(4000, (-0.3, 0, 1.5)), False, rigid=True) == approx(0.2)


def test_a_rigid_tricycle_tips_sideways_by_its_distance_from_the_triangles_side():
    tricycle = truck("study-20", "rear.track_m=1e-9")
    inside = 0.465 * (1 - 0.5 / 1.422) * downhill(tricycle, True)[1]
    assert tipping_slope(tricycle, Weight(4000, (-0.5, 0, 1.5)), True, rigid=True) == approx(inside / 1.5)


@pytest.mark.parametrize("name", ["study-20", "three-wheel-20", "four-wheel-20", "diesel-30"])
def test_the_load_chart_gives_the_rated_load_and_less_further_out(name):
    machine = truck(name)
    rated, *further = load_chart(machine)[machine.mast.lift_m].values()
    assert rated == machine.capacity_kg > further[0] > further[1]


def test_the_load_chart_derates_a_tall_mast_and_a_light_counterweight():
    tall = truck("three-wheel-20", "mast.stage_lift_m=6")
    assert safe_load(tall, 0.5, 7.4) < safe_load(tall, 0.5, 3) == 2000
    assert safe_load(truck("three-wheel-20", "chassis.masses.counterweight.mass_kg=400"), 0.5, 3) < 1900


@pytest.mark.parametrize(
    ("machine", "setting", "complaint"),
    [
        ("study-20", "steering.pivot_stop_deg=3", "must either swivel or pivot"),
        ("study-20", "front.pressure_kpa=900", "front.pressure_kpa: a solid tyre has no pressure"),
        ("study-20", "hydraulics.valves.relief.name=safety", "no valve is called 'relief'"),
        ("study-20", "hydraulics.valves.rupture.name=lowering", "two valves are called 'lowering'"),
        ("study-20", "hydraulics.cylinders.tilt_left.joint=side_shift", "side shift and its cylinder"),
        ("diesel-30", "front.pressure_kpa=9", "is far from the rated pressure"),
        ("diesel-30", "drive.converter.torque_ratios.5=1.5", "gives out more power than it takes"),
        ("diesel-30", "drive.engine.full_load_n_m=[100, 150]", "does not match speeds_rpm"),
        (None, "level.world.slabs.1.height_m=[0, 5]", "slabs[1].height_m: is steeper than 50%"),
        (None, "level.world.slabs.1.height_m=-1", "slabs[1].height_m: -1 is not allowed"),
        (None, "level.world.patches.1.surface=ice", "Did you mean 'icy'?"),
        (None, "level.world.loads.pump.centre_m=[0, 0.7, 0.5]", "is outside the load"),
        (None, "level.world.loads.cartons.loose=[3, 3, 3]", "makes too many pieces"),
        (None, "level.world.racking.north.beams_m=[2, 1]", "a beam is not above the one before"),
    ],
)
def test_what_cannot_be_is_refused(machine, setting, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        load_level("proving-ground", machine, [setting])

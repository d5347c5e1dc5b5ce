"""Ramps, kerbs, patches and roughness, against statics, geometry and ISO 8608."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.signal import welch

from cabtime.lab.forklift.bench import Bench, axle_loads_kg, load_truck, series
from cabtime_core.stability import centre_of_gravity
from cabtime_core.yard import Yard
from cabtime_sim.forklift.terrain import CELL, build_terrain, rough_field, touch

G = 9.81
STUDY = load_truck("study-20")
RADIUS, WIDTH, ACROSS = 0.25, 0.2, (0.0, 1.0, 0.0)


def slab(kind, x, length, height, y=0, width=4):
    return {"kind": kind, "at_m": [x + length / 2, y], "size_m": [length, width], "height_m": height}


def faces(*slabs):
    return build_terrain(Yard(size_m=(50, 50), start={"at_m": (0, 0)}, slabs=slabs), 0).faces


def test_a_tyre_meets_a_kerb_at_its_edge():
    depth, normal, arm = touch(faces(slab("kerb", 0, 2, 0.1)), (-0.18, 0.0, 0.26), ACROSS, RADIUS, WIDTH)
    assert depth == approx(RADIUS - math.hypot(0.18, 0.16))
    assert arm == approx((0.18, 0, -0.16))
    assert normal == approx(np.divide((-0.18, 0, 0.16), math.hypot(0.18, 0.16)))


@pytest.mark.parametrize(("aside", "touches"), [(0.07, True), (0.09, False)])
def test_a_tyre_passes_a_kerb_as_close_as_its_width_allows(aside, touches):
    # 0.15 m below the hub, the ellipse is 0.1 × √(1 − 0.6²) = 0.08 m wide to each side.
    kerb = faces(slab("kerb", -1, 2, 0.101, y=2 + aside))
    assert (touch(kerb, (0.0, 0.0, 0.251), ACROSS, RADIUS, WIDTH)[0] > 0) == touches


def test_a_ramp_shifts_the_axle_loads_as_statics_says():
    with Bench(STUDY, slabs=[slab("ramp", -5, 10, [0, 1.5])]) as bench:
        front, rear = axle_loads_kg(bench.hold(2)[-50:])
    mass, (x, _, height) = centre_of_gravity(STUDY)
    angle = math.atan(0.15)
    assert front + rear == approx(mass * math.cos(angle), rel=0.002)
    assert rear == approx(mass * (-x * math.cos(angle) + height * math.sin(angle)) / 1.422, rel=0.01)
    assert bench.now["fork_height_m"] < 0.12


def test_it_rolls_back_down_a_ramp_as_gravity_and_rolling_resistance_say():
    with Bench(STUDY, slabs=[slab("ramp", -15, 20, [0, 2])]) as bench:
        speeds = series(bench.hold(3, parking_brake=0), "speed_m_s")
    angle, spinning = math.atan(0.1), 2 * 5 / 0.23**2 + 2 * 0.4 / 0.19**2
    expected = G * (math.sin(angle) - 0.015 * math.cos(angle)) * 4294 / (4294 + spinning)
    assert (speeds[99] - speeds[299]) / 2 == approx(expected, rel=0.01)


def test_it_crosses_a_dock_plate_onto_a_higher_deck():
    slabs = [slab("platform", -4, 6, 1.0), slab("dock_plate", 1.9, 1.5, [1.01, 1.11]), slab("platform", 3.3, 9, 1.1)]
    with Bench.carrying(STUDY, 0, slabs=slabs) as bench:
        crossing = bench.cruise(1.5, 5)
    assert bench.now.machine.z == approx(1.1, abs=0.01)
    assert not any(sample.contacts for sample in crossing)


@pytest.mark.parametrize(("height", "climbs"), [(0.03, True), (0.2, False)])
def test_a_low_kerb_is_climbed_and_a_high_one_is_hit(height, climbs):
    with Bench.carrying(STUDY, 0, slabs=[slab("kerb", 2, 9, height)]) as bench:
        samples = bench.cruise(1.2, 5)
    assert (bench.now.machine.z > height - 0.01) == climbs
    assert any(contact.other == "kerb" for sample in samples for contact in sample.contacts) != climbs


def test_debris_under_one_wheel_rocks_a_pivoting_axle_and_not_the_chassis():
    truck = load_truck("four-wheel-20")
    with Bench(truck, slabs=[slab("debris", -1.8, 0.6, 0.03, y=0.45, width=0.3)]) as bench:
        sample = bench.hold(1)[-1]
    assert sample["axle_pivot_rad"] == approx(0.03 / truck.rear.track_m, rel=0.03)
    assert sample["wheel_front_left_load_n"] == approx(sample["wheel_front_right_load_n"], rel=0.05)


@pytest.mark.parametrize(("surface", "friction"), [("icy", 0.1), ("oily", 0.2), ("wet", 0.5)])
def test_locked_wheels_slide_as_the_patch_allows(surface, friction):
    truck = load_truck("study-20", ["drive.service_brake_n_m=9000"])
    with Bench(truck, patches=[{"surface": surface, "at_m": [54, 0], "size_m": [100, 9]}]) as bench:
        front, rear = axle_loads_kg(bench.hold(0.1))
        bench.cruise(4, 9, lambda sample: sample.machine.x > 6)
        speeds = series(bench.hold(1, brake=1, throttle=0), "speed_m_s")
    transfer = centre_of_gravity(truck).centre[2] / 1.422
    expected = G * (friction * front + 0.015 * rear) / 4294 / (1 - (friction - 0.015) * transfer)
    assert (speeds[29] - speeds[99]) / 0.7 == approx(expected, rel=0.04)


def test_any_line_over_the_rough_field_has_the_spectrum_of_iso_8608():
    for lines in (field := rough_field(3), field.T):
        frequency, density = welch(lines, 1 / CELL, nperseg=len(field))
        band = (frequency > 0.3) & (frequency < 1.2)
        ratio = density.mean(axis=0)[band] / (16e-6 * (frequency[band] / 0.1) ** -2)
        assert ratio.mean() == approx(1, abs=0.1)


def test_each_class_of_roughness_shakes_twice_as_hard_and_the_seed_shapes_it():
    def loads(roughness, seed):
        with Bench(STUDY, seed, roughness=roughness) as bench:
            return series(bench.cruise(2, 5)[250:], "wheel_front_left_load_n")

    smooth = loads("A", 1)
    assert loads("B", 1).std() == approx(2 * smooth.std(), rel=0.1)
    assert np.array_equal(loads("A", 1), smooth)
    assert abs(np.corrcoef(loads("A", 2), smooth)[0, 1]) < 0.6


def test_half_the_inflation_pressure_doubles_the_deflection():
    def sunk(settings):
        with Bench(load_truck("diesel-30", settings)) as bench:
            return -bench.now.machine.z

    assert sunk(["front.pressure_kpa=450"]) == approx(2 * sunk([]), rel=0.03)

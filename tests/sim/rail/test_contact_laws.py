import math

import numpy as np
import pytest

from cabtime_core.rail.profiles import RailProfile, WheelProfile
from cabtime_sim.rail import hertz, kalker
from cabtime_sim.rail.contact_table import FLANGE, TREAD, contact_table, spot
from cabtime_sim.rail.creep import creep_forces
from cabtime_sim.rail.creep_table import creep_table

G, LIMIT, PRODUCT = 82e9, 30e3, 50e-6
THEORIES = pytest.mark.parametrize("theory", ["fastsim", "kalker"])


def forces(theory, aspect, *creepage):
    return np.array(creep_forces(creep_table(theory), aspect, PRODUCT, LIMIT, creepage))


def test_hertz_gives_a_spheres_circle():
    radius, load, modulus = 0.4, 1e5, G / (1 - 0.28)
    ellipse = hertz.ellipse(1 / (2 * radius), 1 / (2 * radius))
    assert ellipse.semi_axes(load) == pytest.approx([(3 * load * radius / (4 * modulus)) ** (1 / 3)] * 2, rel=1e-4)
    assert ellipse.stiffness == pytest.approx(4 / 3 * modulus * math.sqrt(radius), rel=1e-4)


def test_hertz_matches_the_reference(reference):
    for case in np.genfromtxt(reference / "contact/hertz_cases.csv", delimiter=",", names=True):
        ellipse = hertz.ellipse(case["A_per_mm"] * 1e3, case["B_per_mm"] * 1e3, case["G_MPa"] * 1e6, case["poisson"])
        assert ellipse.semi_axes(case["Fn_N"]) == pytest.approx([case["a_mm"] / 1e3, case["b_mm"] / 1e3], rel=0.001)


def test_kalkers_coefficients_match_the_reference(reference):
    table = np.loadtxt(reference / "contact/kalker_cij.csv", delimiter=",", skiprows=1).reshape(-1, 3, 5)
    for rows in table:
        expected = [1 / np.polyval(np.polyfit(rows[:, 1], 1 / column, 2), 0.28) for column in rows[:, 2:].T]
        assert kalker.coefficients(rows[0, 0])[:3] == pytest.approx(expected, rel=0.005)


@THEORIES
@pytest.mark.parametrize("aspect", [0.2, 1.0, 3.0])
def test_small_creepage_gives_the_linear_theory(theory, aspect):
    c11, c22, c23, _ = kalker.coefficients(aspect)
    along, across, spin = 1e-7, -2e-7, -3e-5
    expected = -G * PRODUCT * np.array([c11 * along, c22 * across + c23 * math.sqrt(PRODUCT) * spin])
    assert forces(theory, aspect, along, across, spin)[:2] == pytest.approx(expected, rel=0.02)


def test_the_linear_theory_has_its_spin_moment():
    _, _, c23, c33 = kalker.coefficients(1.0)
    expected = G * (c23 * PRODUCT**1.5 * 1e-7 - c33 * PRODUCT**2 * 1e-4)
    assert forces("kalker", 1.0, 0, 1e-7, 1e-4)[2] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("aspect", [0.2, 1.0, 5.0])
@pytest.mark.parametrize("angle", [0, 0.6, 2, 4, 5.5])
def test_a_sliding_contact_obeys_coulomb(aspect, angle):
    slip = np.array([math.cos(angle), math.sin(angle)])
    assert forces("fastsim", aspect, *slip / 2, 0)[:2] == pytest.approx(-LIMIT * slip, abs=0.01 * LIMIT)


def test_a_spinning_circle_has_coulombs_moment():
    assert forces("fastsim", 1.0, 0, 0, 1000)[2] == pytest.approx(-3 * math.pi / 16 * LIMIT * PRODUCT**0.5, rel=0.01)


@THEORIES
def test_friction_never_exceeds_its_limit(theory):
    random = np.random.default_rng(0)
    for creepage in random.normal(size=(500, 3)) * 10 ** random.uniform(-4, 0, (500, 1)) * (1, 1, 100):
        assert np.hypot(*forces(theory, 10 ** random.uniform(-1.5, 1.5), *creepage)[:2]) <= LIMIT * (1 + 1e-12)


@pytest.fixture(scope="module")
def cone():
    return contact_table(WheelProfile(shape="cone"), 0.46, RailProfile(shape="60e1"), 0.05)


def test_a_cone_touches_the_rails_crown_with_its_curvature(cone):
    near, far = (spot(cone, TREAD, offset, 0, 0) for offset in (0.030, 0.034))
    assert (far.height - near.height, far.radius - near.radius) == pytest.approx([0.05 * 0.004] * 2, rel=0.001)
    assert near.slope == pytest.approx(0.05)
    assert near.aspect == pytest.approx(hertz.ellipse(1 / (2 * 0.46), 1 / (2 * 0.3)).aspect, rel=0.01)


def test_a_yawed_flange_touches_sooner(cone):
    slope, yaw = math.tan(math.radians(65)), 0.05
    square, yawed = (spot(cone, FLANGE, 0.039, 0, angle) for angle in (0, yaw))
    assert square.slope == pytest.approx(slope, rel=0.001)
    assert yawed.height - square.height == pytest.approx(square.radius * (yaw * slope) ** 2 / 2, rel=0.06)

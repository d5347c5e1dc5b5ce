import math

import pytest

from cabtime.lab.bench import load_train
from cabtime_sim.compiled import records
from cabtime_sim.rail.leaf import LEAF, leaf_at_rest, leaf_forces

WEIGHT, STILL = 60e3, (0, 0, 0)


def spring(weight=WEIGHT, **keys):
    springs = load_train("leaf-wagon").lineup[0].leaf.model_copy(update=keys)
    return records(LEAF, [leaf_at_rest(springs, weight)])[0]


def test_at_rest_it_carries_the_weight_without_friction():
    assert leaf_forces(spring(), STILL, STILL, 0) == ((0, 0, -WEIGHT), 0)


@pytest.mark.parametrize(("travel", "approach"), [(1e-3, 1.5e-3), (-1e-3, 1e-3)])
def test_the_force_approaches_the_envelope_of_its_direction(travel, approach):
    envelope = WEIGHT + 1e6 * travel + math.copysign(5e3, travel)
    leaf = spring(deflection_mm=(0, 100), force_kn=(0, 100), friction_kn=(5, 5))
    (_, _, force), _ = leaf_forces(leaf, (0, 0, travel), STILL, 0)
    assert -force == pytest.approx(envelope + (WEIGHT - envelope) * math.exp(-abs(travel) / approach))


@pytest.mark.parametrize("weight", [20e3, 100e3])
def test_links_swing_as_a_pendulum_then_twice_as_stiffly_then_meet_the_guard(weight):
    def rate(at):
        leaf = spring(weight, link_friction=0, guard_friction=0)
        near, far = (leaf_forces(leaf, (0, y, 0), STILL, 0)[0][1] for y in (at, at + 1e-3))
        return (near - far) / 1e-3

    pendulum = weight / 0.29
    assert [rate(at) for at in (0.002, 0.012, 0.022)] == pytest.approx([pendulum, 2 * pendulum, 2 * pendulum + 5e6])


def test_the_two_ends_resist_yaw():
    _, torque = leaf_forces(spring(), STILL, STILL, 0.005)
    assert torque == pytest.approx(-WEIGHT / 0.29 * 0.6**2 * 0.005)


def test_link_friction_slides_at_its_share_of_the_weight():
    (force, _, _), _ = leaf_forces(spring(), (0.012, 0, 0), STILL, 0)
    assert -force == pytest.approx(WEIGHT * (0.012 / 0.2 + 0.08), rel=1e-4)

"""Tabulates the creep forces of an elliptic contact, by either of two theories of Kalker's.

`kalker` is his linear theory, saturated by the cubic of Shen, Hedrick and Elkins. `fastsim` is his simplified theory
(Vehicle System Dynamics 11, 1982), bounded by Hertz's pressure. It has three flexibilities, which make it exact at
small creepage but turn a sliding contact's force away from the slip. So they merge into their weighted mean as the
slipping share of the contact grows.

Lengths here are in units of c = √(ab), and creepages in units of μN / (G·ab). Then only the ellipse's shape is left.
"""

import math
from functools import cache

import numpy as np

from cabtime_core.units import Floats
from cabtime_sim.kernel import kernel
from cabtime_sim.rail import creep, kalker

# Strips across the contact, and elements along each.
STRIPS, ELEMENTS = 20, 20


@cache
def creep_table(theory: str) -> Floats:
    """For `creep.creep_forces`: (shape, size, spin's share, direction) → Fx/μN, Fy/μN and M/μNc, over the size."""
    shape, size, share, direction = np.meshgrid(*(np.linspace(0, 1, count) for count in creep.NODES), indexing="ij")
    aspect = creep.MOST_ASPECT ** (2 * shape - 1)
    # The ends of the range stand for the limits of no creepage and of full sliding.
    size = size.clip(1e-6, 1 - 1e-4)
    total, sideways = creep.HALF_SATURATION * size / (1 - size), 2 * direction - 1
    creepages = np.stack(
        [
            total * (1 - share) * (1 - np.abs(sideways)),
            total * (1 - share) * sideways,
            total * share / creep.spin_arm(np.sqrt(aspect)),
        ],
        axis=-1,
    )
    forces = {"kalker": _saturated_linear, "fastsim": _simplified}[theory](aspect, creepages)
    return np.ascontiguousarray(forces / size[..., None])


def _saturated_linear(aspect: Floats, creepages: Floats) -> Floats:
    c11, c22, c23, c33 = np.moveaxis(kalker.coefficients(aspect), -1, 0)
    along, across, spin = np.moveaxis(creepages, -1, 0)
    linear = -np.stack([c11 * along, c22 * across + c23 * spin, c33 * spin - c23 * across], axis=-1)
    # The moment is limited like a force at the contact's radius, or it would grow without bound in pure spin.
    demands = np.hypot(linear[..., 0], linear[..., 1]), np.linalg.norm(linear, axis=-1)
    force, moment = ((1 - (1 - np.minimum(demand / 3, 1)) ** 3) / np.maximum(demand, 1e-300) for demand in demands)
    return linear * np.stack([force, force, moment], axis=-1)


def _simplified(aspect: Floats, creepages: Floats) -> Floats:
    stiffness, half_length = kalker.coefficients(aspect)[..., :3], np.sqrt(aspect)
    own = np.stack([8 * half_length / 3, 8 * half_length / 3, math.pi * aspect / 4], axis=-1) / stiffness
    weights = np.abs(creepages)
    mean = (own * weights).sum(axis=-1, keepdims=True) / weights.sum(axis=-1, keepdims=True)
    # The share of a Hertzian contact that sticks, after Vermeulen and Johnson.
    sticking = np.maximum(1 - np.linalg.norm(stiffness * creepages, axis=-1, keepdims=True) / 3, 0) ** 2
    gradients = creepages / (mean + (own - mean) * sticking)
    forces, tractions = np.zeros((3, aspect.size)), np.zeros((2, aspect.size))
    load = _fastsim(half_length.ravel(), np.ascontiguousarray(gradients.reshape(-1, 3).T), tractions, forces)
    return forces.T.reshape(creepages.shape) / load


@kernel
def _fastsim(half_lengths: Floats, gradients: Floats, tractions: Floats, forces: Floats) -> float:
    """Follows the traction along each strip from its leading edge. `gradients` are creepages over flexibilities.

    It sums the `forces`, and gives the sum of the bound, which would be exactly 1 on a finer grid.
    """
    # The cases are the inner loop: they do not wait for each other, as the elements of a strip do.
    load = 0.0
    for strip in range(STRIPS):
        # Strips narrow towards the sides, where the ellipse changes fastest.
        angle = math.pi * (strip + 0.5) / STRIPS
        aside, chord = math.cos(angle), math.sin(angle)
        area = 2 * math.pi * chord * chord / (STRIPS * ELEMENTS)
        for element in range(ELEMENTS):
            ahead = chord * (1 - (2 * element + 1) / ELEMENTS)
            stride, kept = (2 * chord / ELEMENTS, 1.0) if element else (chord / ELEMENTS, 0.0)
            bound = 1.5 / math.pi * math.sqrt(chord * chord - ahead * ahead)
            load += bound * area
            for case in range(len(half_lengths)):
                a, along, across, spin = half_lengths[case], gradients[0, case], gradients[1, case], gradients[2, case]
                x, y, travel = a * ahead, aside / a, a * stride
                traction_x = kept * tractions[0, case] - travel * (along - spin * y)
                traction_y = kept * tractions[1, case] - travel * (across + spin * (x + travel / 2))
                held = bound / math.sqrt(max(traction_x * traction_x + traction_y * traction_y, bound * bound))
                tractions[0, case], tractions[1, case] = traction_x * held, traction_y * held
                forces[0, case] += traction_x * held * area
                forces[1, case] += traction_y * held * area
                forces[2, case] += (x * traction_y - y * traction_x) * held * area
    return load

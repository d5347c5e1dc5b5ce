"""The creep forces of one contact, read from a table of `creep_table`.

x is the rolling direction and z the normal. Creepage is the wheel's slip over the rolling speed; forces act on the
wheel. The table's axes are chosen so that the linear theory is interpolated exactly, and full sliding nearly so.
"""

import math
from typing import TypeVar

from cabtime_core.units import Floats
from cabtime_sim.compiled import subroutine
from cabtime_sim.rail.hertz import SHEAR_MODULUS
from cabtime_sim.vectors import ZERO, Vec, add_scaled, clamp

# Along the table's axes: the ellipse's shape, the creepages' size, the share of spin, and the direction of the rest.
NODES = 17, 21, 13, 17
MOST_ASPECT = 16.0
# The creepage, in the table's units, that lies halfway along its size axis: about where the force saturates.
HALF_SATURATION = 0.5

Ratio = TypeVar("Ratio", float, Floats)


@subroutine
def spin_arm(root_aspect: Ratio) -> Ratio:
    """A typical distance from the contact's centre, over √(ab). It makes spin comparable with the other creepages."""
    return (root_aspect + 1 / root_aspect) / 3


@subroutine
def creep_forces(table: Floats, aspect: float, product: float, limit: float, creepage: Vec) -> Vec:
    """Fx, Fy [N] and the spin moment [N·m], for semi-axes of ratio `aspect` and `product` [m²], and `limit` = μN.

    `creepage` is longitudinal, lateral and spin [1/m].
    """
    radius = math.sqrt(product)
    # By symmetry, only positive longitudinal creepage and positive spin are tabulated.
    mirror_x, mirror_y = math.copysign(1.0, creepage[0]), math.copysign(1.0, creepage[2])
    sliding = abs(creepage[0]) + abs(creepage[1])
    spinning = abs(creepage[2]) * radius * spin_arm(math.sqrt(aspect))
    total = sliding + spinning
    if total == 0:
        return ZERO
    size = total / (total + HALF_SATURATION * limit / (SHEAR_MODULUS * product))
    i, along_i = cell(0.5 + 0.5 * math.log(aspect) / math.log(MOST_ASPECT), NODES[0])
    j, along_j = cell(size, NODES[1])
    k, along_k = cell(spinning / total, NODES[2])
    m, along_m = cell(0.5 + 0.5 * mirror_y * creepage[1] / sliding if sliding else 0.5, NODES[3])
    forces = ZERO
    for corner in range(16):
        di, dj, dk, dm = corner >> 3, corner >> 2 & 1, corner >> 1 & 1, corner & 1
        weight = abs(1 - di - along_i) * abs(1 - dj - along_j) * abs(1 - dk - along_k) * abs(1 - dm - along_m)
        node = table[i + di, j + dj, k + dk, m + dm]
        forces = add_scaled(forces, (node[0], node[1], node[2]), weight)
    # Interpolation must not carry the force past the friction limit.
    factor = limit / max(1 / size, math.sqrt(forces[0] * forces[0] + forces[1] * forces[1]))
    return mirror_x * factor * forces[0], mirror_y * factor * forces[1], mirror_y * factor * radius * forces[2]


@subroutine
def cell(share: float, nodes: int) -> tuple[int, float]:
    """The node below a place that is `share` of the way along an axis, and how far it is on to the next."""
    place = clamp(share, 0.0, 1 - 1e-12) * (nodes - 1)
    return int(place), place - int(place)

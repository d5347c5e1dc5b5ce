"""How finely a train must be stepped. Springs are explicit, so the stiffest one on the lightest part decides."""

import math

import numpy as np

from cabtime_core.errors import InputError
from cabtime_core.rail.train import Train
from cabtime_core.units import STEP, Floats
from cabtime_sim.compiled import Record, Records
from cabtime_sim.rail.springs import NO_LEAF

# With one, the step's own error would lower the critical speed by a few per cent.
FEWEST_SUBSTEPS, MOST_SUBSTEPS = 2, 16

# A part's rate [rad/s] times its step. The method fails at 2, and the parts that it is joined to can double the rate.
MOST_PHASE = 0.7


def count_substeps(train: Train, parts: Records, springs: Records, leaves: Records) -> int:
    # For each part: stiffness and damping, over mass or inertia, in each of its six motions.
    rates = np.zeros((len(parts), 2, 6))
    for spring in springs:
        along_axes = _spring(spring) if spring.leaf == NO_LEAF else _leaf(leaves[spring.leaf])
        for part, arm in ((spring.frame, spring.seat), (spring.other, spring.point)):
            rates[part] += _on_part(parts[part], arm, along_axes)
    needed = np.maximum(np.sqrt(rates[:, 0]), rates[:, 1]).max(axis=1) * STEP / MOST_PHASE
    for part, count in zip(train.parts_in_3d, needed, strict=True):
        # PyBullet steps a body once.
        if count > (1 if part.kind == "body" else MOST_SUBSTEPS):
            cause = f"the springs, dampers or stops on its {part.kind} are too stiff for that part's mass and inertia"
            raise InputError(train.id, f"vehicles.{train.names[part.place]}", cause, "Soften them; check their units.")
    return max(FEWEST_SUBSTEPS, math.ceil(needed.max()))


def _spring(spring: Record) -> Floats:
    return np.array([spring.stiffness + spring.stop_stiffness, spring.damping])


def _leaf(leaf: Record) -> Floats:
    count, weight, friction = leaf.points, leaf.memory[2], leaf.frictions.max()
    rubbing = np.array([leaf.link_friction * weight] * 2 + [friction])
    curve = (np.diff(leaf.forces[:count]) / np.diff(leaf.deflections[:count])).max()
    elastic = np.array([*(2 * weight / leaf.pendulum + leaf.guard_stiffness), curve])
    if leaf.viscous_speed:
        return np.array([elastic, rubbing / leaf.viscous_speed])
    slip = np.array([leaf.link_slip, leaf.link_slip, min(leaf.loading, leaf.unloading)])
    return np.array([elastic + 2 * rubbing / slip, np.zeros(3)])


def _on_part(part: Record, arm: Floats, along_axes: Floats) -> Floats:
    levers = np.cross(arm, np.eye(3))
    return np.hstack([along_axes / part.mass, along_axes @ levers**2 / part.inertia])

"""A leaf spring with friction between its leaves, hung on links (Verheul, after the UMTRI model of SAE 800905).

The force approaches the loading or the unloading envelope, by the direction in which the spring moves:

    F = F_env + (F_prev − F_env) · exp(−|travel| / β),    F_env = F_k(δ) ± F_c(δ)

The links swing as pendulums, so their stiffness and friction grow with the load. Their friction follows the same law.
"""

import math
from typing import Any

import numpy as np

from cabtime_core.rail.suspension import MOST_CURVE_POINTS, LeafSprings
from cabtime_core.units import KN, MM
from cabtime_sim.compiled import REAL, VECTOR, WHOLE, Record, record, subroutine
from cabtime_sim.vectors import Vec, clamp, store

CURVE, PAIR = f"{MOST_CURVE_POINTS}f8", "2f8"

LEAF = record(
    points=WHOLE,
    deflections=CURVE,
    forces=CURVE,
    frictions=CURVE,
    loading=REAL,
    unloading=REAL,
    viscous_speed=REAL,  # zero for hysteresis
    length=REAL,
    pendulum=PAIR,  # along and across
    touch=PAIR,
    guard=PAIR,
    guard_stiffness=REAL,
    link_friction=REAL,
    guard_friction=REAL,
    link_slip=REAL,
    rest=REAL,  # its deflection under the vehicle's weight
    previous=VECTOR,  # the axle box's displacement
    memory=VECTOR,  # the links' two frictions, and the vertical force
)


def leaf_at_rest(springs: LeafSprings, weight: float) -> dict[str, Any]:
    """The fields of a spring that carries `weight` [N], with its friction relaxed."""
    deflections, forces = np.multiply(springs.deflection_mm, MM), np.multiply(springs.force_kn, KN)
    beyond = max(weight - forces[-1], 0) * (deflections[-1] - deflections[-2]) / (forces[-1] - forces[-2])
    padding, links = (0, MOST_CURVE_POINTS - len(forces)), (springs.along, springs.across)
    return {
        "points": len(forces),
        "deflections": np.pad(deflections, padding),
        "forces": np.pad(forces, padding),
        "frictions": np.pad(np.multiply(springs.friction_kn, KN), padding),
        "loading": springs.loading_mm * MM,
        "unloading": springs.unloading_mm * MM,
        "viscous_speed": springs.viscous_speed_m_s if springs.model == "viscous" else 0.0,
        "length": springs.length_m,
        "pendulum": [link.pendulum_m for link in links],
        "touch": [link.touch_mm * MM for link in links],
        "guard": [link.guard_mm * MM for link in links],
        "guard_stiffness": springs.guard_stiffness_kn_m * KN,
        "link_friction": springs.link_friction,
        "guard_friction": springs.guard_friction,
        "link_slip": springs.link_slip_mm * MM,
        "rest": np.interp(weight, forces, deflections) + beyond,
        "memory": (0.0, 0.0, weight),
    }


@subroutine
def leaf_forces(leaf: Record, moved: Vec, velocity: Vec, yaw: float) -> tuple[Vec, float]:
    """The force and the yaw torque on an axle box that has `moved` from rest, and turned by `yaw`, under the body."""
    elastic, friction = _envelopes(leaf, leaf.rest + moved[2])
    travel = moved[2] - leaf.previous[2]
    approach = leaf.loading if travel > 0 else leaf.unloading
    leaf.memory[2] = max(_rubbing(leaf, leaf.memory[2], elastic, friction, travel, velocity[2], approach), 0.0)
    weight = leaf.memory[2]

    # Each end hangs on its own links, with half the weight; one force at the middle would lose their yaw torque.
    half = leaf.length / 2
    front, rear = _swing(leaf, 1, moved[1] + yaw * half), _swing(leaf, 1, moved[1] - yaw * half)
    along = weight * _swing(leaf, 0, moved[0]) + _guard_and_friction(leaf, 0, moved[0], velocity[0])
    across = weight * (front + rear) / 2 + _guard_and_friction(leaf, 1, moved[1], velocity[1])
    store(leaf.previous, moved)
    return (-along, -across, -weight), -weight * (front - rear) / 2 * half


@subroutine
def beyond(value: float, limit: float) -> float:
    """How far `value` is outside ±`limit`."""
    return value - clamp(value, -limit, limit)


@subroutine
def _envelopes(leaf: Record, deflection: float) -> tuple[float, float]:
    """F_k and F_c, which run straight between their points, and on past the last."""
    at = 1
    while at < leaf.points - 1 and deflection > leaf.deflections[at]:
        at += 1
    share = (deflection - leaf.deflections[at - 1]) / (leaf.deflections[at] - leaf.deflections[at - 1])
    return (
        leaf.forces[at - 1] + (leaf.forces[at] - leaf.forces[at - 1]) * share,
        leaf.frictions[at - 1] + (leaf.frictions[at] - leaf.frictions[at - 1]) * clamp(share, 0.0, 1.0),
    )


@subroutine
def _rubbing(
    leaf: Record, previous: float, middle: float, friction: float, travel: float, speed: float, approach: float
) -> float:
    if leaf.viscous_speed:
        return middle + friction * clamp(speed / leaf.viscous_speed, -1.0, 1.0)
    envelope = middle + math.copysign(friction, travel)
    return envelope + (previous - envelope) * math.exp(-abs(travel) / approach)


@subroutine
def _swing(leaf: Record, axis: int, moved: float) -> float:
    """The links' restoring force for each newton that hangs on them."""
    return (moved + beyond(moved, leaf.touch[axis])) / leaf.pendulum[axis]


@subroutine
def _guard_and_friction(leaf: Record, axis: int, moved: float, speed: float) -> float:
    guard = leaf.guard_stiffness * beyond(moved, leaf.guard[axis])
    friction = leaf.link_friction * leaf.memory[2] + leaf.guard_friction * abs(guard)
    travel = moved - leaf.previous[axis]
    leaf.memory[axis] = _rubbing(leaf, leaf.memory[axis], 0.0, friction, travel, speed, leaf.link_slip)
    return guard + leaf.memory[axis]

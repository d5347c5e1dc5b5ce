"""Wheels on Fiala tyres.

The tyre is a spring and damper along the ground's normal. Its tread deflects by u as it slides at v_s, and relaxes as
it rolls at v, so that slip is defined at standstill too and a parked truck holds still:

    du/dt = −v_s − |v| u / σ,    slip = u / σ

Fiala's brush law takes the force that linear stiffness would give, F₀ = C · slip, to the friction limit:

    F = μ F_z (1 − (1 − F₀ / (3 μ F_z))³),    up to F₀ = 3 μ F_z

It is applied to longitudinal and lateral slip together, which keeps the force inside the friction circle.

Inflation and blowout follow Universal Mechanism's manual: the stiffnesses go as the pressure and the damping as its
root; a burst tyre runs on its rim, four times as stiff, with great drag and next to no side force.
"""

import math
from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Triple
from cabtime_core.units import KN, STEP
from cabtime_sim.compiled import record
from cabtime_sim.forklift.terrain import Terrain, bump_at, surface_at, touch
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import add, cross, dot, length, scale, sub

# The rubber's damping over its stiffness [s]. Without it a stopped truck would rock on its tread for ever.
TREAD_RETARDATION = 0.006

# A wheel whose axis stands closer to the ground's normal than this sine lies on its side, and does not roll.
LYING_FLAT = 0.1

SOFT_INFLATION = 0.3  # what the fault leaves of a tyre's pressure or stiffness
RIM_RADIUS, RIM_STIFFNESS, RIM_CORNERING = 0.78, 4.0, 0.05  # of the sound tyre's
RIM_DRAG = 0.3

WHEEL = record(
    "x y z radius width inertia stiffness damping slip_stiffness cornering_stiffness relaxation rolling"
    " friction steer spin angle stretch_along stretch_across load drive_torque brake_torque"
)


def build_wheels(truck: Forklift) -> Any:
    """In the order of `WHEELS`. `x` and `z` are the axle's place on the chassis, and `y` the hub's along the axle."""
    wheels = np.zeros(4, WHEEL)
    for pair, axle, x in ((wheels[:2], truck.front, 0.0), (wheels[2:], truck.rear, -truck.chassis.wheelbase_m)):
        pair["x"], pair["y"], pair["z"] = x, (axle.track_m / 2, -axle.track_m / 2), axle.tyre_radius_m
        pair["width"], pair["inertia"] = axle.tyre_width_m, axle.wheel_inertia_kg_m2
        pair["relaxation"] = axle.relaxation_length_m
    fit_tyres(wheels, truck)
    return wheels


def fit_tyres(wheels: Any, truck: Forklift, left_blown: bool = False, right_soft: bool = False) -> None:
    """The faults are those of the front tyres."""
    axles, shares = (truck.front, truck.front, truck.rear, truck.rear), (1, SOFT_INFLATION if right_soft else 1, 1, 1)
    for wheel, axle, share in zip(wheels, axles, shares, strict=True):
        inflation = axle.inflation * share
        wheel["radius"], wheel["stiffness"] = axle.tyre_radius_m, axle.vertical_stiffness_kn_m * KN * inflation
        wheel["damping"] = axle.vertical_damping_kn_s_m * KN * math.sqrt(inflation)
        wheel["slip_stiffness"] = axle.slip_stiffness_kn * KN * inflation
        wheel["cornering_stiffness"] = axle.cornering_stiffness_kn_rad * KN * inflation
        # The loss goes with the length of the footprint, and that with the root of the deflection.
        wheel["rolling"] = axle.rolling_resistance / math.sqrt(inflation)
    if left_blown:
        wheels["radius"][0] *= RIM_RADIUS
        wheels["stiffness"][0] *= RIM_STIFFNESS
        wheels["cornering_stiffness"][0] *= RIM_CORNERING
        wheels["rolling"][0] = RIM_DRAG


@kernel
def fiala_force(linear: float, limit: float) -> float:
    """The force [N] where stiffness alone would give `linear` [N] and friction allows `limit` [N]."""
    if linear >= 3 * limit:
        return limit
    return limit * (1 - (1 - linear / (3 * limit)) ** 3)


@kernel
def tread_force(wheel: Any, along: float, across: float) -> tuple[float, float]:
    """The ground's force [N] along and across a wheel whose contact point moves over it at these speeds [m/s]."""
    fading = abs(along) / wheel.relaxation
    rate_along = wheel.spin * wheel.radius - along - fading * wheel.stretch_along
    rate_across = -across - fading * wheel.stretch_across
    wheel.stretch_along += STEP * rate_along
    wheel.stretch_across += STEP * rate_across

    limit = wheel.friction * wheel.load
    spring_along, spring_across = wheel.slip_stiffness / wheel.relaxation, wheel.cornering_stiffness / wheel.relaxation
    elastic = math.hypot(spring_along * wheel.stretch_along, spring_across * wheel.stretch_across)
    if elastic > 3 * limit:  # The whole patch slides, and the tread stretches no further.
        wheel.stretch_along *= 3 * limit / elastic
        wheel.stretch_across *= 3 * limit / elastic

    linear_along = spring_along * (wheel.stretch_along + TREAD_RETARDATION * rate_along)
    linear_across = spring_across * (wheel.stretch_across + TREAD_RETARDATION * rate_across)
    linear = math.hypot(linear_along, linear_across)
    share = fiala_force(linear, limit) / linear if linear > 0 else 0.0
    return share * linear_along, share * linear_across


@kernel
def turn_wheel(wheel: Any, ground_force: float, ground_rolling: float) -> None:
    """Brake and rolling resistance are dry friction: they stop the wheel dead if they are strong enough."""
    free_spin = wheel.spin + STEP * (wheel.drive_torque - ground_force * wheel.radius) / wheel.inertia
    drag = STEP * (wheel.brake_torque + (wheel.rolling + ground_rolling) * wheel.load * wheel.radius) / wheel.inertia
    wheel.spin = math.copysign(max(abs(free_spin) - drag, 0.0), free_spin)
    wheel.angle += STEP * wheel.spin


@kernel
def roll(
    wheel: Any, terrain: Terrain, hub: Triple, axis: Triple, velocity: Triple, turning: Triple
) -> tuple[Triple, Triple]:
    """Steps a wheel whose hub has this place and motion. Returns the ground's force and its point."""
    friction, ground_rolling, roughness = surface_at(terrain.patches, hub[0], hub[1])
    wheel.friction = min(friction, surface_at(terrain.skies, hub[0], hub[1])[0])
    slope_x, slope_y, bump = scale(bump_at(terrain.field, hub[0], hub[1]), roughness)
    squash, normal, spoke = touch(terrain.faces, sub(hub, (0.0, 0.0, bump)), axis, wheel.radius, wheel.width)
    normal = sub(normal, (slope_x * normal[2], slope_y * normal[2], 0.0))
    normal = scale(normal, 1 / length(normal))
    motion = add(velocity, cross(turning, spoke))
    wheel.load = max(wheel.stiffness * squash - wheel.damping * dot(motion, normal), 0.0) if squash > 0 else 0.0

    force, along, forward = scale(normal, wheel.load), 0.0, cross(axis, normal)
    if length(forward) > LYING_FLAT:
        forward = scale(forward, 1 / length(forward))
        left = cross(normal, forward)
        along, across = tread_force(wheel, dot(motion, forward), dot(motion, left))
        force = add(force, add(scale(forward, along), scale(left, across)))
    turn_wheel(wheel, along, ground_rolling)
    return force, add(hub, spoke)

"""Wheels on Fiala tyres, over level ground.

The tyre is a vertical spring and damper under a thin disc. Its tread deflects by u as it slides at v_s, and relaxes as
it rolls at v, so that slip is defined at standstill too and a parked truck holds still:

    du/dt = −v_s − |v| u / σ,    slip = u / σ

Fiala's brush law takes the force that linear stiffness would give, F₀ = C · slip, to the friction limit:

    F = μ F_z (1 − (1 − F₀ / (3 μ F_z))³),    up to F₀ = 3 μ F_z

It is applied to longitudinal and lateral slip together, which keeps the force inside the friction circle.
"""

import math
from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Triple
from cabtime_core.units import KN, STEP
from cabtime_sim.forklift.vectors import cross, dot, plus, scaled
from cabtime_sim.kernel import kernel

# The rubber's damping over its stiffness [s]. Without it a stopped truck would rock on its tread for ever.
TREAD_RETARDATION = 0.006

# A wheel whose axis stands closer to the vertical than this cosine lies on its side, and the body carries the truck.
LYING_FLAT = 0.1

_PARAMETERS = "x y radius inertia stiffness damping slip_stiffness cornering_stiffness relaxation rolling friction"
_STATE = "spin angle stretch_along stretch_across load drive_torque brake_torque"
WHEEL = np.dtype([(name, float) for name in f"{_PARAMETERS} {_STATE}".split()])


def build_wheels(truck: Forklift, friction: float) -> Any:
    """In the order of `WHEELS`. `x` is the axle's place on the chassis, and `y` the hub's along the axle."""
    wheels = np.zeros(4, WHEEL)
    for pair, axle, x in ((wheels[:2], truck.front, 0.0), (wheels[2:], truck.rear, -truck.chassis.wheelbase_m)):
        pair["x"], pair["y"] = x, (axle.track_m / 2, -axle.track_m / 2)
        pair["radius"], pair["inertia"] = axle.tyre_radius_m, axle.wheel_inertia_kg_m2
        pair["stiffness"], pair["damping"] = axle.vertical_stiffness_kn_m * KN, axle.vertical_damping_kn_s_m * KN
        pair["slip_stiffness"] = axle.slip_stiffness_kn * KN
        pair["cornering_stiffness"] = axle.cornering_stiffness_kn_rad * KN
        pair["relaxation"], pair["rolling"] = axle.relaxation_length_m, axle.rolling_resistance
    wheels["friction"] = friction
    return wheels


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
def turn_wheel(wheel: Any, ground_force: float) -> None:
    """Brake and rolling resistance are dry friction: they stop the wheel dead if they are strong enough."""
    free_spin = wheel.spin + STEP * (wheel.drive_torque - ground_force * wheel.radius) / wheel.inertia
    drag = STEP * (wheel.brake_torque + wheel.rolling * wheel.load * wheel.radius) / wheel.inertia
    wheel.spin = math.copysign(max(abs(free_spin) - drag, 0.0), free_spin)
    wheel.angle += STEP * wheel.spin


@kernel
def roll(wheel: Any, hub: Triple, axis: Triple, velocity: Triple, turning: Triple) -> tuple[Triple, Triple]:
    """Steps a wheel whose hub has this place, velocity and angular velocity. Returns the ground's force, and where."""
    upright = math.hypot(axis[0], axis[1])
    if upright < LYING_FLAT:
        wheel.load = 0.0
        return (0.0, 0.0, 0.0), hub
    forward = axis[1] / upright, -axis[0] / upright, 0.0
    left = axis[0] / upright, axis[1] / upright, 0.0
    spoke = scaled(cross(axis, forward), wheel.radius)
    point, motion = plus(hub, spoke), plus(velocity, cross(turning, spoke))

    squash = -point[2]
    wheel.load = max(wheel.stiffness * squash - wheel.damping * motion[2], 0.0) if squash > 0 else 0.0
    along, across = tread_force(wheel, dot(motion, forward), dot(motion, left))
    turn_wheel(wheel, along)
    force = plus(scaled(forward, along), scaled(left, across))
    return (force[0], force[1], wheel.load), (point[0], point[1], 0.0)

"""Grip between a vehicle's wheels and the rails, after Universal Mechanism's manual and Polach (Wear 258, 2005):

    μ = μ₀ ((1 − A) exp(−B |slip|) + A)

In 1D all of a vehicle's wheels roll without creep until they ask for more than that, and then spin or slide as one.
"""

import math

from cabtime_core.units import GRAVITY
from cabtime_sim.compiled import Record, subroutine
from cabtime_sim.rail.train.vehicles import STANDING, TICK, towards_zero
from cabtime_sim.vectors import clamp

FAST_SLIDING = 0.4  # A

# In 3D, rims run this share faster or slower than their vehicle by creep and coning alone. The contact model has that.
CREEP = 0.08

# The protection acts beyond this slip [m/s]. It takes the force away, and gives it back, at these rates [1/s].
TOLERATED_SLIP, DUMPING, RESTORING = 0.5, 6.0, 0.7


@subroutine
def sanded(friction: float) -> float:
    return 0.15 if friction < 0.1 else max(friction * (1.75 - 2.5 * friction), friction)


@subroutine
def grip(vehicle: Record, friction: float, fall: float) -> None:
    """Turns the forces at its rims into its `drive` and `friction`."""
    slipping = abs(vehicle.slip) > TOLERATED_SLIP
    vehicle.relief = clamp(vehicle.relief + (DUMPING if slipping else -RESTORING) * TICK, 0.0, vehicle.protected)
    vehicle.adhesion = _slipping(friction, fall, vehicle.slip)
    vehicle.drive = vehicle.effort * (1 - vehicle.relief)
    vehicle.friction = (vehicle.braking + vehicle.retarding) * (1 - vehicle.relief)
    if not vehicle.in_3d:
        _roll_or_slip(vehicle)
        return
    vehicle.slip, vehicle.rim_speed = 0.0, vehicle.speed
    for axle in range(0 if vehicle.derailed else vehicle.axles):
        slip = towards_zero(vehicle.rims[axle] - vehicle.speed, CREEP * abs(vehicle.speed) + STANDING)
        vehicle.adhesions[axle] = _slipping(friction, fall, slip)
        if abs(slip) > abs(vehicle.slip):
            vehicle.slip, vehicle.rim_speed = slip, vehicle.rims[axle]


@subroutine
def _slipping(friction: float, fall: float, slip: float) -> float:
    return friction * ((1 - FAST_SLIDING) * math.exp(-fall * abs(slip)) + FAST_SLIDING) if slip else friction


@subroutine
def _roll_or_slip(vehicle: Record) -> None:
    drive, hold, speed = vehicle.drive, vehicle.friction, vehicle.speed
    by_motors = abs(vehicle.effort) + vehicle.retarding > vehicle.braking
    most = vehicle.adhesion * vehicle.mass * GRAVITY * (vehicle.driven_share if by_motors else 1.0)
    way = vehicle.slip
    if not way:
        asked = drive - math.copysign(hold, speed) if speed else towards_zero(drive, hold)
        way = towards_zero(asked, most)
    if way:
        rail, gain = math.copysign(most, way), TICK / vehicle.rotating
        vehicle.rim_speed = towards_zero(vehicle.rim_speed + (drive - rail) * gain, hold * gain)
        vehicle.slip = vehicle.rim_speed - speed
        if vehicle.slip * way > 0:
            vehicle.inertia = vehicle.mass - vehicle.liquid
            vehicle.drive, vehicle.friction = (0.0, most) if rail * speed < 0 else (rail, 0.0)
            return
    vehicle.slip, vehicle.rim_speed = 0.0, speed
    vehicle.inertia = vehicle.mass - vehicle.liquid + vehicle.rotating
    vehicle.friction = min(hold, most + abs(drive))

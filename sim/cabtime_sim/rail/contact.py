"""One contact between a wheel and its rail: where it is, and its normal and creep forces.

Vectors are in the axle's frame, which does not spin: x forward, y along the axle to the left, z up.
"""

import math
from typing import NamedTuple

from cabtime_core.units import Floats
from cabtime_sim.compiled import Record, subroutine
from cabtime_sim.rail.contact_table import Spot, spot
from cabtime_sim.rail.creep import creep_forces
from cabtime_sim.rail.hertz import SHEAR_MODULUS
from cabtime_sim.rail.track import Rail
from cabtime_sim.vectors import ZERO, Quat, Vec, add, add_scaled, cross, dot, length, rotate, scale, unrotate

# The normal damping over the normal stiffness [s]: 100 kN·s/m at 500 MN/m, as is usual for wheel on rail.
DAMPING_TIME = 2e-4

# Creepage is slip over this speed [m/s] when the wheel rolls slower still. A braked train on 40‰ moves 1 mm an hour.
SLOWEST_ROLLING = 1e-3


class Touch(NamedTuple):
    """`normal` points into the wheel and `tangent` along the rail. `approach` [m] is negative while there is a gap."""

    spot: Spot
    approach: float
    arm: Vec
    normal: Vec
    tangent: Vec


class Load(NamedTuple):
    """The force and the spin moment on the wheel, at its present velocity.

    The dampings [N·s/m] say how the force falls as the contact point gains speed along the normal, and across it.
    """

    force: Vec
    moment: float
    slip: Vec
    normal_damping: float
    slip_damping: float


@subroutine
def tape_circle(axle: Record, attitude: Quat, side: float, rail: Rail) -> tuple[float, float]:
    """Its lowest point [m]: outwards from the rail's gauge face, and above its top. `side` is 1 on the left, or −1."""
    _, y, z = rotate(attitude, (0.0, side * axle.half_spacing, -axle.radius))
    return side * (axle.y + y - rail.y), axle.z + z - rail.z


@subroutine
def touch(table: Floats, zone: int, axle: Record, attitude: Quat, side: float, rail: Rail, bend: Vec) -> Touch:
    """`attitude` is the axle's yaw and roll in the line's frame."""
    offset, height = tape_circle(axle, attitude, side, rail)
    found = spot(table, zone, offset, side * axle.roll, axle.yaw - rail.y_slope)
    cosine = 1 / math.sqrt(1 + found.slope * found.slope)
    sine = found.slope * cosine
    reach = side * (axle.half_spacing + found.place)

    # The rail's direction where it is touched, which on a yawed flange is well ahead of the axle.
    ahead = (side * found.radius * found.slope - reach) * axle.yaw
    drift = cross(bend, (ahead, rail.y, 0.0))
    along = 1.0, rail.y_slope + drift[1], rail.z_slope + drift[2]
    upwards = side * sine * along[1] - cosine * along[2], -side * sine, cosine
    normal = unrotate(attitude, scale(upwards, 1 / length(upwards)))
    tangent = unrotate(attitude, scale(along, 1 / length(along)))

    # A body of revolution touches on the radius that lies in one plane with its axis and the normal.
    radial = math.sqrt(normal[0] * normal[0] + normal[2] * normal[2])
    arm = -found.radius * normal[0] / radial, reach, -found.radius * normal[2] / radial
    return Touch(found, (found.height - height) * cosine, arm, normal, tangent)


@subroutine
def load(creep: Floats, at: Touch, velocity: Vec, spin: Vec, friction: float, step: float) -> Load:
    """For a touch whose approach is positive. The elastic force is that at the end of a `step` [s]."""
    found, moving = at.spot, add(velocity, cross(spin, at.arm))
    parting = dot(moving, at.normal)
    stiffness = 1.5 * found.stiffness * math.sqrt(at.approach)
    damping = stiffness * (DAMPING_TIME + step)
    pressing = stiffness * at.approach / 1.5 - damping * parting
    if pressing <= 0:
        return Load(ZERO, 0.0, ZERO, 0.0, 0.0)

    rolling = (dot(velocity, at.tangent) + spin[1] * found.radius) / 2
    speed = max(abs(rolling), SLOWEST_ROLLING)
    forward = scale(at.tangent, math.copysign(1.0, rolling))
    sideways = cross(at.normal, forward)
    slip = add_scaled(moving, at.normal, -parting)
    creepage = dot(slip, forward) / speed, dot(slip, sideways) / speed, dot(spin, at.normal) / speed
    product, limit = found.spread * at.approach, friction * pressing
    along, across, moment = creep_forces(creep, found.aspect, product, limit, creepage)

    # No less than force over slip, so that friction never turns the slip round within a step.
    sticking = SHEAR_MODULUS * product * found.creep_coefficient / speed
    slip_damping = limit / max(limit / sticking, length(slip))
    force = add_scaled(add_scaled(scale(at.normal, pressing), forward, along), sideways, across)
    return Load(force, moment, slip, damping, slip_damping)

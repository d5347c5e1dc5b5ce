"""A wheelset with six degrees of freedom, held up and steered by its contacts alone.

Its place is measured in the line's frame, which moves along with it; its velocities are absolute. The contacts are far
too stiff for an explicit step, and infinitely so at rest, so they are linearly implicit:

    (M + h · Σ Jᵀ D J) Δu = h · f

where J gives a contact point's velocity from the wheelset's, u, and D holds that contact's dampings.
"""

import math
from typing import NamedTuple

from cabtime_core.units import GRAVITY, Floats
from cabtime_sim.compiled import REAL, VECTOR, WHOLE, Record, Records, record, subroutine
from cabtime_sim.rail.contact import load, touch
from cabtime_sim.rail.linear import BRAKE, CHANGE, add_damper, add_load, clear, solve
from cabtime_sim.rail.track import Section
from cabtime_sim.vectors import (
    LEFT,
    ZERO,
    Quat,
    Vec,
    add,
    add_scaled,
    clamp,
    compose,
    cross,
    dot,
    from_angles,
    quat,
    rotate,
    scale,
    store,
    store_quat,
    sub,
    unrotate,
    vec,
)

AXLE = record(
    part=WHOLE,
    frame=WHOLE,  # the part that bears the reaction of motor and brake; its own, for a lone wheelset
    car=WHOLE,
    number=WHOLE,  # in its car
    table=WHOLE,
    radius=REAL,
    half_spacing=REAL,
    wheel_load=REAL,  # at rest, on level track
    distance=REAL,
    y=REAL,
    z=REAL,
    shift=REAL,  # y, from the middle between the rails as they lie
    yaw=REAL,
    roll=REAL,
    velocity=VECTOR,  # in the line's frame
    spin=VECTOR,  # in the axle's frame
    torque=REAL,  # of motor and brake together
)

# Each axle has four: left tread, left flange, right tread, right flange. Vectors are in the axle's frame.
PATCH = record(place=REAL, arm=VECTOR, normal=VECTOR, force=VECTOR, slip=VECTOR, normal_damping=REAL, slip_damping=REAL)


class Grip(NamedTuple):
    """What contacts are worked out from: one wheel's `contact_table`, a `creep_table`, and the friction."""

    table: Floats
    creep: Floats
    friction: float


@subroutine
def attitude_of(axle: Record) -> Quat:
    return from_angles(axle.yaw, 0.0, axle.roll)


@subroutine
def publish(axle: Record, part: Record, section: Section) -> None:
    """Copies the wheelset into the world's axes, for the springs and the scene."""
    axle.shift = axle.y - (section.left.y + section.right.y) / 2
    orientation = compose(section.orientation, attitude_of(axle))
    store(part.position, add(section.origin, rotate(section.orientation, (0.0, axle.y, axle.z))))
    store_quat(part.orientation, orientation)
    store(part.velocity, rotate(section.orientation, vec(axle.velocity)))
    store(part.spin, rotate(orientation, vec(axle.spin)))


@subroutine
def accelerate(
    axle: Record,
    part: Record,
    patches: Records,
    section: Section,
    grip: Grip,
    torques: tuple[float, float, float],
    system: Floats,
    step: float,
) -> None:
    """Steps the velocities. `torques` are the motor's and the most that the brake holds, then the spin of its frame."""
    motor, most_brake, frame_spin = torques
    attitude, orientation = attitude_of(axle), quat(part.orientation)
    velocity, spin = unrotate(attitude, vec(axle.velocity)), vec(axle.spin)
    turning = unrotate(attitude, scale(section.bend, _speed_along(axle, section.bend)))
    weighed = part.force[0], part.force[1], part.force[2] - part.mass * GRAVITY
    force = add_scaled(unrotate(orientation, weighed), cross(turning, velocity), -part.mass)
    momentum = part.inertia[0] * spin[0], part.inertia[1] * spin[1], part.inertia[2] * spin[2]
    torque = sub(unrotate(orientation, vec(part.torque)), cross((spin[0], turning[1], spin[2]), momentum))

    clear(system, part.mass, vec(part.inertia))
    add_load(system, force, add_scaled(torque, LEFT, motor), step)
    _add_contacts(axle, patches, section, grip, attitude, velocity, system, step)
    solve(system)

    # The brake gives just the impulse that stops the wheels within this step, if it can.
    impulse = (frame_spin - spin[1] - system[4, CHANGE]) / system[4, BRAKE]
    impulse = clamp(impulse, -most_brake * step, most_brake * step)
    axle.torque = motor + impulse / step
    gain = add_scaled(vec(system[:3, CHANGE]), vec(system[:3, BRAKE]), impulse)
    spin_gain = add_scaled(vec(system[3:, CHANGE]), vec(system[3:, BRAKE]), impulse)
    store(axle.velocity, add(vec(axle.velocity), rotate(attitude, gain)))
    store(axle.spin, add(spin, spin_gain))
    for at in range(len(patches)):
        _settle(patches[at], add(gain, cross(spin_gain, vec(patches[at].arm))))


@subroutine
def move(axle: Record, part: Record, bend: Vec, step: float) -> None:
    """Steps the place, at the new velocities."""
    speed = _speed_along(axle, bend)
    relative = sub(vec(axle.spin), unrotate(attitude_of(axle), scale(bend, speed)))
    axle.distance += speed * step
    axle.y, axle.z = (
        axle.y + (axle.velocity[1] + speed * bend[0] * axle.z) * step,
        axle.z + (axle.velocity[2] - speed * bend[0] * axle.y) * step,
    )
    axle.yaw += relative[2] / math.cos(axle.roll) * step
    axle.roll += relative[0] * step
    part.rolled += relative[1] * step


@subroutine
def _speed_along(axle: Record, bend: Vec) -> float:
    """How fast its distance grows; on the outside of a curve, the wheelset itself goes further."""
    return axle.velocity[0] / (1 + bend[1] * axle.z - bend[2] * axle.y)


@subroutine
def _add_contacts(
    axle: Record,
    patches: Records,
    section: Section,
    grip: Grip,
    attitude: Quat,
    velocity: Vec,
    system: Floats,
    step: float,
) -> None:
    for at in range(len(patches)):
        patch = patches[at]
        side, rail = (1.0, section.left) if at < 2 else (-1.0, section.right)
        touching = touch(grip.table, at % 2, axle, attitude, side, rail, section.bend)
        patch.place, patch.normal_damping, patch.slip_damping = touching.spot.place, 0.0, 0.0
        store(patch.force, ZERO)
        if touching.approach > 0:
            loaded = load(grip.creep, touching, velocity, vec(axle.spin), grip.friction, step)
            arm, normal, tangent = touching.arm, touching.normal, touching.tangent
            add_load(system, loaded.force, add_scaled(cross(arm, loaded.force), normal, loaded.moment), step)
            add_damper(system, arm, normal, loaded.normal_damping * step)
            add_damper(system, arm, tangent, loaded.slip_damping * step)
            add_damper(system, arm, cross(normal, tangent), loaded.slip_damping * step)
            patch.normal_damping, patch.slip_damping = loaded.normal_damping, loaded.slip_damping
            store(patch.arm, arm)
            store(patch.normal, normal)
            store(patch.force, loaded.force)
            store(patch.slip, loaded.slip)


@subroutine
def _settle(patch: Record, gain: Vec) -> None:
    """Makes its force the one that did act, now that the contact point's `gain` in velocity is known."""
    parting = dot(gain, vec(patch.normal))
    force = add_scaled(vec(patch.force), gain, -patch.slip_damping)
    store(patch.force, add_scaled(force, vec(patch.normal), (patch.slip_damping - patch.normal_damping) * parting))

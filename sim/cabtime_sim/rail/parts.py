"""Rigid parts in the world's axes. PyBullet carries the bodies, and the kernel steps the bogie frames."""

from cabtime_core.units import GRAVITY, Floats
from cabtime_sim.compiled import QUATERNION, REAL, VECTOR, WHOLE, Record, record, subroutine
from cabtime_sim.vectors import (
    Vec,
    add,
    add_scaled,
    compose,
    cross,
    quat,
    rotate,
    store,
    store_quat,
    sub,
    turned_by,
    unrotate,
    vec,
)

# In place of a carrier's index: the kernel steps the part, as a free body or as a wheelset.
FREE, ON_RAILS = -1, -2

PART = record(
    mass=REAL,
    inertia=VECTOR,
    origin=VECTOR,  # of its recorded pose, from its centre of mass
    position=VECTOR,  # of its centre of mass
    orientation=QUATERNION,  # a wheelset's does not spin
    velocity=VECTOR,
    spin=VECTOR,
    rolled=REAL,  # a wheelset's angle about its axle
    force=VECTOR,  # gathered afresh in each step, without its weight
    torque=VECTOR,
    push=VECTOR,  # held on it from outside, as by a rig
    twist=VECTOR,
    carrier=WHOLE,  # the PyBullet body that it is fixed to, and its place on that
    offset=VECTOR,
    turn=QUATERNION,
)

# The columns of a carrier's row. PyBullet writes its motion, and the kernel the load on it.
POSITION, ORIENTATION, VELOCITY, SPIN, FORCE, TORQUE, CARRIER_COLUMNS = 0, 3, 7, 10, 13, 16, 19


@subroutine
def point_of(part: Record, local: Vec) -> Vec:
    return add(vec(part.position), rotate(quat(part.orientation), local))


@subroutine
def velocity_at(part: Record, point: Vec) -> Vec:
    return add(vec(part.velocity), cross(vec(part.spin), sub(point, vec(part.position))))


@subroutine
def apply(part: Record, force: Vec, point: Vec, torque: Vec) -> None:
    store(part.force, add(vec(part.force), force))
    store(part.torque, add(add(vec(part.torque), torque), cross(sub(point, vec(part.position)), force)))


@subroutine
def step_free(part: Record, step: float) -> None:
    """Newton's and Euler's equations, by the semi-implicit Euler method."""
    orientation, inertia = quat(part.orientation), vec(part.inertia)
    spin = unrotate(orientation, vec(part.spin))
    momentum = inertia[0] * spin[0], inertia[1] * spin[1], inertia[2] * spin[2]
    torque = sub(unrotate(orientation, vec(part.torque)), cross(spin, momentum))
    gain = torque[0] / inertia[0], torque[1] / inertia[1], torque[2] / inertia[2]
    x, y, z = rotate(orientation, add_scaled(spin, gain, step))
    store(part.spin, (x, y, z))
    store(part.velocity, add_scaled(vec(part.velocity), vec(part.force), step / part.mass))
    part.velocity[2] -= GRAVITY * step
    store(part.position, add_scaled(vec(part.position), vec(part.velocity), step))
    store_quat(part.orientation, turned_by(orientation, (x * step, y * step, z * step)))


@subroutine
def follow_carrier(part: Record, carrier: Floats, since: float) -> None:
    """Puts the part where its carrier will be, `since` seconds after PyBullet's last step."""
    velocity, spin = vec(carrier[VELOCITY:]), vec(carrier[SPIN:])
    orientation = turned_by(quat(carrier[ORIENTATION:]), (spin[0] * since, spin[1] * since, spin[2] * since))
    arm = rotate(orientation, vec(part.offset))
    store(part.position, add_scaled(add(vec(carrier[POSITION:]), arm), velocity, since))
    store_quat(part.orientation, compose(orientation, quat(part.turn)))
    store(part.velocity, add(velocity, cross(spin, arm)))
    store(part.spin, spin)


@subroutine
def load_carrier(part: Record, carrier: Floats, share: float) -> None:
    """Hands on a `share` of the load on the part."""
    arm = rotate(quat(carrier[ORIENTATION:]), vec(part.offset))
    torque = add(vec(part.torque), cross(arm, vec(part.force)))
    store(carrier[FORCE:], add_scaled(vec(carrier[FORCE:]), vec(part.force), share))
    store(carrier[TORQUE:], add_scaled(vec(carrier[TORQUE:]), torque, share))

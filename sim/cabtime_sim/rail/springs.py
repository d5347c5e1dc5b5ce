"""What joins two parts: springs with dampers and stops.

Both parts take the force at one and the same point, so neither momentum nor angular momentum is made or lost.
"""

from cabtime_sim.compiled import REAL, VECTOR, WHOLE, Record, Records, record, subroutine
from cabtime_sim.rail.leaf import beyond, leaf_forces
from cabtime_sim.rail.parts import apply, point_of, velocity_at
from cabtime_sim.vectors import LEFT, ZERO, Vec, quat, rotate, scale, sub, unrotate, vec

NO_LEAF = -1

# It acts along the axes of `frame`, on a point of `other`. Points are measured from each part's centre of mass.
SPRING = record(
    frame=WHOLE,
    other=WHOLE,
    seat=VECTOR,
    point=VECTOR,
    preload=VECTOR,
    stiffness=VECTOR,
    damping=VECTOR,
    clearance=VECTOR,
    stop_stiffness=REAL,
    leaf=WHOLE,  # a leaf spring, which then acts instead
)


@subroutine
def apply_spring(spring: Record, frame: Record, other: Record, leaves: Records) -> None:
    axes, point = quat(frame.orientation), point_of(other, vec(spring.point))
    moved = sub(unrotate(axes, sub(point, vec(frame.position))), vec(spring.seat))
    velocity = unrotate(axes, sub(velocity_at(other, point), velocity_at(frame, point)))
    if spring.leaf == NO_LEAF:
        local = (
            _force(spring, 0, moved, velocity),
            _force(spring, 1, moved, velocity),
            _force(spring, 2, moved, velocity),
        )
        torque = ZERO
    else:
        axle = unrotate(axes, rotate(quat(other.orientation), LEFT))
        local, about_z = leaf_forces(leaves[spring.leaf], moved, velocity, -axle[0])
        torque = rotate(quat(other.orientation), (0.0, 0.0, about_z))
    force = rotate(axes, local)
    apply(other, force, point, torque)
    apply(frame, scale(force, -1.0), point, scale(torque, -1.0))


@subroutine
def _force(spring: Record, axis: int, moved: Vec, velocity: Vec) -> float:
    stop = spring.stop_stiffness * beyond(moved[axis], spring.clearance[axis])
    return spring.preload[axis] - spring.stiffness[axis] * moved[axis] - spring.damping[axis] * velocity[axis] - stop

"""A 3D vehicle's part in its train: where it is along the line, and the pulls that the train puts on it."""

from cabtime_sim.compiled import REAL, VECTOR, WHOLE, Record, record, subroutine
from cabtime_sim.rail.parts import apply, point_of, velocity_at
from cabtime_sim.rail.track import Spline, section_at
from cabtime_sim.vectors import FORWARD, ZERO, add_scaled, clamp, dot, length, quat, rotate, scale, store, sub, vec

# Of couplers and buffers, above the rails [m].
COUPLER_HEIGHT = 1.0

# A wreck's distance along the line changes by no more than this [m] a step, however far from the line it lies.
MOST_ADVANCE = 0.3

# This far [m] from the line, a wreck has torn its couplers, and the rest of the train can pass it.
CLEAR = 3.0

CAR = record(
    vehicle=WHOLE,  # its place in the train
    part=WHOLE,  # its first
    size=VECTOR,  # of its body, if it has one
    centre_height=REAL,  # of that box, above the centre of mass
    hitch=VECTOR,  # midway between its couplers, from the centre of mass
    front_pull=VECTOR,
    rear_pull=VECTOR,
    distance=REAL,  # of its middle
    derailed=WHOLE,
)


@subroutine
def locate(car: Record, vehicle: Record, first: Record, spline: Spline) -> None:
    """Tells the train its distance and speed. The distance is found from the last one, by one step of Newton's."""
    within = car.distance if spline.closed else clamp(car.distance, 0.0, spline.length)
    section, hitch = section_at(spline, within), point_of(first, vec(car.hitch))
    forward = rotate(section.orientation, FORWARD)
    distance = within + dot(sub(hitch, section.origin), forward)
    car.distance = vehicle.distance = clamp(distance, car.distance - MOST_ADVANCE, car.distance + MOST_ADVANCE)
    if car.derailed and length(sub(hitch, add_scaled(section.origin, forward, distance - within))) > CLEAR:
        vehicle.clear = 1
    vehicle.speed = dot(velocity_at(first, hitch), forward)


@subroutine
def aim_pulls(car: Record, vehicle: Record, spline: Spline) -> None:
    """Each coupler, and a buffer stop, acts along the line where it is."""
    pulls = vehicle.front_pull + min(vehicle.stop_force, 0.0), max(vehicle.stop_force, 0.0) - vehicle.rear_pull
    for end in range(2):
        along = ZERO
        if pulls[end]:
            along = rotate(section_at(spline, car.distance + (0.5 - end) * car.size[0]).orientation, FORWARD)
        store(car.rear_pull if end else car.front_pull, scale(along, pulls[end]))


@subroutine
def apply_pulls(car: Record, vehicle: Record, first: Record) -> None:
    hitch, forward = point_of(first, vec(car.hitch)), rotate(quat(first.orientation), FORWARD)
    apply(first, vec(car.front_pull), add_scaled(hitch, forward, car.size[0] / 2), ZERO)
    apply(first, vec(car.rear_pull), add_scaled(hitch, forward, -car.size[0] / 2), ZERO)
    apply(first, scale(forward, vehicle.outside), vec(first.position), ZERO)

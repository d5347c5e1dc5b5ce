"""One millisecond of a whole train: everything but what PyBullet does to the bodies afterwards."""

import math
from typing import NamedTuple

from cabtime_core.rail.derailment import NONE
from cabtime_core.units import STEP, Floats
from cabtime_sim.compiled import REAL, Record, Records, record, subroutine
from cabtime_sim.kernel import kernel
from cabtime_sim.rail.drive import air_drag, holding_acceleration, work_handles
from cabtime_sim.rail.gauging import clearance
from cabtime_sim.rail.parts import (
    FORCE,
    FREE,
    ON_RAILS,
    TORQUE,
    apply,
    follow_carrier,
    load_carrier,
    point_of,
    step_free,
)
from cabtime_sim.rail.safety import derailment, weigh
from cabtime_sim.rail.springs import apply_coupler, apply_spring
from cabtime_sim.rail.track import Spline, section_at
from cabtime_sim.rail.wheelset import Grip, accelerate, attitude_of, move, publish
from cabtime_sim.vectors import (
    FORWARD,
    LEFT,
    ZERO,
    clamp,
    compose,
    dot,
    quat,
    rotate,
    scale,
    store,
    store_quat,
    sub,
    vec,
)

# The acceleration is smoothed over this time [s], about as a passenger feels it.
ACCELERATION_LAG = 0.1
# A wreck's distance along the line changes by no more than this [m] a step, however far from the line it lies.
MOST_ADVANCE = 0.3

# The worst since the last sample, and the leading vehicle's acceleration.
READINGS = record(l_over_v=REAL, unloading=REAL, clearance=REAL, acceleration=REAL)


class Model(NamedTuple):
    """All the state of a train but PyBullet's. `cab` and `readings` hold one record each."""

    cars: Records
    parts: Records
    axles: Records
    wheels: Records  # (axle, left or right)
    patches: Records  # (axle, contact)
    springs: Records
    leaves: Records
    couplers: Records
    gates: Records
    cab: Records
    readings: Records
    carriers: Floats
    poses: Floats
    spline: Spline
    tables: Floats  # a contact table for each kind of wheel
    creep: Floats
    system: Floats
    friction: float
    substeps: int


@kernel
def step(model: Model) -> bool:
    """Reads the carriers' motion and writes the loads on them. True if a vehicle has just derailed."""
    for substep in range(model.substeps):
        _follow_carriers(model, substep * STEP / model.substeps)
        if substep == 0:
            _work_cars(model)
        _gather_forces(model)
        _move_parts(model, STEP / model.substeps)
    return _watch_wheels(model)


@kernel
def look(model: Model) -> tuple[float, float]:
    """Brings the parts and their poses up to date. Gives the distance and speed of the leading vehicle's middle."""
    _follow_carriers(model, 0.0)
    for at in range(len(model.parts)):
        part = model.parts[at]
        rolled = 0.0, math.sin(part.rolled / 2), 0.0, math.cos(part.rolled / 2)
        store(model.poses[at], point_of(part, vec(part.origin)))
        store_quat(model.poses[at, 3:], compose(quat(part.orientation), rolled))
    return _locate(model.cars[0], model.parts[0], model.spline)


@subroutine
def _follow_carriers(model: Model, since: float) -> None:
    for at in range(len(model.parts)):
        part = model.parts[at]
        if part.carrier >= 0:
            follow_carrier(part, model.carriers[part.carrier], since)


@subroutine
def _locate(car: Record, first: Record, spline: Spline) -> tuple[float, float]:
    """Its distance and speed along the line. The distance is found from the last one, by one step of Newton's."""
    within = car.distance if spline.closed else clamp(car.distance, 0.0, spline.length)
    section = section_at(spline, within)
    forward = rotate(section.orientation, FORWARD)
    distance = within + dot(sub(point_of(first, vec(first.origin)), section.origin), forward)
    return clamp(distance, car.distance - MOST_ADVANCE, car.distance + MOST_ADVANCE), dot(vec(first.velocity), forward)


@subroutine
def _work_cars(model: Model) -> None:
    cab, readings, before = model.cab[0], model.readings[0], model.cars[0].speed
    holding = holding_acceleration(cab, before, model.friction)
    for at in range(len(model.cars)):
        car = model.cars[at]
        car.distance, car.speed = _locate(car, model.parts[car.part], model.spline)
        work_handles(car, cab, holding)
        car.rim_speed = 0.0
        store(model.carriers[at, FORCE:], ZERO)
        store(model.carriers[at, TORQUE:], ZERO)
        if car.size[0]:
            _pass_gates(model, car)
    readings.acceleration += (model.cars[0].speed - before - readings.acceleration * STEP) / ACCELERATION_LAG


@subroutine
def _pass_gates(model: Model, car: Record) -> None:
    readings, lap = model.readings[0], model.spline.length
    for at in range(len(model.gates)):
        ahead = model.gates[at].distance - car.distance
        if model.spline.closed:
            ahead -= lap * math.floor(ahead / lap + 0.5)
        if abs(ahead) < car.size[0]:
            readings.clearance = min(readings.clearance, clearance(model.gates[at], car, model.parts[car.part]))


@subroutine
def _gather_forces(model: Model) -> None:
    parts = model.parts
    for at in range(len(parts)):
        store(parts[at].force, vec(parts[at].push))
        store(parts[at].torque, vec(parts[at].twist))
    for at in range(len(model.cars)):
        first = parts[model.cars[at].part]
        apply(first, rotate(quat(first.orientation), (air_drag(model.cars[at]), 0.0, 0.0)), vec(first.position), ZERO)
    for at in range(len(model.springs)):
        spring = model.springs[at]
        # Within a wreck, the springs are frozen.
        if parts[spring.frame].carrier < 0 or parts[spring.other].carrier < 0:
            apply_spring(spring, parts[spring.frame], parts[spring.other], model.leaves)
    for at in range(len(model.couplers)):
        coupler = model.couplers[at]
        apply_coupler(coupler, parts[coupler.ahead], parts[coupler.behind])


@subroutine
def _move_parts(model: Model, seconds: float) -> None:
    for at in range(len(model.axles)):
        if model.parts[model.axles[at].part].carrier == ON_RAILS:
            _move_axle(model, model.axles[at], model.patches[at], seconds)
    for at in range(len(model.parts)):
        part = model.parts[at]
        if part.carrier == FREE:
            step_free(part, seconds)
        elif part.carrier >= 0:
            load_carrier(part, model.carriers[part.carrier], seconds / STEP)


@subroutine
def _move_axle(model: Model, axle: Record, patches: Records, seconds: float) -> None:
    part, frame, car = model.parts[axle.part], model.parts[axle.frame], model.cars[axle.car]
    along_axle, lever, hung = rotate(quat(part.orientation), LEFT), axle.radius / car.axles, axle.frame != axle.part
    frame_spin = dot(vec(frame.spin), along_axle) if hung else 0.0
    torques = car.effort * lever, (car.braking + car.rolling_resistance) * lever, frame_spin
    section, grip = section_at(model.spline, axle.distance), Grip(model.tables[axle.table], model.creep, model.friction)
    accelerate(axle, part, patches, section, grip, torques, model.system, seconds)
    move(axle, part, section.bend, seconds)
    publish(axle, part, section_at(model.spline, axle.distance))
    car.rim_speed = max(car.rim_speed, abs(axle.spin[1]) * axle.radius)
    if hung:
        apply(frame, ZERO, vec(frame.position), scale(along_axle, -axle.torque))


@subroutine
def _watch_wheels(model: Model) -> bool:
    readings, any_derailed = model.readings[0], False
    for at in range(len(model.axles)):
        axle = model.axles[at]
        if model.parts[axle.part].carrier != ON_RAILS:
            continue
        attitude = attitude_of(axle)
        for side in range(2):
            wheel, tread, flange = model.wheels[at, side], model.patches[at, 2 * side], model.patches[at, 2 * side + 1]
            weigh(wheel, tread, flange, attitude, 1.0 - 2 * side, axle.wheel_load)
            readings.l_over_v = max(readings.l_over_v, wheel.l_over_v)
            readings.unloading = max(readings.unloading, min(1 - wheel.force[2] / axle.wheel_load, 1.0))
        mode = derailment(axle, attitude, section_at(model.spline, axle.distance), model.spline)
        if mode != NONE and model.cars[axle.car].derailed == NONE:
            model.cars[axle.car].derailed, any_derailed = mode, True
    return any_derailed

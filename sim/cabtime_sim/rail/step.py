"""One millisecond of the 3D vehicles: everything but what PyBullet does to the bodies afterwards."""

import math
from typing import NamedTuple

from cabtime_core.rail.derailment import NONE
from cabtime_core.units import STEP, Floats
from cabtime_sim.compiled import REAL, Record, Records, record, subroutine
from cabtime_sim.kernel import kernel
from cabtime_sim.rail.cars import aim_pulls, apply_pulls, locate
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
from cabtime_sim.rail.springs import apply_spring
from cabtime_sim.rail.track import Spline, section_at
from cabtime_sim.rail.wheelset import Grip, accelerate, attitude_of, move, publish
from cabtime_sim.vectors import LEFT, ZERO, compose, dot, put, quat, rotate, scale, store, store_quat, vec

# The worst since the last sample.
READINGS = record(l_over_v=REAL, unloading=REAL, clearance=REAL)


class Model(NamedTuple):
    """All the state of the 3D vehicles but PyBullet's. `vehicles` is the whole train's, and `readings` one record."""

    vehicles: Records
    cars: Records
    parts: Records
    axles: Records
    wheels: Records  # (axle, left or right)
    patches: Records  # (axle, contact)
    springs: Records
    leaves: Records
    gates: Records
    readings: Records
    carriers: Floats
    poses: Floats
    spline: Spline
    tables: Floats  # a contact table for each kind of wheel
    creep: Floats
    system: Floats
    substeps: int


@kernel
def step(model: Model) -> bool:
    """Reads the carriers' motion and writes the loads on them. True if a vehicle has just derailed."""
    for substep in range(model.substeps):
        if substep:
            _follow_carriers(model, substep * STEP / model.substeps)
        else:
            _start_cars(model)
        _gather_forces(model)
        _move_parts(model, STEP / model.substeps)
    return _watch_wheels(model)


@kernel
def follow(model: Model) -> None:
    """After PyBullet's step: moves the parts that it carries, and tells the train where its 3D vehicles are."""
    _follow_carriers(model, 0.0)
    for at in range(len(model.cars)):
        car = model.cars[at]
        locate(car, model.vehicles[car.vehicle], model.parts[car.part], model.spline)


@kernel
def look(model: Model, channels: Floats) -> None:
    """Brings the parts' poses up to date, and fills in the wheels' `channels`."""
    for at in range(len(model.parts)):
        part = model.parts[at]
        rolled = 0.0, math.sin(part.rolled / 2), 0.0, math.cos(part.rolled / 2)
        store(model.poses[at], point_of(part, vec(part.origin)))
        store_quat(model.poses[at, 3:], compose(quat(part.orientation), rolled))
    worst, axle = model.readings[0], model.axles[0]
    at = put(channels, 0, (worst.l_over_v, worst.unloading, worst.clearance, axle.shift, axle.yaw, axle.roll))
    for side in range(2):
        wheel, tread, flange = model.wheels[0, side], model.patches[0, 2 * side], model.patches[0, 2 * side + 1]
        at = put(channels, at, (tread.place, flange.place, _pressing(tread), _pressing(flange)))
        at = put(channels, put(channels, at, vec(wheel.force)), (wheel.l_over_v, wheel.wear))


@subroutine
def _pressing(patch: Record) -> float:
    return max(dot(vec(patch.force), vec(patch.normal)), 0.0)


@subroutine
def _follow_carriers(model: Model, since: float) -> None:
    for at in range(len(model.parts)):
        part = model.parts[at]
        if part.carrier >= 0:
            follow_carrier(part, model.carriers[part.carrier], since)


@subroutine
def _start_cars(model: Model) -> None:
    for at in range(len(model.cars)):
        car = model.cars[at]
        aim_pulls(car, model.vehicles[car.vehicle], model.spline)
        store(model.carriers[at, FORCE:], ZERO)
        store(model.carriers[at, TORQUE:], ZERO)
        if car.size[0]:
            _pass_gates(model, car)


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
        car = model.cars[at]
        apply_pulls(car, model.vehicles[car.vehicle], parts[car.part])
    for at in range(len(model.springs)):
        spring = model.springs[at]
        # Within a wreck, the springs are frozen.
        if parts[spring.frame].carrier < 0 or parts[spring.other].carrier < 0:
            apply_spring(spring, parts[spring.frame], parts[spring.other], model.leaves)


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
    vehicle = model.vehicles[car.vehicle]
    along_axle, lever, hung = rotate(quat(part.orientation), LEFT), axle.radius / vehicle.axles, axle.frame != axle.part
    frame_spin = dot(vec(frame.spin), along_axle) if hung else 0.0
    torques = vehicle.drive * lever, vehicle.friction * lever, frame_spin
    section = section_at(model.spline, axle.distance)
    grip = Grip(model.tables[axle.table], model.creep, vehicle.adhesions[axle.number])
    accelerate(axle, part, patches, section, grip, torques, model.system, seconds)
    move(axle, part, section.bend, seconds)
    publish(axle, part, section_at(model.spline, axle.distance))
    vehicle.rims[axle.number] = axle.spin[1] * axle.radius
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

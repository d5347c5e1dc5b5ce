"""One step of everything that PyBullet does not do: drive, tyres and hydraulics."""

import math
from typing import Any, NamedTuple

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Triple
from cabtime_core.units import STEP, Floats
from cabtime_sim.forklift.bodies import CARRIAGE, MAST, SIDE_SHIFT, STAGE, STEERING, combined
from cabtime_sim.forklift.diesel import build_engine, run_engine
from cabtime_sim.forklift.drive import build_drive, steer_and_limit
from cabtime_sim.forklift.electric import build_motors, run_motors
from cabtime_sim.forklift.hydraulics import Hydraulics, step_hydraulics
from cabtime_sim.forklift.terrain import Terrain
from cabtime_sim.forklift.tyres import build_wheels, roll
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import Quat, add, cross, dot, rotate, scale, sub

FRONT_WHEELS = 2


class Mechanics(NamedTuple):
    """Either `motors` or `engine` is empty. A step writes where each tyre presses, and each cylinder's effort."""

    centre_of_mass: Triple
    wheels: Any
    drive: Any
    motors: Any
    engine: Any
    tyre_points: Floats
    efforts: Floats


def build_mechanics(truck: Forklift) -> Mechanics:
    centre, wheels = combined(truck.chassis.masses.values()).centre_m, build_wheels(truck)
    results = np.zeros((len(wheels), 3)), np.zeros(SIDE_SHIFT + 1)
    return Mechanics(centre, wheels, build_drive(truck), build_motors(truck), build_engine(truck), *results)


@kernel
def step_truck(
    pose: tuple[Triple, Quat],
    motion: tuple[Triple, Triple],
    positions: Any,
    speeds: Any,
    steering_torque: float,
    mechanics: tuple[Any, ...],
    circuit: tuple[Any, ...],
    ground: tuple[Any, ...],
) -> tuple[Triple, Triple, tuple[float, ...]]:
    """Works from the motion of the chassis's centre of mass and of the joints.

    Returns the force and the torque at that centre, and each joint's effort. A force on the rear axle acts as the same
    force on the chassis does, together with its moment in the axle's joint.

    The models come as plain tuples, because Numba is slow to recognise named ones.
    """
    truck, hydraulics, terrain = Mechanics(*mechanics), Hydraulics(*circuit), Terrain(*ground)
    (position, orientation), (velocity, turning) = pose, motion
    drive, pump, left, right = truck.drive[0], hydraulics.supply[0], truck.wheels[0], truck.wheels[1]
    steer_and_limit(drive, positions[STEERING], positions[STAGE] + positions[CARRIAGE])
    for motors in truck.motors:
        run_motors(motors, drive, pump, left, right, steering_torque * speeds[STEERING])
    for engine in truck.engine:
        run_engine(engine, drive, pump, left, right)
    drive.energy_drawn += STEP * drive.supply_power
    left.brake_torque = right.brake_torque = drive.brake_torque

    total, torque, in_joint = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0
    joint_axis = rotate(orientation, (1.0, 0.0, 0.0) if drive.pivots else (0.0, 0.0, -1.0))
    for index, wheel in enumerate(truck.wheels):
        beam, axis, swinging = (0.0, 1.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 0.0)
        if index >= FRONT_WHEELS:
            beam, axis, swinging = _rear_axle(drive, wheel, positions[STEERING], speeds[STEERING])
        stub, swinging = rotate(orientation, scale(beam, wheel.y)), rotate(orientation, swinging)
        arm = add(rotate(orientation, sub((wheel.x, 0.0, wheel.z), truck.centre_of_mass)), stub)
        hub_velocity = add(velocity, add(cross(turning, arm), cross(swinging, stub)))
        hub, axis = add(position, arm), rotate(orientation, axis)
        force, point = roll(wheel, terrain, hub, axis, hub_velocity, add(turning, swinging))
        total, torque = add(total, force), add(torque, cross(sub(point, position), force))
        if index >= FRONT_WHEELS:
            in_joint += dot(joint_axis, cross(sub(point, sub(hub, stub)), force))
        for component in range(3):
            truck.tyre_points[index, component] = point[component]
    efforts = truck.efforts
    step_hydraulics(hydraulics, positions, speeds, efforts)
    return total, torque, (in_joint, efforts[MAST], efforts[STAGE], efforts[CARRIAGE], efforts[SIDE_SHIFT])


@kernel
def _rear_axle(drive: Any, wheel: Any, angle: float, rate: float) -> tuple[Triple, Triple, Triple]:
    """In the chassis's frame: the way the axle lies, the wheel's axis, and the axle's angular velocity."""
    if not drive.pivots:
        axis = math.sin(angle), math.cos(angle), 0.0
        return axis, axis, (0.0, 0.0, -rate)
    # Ackermann's condition: every wheel's axis passes through the centre of the turn.
    sin, cos = math.sin(drive.steer), math.cos(drive.steer)
    wheel.steer = math.atan2(drive.wheelbase * sin, drive.wheelbase * cos - wheel.y * sin)
    beam = 0.0, math.cos(angle), math.sin(angle)
    return beam, add(scale(beam, math.cos(wheel.steer)), (math.sin(wheel.steer), 0.0, 0.0)), (rate, 0.0, 0.0)

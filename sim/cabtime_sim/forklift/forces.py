"""One step of everything that PyBullet does not do: drive, tyres and hydraulics."""

import math
from typing import Any

from cabtime_core.geometry import Triple
from cabtime_core.units import Floats
from cabtime_sim.forklift.bodies import STEERING
from cabtime_sim.forklift.drive import drive_wheels
from cabtime_sim.forklift.hydraulics import Hydraulics, step_hydraulics
from cabtime_sim.forklift.tyres import roll
from cabtime_sim.forklift.vectors import Quaternion, cross, plus, rotated, scaled
from cabtime_sim.kernel import kernel

FRONT_WHEELS = 2


@kernel
def step_truck(
    pose: tuple[Triple, Quaternion],
    motion: tuple[Triple, Triple],
    positions: Any,
    speeds: Any,
    centre_of_mass: Triple,
    wheels: Any,
    drive: Any,
    circuit: tuple[Any, ...],
    tyre_forces: Floats,
    efforts: Floats,
) -> None:
    """From the motion of the chassis's centre of mass and of the joints, writes each tyre's force and its point of
    action, and each joint's effort. The circuit is a plain tuple because Numba is slow to recognise a named one."""
    (position, orientation), (velocity, turning) = pose, motion
    steer = positions[STEERING]
    drive_wheels(drive[0], wheels[0], wheels[1], steer)
    for index, wheel in enumerate(wheels):
        swivel, swivel_rate = (steer, speeds[STEERING]) if index >= FRONT_WHEELS else (0.0, 0.0)
        axis = rotated((math.sin(swivel), math.cos(swivel), 0.0), orientation)
        swivelling = rotated((0.0, 0.0, -swivel_rate), orientation)
        axle = rotated(plus((wheel.x, 0.0, wheel.radius), scaled(centre_of_mass, -1.0)), orientation)
        stub = scaled(axis, wheel.y)
        arm = plus(axle, stub)
        hub_velocity = plus(velocity, plus(cross(turning, arm), cross(swivelling, stub)))
        force, point = roll(wheel, plus(position, arm), axis, hub_velocity, plus(turning, swivelling))
        for component in range(3):
            tyre_forces[index, 0, component] = force[component]
            tyre_forces[index, 1, component] = point[component]
    step_hydraulics(Hydraulics(*circuit), positions, speeds, efforts)

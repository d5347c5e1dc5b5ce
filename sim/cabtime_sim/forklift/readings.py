"""The truck's channels and poses, in the order of its declaration. They are read every 5 ms, and so are compiled."""

import math
from typing import Any, NamedTuple

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.stability import support_polygon
from cabtime_core.units import Floats
from cabtime_sim.compiled import QUATERNION, REAL, VECTOR, WHOLE, Record, Records, record, records, subroutine
from cabtime_sim.forklift import bodies
from cabtime_sim.forklift.bodies import CARRIAGE, MAST, SIDE_SHIFT, STAGE, STEERING
from cabtime_sim.forklift.forces import FRONT_WHEELS, Mechanics
from cabtime_sim.forklift.hydraulics import Hydraulics
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import (
    ZERO,
    Quat,
    Vec,
    add,
    add_scaled,
    compose,
    from_angles,
    put,
    quat,
    rotate,
    scale,
    store,
    store_quat,
    sub,
    unrotate,
    vec,
)

LINK = record(
    mass=REAL, centre=VECTOR, parent=WHOLE, origin=VECTOR, axis=VECTOR, slides=WHOLE, place=VECTOR, turn=QUATERNION
)


class Frame(NamedTuple):
    """The chassis is the first of the `links`, and joint n moves link n + 1. `support` has the polygon's corners."""

    links: Records
    support: Floats


def build_frame(truck: Forklift) -> Frame:
    lumps = bodies.lumps(truck)
    rows = {part: {"mass": lump.mass_kg, "centre": lump.centre_m} for part, lump in lumps.items()}
    for kind, parent, child, origin, axis in bodies.joints(truck):
        rows[child] |= {"parent": [*lumps].index(parent), "origin": origin, "axis": axis, "slides": kind == "prismatic"}
    return Frame(records(LINK, [*rows.values()]), np.array(support_polygon(truck)))


@kernel
def read_truck(
    pose: tuple[Vec, Quat],
    motion: tuple[Vec, Vec],
    positions: Any,
    load: tuple[float, Vec],
    signals: tuple[float, float],
    frame: tuple[Any, ...],
    mechanics: tuple[Any, ...],
    circuit: tuple[Any, ...],
    channels: Floats,
    poses: Floats,
) -> None:
    """Fills the truck's `channels` and its parts' `poses`. The forks' height is that above a level floor.

    `load` is the mass and the centre of what is carried, and `signals` are what is asked of the horn and the lamps.
    """
    (links, support), truck = Frame(*frame), Mechanics(*mechanics)
    _place_links(links, pose, positions)
    at = put(channels, 0, _motion(truck.drive[0], links, motion, positions))
    at = _balance(channels, at, truck, links, support, load)
    _systems(channels, at, truck, Hydraulics(*circuit), signals)
    at = 0
    for link in (0, 1 + STEERING, 1 + MAST, 1 + STAGE, len(links) - 1):
        at = put(poses, at, vec(links[link].place) + quat(links[link].turn))
    for index, wheel in enumerate(truck.wheels):
        axle, height = (links[0], wheel.z) if index < FRONT_WHEELS else (links[1 + STEERING], 0.0)
        turn = compose(quat(axle.turn), from_angles(-wheel.steer, wheel.angle, 0.0))
        at = put(poses, at, _to_world(axle, (0.0, wheel.y, height)) + turn)


@subroutine
def _place_links(links: Records, pose: tuple[Vec, Quat], positions: Any) -> None:
    """From the pose of the chassis's centre of mass, which is what Bullet keeps, outward through the joints."""
    centre, orientation = pose
    store(links[0].place, sub(centre, rotate(orientation, vec(links[0].centre))))
    store_quat(links[0].turn, orientation)
    for joint in range(len(links) - 1):
        link, travel = links[joint + 1], positions[joint]
        parent, (slide, angle) = links[link.parent], (travel, 0.0) if link.slides else (0.0, travel)
        x, y, z = scale(vec(link.axis), math.sin(angle / 2))
        store(link.place, _to_world(parent, add_scaled(vec(link.origin), vec(link.axis), slide)))
        store_quat(link.turn, compose(quat(parent.turn), (x, y, z, math.cos(angle / 2))))


@subroutine
def _motion(drive: Record, links: Records, motion: tuple[Vec, Vec], joints: Any) -> tuple[float, ...]:
    velocity, turning = unrotate(quat(links[0].turn), motion[0]), unrotate(quat(links[0].turn), motion[1])
    speed = velocity[0] + turning[2] * links[0].centre[1]
    steer, rock = (drive.steer, joints[STEERING]) if drive.pivots else (joints[STEERING], 0.0)
    free, stage, shift = joints[CARRIAGE], joints[STAGE], joints[SIDE_SHIFT] if len(links) > 1 + SIDE_SHIFT else 0.0
    return speed, turning[2], steer, rock, joints[MAST], free, stage, free + stage, links[-1].place[2], shift


@subroutine
def _balance(
    values: Floats, at: int, truck: Mechanics, links: Records, support: Floats, load: tuple[float, Vec]
) -> int:
    """The tyres' centre of pressure is where weight and inertia together act."""
    mass, moment = load[0], scale(load[1], load[0])
    for link in links:
        mass, moment = mass + link.mass, add_scaled(moment, _to_world(link, vec(link.centre)), link.mass)
    centre = _to_local(links[0], scale(moment, 1 / mass))
    force, moment = 0.0, ZERO
    for index, wheel in enumerate(truck.wheels):
        force, moment = force + wheel.load, add_scaled(moment, vec(truck.tyre_points[index]), wheel.load)
        at = put(values, at, (wheel.load,))
    x, y, _ = _to_local(links[0], scale(moment, 1 / force)) if force else centre
    margin = _margin(support, x, y) if force else 0.0
    return put(values, at, (load[0], centre[0], centre[1], centre[2], x, y, margin))


@subroutine
def _systems(values: Floats, at: int, truck: Mechanics, hydraulics: Hydraulics, signals: tuple[float, float]) -> None:
    """SYSTEMS, then the drive's own channels, then the circuit's."""
    drive, power = truck.drive[0], 0.0
    for wheel in truck.wheels:
        power += wheel.drive_torque * wheel.spin
    live = truck.motors[0].charge > 0 if len(truck.motors) else not drive.flat_battery
    at = put(values, at, (power, hydraulics.supply[0].flow, drive.speed_limit, drive.supply_power, drive.energy_drawn))
    at = put(values, at, signals if live else (0.0, 0.0))
    for motors in truck.motors:
        at = put(values, at, (motors.charge,))
    for engine in truck.engine:
        at = put(values, at, (engine.speed, engine.fuel / engine.tank, engine.fuel_flow))
    for volume in hydraulics.volumes[:-1]:
        at = put(values, at, (volume.pressure,))
    for valve in hydraulics.valves:
        at = put(values, at, (valve.flow,))


@subroutine
def _margin(polygon: Floats, x: float, y: float) -> float:
    """How far [m] a point lies inside the nearest edge; negative outside."""
    least = math.inf
    for corner in range(len(polygon)):
        ax, ay, bx, by = polygon[corner - 1, 0], polygon[corner - 1, 1], polygon[corner, 0], polygon[corner, 1]
        least = min(least, ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / math.hypot(bx - ax, by - ay))
    return least


@subroutine
def _to_world(link: Record, point: Vec) -> Vec:
    return add(vec(link.place), rotate(quat(link.turn), point))


@subroutine
def _to_local(link: Record, point: Vec) -> Vec:
    return unrotate(quat(link.turn), sub(point, vec(link.place)))

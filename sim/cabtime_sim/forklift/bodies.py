"""The truck and its loads as PyBullet bodies."""

import math
from collections.abc import Iterable

import numpy as np

from cabtime_core.forklift import Forklift, Mass
from cabtime_core.yard import Piece
from cabtime_sim import urdf
from cabtime_sim.forklift.hydraulics import Linkage

# Bullet multiplies two bodies' values: wood on steel comes to 0.42, and wood on dry concrete to 0.56.
STEEL_FRICTION = 0.6

# The truck's joints, each moving the link of the same number. The chassis is the base.
STEERING, MAST, STAGE, CARRIAGE, SIDE_SHIFT = range(5)
CHASSIS = -1


def linkages(truck: Forklift) -> dict[str, Linkage]:
    mast, shift = truck.mast, truck.forks.side_shift
    back, forward = math.radians(mast.tilt_back_deg), math.radians(mast.tilt_forward_deg)
    return {
        "tilt": Linkage(MAST, mast.tilt_arm_m, -back, forward),
        "stage": Linkage(STAGE, 1.0, 0.0, mast.stage_lift_m),
        "free_lift": Linkage(CARRIAGE, 1 / mast.chain_ratio, 0.0, mast.free_lift_m),
    } | ({"side_shift": Linkage(SIDE_SHIFT, 1.0, -shift.travel_m, shift.travel_m)} if shift else {})


def end_stops(truck: Forklift) -> dict[int, tuple[float, float]]:
    swing = math.radians(truck.steering.pivot_stop_deg or truck.steering.lock_deg)
    return {STEERING: (-swing, swing)} | {joint: (low, high) for joint, _, low, high in linkages(truck).values()}


def combined(lumps: Iterable[Mass]) -> Mass:
    """One lump with the mass, centre and moments of several. Products of inertia are left out."""
    masses, centres, inertias = map(
        np.array, zip(*((m.mass_kg, m.centre_m, m.inertia_kg_m2) for m in lumps), strict=True)
    )
    centre = masses @ centres / masses.sum()
    spread = masses @ (centres - centre) ** 2
    inertia = inertias.sum(axis=0) + spread.sum() - spread
    # The whole may be beyond the limits of one lump.
    return Mass.model_construct(
        mass_kg=float(masses.sum()), centre_m=tuple(centre.tolist()), inertia_kg_m2=tuple(inertia.tolist())
    )


def lumps(truck: Forklift) -> dict[str, Mass]:
    """The base and the links, in order. A side shift's frame comes between the stage and the carriage."""
    shift = truck.forks.side_shift
    return {
        "chassis": combined(truck.chassis.masses.values()),
        "steering": truck.steering.axle,
        "mast": truck.mast.outer,
        "stage": truck.mast.stage,
        **({"frame": shift.frame} if shift else {}),
        "carriage": truck.forks.carriage,
    }


def joints(truck: Forklift) -> list[urdf.Joint]:
    (pivot_x, pivot_z), (heel_x, heel_z) = truck.mast.pivot_m, truck.forks.heel_m
    rear_axle, heel = (-truck.chassis.wheelbase_m, 0, truck.rear.tyre_radius_m), (heel_x - pivot_x, 0, heel_z - pivot_z)
    # A swivel's axis points down, because rear wheels swing to the right to turn the truck left.
    swing, left, up = (1, 0, 0) if truck.steering.pivots else (0, 0, -1), (0, 1, 0), (0, 0, 1)
    shifts = truck.forks.side_shift
    return [
        urdf.Joint("revolute", "chassis", "steering", rear_axle, swing),
        urdf.Joint("revolute", "chassis", "mast", (pivot_x, 0, pivot_z), left),
        urdf.Joint("prismatic", "mast", "stage", (0, 0, 0), up),
        urdf.Joint("prismatic", "stage", "frame" if shifts else "carriage", heel, up),
        *([urdf.Joint("prismatic", "frame", "carriage", (0, 0, 0), left)] if shifts else []),
    ]


def truck_urdf(truck: Forklift) -> str:
    solids, travel, masses = truck.solids(), end_stops(truck), lumps(truck).items()
    links = [urdf.link(part, m.mass_kg, m.centre_m, m.inertia_kg_m2, solids.get(part, ())) for part, m in masses]
    return urdf.robot(*links, *(urdf.joint(joint, travel[number]) for number, joint in enumerate(joints(truck))))


def piece_inertia(piece: Piece) -> list[float]:
    """That of the largest even block about its centre of mass that fits inside it."""
    offset = np.abs(np.subtract(piece.centre, (0, 0, piece.size[2] / 2)))
    squares = np.square(piece.size - 2 * offset)
    return (piece.mass / 12 * (squares.sum() - squares)).tolist()

"""The truck and its loads as PyBullet bodies."""

import math
from collections.abc import Iterable

import numpy as np

from cabtime_core.forklift import Forklift, Mass
from cabtime_core.yard import Load
from cabtime_sim import urdf
from cabtime_sim.forklift.hydraulics import Linkage

# The truck's links, each moved by the joint of the same number. The chassis is the base.
LINKS = ("steering", "mast", "stage", "carriage")
STEERING, MAST, STAGE, CARRIAGE = range(len(LINKS))
CHASSIS = -1


def linkages(truck: Forklift) -> dict[str, Linkage]:
    mast = truck.mast
    back, forward = math.radians(mast.tilt_back_deg), math.radians(mast.tilt_forward_deg)
    return {
        "tilt": Linkage(MAST, mast.tilt_arm_m, -back, forward),
        "stage": Linkage(STAGE, 1.0, 0.0, mast.stage_lift_m),
        "free_lift": Linkage(CARRIAGE, 1 / mast.chain_ratio, 0.0, mast.free_lift_m),
    }


def combined(lumps: Iterable[Mass]) -> Mass:
    """One lump with the mass, centre and moments of several. Products of inertia are left out."""
    masses, centres, inertias = map(
        np.array, zip(*((m.mass_kg, m.centre_m, m.inertia_kg_m2) for m in lumps), strict=True)
    )
    centre = masses @ centres / masses.sum()
    spread = masses @ (centres - centre) ** 2
    inertia = inertias.sum(axis=0) + spread.sum() - spread
    return Mass(mass_kg=masses.sum(), centre_m=centre.tolist(), inertia_kg_m2=inertia.tolist())


def truck_urdf(truck: Forklift) -> str:
    solids, travel = truck.solids(), {joint: (low, high) for joint, _, low, high in linkages(truck).values()}
    lumps = {
        "chassis": combined(truck.chassis.masses.values()),
        "steering": truck.steering.axle,
        "mast": truck.mast.outer,
        "stage": truck.mast.stage,
        "carriage": truck.forks.carriage,
    }
    links = [urdf.link(part, m.mass_kg, m.centre_m, m.inertia_kg_m2, solids.get(part, ())) for part, m in lumps.items()]
    (pivot_x, pivot_z), (heel_x, heel_z) = truck.mast.pivot_m, truck.forks.heel_m
    rear_axle = -truck.chassis.wheelbase_m, 0, truck.rear.tyre_radius_m
    lock, up = math.radians(truck.steering.lock_deg), (0, 0, 1)
    return urdf.robot(
        *links,
        # Its axis points down, because rear wheels swing to the right to turn the truck left.
        urdf.joint("revolute", "chassis", "steering", rear_axle, (0, 0, -1), (-lock, lock)),
        urdf.joint("revolute", "chassis", "mast", (pivot_x, 0, pivot_z), (0, 1, 0), travel[MAST]),
        urdf.joint("prismatic", "mast", "stage", (0, 0, 0), up, travel[STAGE]),
        urdf.joint("prismatic", "stage", "carriage", (heel_x - pivot_x, 0, heel_z - pivot_z), up, travel[CARRIAGE]),
    )


def load_centre(load: Load) -> tuple[float, float, float]:
    return 0.0, 0.0, load.size_m[2] / 2


def load_urdf(load: Load) -> str:
    """Pallet and goods are one body, of even density."""
    squares = np.square(load.size_m)
    inertia = load.mass_kg / 12 * (squares.sum() - squares)
    return urdf.robot(urdf.link("load", load.mass_kg, load_centre(load), inertia.tolist(), load.solids()))

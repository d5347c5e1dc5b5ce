"""Throws a truck about a small walled pen by random controls and faults, to show that the physics holds together."""

import math
from itertools import product
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from cabtime.lab.forklift.bench import SAMPLE, UNASSISTED, Bench, rated_load
from cabtime.lab.machines import adjusted
from cabtime.lab.report import Chart, Report
from cabtime_core.declaration import FAULT
from cabtime_core.errors import CabtimeError
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Box
from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.units import MM, Floats

PEN = 7.0  # m from the middle to each wall's face
START = 0.0, -4.2
WALL = 0.1, 12.0  # thickness and height [m]

# Beyond these, something has exploded or gone through. Falling from the top of a mast reaches 10 m/s.
FASTEST = 20.0  # m/s
DEEPEST = 0.05  # m

# Every other run starts with a charge across the pen for this long [s], forks rising and speed reductions off.
CHARGE = 3.5
CHANGE_EVERY = 0.2, 2.0  # s
# How often a fault, a brake or an interlock is allowed to come on.
SELDOM = 0.1


def random_runs(truck: Forklift, runs: int, seconds: float, first_seed: int = 0) -> Report:
    rows = [one_run(truck, seed, seconds) for seed in range(first_seed, first_seed + runs)]
    figures = {
        "runs": runs,
        "unsound": sum(not row["sound"] for row in rows),
        "collided": sum(row["collided"] for row in rows),
        "overturned": sum(row["overturned"] for row in rows),
        "fastest_m_s": max(row["fastest_m_s"] for row in rows),
        "deepest_mm": max(row["deepest_mm"] for row in rows),
        "rows": rows,
    }
    depths = {"": ([row["seed"] for row in rows], [row["deepest_mm"] for row in rows])}
    return Report(f"Random runs: {truck.title}", figures, [Chart("Seed", "Deepest overlap [mm]", depths, dots=True)])


def one_run(truck: Forklift, seed: int, seconds: float) -> dict[str, Any]:
    random, diverged = np.random.default_rng(seed), False
    if charging := seed % 2:
        truck = adjusted(truck, *UNASSISTED)
    with Bench(truck, seed, **_pen(truck, random)) as bench:
        try:
            if charging:
                bench.hold(CHARGE, parking_brake=0, direction=1, throttle=1, lift=random.uniform(0.1, 1))
            while (left := seconds - bench.now.time_s) > SAMPLE:
                bench.hold(min(random.uniform(*CHANGE_EVERY), left), None, **_controls(bench, random))
        except CabtimeError:
            diverged = True
    samples = bench.samples
    solids = truck.solids() | {piece.part: piece.solids for load in bench.yard.loads for piece in load.pieces()}
    corners = [_corners(samples, part, boxes) for part, boxes in solids.items()]
    fastest = (
        max(float(np.linalg.norm(np.diff(points.mean(axis=1), axis=0), axis=1).max(initial=0)) for points in corners)
        / SAMPLE
    )
    deepest = max(
        max(float(np.abs(points[..., :2]).max()) - PEN, float(-points[..., 2].min()), 0.0) for points in corners
    )
    touches = (contact for sample in samples for contact in sample.contacts if contact.body == MACHINE)
    return {
        "seed": seed,
        "sound": not diverged and fastest < FASTEST and deepest < DEEPEST,
        "collided": any(touch.other != FLOOR and not touch.other.startswith("load_") for touch in touches),
        "overturned": max(sample.machine.lean for sample in samples) > math.pi / 4,
        "fastest_m_s": fastest,
        "deepest_mm": deepest / MM,
    }


def _pen(truck: Forklift, random: np.random.Generator) -> dict[str, Any]:
    heading, reach = random.uniform(55, 125), PEN + WALL[0] / 2
    sides = (reach, 0, 90), (-reach, 0, 90), (0, reach, 0), (0, -reach, 0)
    mass = random.uniform(0.1, 1.3) * truck.capacity_kg
    return {
        "start": {"at_m": START, "heading_deg": heading},
        "roughness": "C",
        "props": [
            {"kind": "fence", "at_m": (x, y), "heading_deg": turned, "size_m": (2 * PEN + 1, *WALL)}
            for x, y, turned in sides
        ],
        "slabs": [
            {"kind": "ramp", "at_m": (4.5, 2), "size_m": (5, 2.5), "height_m": (0, 0.75), "heading_deg": 90},
            {"kind": "kerb", "at_m": (-4, 0), "size_m": (0.3, 8), "height_m": 0.09},
            {"kind": "debris", "at_m": (0, 3.3), "size_m": (3, 0.15), "height_m": 0.04},
        ],
        "patches": [{"surface": "icy", "at_m": (-2, 1), "size_m": (3, 3)}],
        "racking": [{"name": "row", "at_m": (-1.5, 6.2), "bays": 1}],
        "loads": [rated_load(truck, mass, START, heading)] if random.random() < 0.7 else [],
    }


def _controls(bench: Bench, random: np.random.Generator) -> dict[str, float]:
    """Each anywhere in its travel, but with the odds on moving."""
    controls = {
        control.name: control.limit(random.uniform(control.low, control.high))
        for control in bench.now.declaration.controls
    }
    for name, value in controls.items():
        if name.startswith(FAULT) or name in ("parking_brake", "brake", "inching"):
            controls[name] = value if random.random() < SELDOM else 0.0
        elif name in ("seated", "seat_belt"):
            controls[name] = float(random.random() > SELDOM / 2)
    keep_going = bench.now["direction"] and random.random() < 0.7
    direction = bench.now["direction"] if keep_going else controls["direction"] or 1.0
    lift = max(controls["lift"], random.uniform(-1, 1))
    return controls | {
        "direction": direction,
        "throttle": math.sqrt(controls["throttle"]),
        "lift": lift,
        "steer": controls["steer"] ** 3,
    }


def _corners(samples: list[Sample], part: str, boxes: list[Box]) -> Floats:
    """Every corner of a part's solids in the world, by sample."""
    local = np.array(
        [np.add(box.centre, np.multiply(box.size, half)) for box in boxes for half in product((-0.5, 0.5), repeat=3)]
    )
    poses = np.array([sample.pose(part) for sample in samples])
    return np.einsum("sij,cj->sci", Rotation.from_quat(poses[:, 3:]).as_matrix(), local) + poses[:, None, :3]

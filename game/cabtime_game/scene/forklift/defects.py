"""What a truck's visible defects look like. Each stands where the inspection looks for it."""

from itertools import pairwise

import numpy as np
from panda3d.core import NodePath

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Triple
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.shapes import about, box, lathe, patch, rod
from cabtime_game.scene.stage import Stage

CORDS = Finish("#d8cba6", "grime", 0.9)
RUST = Finish("#a5501c", "concrete", 0.95)
GAP = Finish("#050505", roughness=1.0)
BRAID = Finish("#d5d8da", "chain", 0.35, 0.3)
HOSE = Finish("#1c1c1e", "grime", 0.6)
OIL = Finish("#8a5410", roughness=0.08, glow=0.04, alpha=0.96)
WEEP = Finish("#b9791a", roughness=0.15)
CHAIN = Finish("#8b8478", "chain", 0.45, 0.6)


def add_defects(stage: Stage, truck: Forklift, parts: dict[str, NodePath], guard_leg: Triple) -> dict[str, NodePath]:
    """By fault, and hidden. `guard_leg` is a point in the rear right leg."""
    stage.add(_hoses(truck), "machine", parts["mast"], name="hoses")
    meshes = {
        "cut_left_tyre": ("wheel_front_left", _cut(truck)),
        "cut_right_tyre": ("wheel_front_right", _cut(truck).scaled(1, -1, 1)),
        "cracked_fork": ("carriage", _crack(truck)),
        "broken_chain": ("mast", _loose_chain(truck)),
        "chafed_hose": ("mast", _chafe(truck)),
        "oil_leak": ("chassis", _puddle(truck)),
        "rusted_guard": ("chassis", _rust().moved(*guard_leg)),
    }
    nodes = {name: stage.add(mesh, "machine", parts[part], name=name) for name, (part, mesh) in meshes.items()}
    for node in nodes.values():
        node.hide()
    return nodes


def _line(points: list[Triple], radius: float, finish: Finish) -> Mesh:
    return join(rod(start, end, radius, finish) for start, end in pairwise(points))


def _cut(truck: Forklift) -> Mesh:
    radius, wall = truck.front.tyre_radius_m, truck.front.tyre_width_m / 2
    rings = radius * np.resize((0.84, 0.74, 0.87, 0.78), 7)
    angles = np.radians(np.linspace(20, 115, len(rings)))
    points = [(r * np.cos(angle), wall, r * np.sin(angle)) for r, angle in zip(rings, angles, strict=True)]
    return _line(points, 0.013, CORDS) + _line(points, 0.005, GAP).moved(y=0.011)


def _crack(truck: Forklift) -> Mesh:
    _, width, thickness = truck.forks.blade_m
    across = [
        (0.2 + jog, y, 0.0) for jog, y in zip((0, 0.03, -0.005, 0.035, 0), np.linspace(*about(width), 5), strict=True)
    ]
    points = [(0.18, -width / 2, -thickness), *across]
    stain = patch((0.15, 0.28), about(width), 0.001, RUST) + box(
        (0.15, 0.27), about(width + 0.002), (-thickness, 0), RUST
    )
    return (stain + _line(points, 0.008, GAP)).moved(y=-truck.forks.spacing_m / 2)


def _loose_chain(truck: Forklift) -> Mesh:
    """Its end has fallen forward over the carriage."""
    top = 0.5 * truck.mast.height_m
    front = truck.forks.heel_m[0] - truck.mast.pivot_m[0] + 0.02
    points = [(0.04, 0.053, top), (0.06, 0.09, 0.75 * top), (front, 0.16, 0.5), (front, 0.2, 0.2), (front, 0.14, 0.1)]
    return _line(points, 0.014, CHAIN)


def _hoses(truck: Forklift) -> Mesh:
    y, top = -truck.mast.width_m / 2 - 0.02, truck.mast.height_m - truck.mast.pivot_m[1]
    pair = join(rod((x, y, 0.3), (x, y, 0.85 * top), 0.016, HOSE, 8) for x in (-0.04, 0.01))
    clamp = box((-0.07, 0.04), about(0.04, y), about(0.03), Finish("#a9afb5", "grime", 0.45, 0.5))
    return pair + clamp.repeated([(0, 0, z) for z in (0.3, 0.3 * top, 0.85 * top)])


def _chafe(truck: Forklift) -> Mesh:
    y, z = -truck.mast.width_m / 2 - 0.02, 0.5 * truck.mast.height_m
    bare = lathe(((0.016, -0.1), (0.022, -0.07), (0.027, 0), (0.022, 0.07), (0.016, 0.1)), BRAID, 8)
    return (bare + rod((0, 0, -0.34), (0, 0, -0.08), 0.018, WEEP, 8)).moved(-0.04, y, z)


def _puddle(truck: Forklift) -> Mesh:
    pool = lathe(((1, 0), (0, 0.001)), OIL, 20)
    pools = join(
        pool.scaled(r, 0.8 * r, 1).moved(x, y) for x, y, r in ((0, 0, 0.3), (-0.2, -0.2, 0.24), (0.2, -0.16, 0.17))
    )
    return pools.moved(-truck.chassis.wheelbase_m, -0.3 * truck.chassis.width_m, 0.03)


def _rust() -> Mesh:
    flakes = [box(about(0.066), about(0.068), z, RUST) for z in ((-0.11, -0.012), (0.012, 0.08))]
    return join(flakes) + box(about(0.062), about(0.064), about(0.024), GAP)

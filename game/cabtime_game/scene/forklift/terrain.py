"""Ramps, platforms and kerbs that stand on the yard's floor, and the patches that change its surface."""

import numpy as np
from panda3d.core import Quat

from cabtime_core.geometry import Pose
from cabtime_core.ground import Patch, Slab, SurfaceName
from cabtime_core.yard import Yard
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.scene import gaze
from cabtime_game.scene.shapes import about, block, frame, patch, sheet

CONCRETE = Finish("#c4c2bc", "slabs", 0.85)
SLABS = {
    "dock_plate": Finish("#8d9298", "treadplate", 0.45, 0.5),
    "deck": Finish("#b89868", "wood", 0.8),
    "debris": Finish("#c9a97c", "wood", 0.9),
}
EDGE = Finish("#ffffff", "hazard", 0.7)
EDGE_M = 0.14
SURFACES: dict[SurfaceName, Finish] = {
    "dry": Finish("#b9b7b2", "concrete", 0.9),
    "wet": Finish("#1d252b", "grime", 0.1, alpha=0.8),
    "oily": Finish("#14100a", "grime", 0.33, alpha=0.93),
    "icy": Finish("#cfe4ee", "grime", 0.15, alpha=0.85),
    "gravel": Finish("#f0e4d0", "ballast", 0.98),
}
DRAPE_STEP_M, MOST_DRAPE_STEPS = 0.5, 40


def lying(yard: Yard, x: float, y: float, heading: float) -> Pose:
    """The pose of something flat on the ground there, on a ramp as on the floor."""
    level = Pose.on_ground((x, y), heading)
    slab = max(yard.raised, key=lambda slab: slab.height_at(x, y), default=None)
    if not slab or not slab.height_at(x, y):
        return level
    turn = Quat(slab.top.qw, *slab.top.quaternion[:3])
    w, *axis = gaze(heading - slab.pose.heading, 0) * turn
    return Pose(x, y, slab.height_at(x, y), axis[0], axis[1], axis[2], w)


def slab_mesh(slab: Slab) -> Mesh:
    finish = SLABS.get(slab.kind, CONCRETE)
    mesh = block(slab.skin(), finish) + block(slab.bulk(), finish)
    if slab.kind not in ("debris", "deck") and min(slab.top_size) > 4 * EDGE_M:
        mesh += frame(*slab.top_size, EDGE_M, 0.003, EDGE)
    return mesh.placed(slab.top)


def _draped(yard: Yard, area: Patch, layer: int) -> Mesh:
    """Laid over any slabs, and above the patches of lower `layer`."""
    finish, lift = SURFACES[area.surface], 0.007 + 0.003 * layer / len(yard.patches)
    length, width = area.size_m
    if not any(_is_near(slab, area) for slab in yard.raised):
        return patch(about(length), about(width), lift, finish).placed(area.pose)
    steps = [np.linspace(*about(side), min(round(side / DRAPE_STEP_M), MOST_DRAPE_STEPS) + 2) for side in area.size_m]
    grid = np.array([[area.pose.to_world((x, y, lift)) for y in steps[1]] for x in steps[0]])
    grid[..., 2] += [[yard.height_at(x, y) for x, y, _ in row] for row in grid]
    return sheet(grid, finish)


def _is_near(slab: Slab, area: Patch) -> bool:
    return bool(2 * np.hypot(*np.subtract(slab.at_m, area.at_m)) < np.hypot(*slab.size_m) + np.hypot(*area.size_m))


def patches(yard: Yard) -> Mesh:
    return join(_draped(yard, area, layer) for layer, area in enumerate(yard.patches))

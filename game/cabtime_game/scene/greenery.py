"""Trees and buildings, for the land beyond a yard's fence and beside a line."""

import numpy as np

from cabtime_core.units import Floats
from cabtime_game.scene.mesh import COLOUR, SURFACE, UV, Finish, Mesh
from cabtime_game.scene.shapes import about, box, panel, quads

GRASS = Finish("#ffffff", "grass", 1.0)
WALL_COLOURS = ("#d9d2c4", "#b9846a", "#c7ccd1", "#a8705a", "#e2dccb", "#98a3ab")
SHED_COLOURS = ("#aeb6bd", "#6f8796", "#c9c5b8", "#7d9483")
ROOF = Finish("#565a60", "concrete", 0.9)
STOREY_M = 3.0
WIDTHS = {"broadleaf": 0.95, "conifer": 0.62, "weeds": 1.5}  # as shares of the height


def trees(places: Floats, heights: Floats, kind: str, random: np.random.Generator) -> Mesh:
    """Cards that turn about their trunks to face the eye: see `opened` in common.glsl."""
    card = panel(WIDTHS[kind], 1, Finish("#ffffff", kind, 1.0)).moved(z=0.48)
    wood = card.with_columns(UV, 0.01 + 0.98 * card.vertices[:, UV]).scaled(1, 1e-9, 1e-9).repeated(places)
    mirrored = random.choice((-1, 1), len(places))
    wood.vertices[:, 2] += np.outer(heights, card.points[:, 2]).ravel()
    wood.vertices[:, SURFACE.stop - 1] = np.outer(heights * mirrored, card.points[:, 1]).ravel()
    wood.vertices[:, COLOUR] = np.repeat(random.uniform((0.78, 0.85, 0.75), (1.12, 1.02, 1.0), (len(places), 3)), 4, 0)
    return wood


def office(random: np.random.Generator, most_storeys: int = 6) -> Mesh:
    """A flat-roofed block, with footings for sloping ground."""
    x, y = STOREY_M * random.integers((3, 2), (6, 4))
    top = STOREY_M * random.integers(2, most_storeys + 1)
    walls = Finish(str(random.choice(WALL_COLOURS)), "facade", 0.8, night_glow=1.1)
    plant = box((0.1 * x, 0.5 * x), about(0.6 * y), (top, top + 2), Finish("#9aa0a6", "slats"))
    return (
        box((-x, x), (-y, y), (-STOREY_M, top), walls)
        + box(about(2 * x + 0.5), about(2 * y + 0.5), (top, top + 0.5), ROOF)
        + plant
    )


def house(random: np.random.Generator) -> Mesh:
    x, y, eaves = STOREY_M * random.integers(2, 4), STOREY_M * 1.5, 2 * STOREY_M
    walls = Finish(str(random.choice(WALL_COLOURS)), "facade", 0.8, night_glow=1.1)
    tiles = Finish(str(random.choice(("#7a4636", "#4c4f57"))), "slats", 0.8)
    body = box((-x, x), (0, 2 * y), (-STOREY_M, eaves), walls).moved(y=-y)
    return body + _pitched_roof(x, y, eaves, 3.0, tiles, Finish(walls.colour, "grime"))


def shed(random: np.random.Generator) -> Mesh:
    x, y, eaves = random.uniform((12, 8, 6), (20, 11, 9))
    sheeting = Finish(str(random.choice(SHED_COLOURS)), "cladding", 0.5)
    doors = box(about(4), about(2 * y + 0.1), (0, 4.5), Finish("#3d4854", "slats")).repeated([(-6, 0, 0), (6, 0, 0)])
    plinth = box(about(2 * x + 0.06), about(2 * y + 0.06), (-STOREY_M, 1.2), Finish("#c8c6c0", "concrete"))
    roof = _pitched_roof(x, y, eaves, 2.0, Finish("#8d949b", "cladding", 0.5), sheeting)
    return box((-x, x), (-y, y), (0, eaves), sheeting) + doors + plinth + roof


def _pitched_roof(x: float, y: float, eaves: float, rise: float, roof: Finish, gable: Finish) -> Mesh:
    end, edge, low, ridge = x + 0.3, y * 1.06, eaves - 0.06 * rise, eaves + rise
    slope = quads(((-end, -edge, low), (end, -edge, low), (end, 0, ridge), (-end, 0, ridge)), roof)
    return (slope + quads(((x, -y, eaves), (x, y, eaves), (x, 0, ridge), (x, 0, ridge)), gable)).both_ends()

"""The warehouse, inside and out, in its own frame."""

from itertools import product

import numpy as np

from cabtime_core.geometry import Box, Triple
from cabtime_core.language import _
from cabtime_core.units import Floats
from cabtime_core.yard import WALL_THICKNESS, Warehouse
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.shapes import about, block, box, frame, lathe, panel, patch, rod
from cabtime_game.scene.stage import Stage, put

BAY_M = 4.0
MOST_BAYS = 60
PLINTH_M = 1.3
APRON_M = 2.8
LAMP_DROP_M = 0.9

CONCRETE = Finish("#e4e2dc", "concrete", 0.9)
LINING = Finish("#eceeed", "cladding", 0.6)
STEEL = Finish("#4b5966", "grime", 0.5)
TRIM = Finish("#dfe3e6", "grime", 0.45)
DARK = Finish("#1d2024", "grime", 0.8)
HAZARD = Finish("#ffffff", "hazard", 0.6)
FLOOR = Finish("#b2bbba", "slabs", 0.36)
YELLOW_LINE = Finish("#f2c218", "worn", 0.6)


def hall_mesh(hall: Warehouse) -> Mesh:
    return _shell(hall) + _inside(hall) + (_doorway(hall) + _long_wall(hall)).both_ends()


def hall_floor(hall: Warehouse) -> Mesh:
    length, width, _height = hall.size
    aisle = min(width / 2 - 2.6, max(hall.door_width_m / 2, width * 0.3))
    walkway = patch(about(length - 1.2), (aisle + 0.1, aisle + 0.95), 0.008, Finish("#2f8f62", "worn", 0.45))
    lines = patch(about(length - 1.2), about(0.1, aisle), 0.008, YELLOW_LINE)
    threshold = patch(about(0.5, length / 2 - 0.15), about(hall.door_width_m), 0.008, HAZARD._replace(alpha=0.8))
    apron = frame(length + 2 * APRON_M, width + 2 * APRON_M, APRON_M, 0.004, Finish("#b9b7b2", "slabs", 0.85))
    return patch(about(length), about(width), 0.004, FLOOR) + apron + (walkway + lines + threshold).both_ends()


def hall_lamps(hall: Warehouse) -> list[Triple]:
    _length, width, height = hall.size
    stations = _stations(hall)
    rows = np.linspace(-width / 2, width / 2, 2 * min(max(round(width / 7), 1), MOST_BAYS) + 1)[1::2]
    return [(x, y, height - LAMP_DROP_M) for x, y in product((stations[1:] + stations[:-1]) / 2, rows)]


def add_hall_signs(stage: Stage, hall: Warehouse) -> None:
    length, width, height = hall.size
    x, beside = length / 2, hall.door_width_m / 2 + 1.5
    over_door = min(1.0, 0.7 * (height - hall.door_height_m))
    enamel = Finish(roughness=0.4, glow=0.1 * stage.light.night)
    name = panel(5 * over_door, over_door, enamel).moved(x + 0.06, 0, (height + hall.door_height_m) / 2 + 0.1)
    name += panel(7.5, 1.5, enamel).turned(90).moved(0, width / 2 + 0.06, height - 1.15)
    warning = panel(1.5, 0.3, enamel)
    warning = warning.moved(x + 0.03, beside, 2.1) + warning.turned(180).moved(x - WALL_THICKNESS - 0.05, beside, 2.1)
    way_out = panel(0.75, 0.25, Finish(glow=0.3)).turned(180).moved(x - WALL_THICKNESS - 0.05, -beside, 2.5)
    boards = (
        (name, signs.notice(_("HARBOUR DEPOT"), 5)),
        (warning, signs.notice(_("SOUND HORN"), 5, signs.AMBER, signs.INK)),
        (way_out, signs.notice(_("EXIT"), 3, "#12804a")),
    )
    for mesh, picture in boards:
        put(stage.add(mesh.both_ends(), "scenery", picture=picture, name="sign"), hall.pose)


def _stations(hall: Warehouse) -> Floats:
    """Where the portal frames stand."""
    x = hall.size[0] / 2 - WALL_THICKNESS
    return np.linspace(-x, x, min(max(round(2 * x / BAY_M), 1), MOST_BAYS) + 1)


def _shell(hall: Warehouse) -> Mesh:
    """Each solid, as cladding over a concrete plinth, with a pale lining on the inside."""
    length, width, height = hall.size
    cladding = Finish(hall.colour or "#7f93a3", "cladding", 0.45)
    roof, *walls = hall.solids()
    pieces = [block(roof, LINING)]
    for wall in walls:
        (x, y, z), (deep, wide, high) = wall
        inwards = (
            (-0.02 * np.sign(x), 0) if deep < wide and abs(x) > length / 2 - WALL_THICKNESS else (0, -0.02 * np.sign(y))
        )
        pieces += [
            block(wall, cladding),
            block(Box(wall.centre, (deep - 0.004, wide - 0.004, high)), LINING).moved(*inwards),
        ]
        if z - high / 2 < 0.01:
            pieces.append(box(about(deep + 0.06, x), about(wide + 0.06, y), (0, PLINTH_M), CONCRETE))
    top = height - 0.1, height + WALL_THICKNESS + 0.15
    fascia = box(about(length + 0.3), about(0.2, width / 2 + 0.05), top, TRIM) + box(
        about(0.2, length / 2 + 0.05), about(width), top, TRIM
    )
    corner = box(about(0.3, length / 2 - 0.12), about(0.3, width / 2 - 0.12), (PLINTH_M, height), TRIM).both_sides()
    return join(pieces) + (fascia + corner).both_ends()


def _doorway(hall: Warehouse) -> Mesh:
    x, y, top = hall.size[0] / 2, hall.door_width_m / 2, hall.door_height_m
    through = x - WALL_THICKNESS - 0.05, x + 0.05
    jamb = box(through, (y - 0.04, y + 0.2), (0, 1.8), HAZARD) + box(through, (y - 0.03, y + 0.18), (1.8, top), STEEL)
    shutter = box((x - 0.75, x + 0.04), about(2 * y + 0.4), (top - 0.01, top + 0.25), STEEL)
    wicket = box((through[0], through[1] - 0.005), about(1.0, -y - 1.5), (0, 2.15), Finish("#1d6b4a", "grime", 0.4))
    handle = box((through[0] - 0.03, through[1] + 0.03), about(0.7, -y - 1.5), (1.0, 1.04), TRIM)
    extinguisher = lathe(((0, 0), (0.08, 0.001), (0.08, 0.4), (0.02, 0.5)), Finish("#c8231b", roughness=0.3), 8)
    fittings = wicket + handle + extinguisher.moved(x - WALL_THICKNESS - 0.1, -y - 0.6, 0.8)
    return jamb.both_sides() + shutter + (fittings if y + 2.2 < hall.size[1] / 2 else join(()))


def _long_wall(hall: Warehouse) -> Mesh:
    """Shut dock doors, downpipes and floodlights, on the outside of the +y wall."""
    _length, width, height = hall.size
    y, top = width / 2, min(3.6, 0.6 * height)
    stations = _stations(hall)
    door = box(about(2.7), (y - WALL_THICKNESS - 0.04, y + 0.04), (0, top), Finish("#d7dbde", "slats", 0.45))
    door += box(about(3.2), (y, y + 0.14), (top, top + 0.35), DARK)
    for side in (-1.48, 1.48):
        door += box(about(0.26, side), (y, y + 0.12), (1.2, top), DARK) + box(
            about(0.26, side), (y, y + 0.1), (0, 1.2), HAZARD
        )
    door += box(about(0.5), (y, y + 0.045), about(0.22, 0.55 * top), Finish("#17222b", roughness=0.1)).repeated(
        [(-0.75, 0, 0), (0, 0, 0), (0.75, 0, 0)]
    )
    door += box(about(0.4), (y, y + 0.2), (top + 0.55, top + 0.67), Finish("#cfd2d2", night_glow=6))
    pipe = rod((0, y + 0.08, 0), (0, y + 0.08, height), 0.055, TRIM)
    return door.repeated(np.outer(dock_doors(hall), (1, 0, 0))) + pipe.repeated(np.outer(stations[1:-1:4], (1, 0, 0)))


def dock_doors(hall: Warehouse) -> Floats:
    """Their places along the +y wall. The other wall is the same, turned round."""
    stations = _stations(hall)
    return ((stations[1:] + stations[:-1]) / 2)[1::3]


def dock_bays(hall: Warehouse) -> Mesh:
    bay = frame(3.4, 2.2, 0.1, 0.006, YELLOW_LINE).moved(y=hall.size[1] / 2 + 1.2)
    return bay.repeated(np.outer(dock_doors(hall), (1, 0, 0))).both_ends()


def _inside(hall: Warehouse) -> Mesh:
    length, width, height = hall.size
    y, stations = width / 2 - WALL_THICKNESS, _stations(hall)
    low = height - 0.65
    zigzag = [(0, at, height if step % 2 else low) for step, at in enumerate(np.linspace(-y, y, 15))]
    portal = box(about(0.22), (y - 0.1, y), (0, height), STEEL).both_sides()
    portal += box(about(0.12), (-y, y), about(0.1, low), STEEL) + box(
        about(0.14), (-y, y), (height - 0.1, height), STEEL
    )
    portal += join(rod(zigzag[step], zigzag[step + 1], 0.03, STEEL, 4) for step in range(len(zigzag) - 1))
    purlins = box(about(length - 0.7), about(0.07), (height - 0.14, height), TRIM).repeated(
        np.outer(np.linspace(-y, y, 9), (0, 1, 0))
    )
    girts = box(about(length - 0.7), (y - 0.07, y), about(0.12, 0.6 * height), STEEL).both_sides()
    shade = lathe(((0.28, 0), (0.22, 0.16), (0.06, 0.26), (0.015, 0.27), (0.015, LAMP_DROP_M)), STEEL, 10)
    lamp = shade + lathe(((0, -0.05), (0.2, -0.03), (0.27, 0.001)), Finish("#fff8e8", glow=1.5), 10)
    return join((portal.repeated(np.outer(stations[1:-1], (1, 0, 0))), purlins, girts, lamp.repeated(hall_lamps(hall))))


def rooflights(hall: Warehouse, night: float) -> Mesh:
    _length, width, height = hall.size
    stations = _stations(hall)
    sky = Finish("#dcebff", glow=0.5) if night < 1 else Finish("#1a2438", roughness=0.2)
    strip = box(about(1.2), about(width * 0.7), (height - 0.02, height), sky)
    return strip.repeated(np.outer((stations[1:] + stations[:-1]) / 2, (1, 0, 0)))

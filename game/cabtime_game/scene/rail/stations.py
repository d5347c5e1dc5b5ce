"""Platforms, their stop marks and gauging gates, modelled straight: x is the distance along it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from panda3d.core import Texture

from cabtime_core.rail.railway import Gate, Station
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import NOTHING, Finish, Mesh, join
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.route import PLATFORM_LAMP_PITCH_M, Stretch, multiples, overlap
from cabtime_game.scene.rail.structures import CONCRETE, GALVANISED, MASONRY
from cabtime_game.scene.shapes import about, box, extrusion, panel, patch, rod
from cabtime_levels.rail.goals import Stop

PLATFORM_WIDTH_M = 5.0
CANOPY_HEIGHT_M = 3.5
NAME_PITCH_M = 24.0
COATS = ("#a33b32", "#2f5d8a", "#d8c9a3", "#3f6b4a", "#33363b", "#c98a2b")

PAVING = Finish("#c9c6c0", "slabs", 0.8)
IRONWORK = Finish("#22405e", "grime", 0.4)
ENAMEL = Finish(roughness=0.5, glow=0.12)  # boards are reflective, and so can be read at night


class Board(NamedTuple):
    face: Mesh
    picture: Texture
    stand: Mesh


def platform(station: Station, chunk: Stretch, random: np.random.Generator) -> Mesh:
    if not len(stations := overlap(station.platform, chunk, 3.0)):
        return NOTHING
    edge, top = station.platform_edge_m, station.platform_height_m
    back, roof = edge + PLATFORM_WIDTH_M, top + CANOPY_HEIGHT_M

    def strip(finish: Finish, *outline: tuple[float, float]) -> Mesh:
        return extrusion(stations, outline, finish)

    pieces = [
        strip(MASONRY, (edge + 0.3, -1.3), (edge + 0.3, top - 0.12)),
        strip(
            Finish("#f6f5f0", "grime"), (edge + 0.3, top - 0.12), (edge, top - 0.12), (edge, top), (edge + 0.15, top)
        ),
        strip(CONCRETE, (edge + 0.15, top), (edge + 0.6, top)),
        strip(Finish("#f2c94c", "treadplate"), (edge + 0.6, top), (edge + 0.95, top)),
        strip(PAVING, (edge + 0.95, top), (back, top)),
        strip(MASONRY, (back, top), (back, top + 1.3), (back + 0.25, top + 1.3), (back + 0.25, -1.3)),
        strip(IRONWORK, (edge + 0.9, roof), (edge + 0.9, roof + 0.28)),
        strip(Finish("#aab2b8", "cladding", 0.5), (edge + 0.9, roof + 0.28), (back, roof - 0.05), (back, roof - 0.25)),
        strip(Finish("#ffffff", "cladding"), (back, roof - 0.25), (edge + 0.9, roof)),
    ]
    middle = edge + 0.66 * PLATFORM_WIDTH_M
    column = box(about(0.18), about(0.18, middle), (top, roof), IRONWORK) + box(
        about(0.12), (edge + 1.0, back), (roof - 0.36, roof - 0.1), IRONWORK
    )
    pieces.append(column.repeated(multiples(PLATFORM_LAMP_PITCH_M / 2, stations, 3.0)))
    lamp = box(about(2.4), about(0.14, edge + 2), (roof - 0.2, roof - 0.05), Finish("#f4f2ea", night_glow=5))
    pieces.append(lamp.repeated(multiples(PLATFORM_LAMP_PITCH_M, stations)))
    slats = Finish("#b98a55", "wood", 0.6)
    bench = box(about(1.8), (back - 0.65, back - 0.2), (0.42, 0.47), slats) + box(
        about(1.8), (back - 0.2, back - 0.15), (0.55, 0.9), slats
    )
    bench += box(about(1.4), (back - 0.5, back - 0.17), (0, 0.42), IRONWORK) + box(
        about(0.4, 1.7), (back - 0.5, back - 0.1), (0, 0.85), GALVANISED
    )
    pieces.append(bench.moved(z=top).repeated(multiples(PLATFORM_LAMP_PITCH_M, stations, 6.0)))
    waiting = random.uniform(stations[0], stations[-1], round((stations[-1] - stations[0]) / 9))
    for x in waiting[waiting < station.stop_m - 4]:
        person = part("train", "passenger", str(random.choice(COATS))).turned(random.uniform(-170, -60))
        pieces.append(person.moved(x, edge + random.uniform(1.5, 3), top))
    for end in station.platform:
        if end in stations[[0, -1]]:
            pieces.append(box(about(0.2, end), (edge + 0.05, back + 0.25), (-1.3, top - 0.005), MASONRY))
            pieces += [
                box(about(0.05, end), (edge + 1, back), about(0.05, top + z), IRONWORK) for z in (0.4, 0.75, 1.1)
            ]
            pieces.append(box(about(0.07, end), about(0.07, edge + 1), (top, top + 1.1), IRONWORK))
    return join(pieces).scaled(1, _side(station), 1)


def name_boards(station: Station, chunk: Stretch) -> Iterator[Board]:
    side, edge, top = _side(station), station.platform_edge_m, station.platform_height_m
    if len(stations := overlap(station.platform, chunk, 3.0)):
        y, z = side * (edge + 2.3), top + CANOPY_HEIGHT_M - 0.72
        hung = panel(2.5, 0.5, ENAMEL).moved(x=0.03).both_ends().moved(3.0, y, z)
        along = (
            panel(3.5, 0.7, ENAMEL).turned(-90 * side).moved(12, side * (edge + PLATFORM_WIDTH_M - 0.02), top + 1.75)
        )
        stand = box(about(0.05, 3.0), about(2.56, y), (z - 0.28, z + 0.38), IRONWORK)
        stand += box(
            about(3.6, 12), about(0.06, side * (edge + PLATFORM_WIDTH_M + 0.02)), (top + 1.3, top + 2.15), IRONWORK
        )
        places = multiples(NAME_PITCH_M, stations)
        places = places[places[:, 0] + 14 < station.platform[1]]
        yield Board((hung + along).repeated(places), _name(station.name), stand.repeated(places))


def stop_mark(station: Station, goal: Stop | None) -> Mesh:
    """A line across the track, in a band as long as the stop may be out."""
    line = patch(about(0.3), about(2 * station.platform_edge_m), -0.13, Finish("#f6f5f0", glow=0.1))
    line += patch(
        about(0.3),
        (_side(station) * station.platform_edge_m, _side(station) * (station.platform_edge_m + 1)),
        station.platform_height_m + 0.008,
        Finish("#c62a22", glow=0.1),
    )
    if goal:
        line += patch(about(2 * goal.tolerance_m), about(0.9), -0.15, Finish(signs.AMBER, "hazard", glow=0.05))
        line += patch(about(2 * goal.precise_m), about(1.0), -0.14, Finish(signs.GREEN, glow=0.05))
    return line.moved(x=station.stop_m)


def gauging_gate(gate: Gate) -> Mesh:
    """The bars stand just outside the opening, so that its outline is their inner edge."""
    corners = np.array(gate.outline_m)
    outwards = corners - corners.mean(axis=0)
    ring = np.insert(corners + 0.09 * outwards / np.maximum(np.abs(outwards), 1e-9), 0, 0, axis=1)
    bars = [
        (start, end) for start, end in zip(ring, np.roll(ring, -1, axis=0), strict=True) if max(start[2], end[2]) > 0.3
    ]
    hoop = [
        rod(start, end, 0.085, Finish("#ffffff", "hazard", glow=0.04), 8) for start, end in bars if (start != end).any()
    ]
    low = ring[ring[:, 2] <= ring[:, 2].min() + 0.3]
    return join(hoop + [box(about(0.4), about(0.16, y), (-1.2, z), CONCRETE) for _x, y, z in low]).moved(x=gate.at_m)


def _side(station: Station) -> int:
    return 1 if station.side == "left" else -1


@lru_cache(maxsize=16)
def _name(name: str) -> Texture:
    return signs.notice(name, 5, "#1b4f8f")

"""Tunnels, bridges, overhead line and fences, modelled straight: x is the distance along the line."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from cabtime_core.rail.railway import BUFFER_STOP
from cabtime_core.units import Floats
from cabtime_game.scene import greenery
from cabtime_game.scene.mesh import NOTHING, POSITION, Finish, Mesh, join
from cabtime_game.scene.rail.route import LAND_DEPTH_M, TUNNEL_LAMP_PITCH_M, Route, Stretch, multiples, overlap
from cabtime_game.scene.shapes import about, box, extrusion, patch, quads, rod

BORE_RADIUS_M, BORE_SPRING_M = 3.3, 3.0  # the arch, and the height from which it springs
MOUND_M = 34.0  # how far the hill over a tunnel reaches to each side
VALLEY_DEPTH_M = 8.0
WIRE_HEIGHT_M = 5.2
MAST_OFFSET_M = 3.0
WEEDS_PER_M = 5.0
LITTER_PER_M = 26
# The size of a flake [m], and its colours.
LITTER: dict[str, tuple[float, str, str, str]] = {
    "leaves": (0.17, "#b5621b", "#d19a2a", "#6e3a18"),
    "snow": (0.6, "#f4f6f8", "#e6ebf0", "#ffffff"),
}
TRUSS_PANEL_M, TRUSS_HEIGHT_M, TRUSS_OFFSET_M = 7.5, 6.8, 2.9

CONCRETE = Finish("#d9d6cf", "concrete", 0.9)
LINING = Finish("#8f8a80", "slabs", 0.98)
MASONRY = Finish("#b9b6b2", "brick", 0.9)
GALVANISED = Finish("#98a0a6", "grime", 0.5, 0.4)
WIRE = Finish("#2c2f30", roughness=0.5)
GIRDER = Finish("#54696a", "grime", 0.45)

_TURN = np.linspace(0, np.pi, 11)
# From left to right over the crown, so that it faces inwards.
_BORE = np.vstack((
    (BORE_RADIUS_M, -1.5),
    np.column_stack((BORE_RADIUS_M * np.cos(_TURN), BORE_SPRING_M + BORE_RADIUS_M * np.sin(_TURN))),
    (-BORE_RADIUS_M, -1.5),
))  # fmt: skip
_MOUND = np.array(((-1, -0.2), (-0.8, 0.12), (-0.6, 0.48), (-0.42, 0.78), (-0.28, 0.92), (-0.14, 0.98), (0, 1)))
_MOUND = np.vstack((_MOUND, _MOUND[-2::-1] * (-1, 1)))


def tunnel_inside(tunnel: Floats, chunk: Stretch) -> Mesh:
    if not len(stations := overlap(tunnel, chunk, 2.0)):
        return NOTHING
    wall = BORE_RADIUS_M - 0.06
    cables = join(
        extrusion(stations, ((wall, z), (wall - 0.03, z + 0.03), (wall, z + 0.06)), WIRE) for z in (1.5, 1.7, 1.9)
    )
    ledge = extrusion(stations, ((2.2, -1.0), (2.2, 0.2), (BORE_RADIUS_M, 0.2)), CONCRETE)
    lamp = box(about(1.2), (wall - 0.08, wall), (2.9, 3.02), Finish("#fff1d0", glow=1.5))
    fittings = cables + ledge + lamp.repeated(multiples(TUNNEL_LAMP_PITCH_M, stations))
    return extrusion(stations, _BORE, LINING, smooth=True) + fittings.both_sides()


def tunnel_outside(tunnel: Floats, chunk: Stretch, random: np.random.Generator, share: float) -> Mesh:
    """A wooded hill, cut off by a wall at each portal."""
    if not len(stations := overlap(tunnel, chunk, 8.0)):
        return NOTHING

    def swell(x: Floats) -> Floats:
        inside = np.clip(np.minimum(x - tunnel[0], tunnel[1] - x) / 40, 0, 1)
        return 0.55 + 0.45 * inside * (2 - inside)

    outline = _MOUND * (MOUND_M, 15.0)
    hill = extrusion(stations, outline, greenery.GRASS, smooth=True)
    hill.vertices[:, 1:3] *= swell(hill.points[:, :1])
    count = round(share * (stations[-1] - stations[0]) / 3)
    x, y = random.uniform(stations[0], stations[-1], count), random.uniform(-0.8, 0.8, count) * MOUND_M
    places = np.column_stack((x, y * swell(x), np.interp(y, *outline.T) * swell(x)))
    pieces = [hill, greenery.trees(places, random.uniform(5, 10, count), "broadleaf", random)]
    for end, outwards in zip(tunnel, (-1, 1), strict=True):
        if end in stations[[0, -1]]:
            pieces.append(_portal(outline[::-1] * 0.55).scaled(outwards, 1, 1).moved(x=end))
    return join(pieces)


def _portal(skyline: Floats) -> Mesh:
    """Faces +x."""

    def between(inner: Floats, outer: Floats, x: tuple[float, float], finish: Finish) -> Mesh:
        near, far = np.insert(inner, 0, x[0], axis=1), np.insert(outer, 0, x[1], axis=1)
        return quads(np.stack((near[:-1], far[:-1], far[1:], near[1:]), axis=1), finish)

    ring = (_BORE - (0, BORE_SPRING_M)) * 1.2 + (0, BORE_SPRING_M)
    coping = skyline + np.array((0, 0.45))
    faces = between(_BORE, ring, (0.2, 0.2), CONCRETE) + between(_BORE, _BORE, (0, 0.2), CONCRETE)
    return between(_BORE, skyline, (0, 0), MASONRY) + faces + between(skyline, coping, (0, 0.15), CONCRETE)


def bridge(span: Floats, chunk: Stretch) -> Mesh:
    """A Warren through truss on piers."""
    if not len(stations := overlap(span, chunk, 4.0)):
        return NOTHING
    y, foot = TRUSS_OFFSET_M, -VALLEY_DEPTH_M - 2
    deck = extrusion(
        stations,
        ((0, -1.4), (y + 0.3, -1.4), (y + 0.3, 0.25), (y - 0.3, 0.25), (y - 0.3, -0.35), (0, -0.35))[::-1],
        GIRDER,
    )
    panels = max(round((span[1] - span[0]) / TRUSS_PANEL_M), 1)
    joints, half = np.linspace(span[0], span[1], panels + 1), (span[1] - span[0]) / panels / 2
    pieces = [deck]
    for index in np.flatnonzero((joints[:-1] >= chunk[0]) & (joints[:-1] < chunk[1])):
        start, apex, end = joints[index], (joints[index] + half, y, TRUSS_HEIGHT_M), joints[index + 1]
        pieces += [rod((x, y, 0), apex, 0.19, GIRDER, 4) for x in (start, end)]
        pieces.append(box(about(0.3, apex[0]), (0, y + 0.25), about(0.45, TRUSS_HEIGHT_M), GIRDER))
        if index < panels - 1:
            pieces.append(box((apex[0], end + half), about(0.45, y), about(0.4, TRUSS_HEIGHT_M), GIRDER))
            pieces.append(rod(apex, (end + half, -y, TRUSS_HEIGHT_M), 0.07, GIRDER, 4))
        if index and index % 4 == 0:
            pieces.append(box(about(1.6, start), (0, y + 0.6), (foot, -1.4), CONCRETE))
    for end, outwards in zip(span, (-1, 1), strict=True):
        if end in stations[[0, -1]]:
            pieces.append(box((end - outwards, end + 9 * outwards), (0, y + 1.8), (foot, -0.5), CONCRETE))
    return join(pieces).both_sides()


def overhead_line(route: Route, chunk: Stretch) -> Mesh:
    """One span, from a mast at the start of the chunk. At a station the masts stand on the platform's side."""
    stations = np.linspace(*chunk, 9)
    section = 0.011 * np.array(((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 0)))
    wire = extrusion(stations, section, WIRE, smooth=True).moved(z=WIRE_HEIGHT_M)

    def above(x: Floats) -> Floats:
        return 0.3 + 0.7 * (2 * (x - chunk[0]) / (chunk[1] - chunk[0]) - 1) ** 2

    messenger = wire.with_columns(POSITION, wire.points + np.outer(above(wire.points[:, 0]), (0, 0, 1)))
    droppers = [
        box(about(0.012, x), about(0.012), (WIRE_HEIGHT_M, WIRE_HEIGHT_M + rise), WIRE)
        for x, rise in zip(stations[1::2], above(stations[1::2]), strict=True)
    ]
    span = join((wire, messenger, *droppers))
    pieces = [span]
    for number, road in enumerate(route.railway.roads, 1):
        if road.from_m < sum(chunk) / 2 < road.to_m:
            pieces.append(route.on_road(span, number))
    if max(route.depth_in(stretches, chunk[0])[0] for stretches in (route.tunnels, route.bridges)) < -1:
        sides = [
            station.side
            for station in route.railway.stations
            if station.platform[0] - 25 < chunk[0] < station.platform[1] + 25
        ]
        left, right = route.widths(chunk[0])[0]
        if left or right:
            pieces.append(_gantry(MAST_OFFSET_M + left, -MAST_OFFSET_M - right).moved(x=chunk[0]))
        else:
            pieces.append(_MAST.scaled(1, -1 if "left" in sides else 1, 1).moved(x=chunk[0]))
    return join(pieces)


def _gantry(left: float, right: float) -> Mesh:
    top = WIRE_HEIGHT_M + 1.0
    posts = join(box(about(0.2), about(0.22, y), (-1.2, top + 0.6), GALVANISED) for y in (left, right))
    return posts + join(box(about(0.1), (right, left), about(0.09, z), GALVANISED) for z in (top + 0.05, top + 0.5))


def _mast() -> Mesh:
    y, top = -MAST_OFFSET_M, WIRE_HEIGHT_M + 1.0
    tubes = (
        ((y, top + 0.1), (0.2, top)),
        ((y, WIRE_HEIGHT_M - 0.4), (0, top)),
        ((y * 0.6, WIRE_HEIGHT_M + 0.17), (0, WIRE_HEIGHT_M + 0.03)),
    )
    arms = [rod((0, *start), (0, *end), 0.028, GALVANISED) for start, end in tubes]
    brown = Finish("#6b3a26", roughness=0.25)
    for start, end in np.insert(tubes[:2], 0, 0, axis=2):
        arms.append(rod(start + 0.08 * (end - start), start + 0.2 * (end - start), 0.07, brown))
    post = box(about(0.2), about(0.22, y), (-1, top + 0.6), GALVANISED) + box(
        about(0.6), about(0.6, y), (-1.4, -0.3), CONCRETE
    )
    return post + join(arms)


_MAST = _mast()


def fences(route: Route, chunk: Stretch) -> Mesh:
    """Post and rail on both sides, and a cable trough, wherever the line runs in the open."""
    stations = overlap(chunk, chunk, 4.0)
    taken = np.vstack((route.tunnels, route.bridges + np.array((-12, 12)), route.platforms))
    clear = route.depth_in(taken, stations) < 0
    edges = np.flatnonzero(np.diff(clear, prepend=False, append=False))
    timber, ground, y = Finish("#8d8272", "wood", 0.9), -LAND_DEPTH_M, 8.0
    pieces = []
    for run in [stations[start:end] for start, end in list(pairwise(edges))[::2] if end - start > 1]:
        posts = box(about(0.11), about(0.11, y), (ground - 0.3, ground + 1.25), timber).repeated(
            np.outer(run[:-1], (1, 0, 0))
        )
        bars = [
            extrusion(run, ((y - 0.06, z), (y - 0.06, z + 0.1), (y, z + 0.1), (y, z)), timber)
            for z in (ground + 0.5, ground + 1.0)
        ]
        trough = extrusion(
            run, ((3.9, ground - 0.2), (3.9, ground + 0.2), (4.3, ground + 0.2), (4.3, ground - 0.2)), CONCRETE
        )
        pieces += [join((posts, *bars)).both_sides(), trough]
    return join(pieces)


def weeds(route: Route, chunk: Stretch, random: np.random.Generator, share: float) -> Mesh:
    """They hide the edge where ballast meets grass."""
    count = round(WEEDS_PER_M * share * (chunk[1] - chunk[0]))
    x, sizes = random.uniform(chunk[0], chunk[1], count), random.uniform(0.35, 1.0, count)
    y = random.choice((-1, 1), count) * (route.line.half_gauge + 2.1 + random.exponential(1.3, count).clip(max=6))
    open_air = route.depth_in(np.vstack((route.tunnels, route.bridges)), x) < -10
    return greenery.trees(
        np.column_stack((x, y, -LAND_DEPTH_M - 0.1 * sizes))[open_air], sizes[open_air], "weeds", random
    )


def litter(stretch: ArrayLike, chunk: Stretch, rail: str, random: np.random.Generator) -> Mesh:
    """What makes a rail slippery, strewn over the track."""
    if not len(stations := overlap(stretch, chunk, 4.0)) or rail not in LITTER:
        return NOTHING
    count, (size, *colours) = round(LITTER_PER_M * (stations[-1] - stations[0])), LITTER[rail]
    x, y = random.uniform(stations[0], stations[-1], count), random.uniform(-1.9, 1.9, count)
    places = np.column_stack((x, y, random.uniform(-0.168, -0.15, count)))
    flakes = [
        patch(about(size), about(0.6 * size), 0, Finish(colour, "grime")).turned(70 * turn)
        for turn, colour in enumerate(colours)
    ]
    return join(flake.repeated(some) for flake, some in zip(flakes, np.array_split(places, len(flakes)), strict=True))


def buffer_stop() -> Mesh:
    """For the far end of a line that ends at x = 0."""
    (x, _, z), (length, width, height) = BUFFER_STOP
    beam = box((0, 0.3), about(width), (0.8, 1.3), Finish("#c62a22", "grime", 0.5))
    beam += box((-0.004, 0.3), about(width), (0.97, 1.13), Finish("#f0f0ec", "grime"))
    lamp = box((0.2, 0.3), about(0.2), (1.4, 1.6), Finish("#ff2a1a", glow=1))
    return beam + lamp + box((0.3, x + length / 2), about(width), (-1.2, z + height / 2), CONCRETE)

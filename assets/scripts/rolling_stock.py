"""Makes parts/rolling_stock.glb: locomotives, at the size of train.py's cars, and wagons of 14 by 2.8 m up to 4 m."""

import numpy as np
from manifold3d import Manifold
from modelling import Part, blob, both, box, ends, pipe, plate, rod, save, union
from train import ALL, BULKHEAD, HALF, cab_openings, hull

WAGON_HALF, WAGON_TOP = 7.0, 4.0


def _louvres(x: tuple[float, float], y: float, z: tuple[float, float]) -> Manifold:
    return union([both(box(x, (y - 0.05, y + 0.02), (at, at + 0.07))) for at in np.arange(*z, 0.15)])


def _plough() -> Manifold:
    corners = ((8.6, 1.2, 1.07), (8.3, 1.35, 1.07), (8.85, 0.05, 0.25), (8.45, 1.25, 0.25), (8.3, 1.25, 0.25))
    return ends(blob([(x, y * side, z) for x, y, z in corners for side in (-1, 1)], 0))


def locomotive() -> Part:
    """Electric, with a cab at each end. Only the front one is hollow."""

    def shell(inset: float = 0.0) -> Manifold:
        return ends(hull(True, inset) ^ box((0, 10), ALL, ALL))

    body, proud, prouder = shell(), shell(-0.004), shell(-0.009)
    mask = ends(box((7.9, 10), (-1.1, 1.1), (2.2, 3.45), 0.14)) + ends(cab_openings(0.05))
    vents = [box((x - 0.8, x + 0.8), ALL, (2.55, 3.25)) for x in (-4.2, -2.1, 0, 2.1, 4.2)]
    doors = ends(box((5.85, 6.5), ALL, (1.3, 3.2)) - box((5.88, 6.47), ALL, (1.33, 3.17)))
    part: Part = {
        "paint": [body ^ box(ALL, ALL, (1.4, 3.62))],
        "roof": [body ^ box(ALL, ALL, (3.62, 5))],
        "frame": [body ^ box(ALL, ALL, (0, 1.4)), proud ^ union(vents)],
        "white": [(proud ^ box(ALL, ALL, (2.0, 2.16))) - doors],
        "yellow": [proud ^ ends(box((8.3, 10), (-1.15, 1.15), (1.42, 1.99)))],
        "black": [proud ^ (mask + doors)],
        "plastic": [prouder ^ cab_openings().mirror((1, 0, 0))],
    }
    hollow = (hull(True, 0.03) ^ box((BULKHEAD, 10), ALL, ALL)) + cab_openings()
    part = {name: [union(pieces) - hollow] for name, pieces in part.items()}
    part["frame"] += [_plough(), box((-2.3, 2.3), (-1.25, 1.25), (0.3, 1.1), 0.05)]
    part["zinc"] = [
        box((1.6, 5.2), (-0.7, 0.7), (3.8, 4.04), 0.05),
        box((-5.4, -2.6), (-0.6, 0.6), (3.8, 4.0), 0.05),
        *(ends(both(rod((x, 1.43, 1.4), (x, 1.43, 2.6), 0.014, 6))) for x in (5.76, 6.55)),
    ]
    return part


def _diesel_cab(inset: float = 0.0) -> Manifold:
    section = ((1.4, 1.3, 0.0), (1.4, 2.25, 0.0), (1.38, 3.5, 0.14), (1.05, 3.88, 0.2), (0.4, 4.0, 0.24))
    points = []
    for y, z, rake in section:
        y, z = y - inset, z + inset * np.sign(2.3 - z)
        plan = (BULKHEAD - 0.4 + inset, y), (HALF - inset - rake - 0.12, y), (HALF - inset - rake, 0.88 * y)
        points += [(x, side * across, z) for x, across in plan for side in (-1, 1)]
    return blob(points, 0)


def _diesel_openings(grown: float = 0.0) -> Manifold:
    z = 2.3 - grown, 3.3 + grown
    front = box((8.2, 10), (-1.06 - grown, 1.06 + grown), z, 0.07)
    return (
        front
        + box((6.9 - grown, 8.2 + grown), (-2, 2), z, 0.07)
        + both(box((5.9, 6.5), (0.95 - grown, 1.28 + grown), z, 0.04))
    )


def diesel() -> Part:
    """A full-width cab at the front, and a narrow hood between walkways behind it."""
    cab = _diesel_cab() - _diesel_cab(0.03) - _diesel_openings()
    hood = box((-8.1, 6.22), (-0.9, 0.9), (1.2, 3.75), 0.12)
    radiator = blob(
        [
            (x, y * side, z)
            for x in (-8.0, -4.6)
            for y, z in ((0.88, 3.1), (1.2, 3.55), (1.2, 3.85))
            for side in (-1, 1)
        ],
        0.02,
    )
    posts = [both(rod((x, 1.35, 1.3), (x, 1.35, 2.3), 0.018, 5)) for x in np.linspace(-8.55, 6.0, 10)]
    rails = both(rod((-8.55, 1.35, 2.3), (6.2, 1.35, 2.3), 0.02, 5)) + rod(
        (-8.55, -1.35, 2.3), (-8.55, 1.35, 2.3), 0.02, 5
    )
    seams = [both(box((x - 0.012, x + 0.012), (0.8, 0.906), (1.45, 3.0))) for x in np.arange(-4.0, 5.5, 0.9)]
    front = (_diesel_cab(-0.005) - _diesel_cab(0.01)) ^ box((8.55, 10), ALL, (1.3, 2.15))
    return {
        "paint": [cab ^ box(ALL, ALL, (0, 3.55)), hood],
        "roof": [cab ^ box(ALL, ALL, (3.55, 5)), radiator],
        "stripes": [front, box((-8.115, -8.0), (-0.75, 0.75), (1.35, 2.3))],
        "frame": [
            box((-HALF, HALF), (-1.4, 1.4), (1.03, 1.3)),
            box((-2.6, 2.6), (-1.3, 1.3), (0.25, 1.1), 0.25),
            _plough(),
            box((0.9, 1.7), (-0.22, 0.22), (3.7, 4.04), 0.04),
            *(rod((x, 0, 3.7), (x, 0, 3.97), 0.6, 16) for x in (-7.1, -5.5, 3.6)),
        ],
        "black": [
            *seams,
            _louvres((-7.7, -4.8), 0.9, (2.0, 3.0)),
            _louvres((2.4, 5.4), 0.9, (3.1, 3.55)),
            (_diesel_cab(-0.01) - _diesel_cab(0.01)) ^ (_diesel_openings(0.04) - _diesel_openings()),
        ],
        "white": [both(box((-HALF, HALF), (1.39, 1.405), (1.2, 1.28)))],
        "yellow": [*posts, rails],
    }


def diesel_windscreen() -> Part:
    return {"glass": [(_diesel_cab() - _diesel_cab(0.004)) ^ _diesel_openings()]}


def diesel_interior() -> Part:
    return {
        "lining": [_diesel_cab(0.031) - _diesel_cab(0.07) - _diesel_openings(-0.004)],
        "black": [(_diesel_cab(0.01) - _diesel_cab(0.08)) ^ (_diesel_openings(0.035) - _diesel_openings(-0.015))],
        "desk": [box((6.27, 6.45), (-0.8, 0.8), (1.4, 3.3), 0.02)],
    }


def diesel_lamps() -> Part:
    pair = both(rod((8.6, 0.85, 1.86), (8.73, 0.85, 1.86), 0.1, 14))
    return {"white_lamp": [pair, rod((8.3, 0, 3.68), (8.58, 0, 3.68), 0.09, 14)]}


def _underframe() -> Manifold:
    sills = both(box((-WAGON_HALF, WAGON_HALF), (1.05, 1.2), (0.98, 1.25)))
    return sills + ends(box((WAGON_HALF - 0.5, WAGON_HALF), (-1.35, 1.35), (0.92, 1.25)))


def tank() -> Part:
    radius, axis = 1.3, 2.5
    dished = [(6.0, 1.0), (6.35, 0.85), (6.58, 0.5), (6.66, 0.05)]
    turn = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    rings = [
        (x * end, radius * r * np.cos(a), axis + radius * r * np.sin(a))
        for x, r in dished
        for end in (-1, 1)
        for a in turn
    ]
    barrel = blob(rings, 0)
    skin = barrel.translate((0, 0, -axis)).scale((1.002, 1.006, 1.006)).translate((0, 0, axis))
    ladder = [both(pipe([(x, 1.36, 1.1), (x, 1.36, 2.9), (x, 0.75, 3.8)], 0.014)) for x in (-0.25, 0.25)]
    ladder += [both(box((-0.25, 0.25), (1.35, 1.38), (z, z + 0.03))) for z in np.arange(1.3, 3.0, 0.3)]
    return {
        "paint": [barrel, rod((0, 0, 3.6), (0, 0, WAGON_TOP), 0.38)],
        "vest": [skin ^ box((-5.9, 5.9), ALL, (axis - 0.15, axis + 0.15))],
        "frame": [
            _underframe(),
            ends(plate([(3.6, 1.1), (5.6, 1.1), (5.3, 1.8), (3.9, 1.8)], (-1.05, 1.05))),
            skin ^ ends(box((4.52, 4.68), ALL, ALL)) - box(ALL, ALL, (axis - 0.16, axis + 0.16)),
            rod((0, -1.2, 0.85), (0, 1.2, 0.85), 0.09, 8),
        ],
        "zinc": [*ladder, box((-1.3, 1.3), (-0.78, 0.78), (3.78, 3.82))],
        "white": [both(box((-6.3, -5.4), (1.2, 1.23), (1.25, 1.75)))],
    }


def hopper() -> Part:
    def bin_(inset: float, top: float) -> Manifold:
        sections = ((6.85, 1.34, top), (6.85, 1.34, 2.9), (4.2, 1.34, 1.3))
        return blob(
            [
                (x * end - inset * end, (y - inset) * side, z + inset)
                for x, y, z in sections
                for end in (-1, 1)
                for side in (-1, 1)
            ],
            0,
        )

    chute = blob(
        [
            (x * end, y * side, z)
            for x, y, z in ((1.0, 1.2, 1.3), (0.3, 0.7, 0.35))
            for end in (-1, 1)
            for side in (-1, 1)
        ],
        0,
    )
    ribs = [both(box((x - 0.05, x + 0.05), (1.3, 1.4), (1.1, WAGON_TOP))) for x in np.linspace(-6.8, 6.8, 11)]
    heaps = [
        blob(
            [(x + a, y, 3.6) for a in (-2.2, 2.2) for y in (-1.27, 1.27)]
            + [(x - 0.9, 0.1, 4.3), (x + 0.8, -0.1, 4.25)],
            0,
        )
        for x in (-4.5, -1.5, 1.5, 4.5)
    ]
    return {
        "paint": [bin_(0, WAGON_TOP) - bin_(0.06, 5), *ribs, both(box((-6.9, 6.9), (1.28, 1.42), (3.88, WAGON_TOP)))],
        "stone": heaps,
        "frame": [
            _underframe(),
            *(chute.translate((x, 0, 0)) for x in (-2.05, 0, 2.05)),
            ends(rod((6, -0.5, 1.5), (6, 0.5, 1.5), 0.22)),
        ],
        "white": [both(box((-3.9, -2.9), (1.3, 1.346), (2.9, 3.4)))],
    }


def car() -> Part:
    """A road vehicle, along x, for a level to leave on the line."""
    cabin = blob(
        [
            (x, y * side, z)
            for x, y, z in ((-1.8, 0.8, 0.9), (1.0, 0.8, 0.9), (-1.4, 0.65, 1.42), (0.3, 0.65, 1.42))
            for side in (-1, 1)
        ],
        0,
    )
    return {
        "paint": [
            box((-2.1, 2.1), (-0.87, 0.87), (0.25, 0.95), 0.16),
            box((-1.45, 0.35), (-0.68, 0.68), (1.4, 1.47), 0.03),
        ],
        "black": [cabin],
        "rubber": [ends(both(rod((1.3, 0.68, 0.32), (1.3, 0.89, 0.32), 0.32, 14)))],
        "zinc": [ends(both(rod((1.3, 0.8, 0.32), (1.3, 0.9, 0.32), 0.19, 10)))],
        "white_lamp": [ends(both(box((1.85, 2.06), (0.6, 0.86), (0.66, 0.8), 0.02)))],
    }


def rocks() -> Part:
    random = np.random.default_rng(3)
    places = random.uniform((0.3, -2.4), (2.2, 2.4), (11, 2))
    sizes = random.uniform(0.5, 1.1, len(places))
    return {
        "cast": [
            blob(random.uniform(-1, 1, (22, 3)) * size + (x, y, 0.4 * size), 0)
            for (x, y), size in zip(places, sizes, strict=True)
        ]
    }


if __name__ == "__main__":
    makers = locomotive, diesel, diesel_windscreen, diesel_interior, diesel_lamps, tank, hopper, car, rocks
    save("rolling_stock", {make.__name__: make() for make in makers})

"""Makes parts/train.glb. Car bodies are 17.4 by 2.8 m, from 1.06 to 4.04 m above the rails; the wagon is 10 m long."""

import numpy as np
from manifold3d import Manifold
from modelling import Part, blob, both, box, ends, lathe, pipe, plate, rod, save, slab, union

ALL = (-20.0, 20.0)
HALF = 8.7
BULKHEAD = 6.6
# Half the cross-section, as (y, z), with how far the nose is raked back at that height.
SECTION = (
    (1.33, 1.06, 0.14), (1.39, 1.35, 0.02), (1.4, 1.8, 0.0), (1.4, 2.25, 0.02), (1.36, 3.0, 0.17), (1.3, 3.5, 0.33),
    (1.2, 3.7, 0.45), (0.95, 3.83, 0.62), (0.5, 3.9, 0.8),
)  # fmt: skip


def hull(nose: bool, inset: float = 0.0) -> Manifold:
    points = []
    for y, z, rake in SECTION:
        y, z = y - inset, z + inset * np.clip(2.3 - z, -1, 1)
        corner = [(0.42, 1.0), (0.22, 0.96), (0.09, 0.85), (0.03, 0.6), (0.0, 0.2)] if nose else [(0.0, 1.0)]
        front = [(HALF - inset - back - rake * nose, share) for back, share in corner]
        points += [(x, side * y * share, z) for x, share in [(inset - HALF, 1.0), *front] for side in (-1, 1)]
    return blob(points, 0)


def _side_opening(x: tuple[float, float], z: tuple[float, float]) -> Manifold:
    return box(x, (-2, 2), z, 0.07)


def cab_openings(grown: float = 0.0) -> Manifold:
    windscreen = box((7.9, 10), (-0.86 - grown, 0.86 + grown), (2.3 - grown, 3.3 + grown), 0.1)
    return windscreen + _side_opening((7.05 - grown, 8.1 + grown), (2.3 - grown, 3.2 + grown))


def _car(nose: bool) -> Part:
    body, proud, prouder = hull(nose), hull(nose, -0.004), hull(nose, -0.009)
    flanks = both(box(ALL, (1.0, 2), ALL))
    doors = (-5.2, 0.0, 5.2)
    bays = [-7.3, -3.45, -1.75, 1.75, 3.45] + ([] if nose else [7.3])
    leaves = union([box((x + a, x + b), ALL, (1.14, 3.25)) for x in doors for a, b in ((-0.7, -0.012), (0.012, 0.7))])
    seals = union([box((x - 0.73, x + 0.73), ALL, (1.11, 3.28)) for x in doors])
    panes = [_side_opening((x - 0.72, x + 0.72), (2.15, 3.1)) for x in bays]
    panes += [_side_opening((x + side - 0.22, x + side + 0.22), (2.05, 3.08)) for x in doors for side in (-0.35, 0.35)]
    band = box((-8.3, 6.3 if nose else 8.3), ALL, (2.08, 3.17))
    stripe = box(ALL, ALL, (1.62, 1.9)) + box(ALL, ALL, (3.4, 3.47))
    gangway = box((-HALF - 0.26, -HALF), (-0.62, 0.62), (1.15, 3.4), 0.03)
    cases = [
        box(x, (-1.2, 1.2), (z, 1.08), 0.02) for x, z in (((-3.4, -1.5), 0.35), ((-1.3, 0.9), 0.28), ((1.1, 2.2), 0.42))
    ]
    part: Part = {
        "body": [body ^ box(ALL, ALL, (0, 3.62))],
        "roof": [body ^ box(ALL, ALL, (3.62, 5))],
        "paint": [(proud ^ stripe ^ flanks) - seals, hull(nose, -0.007) ^ leaves ^ flanks],
        "black": [proud ^ (band + seals) ^ flanks],
        "window": [prouder ^ union(panes) ^ flanks],
        "rubber": [gangway] if nose else [ends(gangway)],
        "zinc": [box((x - 1.3, x + 1.3), (-0.75, 0.75), (3.8, 4.04), 0.055) for x in (-4.2, 4.2)],
        "frame": [
            *cases,
            both(rod((2.4, 0.8, 0.75), (3.6, 0.8, 0.75), 0.22)),
            box((-HALF - 0.26, HALF + 0.15), (-0.13, 0.13), (0.88, 1.07), 0.02),
            *[rod((x, 0, 4.0), (x, 0, 4.046), 0.36, 16) for x in (-4.8, -3.6, 3.6, 4.8)],
        ],
    }
    if nose:
        front = box((8.17, 10), ALL, ALL)
        mask = box((7.9, 10), (-1.1, 1.1), (1.62, 3.66), 0.14)
        part["paint"].append((hull(True, -0.006) ^ front) - mask)
        part["black"] += [proud ^ mask, proud ^ cab_openings(0.05) ^ box((6.9, 8.17), ALL, ALL)]
        hollow = (hull(True, 0.03) ^ box((BULKHEAD, 10), ALL, ALL)) + cab_openings()
        part = {name: [union(pieces) - hollow] for name, pieces in part.items()}
        part["frame"].append(
            blob(
                [
                    (x, y * side, z)
                    for x, y, z in ((8.55, 0.9, 1.07), (8.0, 1.3, 1.07), (8.6, 0.5, 0.3), (8.1, 1.1, 0.3))
                    for side in (-1, 1)
                ],
                0.01,
            )
            - box((8.3, 10), (-0.35, 0.35), (0.7, 2))
        )
        part["black"].append(pipe([(8.69, -0.72, 2.24), (8.56, -0.8, 2.95)], 0.009))
    return part


def cab() -> Part:
    return _car(True)


def coach() -> Part:
    return _car(False)


def windscreen() -> Part:
    return {"glass": [(hull(True) - hull(True, 0.004)) ^ cab_openings()]}


def pantograph() -> Part:
    """From the roof, 1.3 m up to the wire."""
    bow = [(0, 0.8, 1.14), (0, 0.6, 1.265), (0, 0, 1.275)]
    return {
        "red": [pipe([(0, 0, 0.22), (-1.1, 0, 0.7)], 0.035), both(pipe([(-1.1, 0.04, 0.7), (0, 0.3, 1.22)], 0.016))],
        "frame": [box((-0.7, 0.3), (-0.45, 0.45), (0.14, 0.2)), ends(both(pipe(bow, 0.016)).translate((0.14, 0, 0)))],
        "white": [both(rod((x, 0.38, -0.05), (x, 0.38, 0.14), 0.06)) for x in (-0.6, 0.2)],
    }


def lamps() -> Part:
    """The game paints them white at the front of a train and red at its back."""
    return {
        "white_lamp": [
            both(rod((8.6, y, 1.86), (8.705 - 0.05 * y, y, 1.86), r, 16)) for y, r in ((0.9, 0.085), (0.68, 0.06))
        ]
    }


def interior() -> Part:
    room = box((BULKHEAD, 10), ALL, ALL)
    lining = ((hull(True, 0.031) ^ room) - (hull(True, 0.07) ^ room.translate((0.04, 0, 0)))) - cab_openings(-0.004)
    seals = (hull(True, -0.012) - hull(True, 0.08)) ^ (cab_openings(0.035) - cab_openings(-0.02))
    return {
        "lining": [lining],
        "black": [
            seals,
            rod((8.36, -0.9, 3.3), (8.36, 0.9, 3.3), 0.03),
            blob([(x, y, z) for x, z in ((8.36, 3.3), (8.43, 3.06)) for y in (-0.8, 0.8)], 0.004),
        ],
        "desk": [box((BULKHEAD + 0.04, BULKHEAD + 0.07), (-0.35, 0.35), (1.15, 3.15), 0.01)],
        "mat": [box((BULKHEAD, 8.4), (-1.28, 1.28), (1.15, 1.2))],
    }


def desk() -> Part:
    """From the driver's eye. The instrument panel leans back by 25°."""
    top = slab([(0.48, -0.56), (0.48, -0.62), (0.92, -0.5), (0.92, -1.0), (0.75, -1.0)], (-1.22, 1.22), 0.025)
    hood = slab([(0.7, -0.52), (0.78, -0.348), (0.92, -0.42), (0.92, -0.52)], (-0.385, 0.385), 0.02)

    def button(y: float, x: float) -> Manifold:
        return rod((x, y, -0.54), (x - 0.003, y, -0.522 + 0.136 * (x - 0.48)), 0.014)

    return {
        "desk": [top],
        "frame": [both(slab([(0.82, -0.5), (0.835, -0.43), (0.9, -0.45)], (0.4, 1.0), 0.012))],
        "plastic": [hood, both(box((0.6, 0.8), (0.42, 0.52), (-0.54, -0.482), 0.012))],
        "black": [
            both(box((0.62, 0.78), (0.462, 0.478), (-0.5, -0.48))),
        ],
        "green": [button(y, 0.66) for y in (0.16, 0.22)],
        "yellow": [button(y, 0.66) for y in (-0.16, -0.22)]
        + [rod((0.74, -0.8, -0.52), (0.74, -0.8, -0.495), 0.05, 20)],
        "white": [button(y, 0.66) for y in (-0.06, 0, 0.06)],
        "vinyl": [
            box((-0.25, 0.22), (-0.25, 0.25), (-0.9, -0.78), 0.04),
            box((-0.36, -0.25), (-0.24, 0.24), (-0.85, -0.2), 0.04),
        ],
    }


def handle() -> Part:
    return {
        "chrome": [rod((0, 0, 0), (0, 0, 0.15), 0.008, 8)],
        "paint": [blob([(0, -0.04, 0.16), (0, 0.04, 0.16)], 0.021)],
    }


def plunger() -> Part:
    return {"red": [lathe([(0, 0), (0.014, 0), (0.014, 0.03), (0.038, 0.032), (0.03, 0.05), (0, 0.056)], 20)]}


def _coil(x: float, y: float, z: tuple[float, float], radius: float) -> Manifold:
    outline = [(radius * (1 - 0.3 * (step % 2)), at) for step, at in enumerate(np.linspace(*z, 11))]
    return lathe([(0, z[0]), *outline, (0, z[1])], 10).translate((x, y, 0))


def bogie() -> Part:
    """From midway between axles that are 2.2 m apart, with its springs 1.9 m apart."""
    side = [(0, -0.12), (0.45, -0.12), (0.8, 0.3), (1.32, 0.3), (1.32, 0.39), (0.7, 0.42), (0.35, 0.12), (0, 0.12)]
    bellows = lathe(
        [(0, 0.12), (0.2, 0.12), (0.2, 0.25), (0.3, 0.32), (0.31, 0.42), (0.24, 0.5), (0.24, 0.64), (0, 0.64)], 14
    )
    return {
        "frame": [
            ends(both(plate(side, (0.87, 1.03)))),
            ends(rod((0.3, -0.9, 0.02), (0.3, 0.9, 0.02), 0.09)),
            ends(both(box((0.98, 1.22), (0.87, 1.05), (-0.11, 0.11), 0.03))),
            ends(both(blob([(1.0, 0.96, 0), (0.55, 0.96, -0.04)], 0.045))),
        ],
        "steel": [
            ends(rod((0.62, -0.4, 0.02), (0.62, 0.3, 0.02), 0.2)),
            ends(both(box((0.54, 0.64), (0.68, 0.82), (-0.12, 0.14)))),
        ],
        "rubber": [both(bellows.translate((0, 0.95, 0)))],
        "red": [ends(both(_coil(1.1, 0.96, (0.11, 0.3), 0.095)))],
        "yellow": [
            ends(both(rod((1.1, 1.05, 0), (1.1, 1.075, 0), 0.07))),
            both(rod((0.38, 1.08, 0), (0.42, 1.1, 0.5), 0.035, 8)),
        ],
    }


def wagon() -> Part:
    eaves = [(y * side, z) for y, z in ((1.35, 1.2), (1.35, 2.85), (1.0, 3.1), (0.4, 3.24)) for side in (-1, 1)]
    van = blob([(x, y, z) for x in (-4.93, 4.93) for y, z in eaves], 0)
    posts = [
        both(box((x - 0.04, x + 0.04), (1.3, 1.4), (1.1, 2.85))) for x in (-4.9, -3.7, -2.5, -1.25, 1.25, 2.5, 3.7, 4.9)
    ]
    posts += [ends(both(box((4.9, 5.0), (0.4, 0.5), (1.1, 3.1))))]
    braces = ends(both(plate([(2.5, 1.25), (2.62, 1.25), (3.7, 2.8), (3.58, 2.8)], (1.3, 1.38))))
    return {
        "paint_boards": [van ^ box(ALL, ALL, (0, 2.85))],
        "paint": [both(box((-1.15, 1.15), (1.3, 1.39), (1.25, 2.75), 0.012))],
        "rust": [
            *posts,
            braces,
        ],
        "zinc": [
            van.scale((1.012, 1.03, 1.003)) ^ box(ALL, ALL, (2.85, 4)),
            both(box((-1.2, 3.6), (1.35, 1.41), (2.76, 2.8))),
        ],
        "frame": [
            box((-4.98, 4.98), (-1.3, 1.3), (1.0, 1.2)),
            rod((-0.6, 0.5, 0.8), (0.6, 0.5, 0.8), 0.18),
        ],
        "white": [both(box((-4.7, -3.9), (1.3, 1.356), (1.5, 1.9)))],
        "yellow": [both(rod((-0.95, 1.41, 1.5), (-0.95, 1.41, 2.2), 0.014, 6))],
    }


def leaf() -> Part:
    """A pair of springs 1.2 m long and 2 m apart, from the axle's middle. Their links hang from 0.55 m above it."""
    leaves = []
    for index in range(7):
        x = np.linspace(-1, 1, 9) * (0.6 - 0.07 * index)
        z = 0.27 - 0.021 * index + 0.2 * x**2
        leaves.append(plate([*zip(x, z, strict=True), *zip(x[::-1], z[::-1] - 0.016, strict=True)], (0.95, 1.05)))
    guard = plate([(0.13, -0.15), (0.19, -0.15), (0.45, 0.56), (0.13, 0.56)], (0.9, 0.925))
    return {
        "rust": [both(union(leaves))],
        "frame": [
            both(box((-0.11, 0.11), (0.9, 1.09), (-0.11, 0.12), 0.025)),
            both(box((-0.05, 0.05), (0.94, 1.06), (0.1, 0.29))),
            ends(both(guard)),
        ],
        "zinc": [ends(both(blob([(0.6, 1.0, 0.335), (0.68, 1.0, 0.55)], 0.028)))],
    }


def passenger() -> Part:
    return {
        "paint": [
            blob([(0, y * side, z) for y, z in ((0.08, 0.92), (0.1, 1.36)) for side in (-1, 1)], 0.11),
            both(blob([(0, 0.22, 1.38), (0.03, 0.26, 0.92)], 0.048)),
        ],
        "cloth": [both(blob([(0, 0.085, 0.85), (0, 0.1, 0.06)], 0.059))],
        "skin": [blob([(0.01, 0, 1.63), (0.02, 0, 1.58)], 0.088)],
        "black": [blob([(-0.01, 0, 1.66)], 0.094), both(box((-0.07, 0.17), (0.05, 0.15), (0, 0.07), 0.014))],
    }


if __name__ == "__main__":
    makers = cab, coach, windscreen, pantograph, lamps, interior, desk, handle, plunger, bogie, wagon, leaf, passenger
    save("train", {make.__name__: make() for make in makers})

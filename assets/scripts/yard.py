"""Makes parts/yard.glb: a pallet, the goods that stand on it (each 1.2 by 1.2 by 0.8 m), and the small props."""

from itertools import product

import numpy as np
from manifold3d import Manifold
from modelling import Part, blob, both, box, ends, lathe, pipe, plate, rod, save, slab, union

FULL = (-0.6, 0.6)


def pallet() -> Part:
    lines = [(-0.6, -0.5), (-0.05, 0.05), (0.5, 0.6)]
    stations = [(-0.6, -0.46), (-0.07, 0.07), (0.46, 0.6)]
    deck = [box((x - 0.07, x + 0.07), FULL, (0.122, 0.144)) for x in np.linspace(-0.53, 0.53, 7)]
    runners = [box(FULL, y, z) for y in lines for z in ((0, 0.022), (0.1, 0.122))]
    return {"timber": deck + runners, "block": [box(x, y, (0.022, 0.1)) for x, y in product(stations, lines)]}


def _straps(top: float, reach: float = 0.603) -> list:
    return [box((-reach, reach), (y - 0.012, y + 0.012), (0, top + 0.003)) for y in (-0.33, 0.33)]


def bricks() -> Part:
    packs = [box(FULL, y, (0, 0.8), 0.006) for y in ((-0.6, -0.004), (0.004, 0.6))]
    return {"clay": packs, "green": _straps(0.8), "white": [ends(box((0.6, 0.602), (0.06, 0.26), (0.45, 0.6)))]}


def cartons() -> Part:
    cells = list(product((-0.3, 0.3), (-0.4, 0, 0.4), (0, 0.4)))
    shifts = np.random.default_rng(3).uniform(-0.008, 0.008, (len(cells), 2))
    places = [(x + dx, y + dy, z) for (x, y, z), (dx, dy) in zip(cells, shifts, strict=True)]
    carton = box((-0.29, 0.29), (-0.19, 0.19), (0, 0.392))
    tape = box((-0.292, 0.292), (-0.025, 0.025), (0.29, 0.395))
    label = box((-0.292, 0.292), (0.05, 0.15), (0.08, 0.17)) + box((0.08, 0.22), (-0.192, 0.192), (0.2, 0.3))
    outside = [at for at in places if abs(at[1]) > 0.2 and at[0] * at[1] > 0]
    return {
        "card": [carton.translate(at) for at in places],
        "tape": [tape.translate(at) for at in places if at[2]],
        "white": [label.translate(at) for at in outside],
    }


def _drum() -> Manifold:
    hoops = [point for z in (0.27, 0.53) for point in ((0.28, z - 0.02), (0.295, z), (0.28, z + 0.02))]
    return lathe([(0, 0), (0.285, 0), *hoops, (0.287, 0.8), (0.27, 0.78), (0, 0.78)], 14)


def drums() -> Part:
    places = [(x, y, 0) for x, y in product((-0.3, 0.3), repeat=2)]
    bung = rod((0.17, 0, 0.78), (0.17, 0, 0.8), 0.03, 6)
    return {"paint": [_drum().translate(at) for at in places], "zinc": [bung.translate(at) for at in places]}


def crate() -> Part:
    cage = box(FULL, FULL, (0, 0.8)) - box((-1, 1), (-0.5, 0.5), (0.1, 0.7)) - box((-0.5, 0.5), (-1, 1), (0.1, 0.7))
    brace = plate([(-0.5, 0.1), (-0.36, 0.1), (0.5, 0.7), (0.36, 0.7)], (-0.598, 0.598))
    return {"timber": [box((-0.58, 0.58), (-0.58, 0.58), (0, 0.79))], "block": [cage, brace, brace.rotate((0, 0, 90))]}


def one_cartons() -> Part:
    """Each single piece is a unit cube."""
    unit = -0.5, 0.5
    tape, label = box((-0.503, 0.503), (-0.06, 0.06), (0.75, 1.003)), box((-0.503, 0.503), (0.12, 0.38), (0.2, 0.45))
    return {"card": [box(unit, unit, (0, 1), 0.012)], "tape": [tape], "white": [label]}


def one_drums() -> Part:
    return {"paint": [_drum().scale((1 / 0.59, 1 / 0.59, 1 / 0.8))]}


def one_bricks() -> Part:
    return {"clay": [box((-0.5, 0.5), (-0.5, 0.5), (0, 1), 0.01)]}


def one_crate() -> Part:
    return {name: [union(pieces).scale((1 / 1.2, 1 / 1.2, 1 / 0.8))] for name, pieces in crate().items()}


def rough_pallet() -> Part:
    """The rough parts stand in for stored goods where triangles are dear."""
    runners = [box(FULL, y, (0, 0.122)) for y in ((-0.6, -0.5), (-0.05, 0.05), (0.5, 0.6))]
    return {"timber": [box(FULL, FULL, (0.11, 0.144))], "block": [union(runners).scale((0.99, 1, 1))]}


def rough_cartons() -> Part:
    return {"boxes": [box((-0.59, 0.59), (-0.59, 0.59), (0, 0.8))]}


def rough_drums() -> Part:
    return {"paint": [rod((x, y, 0), (x, y, 0.8), 0.29, 9) for x, y in product((-0.3, 0.3), repeat=2)]}


def rough_bricks() -> Part:
    return {"clay": [box(FULL, FULL, (0, 0.8))]}


def rough_crate() -> Part:
    return {"timber": [box(FULL, FULL, (0, 0.8))]}


def barrier() -> Part:
    outline = [(0.3, 0), (0.3, 0.1), (0.14, 0.3), (0.09, 0.78), (0.07, 0.8)]
    block = plate(outline + [(-y, z) for y, z in outline[::-1]], (-1.5, 1.5)).rotate((0, 0, 90))
    block -= ends(box((0.6, 0.95), (-1, 1), (-1, 0.08)))
    band = box((-2, 2), (-1, 1), (0.48, 0.72))
    return {"cast": [block - band], "stripes": [block ^ band]}


def bollard() -> Part:
    post = lathe([(0, 0), (0.095, 0), (0.095, 1.04), (0.065, 1.085), (0, 1.1)], 14)
    bands = union([box((-1, 1), (-1, 1), (z, z + 0.13)) for z in (0.55, 0.81)])
    return {"yellow": [post - bands], "black": [post ^ bands], "zinc": [box((-0.1, 0.1), (-0.1, 0.1), (0, 0.015))]}


def lamp() -> Part:
    """8 m high, with its lantern 1.6 m along x."""
    column = lathe([(0, 0), (0.11, 0), (0.11, 1.3), (0.075, 1.45), (0.045, 7.6), (0, 7.6)], 10)
    return {
        "cast": [box((-0.15, 0.15), (-0.15, 0.15), (0, 0.5), 0.012)],
        "zinc": [column, pipe([(0, 0, 7.6), (0.12, 0, 7.85), (0.45, 0, 7.96), (1.3, 0, 8)], 0.04)],
        "frame": [slab([(1.2, 7.98), (2.0, 8.0), (1.3, 8.04)], (-0.17, 0.17), 0.03)],
    }


def container_end() -> Part:
    """Locking bars and hinges on the doors of a 2.44 by 2.59 m container, which face +x."""
    bars = [rod((0.0, y, 0.1), (0.0, y, 2.5), 0.018, 6) for y in (0.22, 0.72)]
    handles = [box((-0.01, 0.02), (y, y + 0.34), (z, z + 0.035)) for y, z in ((0.22, 0.95), (0.72, 1.15))]
    keepers = [
        box((-0.04, 0.024), (y - 0.05, y + 0.05), (z, z + 0.06)) for y in (0.22, 0.72) for z in (0.12, 1.4, 2.42)
    ]
    return {
        "zinc": [both(union(bars + handles + keepers))],
        "black": [box((-0.05, -0.025), (-0.015, 0.015), (0.15, 2.47))],
    }


def cone() -> Part:
    shell = lathe([(0, 0.03), (0.135, 0.03), (0.028, 0.75), (0, 0.75)], 14)
    sleeves = union([box((-1, 1), (-1, 1), z) for z in ((0.25, 0.37), (0.47, 0.61))])
    foot = box((-0.18, 0.18), (-0.18, 0.18), (0, 0.04), 0.014)
    return {"vest": [shell - sleeves], "white": [shell ^ sleeves], "black": [foot]}


def lorry_wheels() -> Part:
    """One axle, 2.48 m over its tyres of 0.5 m radius."""
    tyre = lathe([(0.29, 0), (0.46, 0), (0.5, 0.05), (0.5, 0.31), (0.46, 0.36), (0.29, 0.36)], 20)
    rim = lathe([(0, 0.05), (0.3, 0.05), (0.3, 0.35), (0.26, 0.28), (0.13, 0.28), (0.1, 0.35), (0, 0.35)], 16)
    tyre, rim = (both(piece.rotate((-90, 0, 0)).translate((0, 0.88, 0.5))) for piece in (tyre, rim))
    return {"rubber": [tyre], "zinc": [rim], "frame": [rod((0, -1, 0.5), (0, 1, 0.5), 0.08, 8)]}


def tractor() -> Part:
    """A lorry's cab, 2.3 by 2.45 by 3.3 m, facing +x."""
    shell = slab([(-1.05, 0.6), (1.04, 0.6), (1.04, 1.9), (0.9, 2.85), (-1.05, 3.2)], (-1.21, 1.21), 0.1)
    arch = rod((0.1, -2, 0.5), (0.1, 2, 0.5), 0.6, 20)
    windscreen = box((0.86, 2), (-1.05, 1.05), (2.0, 2.72)) + box((-0.1, 0.75), (-2, 2), (2.0, 2.62))
    glass = shell.scale((1.004, 1.004, 1)) ^ windscreen
    grille = [box((1.12, 1.15), (-0.75, 0.75), (z, z + 0.1)) for z in (1.05, 1.22, 1.39, 1.56)]
    mirrors = both(box((0.8, 0.88), (1.2, 1.225), (2.0, 2.5)))
    return {
        "paint": [shell - arch],
        "black": [glass, *grille, mirrors],
        "plastic": [box((0.72, 1.15), (-1.22, 1.22), (0.3, 0.85), 0.05), box((-1.15, 0.8), (-0.85, 0.85), (0.4, 1.2))],
        "white_lamp": [both(box((1.14, 1.155), (0.75, 1.1), (0.58, 0.74)))],
    }


def walker_body() -> Part:
    """Of a person 1.75 m tall who faces +x. The hips are at 0.9 m, and the shoulders at 1.44 m."""
    torso = blob([(0, side * y, z) for y, z in ((0.075, 1.02), (0.1, 1.42)) for side in (-1, 1)], 0.105)
    stripes = union([box((-1, 1), (-1, 1), (z, z + 0.045)) for z in (1.07, 1.19)])
    stripes += both(box((-1, 1), (0.07, 0.115), (1.2, 2)))
    helmet = blob([(0, 0, 1.69)], 0.115) ^ box((-1, 1), (-1, 1), (1.68, 2))
    peak = blob([(0, y, 1.685) for y in (-0.11, 0.11)] + [(0.16, y, 1.68) for y in (-0.05, 0.05)], 0.007)
    return {
        "paint": [torso - stripes],
        "white": [torso ^ stripes, helmet, peak],
        "cloth": [blob([(0, y, 0.92) for y in (-0.07, 0.07)], 0.1)],
        "skin": [blob([(0.005, 0, 1.67), (0.015, 0, 1.61)], 0.086), rod((0, 0, 1.48), (0, 0, 1.58), 0.048)],
    }


def walker_leg() -> Part:
    """Each limb hangs from the origin."""
    leg = pipe([(0, 0, 0), (0.025, 0, -0.42)], 0.074) + pipe([(0.025, 0, -0.42), (-0.01, 0, -0.78)], 0.059)
    return {"cloth": [leg], "black": [box((-0.08, 0.17), (-0.052, 0.052), (-0.9, -0.8), 0.035)]}


def walker_arm() -> Part:
    sleeve = pipe([(0, 0, 0), (-0.02, 0, -0.28), (0.04, 0, -0.52)], 0.046)
    return {"cloth": [sleeve], "skin": [blob([(0.05, 0, -0.57), (0.06, 0, -0.61)], 0.038)]}


if __name__ == "__main__":
    makers = pallet, bricks, cartons, drums, crate, barrier, bollard, lamp, container_end, cone, lorry_wheels, tractor
    makers += walker_body, walker_leg, walker_arm
    rough = rough_pallet, rough_cartons, rough_drums, rough_bricks, rough_crate
    save("yard", {make.__name__: make() for make in (*makers, *rough, one_cartons, one_drums, one_bricks, one_crate)})

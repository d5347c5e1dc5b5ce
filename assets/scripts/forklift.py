"""Makes parts/forklift.glb, at the sizes of `study-20`. The game stretches each part to the machine file's."""

import numpy as np
from manifold3d import Manifold
from modelling import Part, around, blob, both, box, lathe, pipe, plate, ring, rod, save, slab, union

WIDE = (-1.0, 1.0)


def three_wheeler() -> Part:
    return _chassis(rod((-1.422, 0, 0), (-1.422, 0, 0.42), 0.33, 20) + box((-1.7, -1.42), (-0.33, 0.33), (0, 0.42)))


def four_wheeler() -> Part:
    """Its rear arches span x = −1.58 to −1.14."""
    arch = rod((-1.36, 0.2, 0.25), (-1.36, 1, 0.25), 0.22, 24) + box((-1.58, -1.14), (0.2, 1), (0, 0.25))
    return _chassis(both(arch) + box((-1.46, -1.26), WIDE, (0, 0.3)))


def exhaust() -> Part:
    return {
        "steel": [pipe([(-1.27, -0.4, 0.95), (-1.27, -0.4, 1.98), (-1.34, -0.4, 2.06)], 0.026)],
        "black": [rod((-1.27, -0.4, 1.1), (-1.27, -0.4, 1.6), 0.05)],
    }


def _chassis(rear_arch: Manifold) -> Part:
    def plan(z: float, inset: float = 0.0, front: float = -0.27) -> list[tuple[float, float, float]]:
        """The body seen from above: straight flanks and a tail that swings clear."""
        sweep = np.linspace(0, np.pi, 17)
        tail = [(-1.08 - (0.51 - inset) * np.sin(a) ** 0.62, (0.53 - inset) * np.cos(a), z) for a in sweep[1:-1]]
        return tail + [(x, side * (0.53 - inset), z) for x in (front, -1.08) for side in (-1, 1)]

    body = blob(plan(0.14, 0.015) + plan(0.3) + plan(0.8) + plan(1.01, 0.06), 0.04)
    footwell = box((-0.56, 0), WIDE, (0.56, 1.2))
    step = both(box((-0.53, -0.3), (0.42, 0.7), (0.3, 0.7), 0.02))
    hitch = box((-1.7, -1.52), (-0.11, 0.11), (0.56, 0.72), 0.02)
    battery_bay = box((-1.14, -0.5), WIDE, (0.78, 1.2))
    seams = box((-1.152, -1.14), WIDE, (0, 1.2)) + box((-0.6, -0.592), WIDE, (0, 1.2))
    shell = body - rear_arch - footwell - step - hitch - battery_bay
    skirt = box((-2, 0), WIDE, (0, 0.27))
    vents = both(union([box((-1.06, -0.7), (0.555, 0.6), (z, z + 0.016)) for z in (0.33, 0.365, 0.4)]))
    wing = rod((0, 0.35, 0.23), (0, 0.57, 0.23), 0.3, 28) - rod((0, 0.3, 0.23), (0, 0.6, 0.23), 0.268, 28)
    lamps = both(box((-1.7, -1.4), (0.2, 0.38), (0.8, 0.87))) ^ body.translate((-0.006, 0, 0))
    reversing = both(box((-1.7, -1.4), (0.13, 0.19), (0.8, 0.87))) ^ body.translate((-0.006, 0, 0))
    return {
        "paint": [shell - seams - skirt - vents, both(wing ^ box((-0.4, 0.125), WIDE, (0.25, 1)))],
        "frame": [
            shell ^ skirt,
            box((-1.2, -0.58), (-0.556, 0.556), (0.2, 0.76)) - rear_arch,
            box((-1.53, -1.2), (-0.3, 0.3), (0.44, 0.75)),
            box((-0.3, 0.06), (-0.35, 0.35), (0.1, 0.56), 0.02),
            rod((0, -0.4, 0.23), (0, 0.4, 0.23), 0.12),
            slab([(-0.17, 0.56), (-0.02, 0.56), (-0.02, 0.9), (-0.12, 0.9)], (-0.5, 0.5), 0.02),
        ],
        "plastic": [
            box((-1.145, -0.55), (-0.55, 0.55), (0.77, 0.98), 0.05),
            slab([(-0.25, 0.93), (-0.03, 0.9), (-0.04, 1.0), (-0.2, 1.04)], (-0.47, 0.47), 0.03),
            pipe([(-0.2, 0, 0.9), (-0.355, 0, 1.08)], 0.045),
            slab([(-0.2, 1.05), (-0.08, 1.05), (-0.09, 1.2), (-0.11, 1.2)], (0.17, 0.45), 0.018),
        ],
        "mat": [
            box((-0.56, -0.15), (-0.42, 0.42), (0.55, 0.57)),
            both(box((-0.52, -0.31), (0.43, 0.575), (0.295, 0.31))),
        ],
        "black": [
            *[box((-0.3, -0.21), y, (0.62, 0.64), 0.005) for y in ((-0.26, -0.19), (-0.12, 0.02))],
            *[
                lathe([(0, 0), (0.036, 0), (0.012, 0.05), (0, 0.05)], 12).translate((-0.19, y, 1.06))
                for y in (-0.24, -0.34)
            ],
        ],
        "chrome": [rod((-1.57, 0, 0.54), (-1.57, 0, 0.76), 0.016)],
        "red": [rod((-0.14, -0.42, 1.04), (-0.135, -0.42, 1.085), 0.022)],
        "red_lamp": [lamps],
        "white": [reversing],
    }


def guard() -> Part:
    def post(path: list[tuple[float, float]]) -> list:
        return [slab(path[index : index + 2], (0.465, 0.524), 0.028) for index in range(len(path) - 1)]

    hoop = [(-0.03, 0.55), (-0.03, 1.1), (-0.09, 1.7), (-0.15, 1.98), (-0.2, 2.045), (-0.29, 2.072)]
    hoop += [(-1.05, 2.072), (-1.13, 2.05), (-1.17, 1.97), (-1.19, 1.0)]
    lamp = box((-0.1, -0.02), (0.53, 0.64), (1.8, 1.89), 0.015)
    return {
        "frame": [
            both(union(post(hoop))),
            *[box((x - 0.035, x + 0.035), (-0.48, 0.48), (2.05, 2.1), 0.012) for x in (-0.27, -1.06)],
            *[box((x - 0.006, x + 0.006), (-0.48, 0.48), (2.055, 2.095)) for x in np.linspace(-0.38, -0.95, 6)],
            box((-1.2, -1.16), (-0.48, 0.48), (1.2, 1.25), 0.01),
        ],
        "black": [both(lamp), rod((-1.06, 0.36, 2.1), (-1.06, 0.36, 2.125), 0.055)],
        "yellow": [pipe([(-0.07, 0.49, 1.25), (-0.14, 0.49, 1.28), (-0.17, 0.49, 1.52), (-0.1, 0.49, 1.56)], 0.011)],
        "white_lamp": [both(box((-0.03, -0.017), (0.545, 0.625), (1.812, 1.878)))],
        "amber_lamp": [
            lathe([(0, 0), (0.048, 0), (0.044, 0.07), (0.03, 0.095), (0, 0.1)], 14).translate((-1.06, 0.36, 2.125))
        ],
    }


def seat() -> Part:
    back = [(-1.03, 1.14), (-1.09, 1.5)]
    return {
        "vinyl": [
            box((-1.02, -0.58), (-0.2, 0.2), (1.0, 1.09), 0.04),
            both(box((-1.0, -0.6), (0.17, 0.25), (1.01, 1.12), 0.038)),
            slab(back, (-0.2, 0.2), 0.045),
            both(slab([(-0.99, 1.16), (-1.04, 1.42)], (0.16, 0.25), 0.04)),
        ],
        "black": [
            box((-1.0, -0.62), (-0.19, 0.19), (0.97, 1.01)),
            box((-1.0, -0.68), (-0.34, -0.27), (1.2, 1.25), 0.02),
        ],
        "red": [box((-0.93, -0.89), (0.255, 0.28), (1.07, 1.13), 0.005)],
    }


def driver() -> Part:
    torso = blob([(x, y * side, z) for x, y, z in ((-0.9, 0.08, 1.18), (-0.92, 0.1, 1.5)) for side in (-1, 1)], 0.1)
    dome = blob([(-0.885, 0, 1.8)], 0.115) ^ box((-2, 0), WIDE, (1.79, 2))
    stripes = union([box((-2, 0), WIDE, (z, z + 0.04)) for z in (1.24, 1.34)]) + both(
        box((-2, 0), (0.07, 0.11), (1.36, 2))
    )
    return {
        "vest": [torso - stripes],
        "white": [
            torso ^ stripes,
            dome,
            blob([(-0.88, y, 1.795) for y in (-0.11, 0.11)] + [(-0.73, y, 1.79) for y in (-0.05, 0.05)], 0.007),
        ],
        "cloth": [
            both(pipe([(-0.88, 0.1, 1.15), (-0.52, 0.16, 1.06)], 0.07)),
            both(pipe([(-0.5, 0.16, 1.05), (-0.38, 0.14, 0.7)], 0.058)),
            both(pipe([(-0.91, 0.21, 1.52), (-0.74, 0.26, 1.3), (-0.51, 0.18, 1.19)], 0.046)),
        ],
        "skin": [blob([(-0.88, 0, 1.77), (-0.87, 0, 1.71)], 0.088), rod((-0.9, 0, 1.55), (-0.89, 0, 1.68), 0.048)],
        "black": [
            both(box((-0.44, -0.2), (0.09, 0.19), (0.57, 0.68), 0.04)),
            both(blob([(-0.47, 0.17, 1.18), (-0.42, 0.16, 1.17)], 0.036)),
        ],
    }


def steering_wheel() -> Part:
    spokes = around(blob([(0, -0.02, -0.03), (0, 0.02, -0.03), (-0.15, 0, 0)], 0.011), 3)
    return {
        "vinyl": [ring(0.155, 0.016), blob([(0.1, 0.11, 0.045)], 0.024), rod((0.1, 0.11, 0), (0.1, 0.11, 0.04), 0.008)],
        "plastic": [spokes, lathe([(0, -0.07), (0.04, -0.07), (0.055, -0.01), (0.04, 0), (0, 0)])],
        "paint": [rod((0, 0, 0), (0, 0, 0.004), 0.026, 20)],
    }


def lever() -> Part:
    return {"chrome": [rod((0, 0, 0), (0, 0, 0.15), 0.006, 8)], "vinyl": [blob([(0, 0, 0.15), (0, 0, 0.185)], 0.019)]}


def wheel() -> Part:
    """Of unit radius and width, with its outer face to the left."""
    tyre = lathe(
        [(0.6, -0.44), (0.72, -0.5), (0.88, -0.5), (0.94, -0.42), (0.94, 0.42), (0.88, 0.5), (0.72, 0.5), (0.6, 0.44)],
        28,
    )
    lug = blob(
        [
            (r, y + 0.25 * z, z)
            for r, z in ((0.86, 0.51), (0.97, 0.49), (0.995, 0.36), (0.995, 0.04), (0.9, 0.04))
            for y in (-0.2, 0.04)
        ],
        0,
    )
    rim = lathe(
        [(0, -0.4), (0.63, -0.4), (0.63, 0.47), (0.57, 0.47), (0.5, 0.25), (0.26, 0.25), (0.22, 0.42), (0, 0.42)]
    )
    solids = {
        "rubber": [tyre, around(lug, 16), around(lug.rotate((180, 0, 11)), 16)],
        "zinc": [rim],
        "black": [around(rod((0.38, 0, 0.2), (0.38, 0, 0.34), 0.045, 6), 6), rod((0, 0, 0.4), (0, 0, 0.45), 0.15)],
    }
    return {name: [piece.rotate((-90, 0, 0)) for piece in pieces] for name, pieces in solids.items()}


def mast() -> Part:
    """From the tilt pivot."""
    channel = box((-0.08, 0.08), (0.295, 0.35), (0, 2.545), 0.006) - box((-0.058, 0.058), (0.2, 0.33), (-1, 3))
    ties = [box((-0.125, -0.08), (-0.35, 0.35), z, 0.008) for z in ((0.05, 0.2), (0.56, 0.66), (2.42, 2.53))]
    return {
        "frame": [both(channel), *ties, both(rod((-0.115, 0.3, 0.1), (-0.115, 0.3, 2.1), 0.028))],
        "zinc": [both(rod((-0.115, 0.3, 2.1), (-0.115, 0.3, 2.14), 0.032))],
        "rubber": [both(pipe([(-0.1, 0.255, 0.3), (-0.11, 0.255, 1.9), (-0.1, 0.27, 2.0)], 0.009))],
    }


def stage() -> Part:
    beam = box((-0.055, 0.055), (0.25, 0.315), (0, 2.545), 0.005) - box((-0.036, 0.036), (0.2, 0.275), (-1, 3))
    ties = [box((-0.075, -0.02), (-0.31, 0.31), z, 0.008) for z in ((0.02, 0.16), (2.46, 2.545))]
    return {
        "frame": [both(beam), *ties, rod((-0.02, 0, 0.1), (-0.02, 0, 1.2), 0.036, 16)],
        "zinc": [rod((-0.02, 0, 1.2), (-0.02, 0, 1.23), 0.04, 16)],
    }


def pulley() -> Part:
    return {
        "steel": [both(rod((0, 0.04, 0), (0, 0.066, 0), 0.055, 18))],
        "frame": [box((-0.03, 0.03), (-0.04, 0.04), (-0.05, 0.04), 0.008)],
    }


def carriage() -> Part:
    """From the fork heel. The backrest is open where the driver looks at the fork tips."""
    hoop = [(-0.03, 0.47, 0.4), (-0.03, 0.47, 0.94), (-0.03, 0.43, 0.985), (-0.03, 0, 0.985)]
    return {
        "frame": [
            *[box((-0.09, -0.045), (-0.49, 0.49), z, 0.006) for z in ((0.03, 0.14), (0.36, 0.46))],
            both(box((-0.12, -0.05), (0.2, 0.24), (0.03, 0.5), 0.005)),
            both(box((-0.085, -0.02), (0.455, 0.49), (0.03, 0.46), 0.005)),
            both(pipe(hoop, 0.016)),
            *[both(box((-0.05, -0.015), (y, y + 0.012), (0.46, 0.98))) for y in (0.25, 0.36)],
        ]
    }


def fork() -> Part:
    heel = [(-0.045, 0), (-0.038, -0.025), (-0.012, -0.035)]
    outline = [
        *heel,
        (0.6, -0.035),
        (1.15, -0.01),
        (1.15, 0),
        (0.014, 0),
        (0, 0.014),
        (0, 0.48),
        (-0.02, 0.5),
        (-0.045, 0.5),
    ]
    blade = plate(outline, (-0.05, 0.05)) - both(
        blob([(x, y, z) for x, y in ((1.08, 0.051), (1.16, 0.051), (1.16, 0.025)) for z in WIDE], 0)
    )
    tip = box((1.0, 2), WIDE, WIDE)
    return {"blade": [blade - tip, box((-0.1, -0.04), (-0.05, 0.05), (0.46, 0.49), 0.004)], "red": [blade ^ tip]}


if __name__ == "__main__":
    makers = (
        three_wheeler,
        four_wheeler,
        exhaust,
        guard,
        seat,
        driver,
        steering_wheel,
        lever,
        wheel,
        mast,
        stage,
        pulley,
        carriage,
        fork,
    )
    save("forklift", {make.__name__: make() for make in makers})

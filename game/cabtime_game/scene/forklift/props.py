"""The yard's fixed obstacles, each in its own frame and filling the box that it collides with."""

from itertools import pairwise, product

import numpy as np

from cabtime_core.geometry import Triple
from cabtime_core.yard import PALLET_HEIGHT, USUAL_SIZES, Prop, Yard
from cabtime_game.scene.forklift.loads import loaded_pallet, pallet
from cabtime_game.scene.forklift.racking import BEAM, LABEL, UPRIGHT
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.parts import part
from cabtime_game.scene.shapes import about, box, panel, rod

ZINC = Finish("#a9afb5", "grime", 0.45, 0.5)
CONTAINER_HEIGHT_M = 2.59
LANTERN_REACH_M = 1.6
RACK_BAY_M, RACK_TIER_M = 2.8, 1.55
FENCE_PANEL_M, RAILING_BAY_M = 3.0, 1.5
MOST_REPEATS = 400  # of posts, bays or tiers in one prop, however large it is made
SECOND_COLOURS = ("#8a9096", "#a8402f", "#d8d4c8", "#2f5f86", "#3f7a4f")
DRUM_COLOURS = ("#1f5fae", "#b5352a", "#2f7d4f")

Random = np.random.Generator


def prop_mesh(prop: Prop, random: Random, fine: bool) -> Mesh:
    match prop.kind:
        case "container":
            return _container(prop, random)
        case "fence":
            return _fence(prop)
        case "stack":
            return _stack(prop, random, fine)
        case "rack":
            return _rack(prop, random, fine)
        case "wall":
            return _wall(prop)
        case "railing":
            return _railing(prop)
        case "lamp":
            return _lamp(prop.size[2])
    # The rest are whole parts, modelled at their usual size.
    return part("yard", prop.kind).scaled(*np.divide(prop.size, USUAL_SIZES[prop.kind]))


def lantern(yard: Yard, prop: Prop) -> Triple:
    """Where a lamp's light comes from."""
    return yard.footing(prop).to_world((LANTERN_REACH_M, 0, prop.size[2] - 0.1))


def container_tiers(prop: Prop) -> tuple[int, float]:
    """How many are stacked, and the height of each."""
    count = _count(prop.size[2], CONTAINER_HEIGHT_M)
    return count, prop.size[2] / count


def _count(length: float, pitch: float) -> int:
    return min(max(round(length / pitch), 1), MOST_REPEATS)


def _lamp(height: float) -> Mesh:
    """It keeps its girth and the reach of its arm."""
    lens = box(about(0.55, LANTERN_REACH_M), about(0.24), (7.93, 7.96), Finish("#e8e6dc", night_glow=8))
    return (part("yard", "lamp") + lens).fitted(z=((0, 7.5), (0, max(height - 0.5, 0.1))))


def _container(prop: Prop, random: Random) -> Mesh:
    count, height = container_tiers(prop)
    x, y = prop.size[0] / 2, prop.size[1] / 2
    doors = part("yard", "container_end").scaled(1, y / 1.22, height / CONTAINER_HEIGHT_M).moved(x=x - 0.02)
    stack = []
    for tier in range(count):
        colour = str(random.choice(SECOND_COLOURS)) if tier or not prop.colour else prop.colour
        steel = Finish(colour, "grime", 0.5)
        pieces = [
            box(about(2 * x - 0.1), about(2 * y - 0.06), (0.05, height - 0.03), Finish(colour, "corrugated", 0.5))
        ]
        for z in ((0.02, 0.17), (height - 0.12, height - 0.015)):
            pieces += [box((-x, x), (y - 0.1, y - 0.006), z, steel), box((x - 0.1, x - 0.006), (-y, y), z, steel)]
        pieces.append(box((x - 0.16, x - 0.003), (y - 0.14, y - 0.003), (0, height), steel).both_sides())
        for z in ((0, 0.12), (height - 0.12, height)):
            pieces.append(box((x - 0.18, x + 0.003), (y - 0.16, y + 0.003), z, Finish("#3c3a38", "grime")).both_sides())
        stack.append((pieces[0] + join(pieces[1:]).both_ends() + doors).moved(z=tier * height))
    return join(stack)


def _fence(prop: Prop) -> Mesh:
    length, _thickness, height = prop.size
    paint = Finish(prop.colour, "grime", 0.5) if prop.colour else ZINC
    stations = np.linspace(-length / 2, length / 2, _count(length, FENCE_PANEL_M) + 1)
    posts = box(about(0.07), about(0.07), (0, height), paint).repeated(np.outer(stations, (1, 0, 0)))
    wire = (
        panel(length, height - 0.25, Finish(paint.colour, "chainlink", 0.5), None).turned(90).moved(z=height / 2 + 0.07)
    )
    rail = box(about(length), about(0.04), (height - 0.08, height - 0.04), paint)
    return posts + wire + rail + box(about(length), about(prop.size[1]), (0, 0.2), Finish("#d5d3cc", "concrete", 0.9))


def _wall(prop: Prop) -> Mesh:
    """Painted blocks on a plinth, with striped guards on its corners."""
    length, thickness, height = prop.size
    coping, guard = max(height - 0.08, 0.9 * height), min(0.6 * height, 1.5)
    wall = box(about(length - 0.01), about(thickness - 0.01), (0, coping), Finish(prop.colour or "#dedbd2", "slabs"))
    wall += box(about(length), about(thickness), (0, 0.2 * guard), Finish("#5d646b", "concrete", 0.9))
    wall += box(about(length + 0.02), about(thickness + 0.04), (coping, height), Finish("#8f959b", "grime", 0.6))
    end = length / 2 - min(0.2, length / 4), length / 2 + 0.005
    return wall + box(end, about(thickness + 0.01), (0, guard), Finish("#ffffff", "hazard", 0.6)).both_ends()


def _railing(prop: Prop) -> Mesh:
    length, thickness, height = prop.size
    paint = Finish(prop.colour or "#f0bc12", "grime", 0.4)
    post = box(about(thickness), about(thickness), (0, height), paint)
    post += box(about(thickness + 0.01), about(thickness + 0.01), (0, 0.2 * height), Finish("#1d2024", "grime"))
    stations = np.linspace(*about(length - thickness), _count(length, RAILING_BAY_M) + 1)
    rail = box(about(length - thickness), about(0.6 * thickness), about(0.07), paint)
    return post.repeated(np.outer(stations, (1, 0, 0))) + rail.repeated([(0, 0, z * height) for z in (0.45, 0.92)])


def _stack(prop: Prop, random: Random, fine: bool) -> Mesh:
    length, width, height = prop.size
    count = _count(height, PALLET_HEIGHT)
    offsets = np.column_stack((random.uniform(-0.02, 0.02, (count, 2)), PALLET_HEIGHT * np.arange(count)))
    return pallet(length, width, fine).repeated(offsets).scaled(1, 1, height / (count * PALLET_HEIGHT))


def _rack(prop: Prop, random: Random, fine: bool) -> Mesh:
    length, depth, height = prop.size
    x, y = length / 2 - 0.045, depth / 2 - 0.04
    blue = UPRIGHT._replace(colour=prop.colour or UPRIGHT.colour)
    stations = np.linspace(-x, x, _count(length, RACK_BAY_M) + 1)
    tiers = RACK_TIER_M * np.arange(_count(height - 0.6, RACK_TIER_M))
    zigzag = [(0, y * (-1) ** step, z) for step, z in enumerate(np.linspace(0.2, height - 0.2, 2 * len(tiers) + 1))]
    post = box(about(0.09), about(0.08, y), (0, height), blue)
    post += box(about(0.13), about(0.12, y), (0, 0.45), Finish("#f0bc12", "grime", 0.45))
    upright = post.both_sides() + join(rod(low, high, 0.018, ZINC, 4) for low, high in pairwise(zigzag))
    beams = box((-x, x), about(0.05, y), (-0.12, 0), BEAM).both_sides()
    pieces = [
        upright.repeated(np.outer(stations, (1, 0, 0))),
        beams.repeated(np.outer([*tiers[1:], height - 0.1], (0, 0, 1))),
    ]
    label = LABEL.moved(y=y + 0.028, z=-0.06).both_ends()
    for (left, right), z, share in product(pairwise(stations), tiers, (0.26, 0.74)):
        middle = left + share * (right - left)
        if z:
            pieces.append(label.moved(middle, 0, z))
        # The floor is always full, since nothing can drive in there.
        if not z or random.random() < 0.8:
            goods = str(random.choice(("cartons", "cartons", "drums", "crate", "bricks")))
            size = depth, round(0.42 * (right - left), 2), float(random.choice((0.9, 1.05, 1.25)))
            stored = loaded_pallet(goods, size, str(random.choice(DRUM_COLOURS)), fine)
            pieces.append(stored.turned(90).moved(middle, 0, z))
    return join(pieces)

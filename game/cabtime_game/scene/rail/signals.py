"""The signs that change: signals, switches' indicators, and the warning at an obstruction."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
from panda3d.core import NodePath

from cabtime_core.rail.rule_book import Aspect
from cabtime_core.rail.traffic import Obstruction
from cabtime_game.scene import greenery, signs
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.lineside import Face, Sign
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.stations import ENAMEL
from cabtime_game.scene.rail.structures import CONCRETE, GALVANISED
from cabtime_game.scene.shapes import about, box, panel, rod
from cabtime_game.scene.stage import Stage

BLACK = "#0b0c0d"
SIGNAL_OFFSET_M, INDICATOR_OFFSET_M = 2.3, 2.2
TOP_LAMP_M, LAMP_PITCH_M, LAMP_RADIUS_M, HEAD_WIDTH_M, HEAD_MARGIN_M = 4.3, 0.46, 0.16, 0.66, 0.35
PIXELS_A_METRE = 200  # of a head's picture
# A lamp keeps this width [rad]. At 1280 × 720 it is six pixels, and leaves more than two between it and the next.
LEAST_LAMP_RAD = 0.0105
INDICATOR_M, INDICATOR_FOOT_M, INDICATOR_TRUE_M, INDICATOR_SEEN_M = 0.64, 0.93, 35.0, 110.0
DANGER_M, DANGER_FOOT_M, DANGER_TRUE_M = 1.6, 2.6, 36.0


def changing_signs(route: Route, night: bool) -> Iterator[Sign]:
    railway, network = route.railway, route.network
    aspects = railway.rule_book.signalling.aspects if railway.rule_book else ()
    lenses = max((len(aspect.lamps) for aspect in aspects), default=1)
    height = (lenses - 1) * LAMP_PITCH_M + 2 * HEAD_MARGIN_M
    for signal in railway.signals:
        yield Sign(
            f"signal {signal.name}",
            signal.at_m,
            route.beside(network.numbers[signal.road], signal.at_m, SIGNAL_OFFSET_M),
            TOP_LAMP_M + HEAD_MARGIN_M - height,
            (HEAD_WIDTH_M, height),
            route.sighting_m,
            partial(_heads, aspects, height, night),
            partial(_mast, signal.name, height),
            f"aspect_{signal.name}",
            lamp=True,
        )
    for number, switch in enumerate(railway.switches):
        straight, branch = (network.roads[road].left_m for road in network.joins[number])
        side = 1 if branch > straight else -1
        yield Sign(
            f"switch {switch.name}",
            switch.at_m,
            route.beside(network.joins[number][0], switch.at_m, INDICATOR_OFFSET_M, -side),
            INDICATOR_FOOT_M,
            (INDICATOR_M, INDICATOR_M),
            INDICATOR_SEEN_M,
            partial(_indications, side),
            partial(_switch_stand, switch.hand),
            f"blades_{switch.name}",
            lamp=True,
            both_ways=True,
        )
    for each in railway.obstructions:
        yield Sign(
            f"obstruction {each.name}",
            each.at_m,
            float(network.left(network.numbers[each.road], each.at_m)),
            DANGER_FOOT_M,
            (DANGER_M, DANGER_M),
            route.sighting_m,
            _danger,
            partial(_obstruction, each),
            f"world_obstruction_{each.name}",
            lamp=True,
            both_ways=True,
        )


@lru_cache(maxsize=4)
def _heads(aspects: tuple[Aspect, ...], height_m: float, night: bool) -> list[Face]:
    """By day a white rim sets the black head off from whatever is behind it."""
    faces = []
    for aspect in aspects:
        canvas = signs.Canvas(round(HEAD_WIDTH_M * PIXELS_A_METRE), round(height_m * PIXELS_A_METRE))
        canvas.plate(BLACK, "#4a4e54" if night else signs.PAPER, 10, 8)
        for lens, colour in enumerate(aspect.lamps):
            middle = canvas.width / 2, (HEAD_MARGIN_M + lens * LAMP_PITCH_M) * PIXELS_A_METRE
            canvas.pen.circle(middle, LAMP_RADIUS_M * PIXELS_A_METRE, colour)
        faces.append(Face(aspect.title, canvas.texture(), 2 * LAMP_RADIUS_M / LEAST_LAMP_RAD))
    return faces


def _mast(name: str, head_m: float, stage: Stage, node: NodePath) -> NodePath:
    top = TOP_LAMP_M + HEAD_MARGIN_M
    foot = top - head_m
    mast = [
        rod((0.2, 0, -1.2), (0.2, 0, foot), 0.075, GALVANISED, 8),
        box(about(0.6, 0.2), about(0.6), (-1.2, -0.15), CONCRETE),
        box((0.03, 0.06), about(HEAD_WIDTH_M - 0.04), (foot + 0.02, top - 0.02), Finish(BLACK, roughness=0.9)),
        box((0.06, 0.4), about(0.4), (foot, top - 0.1), GALVANISED),
        box((0.09, 0.12), about(0.64), about(0.44, min(2.7, foot - 0.3)), GALVANISED),
        *(rod((0.9, y, -0.6), (0.45, y, foot), 0.018, GALVANISED, 4) for y in (-0.17, 0.17)),
    ]
    stand = stage.add(join(mast), "machine", node)
    plate = panel(0.6, 0.4, ENAMEL).turned(180).moved(0.085, 0, min(2.7, foot - 0.3))
    stage.add(plate, "machine", stand, signs.notice(name.upper(), 1.5, signs.PAPER, signs.INK))
    return stand


@lru_cache(maxsize=2)
def _indications(side: int) -> list[Face]:
    """A white bar for straight on, and an amber arrow toward the branch, which is to the left if `side` is 1."""
    bar, arrow = signs.Canvas(128, 128, BLACK), signs.Canvas(128, 128, BLACK)
    bar.pen.rectangle((50, 14, 78, 114), signs.PAPER)
    outline = (54, 0), (0, 44), (0, 14), (-50, 14), (-50, -14), (0, -14), (0, -44)
    arrow.pen.polygon([(64 - side * x, 64 + y) for x, y in outline], signs.AMBER)
    return [Face("straight", bar.texture(), INDICATOR_TRUE_M), Face("diverging", arrow.texture(), INDICATOR_TRUE_M)]


def _switch_stand(by_hand: bool, stage: Stage, node: NodePath) -> NodePath:
    """A hand switch has an amber base."""
    stand = rod((0, 0, -0.8), (0, 0, INDICATOR_FOOT_M), 0.04, GALVANISED)
    stand += box(about(0.9), about(0.45), (-0.7, 0.08), Finish(signs.AMBER if by_hand else "#6a7076", "grime"))
    return stage.add(stand, "machine", node)


def _danger() -> list[Face | None]:
    """The reaction is timed from where an eye would see an obstruction. A screen has too few pixels for that."""
    canvas = signs.Canvas(256, 256)
    canvas.pen.polygon(((128, 30), (255, 255), (0, 255)), signs.RED)
    canvas.pen.polygon(((128, 92), (202, 224), (54, 224)), signs.PAPER)
    canvas.write("!", 128, 172, 120, BLACK)
    return [None, Face("danger", canvas.texture(), DANGER_TRUE_M)]


def _obstruction(obstruction: Obstruction, stage: Stage, node: NodePath) -> NodePath:
    """With the pole on which its warning stands."""
    if obstruction.look == "car":
        mesh = part("rolling_stock", "car", "#c62a22").turned(80).moved(1.2, 0, -0.1)
    else:
        mesh = part("rolling_stock", "rocks") if obstruction.look == "rocks" else _fallen_tree()
    pole = rod((0.05, 0, -0.2), (0.05, 0, DANGER_FOOT_M), 0.04, GALVANISED)
    return stage.add(mesh + pole, "machine", node, name="obstruction")


def _fallen_tree() -> Mesh:
    random, bark = np.random.default_rng(1), Finish("#6b5238", "wood", 0.95)
    trunk = rod((0.6, 7, 0.3), (1.2, -3.5, 0.55), 0.38, bark, 8)
    forks = np.column_stack((np.full(7, 1.0), np.linspace(2.5, -3.5, 7), np.full(7, 0.5)))
    tips = forks + random.uniform((-0.5, -1.5, 0.8), (1.5, 0.3, 2.4), (7, 3))
    boughs = join(rod(fork, tip, 0.1, bark) for fork, tip in zip(forks, tips, strict=True))
    return trunk + boughs + greenery.trees(tips - (0, 0, 2.2), random.uniform(3, 4.2, 7), "broadleaf", random)

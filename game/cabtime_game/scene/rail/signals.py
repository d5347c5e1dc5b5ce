"""What changes beside the line: signals' aspects, switches' indicators, and obstructions."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath, Point3, Vec2

from cabtime_core.geometry import Pose
from cabtime_core.rail.network import Signal
from cabtime_core.rail.rule_book import SIGHTING_M
from cabtime_core.rail.traffic import Obstruction
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_game.scene import greenery, signs
from cabtime_game.scene.mesh import ALPHA, Finish, Mesh, join
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.stations import ENAMEL
from cabtime_game.scene.rail.structures import CONCRETE, GALVANISED
from cabtime_game.scene.shapes import about, box, lathe, panel, quads, rod
from cabtime_game.scene.stage import Stage, put

BLACK = Finish("#0b0c0d", roughness=0.9)
SIGNAL_OFFSET_M, INDICATOR_OFFSET_M = 2.3, 2.2
TOP_LAMP_M, LAMP_PITCH_M, LAMP_RADIUS_M = 4.3, 0.42, 0.15
INDICATOR_HEIGHT_M = 1.25
# Beyond these distances a lamp and an indicator grow, so that they keep their size in the eye. A real lamp's beam does
# as much. A signal's stops growing at the rule book's sighting distance.
LAMP_TRUE_M, INDICATOR_TRUE_M, INDICATOR_SEEN_M = 32.0, 35.0, 110.0
DANGER_TRUE_M, DANGER_HEIGHT_M = 45.0, 3.0


class Thing(NamedTuple):
    """`make` builds it under a node, and returns its states. `channel` says which one shows."""

    at_m: float
    left_m: float
    channel: str
    make: Callable[[NodePath], list[NodePath]]
    true_m: float = 1.0
    seen_m: float = 1.0
    one_way: bool = False


class Lineside:
    def __init__(self, stage: Stage, route: Route) -> None:
        self._stage, self._route, railway, network = stage, route, route.railway, route.network
        self._root = stage.root.attach_new_node("lineside")
        self._things: list[Thing] = []
        sighting = railway.rule_book.signalling.sighting_m if railway.rule_book else 0.0
        for signal in railway.signals:
            left = route.beside(network.numbers[signal.road], signal.at_m, SIGNAL_OFFSET_M)
            make = partial(self._signal, signal)
            self._things.append(Thing(signal.at_m, left, f"aspect_{signal.name}", make, LAMP_TRUE_M, sighting, True))
        for number, switch in enumerate(railway.switches):
            straight, branch = (network.roads[road].left_m for road in network.joins[number])
            side = 1 if branch > straight else -1
            left = route.beside(network.joins[number][0], switch.at_m, INDICATOR_OFFSET_M, -side)
            make = partial(self._indicator, side, switch.hand)
            self._things.append(
                Thing(switch.at_m, left, f"blades_{switch.name}", make, INDICATOR_TRUE_M, INDICATOR_SEEN_M)
            )
        for each in railway.obstructions:
            left = float(network.left(network.numbers[each.road], each.at_m))
            channel = f"world_obstruction_{each.name}"
            self._things += [
                Thing(each.at_m, left, channel, partial(self._obstruction, each)),
                Thing(each.at_m, left, channel, self._danger_sign, DANGER_TRUE_M, sighting or SIGHTING_M),
            ]
        self._places = np.array([thing.at_m for thing in self._things])
        self._sight = max(stage.preset.sight_m, 1.5 * sighting)
        self._built: dict[int, tuple[NodePath, Pose, list[NodePath]]] = {}
        self._lit: list[tuple[Thing, NodePath, NodePath]] = []

    def show(self, sample: Sample | None, focus: float, origin: Floats) -> None:
        wanted = np.flatnonzero(np.abs(self._places - focus) < self._sight).tolist()
        for index in self._built.keys() - set(wanted):
            self._built.pop(index)[0].remove_node()
        self._lit, (x, y, z) = [], origin.tolist()
        for index in wanted:
            thing = self._things[index]
            node, pose, states = self._built.get(index) or self._build(index)
            put(node, Pose(pose.x - x, pose.y - y, pose.z - z, *pose.quaternion))
            shown = states[round(sample[thing.channel]) if sample else 0]
            for state in states:
                state.show() if state is shown else state.hide()
            self._lit.append((thing, node, shown))

    def face(self, eye: Point3) -> None:
        """Sizes the lamps for an eye at that place in the scene."""
        for thing, node, state in self._lit:
            seen = node.get_relative_point(self._root, eye)
            state.set_scale(max(min(seen.length(), thing.seen_m) / thing.true_m, 1.0))
            if thing.one_way:
                state.hide() if seen.x > 0 else state.show()

    def _build(self, index: int) -> tuple[NodePath, Pose, list[NodePath]]:
        thing, line = self._things[index], self._route.line
        x, y, z = self._route.point(thing.at_m, thing.left_m).tolist()
        pose = Pose.on_ground((x, y), line.pose(thing.at_m).heading)._replace(z=z)
        node = self._root.attach_new_node(thing.channel)
        node.set_shader_input("surroundings", Vec2(*self._route.shelter(thing.at_m)[0].tolist()))
        self._built[index] = node, pose, thing.make(node)
        return self._built[index]

    def _signal(self, signal: Signal, node: NodePath) -> list[NodePath]:
        book = self._route.railway.rule_book
        assert book
        stage, aspects = self._stage, book.signalling.aspects
        lenses = max(len(aspect.lamps) for aspect in aspects)
        top, foot = TOP_LAMP_M + 0.42, TOP_LAMP_M - (lenses - 1) * LAMP_PITCH_M - 0.42
        mast = [
            rod((0.2, 0, -1.2), (0.2, 0, foot), 0.075, GALVANISED, 8),
            box(about(0.6, 0.2), about(0.6), (-1.2, -0.15), CONCRETE),
            box((0.02, 0.05), about(0.78), (foot - 0.04, top + 0.04), Finish(signs.PAPER, glow=0.05)),
            box((0, 0.02), about(0.7), (foot, top), BLACK),
            box((0.05, 0.4), about(0.4), (foot + 0.1, top - 0.1), GALVANISED),
            box((0.09, 0.12), about(0.64), about(0.44, 2.7), GALVANISED),
            *(rod((0.9, y, -0.6), (0.45, y, foot), 0.018, GALVANISED, 4) for y in (-0.17, 0.17)),
        ]
        hood = box((-0.3, 0), about(0.4), about(0.02, TOP_LAMP_M + 0.19), BLACK)
        mast += [hood.moved(z=-lens * LAMP_PITCH_M) for lens in range(lenses)]
        stage.add(join(mast), "machine", node)
        plate = panel(0.6, 0.4, ENAMEL).turned(180).moved(0.085, 0, 2.7)
        stage.add(plate, "machine", node, signs.notice(signal.name.upper(), 1.5, signs.PAPER, signs.INK))
        states = []
        for aspect in aspects:
            lamps = (
                _lamp(colour, stage.light.night).moved(z=-lens * LAMP_PITCH_M)
                for lens, colour in enumerate(aspect.lamps)
            )
            states.append(stage.mark(join(lamps), node))
            states[-1].set_pos(-0.04, 0, TOP_LAMP_M)
            states[-1].name = aspect.title
        return states

    def _indicator(self, side: int, by_hand: bool, node: NodePath) -> list[NodePath]:
        """A white bar for straight on, and an amber arrow toward the branch. A hand switch has an amber base."""
        stand = rod((0, 0, -0.8), (0, 0, INDICATOR_HEIGHT_M - 0.3), 0.04, GALVANISED)
        stand += box(about(0.9), about(0.45), (-0.7, 0.08), Finish(signs.AMBER if by_hand else "#6a7076", "grime"))
        self._stage.add(stand, "machine", node)
        bar = panel(0.14, 0.5, Finish(signs.PAPER))
        amber, tip = Finish(signs.AMBER), (0, 0.27 * side, 0)
        arrow = quads(((0, 0, -0.22), tip, tip, (0, 0, 0.22)), amber) + panel(0.26, 0.14, amber).moved(y=-0.12 * side)
        states = []
        for lie, figure in enumerate((bar, arrow)):
            face = panel(0.64, 0.64, BLACK) + figure
            states.append(self._stage.mark(face.moved(z=0.32), node))
            states[-1].set_z(INDICATOR_HEIGHT_M - 0.32)
            states[-1].name = ("straight", "diverging")[lie]
        return states

    def _obstruction(self, obstruction: Obstruction, node: NodePath) -> list[NodePath]:
        if obstruction.look == "car":
            mesh = part("rolling_stock", "car", "#c62a22").turned(80).moved(1.2, 0, -0.1)
        else:
            mesh = part("rolling_stock", "rocks") if obstruction.look == "rocks" else _fallen_tree()
        return [node.attach_new_node("clear"), self._stage.add(mesh, "machine", node, name="obstruction")]

    def _danger_sign(self, node: NodePath) -> list[NodePath]:
        """The reaction is timed from where an eye would see an obstruction. A screen has too few pixels for that."""

        def triangle(size: float, colour: str) -> Mesh:
            tip = 0, 0, size
            return quads(((0, 0.87 * size, -size / 2), (0, -0.87 * size, -size / 2), tip, tip), Finish(colour))

        mark = panel(0.12, 0.4, BLACK).moved(z=0.13) + panel(0.12, 0.1, BLACK).moved(z=-0.17)
        sign = self._stage.mark((triangle(1.0, signs.RED) + triangle(0.58, signs.PAPER) + mark).moved(z=0.5), node)
        sign.set_z(DANGER_HEIGHT_M)
        sign.name = "danger"
        return [node.attach_new_node("clear"), sign]


def _lamp(colour: str, night: float) -> Mesh:
    """It faces −x. By day a dark ring sets it off from the sky; at night it has a glow."""

    def ring(inner: float, outer: float, paint: str, alphas: tuple[float, float]) -> Mesh:
        flat = lathe(((inner * LAMP_RADIUS_M, 0), (outer * LAMP_RADIUS_M, 0)), Finish(paint), 14)
        return flat.with_columns(ALPHA, np.tile(alphas, len(flat.vertices) // 2)).turned(-90, "y")

    surround = ring(0, 2.0, "#000000", (0.99, 0.75)) if night < 1 else ring(0, 3.2, colour, (0.7, 0.0))
    return join((surround, ring(0, 1.1, colour, (0.999, 0.999)), ring(1.1, 1.6, colour, (0.7, 0.0))))


def _fallen_tree() -> Mesh:
    random, bark = np.random.default_rng(1), Finish("#6b5238", "wood", 0.95)
    trunk = rod((0.6, 7, 0.3), (1.2, -3.5, 0.55), 0.38, bark, 8)
    forks = np.column_stack((np.full(7, 1.0), np.linspace(2.5, -3.5, 7), np.full(7, 0.5)))
    tips = forks + random.uniform((-0.5, -1.5, 0.8), (1.5, 0.3, 2.4), (7, 3))
    boughs = join(rod(fork, tip, 0.1, bark) for fork, tip in zip(forks, tips, strict=True))
    return trunk + boughs + greenery.trees(tips - (0, 0, 2.2), random.uniform(3, 4.2, 7), "broadleaf", random)

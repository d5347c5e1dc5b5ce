"""The level's goals, drawn in the world: gates, zones and the arrows that lead to them."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath

from cabtime_core.geometry import Pose
from cabtime_core.progress import Progress
from cabtime_core.units import Floats
from cabtime_core.yard import Placed, Yard
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import ALPHA, SURFACE, Finish, Mesh, join
from cabtime_game.scene.shapes import about, box, frame, patch, quads
from cabtime_game.scene.stage import Stage, put
from cabtime_game.scene.yard.terrain import lying
from cabtime_levels.forklift.goals import Finish as FinishGoal
from cabtime_levels.forklift.goals import Gate, PickUp, Place
from cabtime_levels.level import ForkliftLevel

ABOVE_GROUND_M = 0.015
GATE_HEIGHT_M = 3.2
ARROW_PITCH_M = 1.7
ARROWS_STOP_SHORT_M = 1.6
MOST_ARROWS = 600
LATER_ALPHA = 0.4


class Markers:
    """A goal is next, later or met. Size, curtain and tick tell which, as well as colour."""

    def __init__(self, stage: Stage, level: ForkliftLevel) -> None:
        self._stage, self._level = stage, level
        self.root = stage.root.attach_new_node("markers")
        self._painted = stage.root.attach_new_node("zones")
        self._shown: tuple[tuple[bool, ...], int | None] | None = None
        self._tick = signs.tick()
        for goal in level.goals:
            if isinstance(goal, Place | FinishGoal):
                self._paint_zone(goal)

    def show(self, progress: Progress) -> None:
        if self._shown == (progress.met, progress.current):
            return
        self._shown = progress.met, progress.current
        self.root.get_children().detach()
        gates, start = 0, self._level.world.start.at_m
        for index, (goal, met) in enumerate(zip(self._level.goals, progress.met, strict=True)):
            is_next = index == progress.current
            if isinstance(goal, Gate):
                gates += 1
                self._gate(goal, gates, is_next, met)
            elif is_next and isinstance(goal, Place | FinishGoal):
                self._beacon(goal)
            if isinstance(goal, PickUp | Gate | Place | FinishGoal):
                end = self._level.world.load(goal.load).at_m if isinstance(goal, PickUp) else goal.at_m
                if is_next:
                    self._stage.mark(_arrows(self._level.world, [start, *goal.via_m, end]), self.root).name = "arrows"
                start = end

    def _on_ground(self, place: Placed) -> Pose:
        return lying(self._level.world, *place.at_m, place.pose.heading)

    def _gate(self, gate: Gate, number: int, is_next: bool, met: bool) -> None:
        node = self.root.attach_new_node(f"gate {number}")
        put(node, self._on_ground(gate))
        colour = signs.GREEN if met else signs.AMBER if is_next else signs.PAPER
        solid = Finish(colour, alpha=0.9 if is_next else LATER_ALPHA)
        y, top = gate.width_m / 2, GATE_HEIGHT_M if is_next else 1.2
        mesh = (
            box(about(0.07), about(0.07, y), (0, top), solid)
            + frame(0.45, 0.45, 0.05, ABOVE_GROUND_M, solid).moved(y=y)
        ).both_sides()
        mesh += patch(about(0.12), about(gate.width_m - 0.45), ABOVE_GROUND_M, solid)
        if is_next:
            mesh += box(about(0.07), (0.55, y), (top - 0.07, top), solid).both_sides() + _curtain(
                (0, -y), (0, y), 1.1, colour
            )
            pointer = _chevron(0.42, solid).turned(90, "x").turned(-90)
            mesh += pointer.repeated([(0, y - 0.35, z) for z in (1.3, 1.85, 2.4)]).both_sides()
        if not met:
            mesh += _chevron(1.5, solid).repeated([(x, 0, ABOVE_GROUND_M) for x in (0.8, 1.6)])
        self._stage.mark(mesh, node)
        picture = (
            self._tick if met else signs.tag(str(number), *((signs.INK, colour) if is_next else (colour, signs.INK)))
        )
        for place in [(0, 0, top)] if is_next else [(0, side, top + 0.25) for side in (-y, y)]:
            self._stage.label(picture, 1.0 if is_next else 0.45, node).set_pos(place)

    def _beacon(self, zone: Place | FinishGoal) -> None:
        x, y = zone.size_m[0] / 2, zone.size_m[1] / 2
        colour = signs.BLUE if isinstance(zone, Place) else signs.GREEN
        walls = (_curtain((x, -y), (x, y), 0.7, colour) + _curtain((-x, y), (x, y), 0.7, colour)).both_ends()
        node: NodePath = self._stage.mark(
            walls + frame(2 * x, 2 * y, 0.06, ABOVE_GROUND_M, Finish(colour, alpha=0.9)), self.root
        )
        put(node, self._on_ground(zone))
        self._stage.label(
            signs.tag("Set down here" if isinstance(zone, Place) else "Park here", colour), 0.42, node
        ).set_z(2.7)

    def _paint_zone(self, zone: Place | FinishGoal) -> None:
        length, width = zone.size_m
        drop = isinstance(zone, Place)
        border = Finish("#ffffff", "hazard", alpha=0.9) if drop else Finish("#f2f2ec", "worn")
        paint = patch(about(length), about(width), 0.009, Finish("#2668a8" if drop else "#23724f", "worn", alpha=0.8))
        paint += frame(length + 0.36, width + 0.36, 0.18, 0.01, border)
        self._stage.add(paint.placed(self._on_ground(zone)), "ground", self._painted)
        size = 0.8 * min(length, width)
        canvas = signs.Canvas(256, 256, "#ffffff00")
        canvas.write("DROP" if drop else "P", 128, 128, 260, "#ffffff")
        word = patch(about(size), about(size), 0.012, Finish(alpha=0.8), ((0, 0), (1, 0), (1, 1), (0, 1))).turned(-90)
        self._stage.add(word.placed(self._on_ground(zone)), "ground", self._painted, canvas.texture())


def _chevron(width: float, finish: Finish) -> Mesh:
    """Lies flat, and points along x."""
    wing = np.array(((0.0, 0, 0), (0.28, 0, 0), (-0.1, 0.5, 0), (-0.38, 0.5, 0))) * width
    return quads(wing, finish).both_sides()


def _curtain(start: Sequence[float], end: Sequence[float], height: float, colour: str) -> Mesh:
    """A wall of light that fades upwards."""
    wall = quads(((*start, 0), (*end, 0), (*end, height), (*start, height)), Finish(colour))
    return wall.with_columns(ALPHA, (0.35, 0.35, 0, 0))


def _arrows(yard: Yard, route: Sequence[Sequence[float]]) -> Mesh:
    points = _rounded(np.array(route, float))
    travelled = np.concatenate(([0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))))
    stations = np.arange(travelled[-1] - ARROWS_STOP_SHORT_M, 1.5, -max(ARROW_PITCH_M, travelled[-1] / MOST_ARROWS))
    chevron = _chevron(1.05, Finish(signs.AMBER, alpha=0.9)).moved(z=ABOVE_GROUND_M)
    arrows = []
    for station in stations:
        here, ahead = [[float(np.interp(at, travelled, axis)) for axis in points.T] for at in (station, station + 0.3)]
        pose = lying(yard, here[0], here[1], math.atan2(ahead[1] - here[1], ahead[0] - here[0]))
        arrows.append(chevron.placed(pose).with_columns(SURFACE, (0, 0, 0.6 * station, 0)))
    return join(arrows)


def _rounded(points: Floats, most_m: float = 1.2) -> Floats:
    """Cuts each corner, by no more than `most_m`, twice over."""
    for cut in (most_m, most_m / 2):
        legs = np.diff(points, axis=0)
        steps = legs * np.minimum(0.25, cut / np.maximum(np.linalg.norm(legs, axis=1, keepdims=True), 1e-9))
        points = np.vstack(
            (points[0], np.stack((points[:-1] + steps, points[1:] - steps), axis=1).reshape(-1, 2), points[-1])
        )
    return points

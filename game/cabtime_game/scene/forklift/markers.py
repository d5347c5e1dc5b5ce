"""The level's goals, drawn in the world: gates, zones and the arrows that lead to them."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath, Texture

from cabtime_core.geometry import Pose
from cabtime_core.ground import SKIN
from cabtime_core.language import _
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import Floats
from cabtime_core.yard import Load, Placed, Yard
from cabtime_game.scene import signs
from cabtime_game.scene.forklift.terrain import lying
from cabtime_game.scene.mesh import ALPHA, SURFACE, Finish, Mesh, join
from cabtime_game.scene.shapes import about, box, frame, patch, quads
from cabtime_game.scene.stage import Stage, put
from cabtime_levels.forklift.goals import Finish as FinishGoal
from cabtime_levels.forklift.goals import Gate, PickUp, Place
from cabtime_levels.forklift.guidance import route
from cabtime_levels.forklift.tasks.goals import Inspect, Refuse
from cabtime_levels.forklift.tasks.inspection import spots
from cabtime_levels.level import ForkliftLevel

ABOVE_GROUND_M = 0.015
GATE_HEIGHT_M = 3.2
ARROW_PITCH_M = 1.7
ARROWS_STOP_SHORT_M = 1.6
MOST_ARROWS = 600
LATER_ALPHA = 0.4
SAME_GATE_M = 1.5
RING_M = 0.55
REVERSE = "#e39bff"


class Markers:
    """A goal is next, later or met. Size, curtain and tick tell which, as well as colour.

    An exam marks only the place that is meant, plainly, and not the way to it.
    """

    def __init__(self, stage: Stage, level: ForkliftLevel) -> None:
        self._stage, self._level = stage, level
        self.root = stage.root.attach_new_node("markers")
        self._shown: tuple[tuple[bool, ...], int | None] | None = None
        self._tick = signs.tick()
        self._following: tuple[NodePath, str] | None = None  # a marker, and the part that it moves with
        for goal in level.goals:
            if isinstance(goal, FinishGoal):
                self._paint_zone(goal, stage.root)

    def show(self, sample: Sample, progress: Progress) -> None:
        if self._shown != (progress.met, progress.current):
            self._shown, self._following = (progress.met, progress.current), None
            self.root.get_children().detach()
            self._gates(progress)
            if progress.current is not None:
                self._mark(progress.current, sample)
        if self._following:
            put(self._following[0], sample.pose(self._following[1]))

    def _gates(self, progress: Progress) -> None:
        """Of several in one place, only the one that matters now."""
        gates = [(index, goal) for index, goal in enumerate(self._level.goals) if isinstance(goal, Gate)]
        taken: list[Point] = []
        for number, (index, gate) in sorted(enumerate(gates, 1), key=lambda each: progress.met[each[1][0]]):
            is_next = index == progress.current
            if self._level.exam and is_next:
                line = patch(about(0.12), about(gate.width_m), ABOVE_GROUND_M, Finish(signs.AMBER, alpha=0.9))
                put(self._stage.mark(line, self.root), self._on_ground(gate))
            elif not self._level.exam and all(math.dist(gate.at_m, other) > SAME_GATE_M for other in taken):
                self._gate(gate, number, is_next, progress.met[index])
                taken.append(gate.at_m)

    def _mark(self, index: int, sample: Sample) -> None:
        level = self._level
        match goal := level.goals[index]:
            case Place() | FinishGoal():
                self._beacon(goal)
            case PickUp() | Refuse():
                self._point_at(level.world.load(goal.load))
            case Inspect() if not level.exam and (spot := spots(level.machine).get(goal.item)):
                self._following = self.root.attach_new_node("item"), spot.part
                ring = self._stage.label(_ring(), RING_M, self._following[0])
                ring.set_pos(spot.at)
                ring.set_depth_test(False)
        if not level.exam and len(points := route(level, index, sample.machine[:2])) > 1:
            colour = REVERSE if goal.reverse else signs.AMBER
            self._stage.mark(_arrows(level.world, points, colour), self.root).name = "arrows"
            if goal.reverse:
                label = self._stage.label(signs.tag(_("In reverse"), colour), 0.4, self.root)
                label.set_pos(*points[1], level.world.height_at(*points[1]) + 1.6)

    def _point_at(self, load: Load) -> None:
        length, width, height = load.size_m
        node = self.root.attach_new_node("wanted")
        outline = frame(length + 0.16, width + 0.16, 0.05, 0, Finish(signs.AMBER, alpha=0.9))
        self._stage.mark(outline.repeated([(0, 0, ABOVE_GROUND_M), (0, 0, height)]), node)
        self._stage.label(_pointer(), 0.45, node).set_z(height + 0.95)
        self._following = node, load.part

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
        (x, y), yard = (side / 2 for side in zone.size_m), self._level.world
        colour, text = (signs.BLUE, _("Set down here")) if isinstance(zone, Place) else (signs.GREEN, _("Park here"))
        is_aloft = isinstance(zone, Place) and zone.seat(yard).z > yard.height_at(*zone.at_m) + SKIN
        mesh = frame(2 * x, 2 * y, 0.06, ABOVE_GROUND_M, Finish(colour, alpha=0.9))
        if is_aloft or not self._level.exam:
            mesh += (_curtain((x, -y), (x, y), 0.7, colour) + _curtain((-x, y), (x, y), 0.7, colour)).both_ends()
        node = self._stage.mark(mesh, self.root)
        node.name = "beacon"
        put(node, zone.seat(yard) if isinstance(zone, Place) and is_aloft else self._on_ground(zone))
        label = self._stage.label(signs.tag(text, colour), 0.3 if is_aloft else 0.42, node)
        label.set_pos((-x - 0.1, 0, 0.9) if is_aloft else (0, 0, 2.2))
        if isinstance(zone, Place) and not is_aloft:
            self._paint_zone(zone, self.root)

    def _paint_zone(self, zone: Place | FinishGoal, parent: NodePath) -> None:
        length, width = zone.size_m
        drop = isinstance(zone, Place)
        border = Finish("#ffffff", "hazard", alpha=0.9) if drop else Finish("#f2f2ec", "worn")
        paint = patch(about(length), about(width), 0.009, Finish("#2668a8" if drop else "#23724f", "worn", alpha=0.8))
        paint += frame(length + 0.36, width + 0.36, 0.18, 0.01, border)
        self._stage.add(paint.placed(self._on_ground(zone)), "ground", parent)
        size = 0.8 * min(length, width)
        canvas = signs.Canvas(256, 256, "#ffffff00")
        canvas.write(_("DROP") if drop else "P", 128, 128, 260, "#ffffff")
        word = patch(about(size), about(size), 0.012, Finish(alpha=0.8), ((0, 0), (1, 0), (1, 1), (0, 1))).turned(-90)
        self._stage.add(word.placed(self._on_ground(zone)), "ground", parent, canvas.texture())


def _ring() -> Texture:
    canvas = signs.Canvas(256, 256, f"{signs.AMBER}00")
    canvas.pen.ellipse((4, 4, 251, 251), None, signs.AMBER, 5)
    return canvas.texture()


def _pointer() -> Texture:
    canvas = signs.Canvas(128, 128, f"{signs.AMBER}00")
    canvas.pen.polygon(((10, 16), (118, 16), (64, 118)), signs.AMBER, signs.INK, 6)
    return canvas.texture()


def _chevron(width: float, finish: Finish) -> Mesh:
    """Lies flat, and points along x."""
    wing = np.array(((0.0, 0, 0), (0.28, 0, 0), (-0.1, 0.5, 0), (-0.38, 0.5, 0))) * width
    return quads(wing, finish).both_sides()


def _curtain(start: Sequence[float], end: Sequence[float], height: float, colour: str) -> Mesh:
    """A wall of light that fades upwards."""
    wall = quads(((*start, 0), (*end, 0), (*end, height), (*start, height)), Finish(colour))
    return wall.with_columns(ALPHA, (0.35, 0.35, 0, 0))


def _arrows(yard: Yard, way: Sequence[Sequence[float]], colour: str) -> Mesh:
    points = _rounded(np.array(way, float))
    travelled = np.concatenate(([0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))))
    stations = np.arange(travelled[-1] - ARROWS_STOP_SHORT_M, 1.5, -max(ARROW_PITCH_M, travelled[-1] / MOST_ARROWS))
    chevron = _chevron(1.05, Finish(colour, alpha=0.9)).moved(z=ABOVE_GROUND_M)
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

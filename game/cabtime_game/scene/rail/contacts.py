"""What the leading wheelset is doing: its contacts and forces now, and its path and hot spots along the track."""

import math
from collections import deque

import numpy as np
from panda3d.core import NodePath, Quat, Vec3, look_at

from cabtime_core.rail.vehicle import Vehicle
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY, Floats
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import COLOUR, Finish, Mesh, join, rgb
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.track import simplified
from cabtime_game.scene.shapes import extrusion, lathe, quads
from cabtime_game.scene.stage import Stage

SIDES = {"left": 1, "right": -1}
STATIC_ARROW_M = 0.11  # the length of an arrow that stands for the wheel's static load
LONGEST_ARROW_M = 0.4
PATH_MAGNIFICATION = 30.0
PATH_STEP_M, PATH_BREAK_M = 0.5, 25.0
POINTS_A_PIECE, MOST_PIECES = 128, 6
REDRAW_S = 0.09
HOT_W, HOTTEST_W = 20.0, 3000.0
ABOVE_SLEEPERS_M = -0.13


class Contacts:
    """Drawn through everything, in the plane of the axle, since the wheel itself hides its contact."""

    def __init__(self, stage: Stage, route: Route, vehicle: Vehicle) -> None:
        self.root = stage.root.attach_new_node("contacts")
        self.root.set_depth_test(False)
        self._wheelset, self._static_n = vehicle.wheelset, vehicle.mass_kg * GRAVITY / (2 * len(vehicle.axle_positions))
        self._profile = np.asfortranarray(vehicle.wheelset.profile.outline())
        self._axle = self.root.attach_new_node("axle")
        tread = simplified(self._profile, 60) * (1, -1) + (self._wheelset.half_spacing, -self._wheelset.radius_m)
        stage.mark(_stroke(tread, signs.PAPER).both_sides(), self._axle)
        ball = lathe([(0.005 * math.sin(a), -0.005 * math.cos(a)) for a in np.linspace(0, math.pi, 7)], Finish(), 10)
        self.rails, self.dots, self.arrows = {}, {}, {}
        for side, sign in SIDES.items():
            self.rails[side] = stage.mark(
                _stroke(simplified(route.line.head(), 40), signs.BLUE).scaled(1, sign, 1), self.root
            )
            for name, letter, colour in (("vertical", "V", signs.GREEN), ("lateral", "L", signs.AMBER)):
                self.arrows[side, name] = _Arrow(stage, self._axle, letter, colour)
            for name, colour in (("tread", signs.GREEN), ("flange", signs.RED)):
                self.dots[side, name] = stage.mark(ball.with_columns(COLOUR, rgb(colour)), self._axle)

    def show(self, sample: Sample, wheelset: NodePath, track: Quat, rails: tuple[Floats, Floats]) -> None:
        """`track` is the turn of the line's frame at the wheelset, and `rails` are its rails' places there."""
        self._axle.set_pos(wheelset.get_pos())
        self._axle.set_quat(unspun(wheelset.get_quat(), track.get_up()))
        for (side, sign), rail in zip(SIDES.items(), rails, strict=True):
            self.rails[side].set_pos_quat(tuple(rail), track)
            for name in ("flange", "tread"):
                dot, y = self.dots[side, name], sample[f"{side}_{name}_contact_m"]
                radius = self._wheelset.radius_m + float(np.interp(y, *self._profile.T))
                dot.set_pos(0, sign * (self._wheelset.half_spacing + y), -radius)
                dot.show() if sample[f"{side}_{name}_force_n"] > 0 else dot.hide()
            bearing = max(("tread", "flange"), key=lambda name: sample[f"{side}_{name}_force_n"])
            for name, direction in (("vertical", Vec3(0, 0, 1)), ("lateral", Vec3(0, 1, 0))):
                length = STATIC_ARROW_M * sample[f"{side}_{name}_force_n"] / self._static_n
                self.arrows[side, name].show(self.dots[side, bearing].get_pos(), direction, length)


class _Arrow:
    def __init__(self, stage: Stage, parent: NodePath, letter: str, colour: str) -> None:
        self.node = parent.attach_new_node(f"arrow {letter}")
        self._shaft = stage.mark(lathe(((0.002, 0), (0.002, 1)), Finish(colour), 6).turned(-90, "x"), self.node)
        self.head = stage.mark(
            lathe(((0, -0.016), (0.007, -0.016), (0, 0)), Finish(colour), 10).turned(-90, "x"), self.node
        )
        self.head.name = "head"
        stage.label(signs.tag(letter, colour), 0.028, self.head).set_y(0.018)

    def show(self, start: Vec3, direction: Vec3, length: float) -> None:
        shown = min(abs(length), LONGEST_ARROW_M)
        self.node.show() if shown > 0.008 else self.node.hide()
        self.node.set_pos(start)
        self.node.look_at(start + direction * math.copysign(1, length), Vec3(1, 0, 0))
        self._shaft.set_sy(max(shown - 0.01, 1e-4))
        self.head.set_y(shown)


class Trail:
    """The wheelset's shift, magnified, as a line between the rails; and a flame on a rail where a flange wore it."""

    def __init__(self, stage: Stage, route: Route) -> None:
        self._stage, self._route = stage, route
        self.root = stage.root.attach_new_node("trail")
        self._points: list[tuple[float, float, float, float]] = []
        self._pieces: deque[tuple[NodePath, Floats]] = deque()
        self._origin: Floats = np.zeros(3)
        self._growing, self._drawn_s = False, -math.inf

    def extend(self, sample: Sample, distance: float, origin: Floats) -> None:
        if origin is not self._origin:
            self._origin = origin
            for node, anchor in self._pieces:
                node.set_pos(*(anchor - origin))
        gap = abs(distance - self._points[-1][0]) if self._points else math.inf
        if gap > PATH_BREAK_M:
            self._points, self._growing = [], False
        if gap > PATH_STEP_M:
            wears = sample["left_flange_wear_w"], sample["right_flange_wear_w"]
            self._points.append((distance, sample["wheelset_shift_m"], *wears))
        full = len(self._points) == POINTS_A_PIECE
        due = gap > PATH_STEP_M and abs(sample.time_s - self._drawn_s) > REDRAW_S and not self.root.is_hidden()
        if full or (due and len(self._points) > 1):
            self._draw()
            self._drawn_s = sample.time_s
        if full:
            self._points, self._growing = self._points[-1:], False

    def _draw(self) -> None:
        if self._growing:
            self._pieces.pop()[0].remove_node()
        elif len(self._pieces) == MOST_PIECES:
            self._pieces.popleft()[0].remove_node()
        mesh = self._route.bend(self._mesh(), lit=False)
        anchor, self._growing = mesh.points[0], True
        self._pieces.append((self._stage.mark(mesh.moved(*-anchor), self.root), anchor))
        self._pieces[-1][0].set_pos(*(anchor - self._origin))

    def _mesh(self) -> Mesh:
        x, shift, *wears = np.array(self._points).T
        half_gauge = self._route.line.half_gauge
        path = extrusion(x, ((-0.02, ABOVE_SLEEPERS_M), (0.02, ABOVE_SLEEPERS_M)), Finish(signs.BLUE))
        path.vertices[:, 1] += np.repeat(np.clip(PATH_MAGNIFICATION * shift, -half_gauge, half_gauge), 2)
        flames = []
        for sign, wear in zip(SIDES.values(), wears, strict=True):
            if wear.max() < HOT_W:
                continue
            flame = extrusion(x, ((sign * (half_gauge - 0.003), -0.03),) * 2, Finish(signs.RED, alpha=0.75))
            flame.vertices[1::2, 2] += 0.09 * np.clip(
                np.log(np.maximum(wear, 1) / HOT_W) / math.log(HOTTEST_W / HOT_W), 0, 1
            )
            flames.append(flame)
        return join((path, *flames))


def unspun(wheelset: Quat, up: Vec3) -> Quat:
    """A wheelset's turn without its spin: the same axle, with z as near to `up` as can be."""
    axle = wheelset.get_forward()  # Panda's name for the y axis
    turn = Quat()
    look_at(turn, axle, up)
    return turn


def _stroke(outline: Floats, colour: str, width: float = 0.0022) -> Mesh:
    """A line through points (y, z), as a ribbon that faces along x."""
    tangents = np.gradient(outline, axis=0)
    across = tangents[:, ::-1] * (-1, 1) / np.linalg.norm(tangents, axis=1, keepdims=True) * width / 2
    one, other = np.insert(outline + across, 0, 0, axis=1), np.insert(outline - across, 0, 0, axis=1)
    return quads(np.stack((one[:-1], one[1:], other[1:], other[:-1]), axis=1), Finish(colour))

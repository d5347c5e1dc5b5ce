"""Draws the signs that a driver must read, each large enough for a screen to show it.

An eye resolves a minute of arc; a pixel of the cab view at 1280 × 720 takes six. So out to its sighting distance a
sign is never smaller in the eye than it takes to be read. That is done only while the real one is in sight. It grows
upward on its post, and one that would cover another stands above it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath, Point3, Texture, Vec2

from cabtime_core.geometry import Pose
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_game.scene.mesh import Finish, Mesh
from cabtime_game.scene.rail.route import LAND_DEPTH_M, Route
from cabtime_game.scene.rail.sight import SightLines
from cabtime_game.scene.shapes import panel
from cabtime_game.scene.stage import DRAW_ORDER, Stage, put

# Shares of the distance from which a sign must be read: it has its full size at the first, and its true one beyond the
# second. The first allows for an eye that is behind the train's front.
READABLE, TRUE_AGAIN = 1.05, 1.25
# An enlarged sign's size in the eye falls with this power of its distance, so that it is still seen to come nearer.
# A lamp starts small, and a driver must judge how far off a red one is.
BOARD_LOOMING, LAMP_LOOMING = 0.1, 0.3
LOOK_AGAIN_M, LOOK_AGAIN_S = 4.0, 0.25  # after which a line of sight is tried again
SPECK_RAD = 0.003  # anything smaller is not drawn
MAKES_WAY_RAD = 0.006  # a sign rises over this last part of its approach to another
POST_M, POST = 0.09, Finish("#666d73")
THIN_POST = 3.0  # the enlargement from which a signal's own mast is too thin to be seen
UNLIT_AT_NIGHT = 0.72  # the brightness of a reflective board


class Face(NamedTuple):
    """Up to `true_m` from the eye, it can be read at its true size."""

    title: str
    picture: Texture
    true_m: float


class Sign(NamedTuple):
    """It faces trains that run forward, or `both_ways`, and must be read from `seen_m`.

    The value of its `channel` chooses among its `faces`; with None, nothing of it is there. Its `stand` is lit like any
    scenery. A board grows `outward`, 1 to the left or −1, and so never covers the track. A `lamp` shines.
    """

    name: str
    at_m: float
    left_m: float
    foot_m: float
    size_m: tuple[float, float]
    seen_m: float
    faces: Callable[[], Sequence[Face | None]]
    stand: Callable[[Stage, NodePath], NodePath]
    channel: str = ""
    outward: int = 0
    lamp: bool = False
    both_ways: bool = False


class _Window(NamedTuple):
    """What a sign takes of the view [rad]: its bearing, half its width, and the elevation of its top."""

    bearing: float
    half_width: float
    top: float


@dataclass
class _Built:
    sign: Sign
    pose: Pose
    faces: Sequence[Face | None]
    node: NodePath
    stand: NodePath
    post: NodePath
    plate: NodePath
    shown: Face | None = None
    at_m: float = 0.0  # on a loop, in the lap that the train is on
    looked_from: tuple[float, float] = (math.inf, math.inf)  # the distance to it, and the time
    in_sight: bool = False


class Lineside:
    def __init__(self, stage: Stage, route: Route, sight: SightLines, signs: Sequence[Sign]) -> None:
        self._stage, self._route, self._sight, self._signs = stage, route, sight, signs
        self._root = stage.root.attach_new_node("lineside")
        self._places = np.array([sign.at_m for sign in signs])
        sizes, seen = np.array([sign.size_m[0] for sign in signs]), np.array([sign.seen_m for sign in signs])
        self._reach = np.maximum(np.minimum(sizes / SPECK_RAD, stage.preset.sight_m), TRUE_AGAIN * seen)
        self._built: dict[int, _Built] = {}
        self._focus, self._origin, self._time_s = 0.0, np.zeros(3), 0.0

    def show(self, sample: Sample | None, focus: float, origin: Floats) -> None:
        self._focus, self._origin, self._time_s = focus, origin, sample.time_s if sample else 0.0
        ahead, line = self._places - focus, self._route.line
        if line.closed:
            ahead = (ahead + line.length / 2) % line.length - line.length / 2
        wanted = np.flatnonzero(np.abs(ahead) < self._reach).tolist()
        for index in self._built.keys() - set(wanted):
            self._built.pop(index).node.remove_node()
        x, y, z = origin.tolist()
        for index in wanted:
            built = self._built.get(index) or self._build(index)
            pose, channel = built.pose, built.sign.channel
            put(built.node, Pose(pose.x - x, pose.y - y, pose.z - z, *pose.quaternion))
            built.at_m, face = focus + ahead[index], built.faces[round(sample[channel]) if sample and channel else 0]
            if face and face is not built.shown:
                built.plate.name = face.title
                built.plate.set_shader_input("picture", face.picture)
            built.shown = face
            built.node.show() if face else built.node.hide()

    def face(self, eye: Point3, vehicles: Floats) -> None:
        """Sizes the signs for an eye at that place in the scene. `vehicles` are as `SightLines.is_open` takes them."""
        taken: list[_Window] = []
        for built in sorted(self._built.values(), key=lambda each: (not each.sign.lamp, abs(each.at_m - self._focus))):
            if not built.shown:
                continue
            sign, seen = built.sign, built.node.get_relative_point(self._root, eye)
            facing, away = seen.x < 0 or sign.both_ways, seen.length()
            built.plate.show() if facing else built.plate.hide()
            scale = _enlargement(sign, away, built.shown.true_m) if facing else 1.0
            if scale > 1 and not self._is_in_sight(built, eye, away, vehicles):
                scale = 1.0
            width, height = sign.size_m
            aside, foot = sign.outward * (scale - 1) * width / 2, sign.foot_m
            if scale > 1:
                x, y, z = self._root.get_relative_point(built.node, (0, aside, foot)) - eye
                window = _Window(math.atan2(y, x), scale * width / 2 / away, z / away)
                rise = _rise(window, taken)
                taken.append(window._replace(top=window.top + rise + scale * height / away))
                foot += rise * away
                built.post.set_pos_hpr_scale(
                    (0.01, aside, -LAND_DEPTH_M), (0, 0, 0), (scale, scale, foot + LAND_DEPTH_M + scale * height / 2)
                )
            built.plate.set_pos_hpr_scale((0, aside, foot + scale * height / 2), (0, 0, 0), (scale, scale, scale))
            built.post.show() if aside or foot > sign.foot_m or scale > THIN_POST else built.post.hide()
            built.stand.hide() if aside else built.stand.show()

    def _is_in_sight(self, built: _Built, eye: Point3, away: float, vehicles: Floats) -> bool:
        """Another train may come or go while the eye stands still."""
        if abs(away - built.looked_from[0]) > LOOK_AGAIN_M or abs(self._time_s - built.looked_from[1]) > LOOK_AGAIN_S:
            built.looked_from = away, self._time_s
            middle = np.add(built.pose.position, (0, 0, built.sign.foot_m + built.sign.size_m[1] / 2))
            built.in_sight = self._sight.is_open(self._origin + eye, self._focus, middle, built.at_m, vehicles)
        return built.in_sight

    def _build(self, index: int) -> _Built:
        sign, route, stage = self._signs[index], self._route, self._stage
        x, y, z = route.point(sign.at_m, sign.left_m).tolist()
        pose = Pose.on_ground((x, y), route.line.pose(sign.at_m).heading)._replace(z=z)
        node, faces = self._root.attach_new_node(sign.name), sign.faces()
        node.set_shader_input("surroundings", Vec2(*route.shelter(sign.at_m)[0].tolist()))
        post = stage.mark(panel(POST_M, 1, POST).moved(z=0.5), node, None, "SIGN")
        picture = next(face.picture for face in faces if face)
        plate = stage.mark(_facing_the_train(*sign.size_m), node, picture, "SIGN")
        plate.set_bin("fixed", DRAW_ORDER["marker"] + 1)  # over every post
        daylight = route.shelter(sign.at_m)[0, 0] * (1 - stage.light.night)
        post.set_color_scale(*[0.25 + 0.75 * daylight] * 3, 1)
        plate.set_color_scale(*[1 if sign.lamp else UNLIT_AT_NIGHT + (1 - UNLIT_AT_NIGHT) * daylight] * 3, 1)
        self._built[index] = _Built(sign, pose, faces, node, sign.stand(stage, node), post, plate)
        return self._built[index]


def _enlargement(sign: Sign, away_m: float, true_m: float) -> float:
    seen_m, looming = sign.seen_m, LAMP_LOOMING if sign.lamp else BOARD_LOOMING
    furthest = READABLE * seen_m
    fading = (TRUE_AGAIN * seen_m - away_m) / (TRUE_AGAIN * seen_m - furthest)
    return max(furthest / true_m * min(math.pow(away_m / furthest, 1 - looming), fading), 1.0)


def _rise(foot: _Window, taken: Sequence[_Window]) -> float:
    """How far [rad] a sign must be lifted to clear the others."""
    rise = 0.0
    for other in taken:
        gap = abs(math.remainder(foot.bearing - other.bearing, math.tau)) - foot.half_width - other.half_width
        rise = max(rise, (other.top - foot.top) * min(max(1 - gap / MAKES_WAY_RAD, 0.0), 1.0))
    return rise


def _facing_the_train(width: float, height: float) -> Mesh:
    return panel(width, height, Finish()).turned(180)

"""The player's hands, in work gloves."""

import math
from itertools import pairwise

import numpy as np
from panda3d.core import NodePath, TransformState

from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.shapes import lathe, rod
from cabtime_game.scene.stage import Stage

LEATHER, CUFF = Finish("#d9a441", roughness=0.8), Finish("#1f2a36", roughness=0.9)

# Along the knuckles [m], and each finger's length, from the little finger to the first.
FINGERS = (-0.03, 0.06), (-0.011, 0.075), (0.009, 0.082), (0.029, 0.075)
THICKNESS = 0.0095
RELAXED, CLENCHED = math.radians(16), math.radians(58)  # the bend of each joint


class Glove:
    def __init__(self, stage: Stage, parent: NodePath, side: str) -> None:
        self._node = parent.attach_new_node(f"{side} glove")
        self._open, self._closed = (
            stage.add(_right_hand(bend).scaled(1 if side == "right" else -1, 1, 1), "machine", self._node)
            for bend in (RELAXED, CLENCHED)
        )

    def show(self, grip: TransformState | None, clenched: bool) -> None:
        for node, shown in ((self._open, not clenched), (self._closed, clenched)):
            node.show() if grip and shown else node.hide()
        if grip:
            self._node.set_transform(grip)


def _right_hand(bend: float) -> Mesh:
    """About OpenXR's grip pose: the fist closes round y, with the wrist toward z and the back of the hand toward x."""
    palm = _ball(1).scaled(0.019, 0.046, 0.058).moved(0.032, 0, 0.022)
    cuff = lathe([(0, 0.06), (0.03, 0.06), (0.036, 0.12), (0, 0.12)], CUFF).scaled(0.75, 1, 1).moved(x=0.034)
    pieces = [
        palm,
        cuff,
        _limb([(0.026, 0.028, 0.045), (0.012, 0.058, 0.02), (0.01 - bend / 36, 0.062 - bend / 60, -0.008)], 0.012),
    ]
    for across, length in FINGERS:
        joints = [np.array((0.031, across, -0.016))]
        for number, share in enumerate((0.44, 0.31, 0.25), 1):
            joints.append(joints[-1] - length * share * np.array((math.sin(number * bend), 0, math.cos(number * bend))))
        pieces.append(_limb([(0.033, across * 0.8, 0.01), *map(tuple, joints)], THICKNESS))
    return join(pieces)


def _limb(joints: list[tuple[float, ...]], radius: float) -> Mesh:
    bones = [rod(start, end, radius, LEATHER, 10) for start, end in pairwise(joints)]
    return join([*bones, _ball(radius).repeated(joints)])


def _ball(radius: float) -> Mesh:
    return lathe(
        [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in np.linspace(0, math.pi, 9)], LEATHER, 12
    )

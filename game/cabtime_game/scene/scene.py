"""What the yard and the railway have in common: the interface, and the camera."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from panda3d.core import NodePath, Point3, Quat, Vec3

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_game.scene.mirrors import Mirrors
from cabtime_game.scene.stage import Stage

NEAR_M, FAR_M = 0.06, 3000.0
NARROWEST_ASPECT = 1.5  # a narrower window gains height instead of losing width
SHOWCASE_SHIFT = 0.22  # of the picture's width, which puts the machine clear of the menu
UP = Vec3(0, 0, 1)


class Shot(NamedTuple):
    """Where the camera stands, and its turn from looking along x with z up."""

    place: Point3
    turn: Quat
    height_deg: float


class Scene(ABC):
    views: tuple[str, ...]

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.mirrors = Mirrors(stage)
        self._lean = 0.0

    @property
    def root(self) -> NodePath:
        return self.stage.root

    @abstractmethod
    def show(self, sample: Sample, progress: Progress) -> None:
        """Poses everything for one frame."""

    def look(self, view: str, yaw: float, pitch: float, shake: bool = True, lean: float = 0.0) -> None:
        """Call after `show`. `yaw` and `pitch` [rad] are the free look, left and up; they orbit an outside view.

        `lean` is from −1 to 1, to the left, in a seat that has something to see past.
        """
        if view not in self.views:
            raise ValueError(f"there is no view '{view}' among {self.views}")
        self._lean = lean
        self._film(self._shot(view, yaw, pitch, shake), shift=0.0)
        self.mirrors.set_active(view == "cab")

    def showcase(self, seconds: float) -> None:
        """With no run: the machine at rest at its start, in the right half of a slowly drifting picture."""
        self.stage.set_clock(seconds)
        self._film(self._showcase_shot(seconds), SHOWCASE_SHIFT)
        self.mirrors.set_active(False)

    def destroy(self) -> None:
        self.stage.base.camLens.set_film_offset(0, 0)
        self.mirrors.destroy()
        self.stage.destroy()

    @abstractmethod
    def _shot(self, view: str, yaw: float, pitch: float, shake: bool) -> Shot: ...

    @abstractmethod
    def _showcase_shot(self, seconds: float) -> Shot: ...

    def _film(self, shot: Shot, shift: float) -> None:
        base = self.stage.base
        aspect = base.get_aspect_ratio()
        height = 2 * math.tan(math.radians(shot.height_deg) / 2) * max(1.0, NARROWEST_ASPECT / aspect)
        lens = base.camLens
        lens.set_film_size(height * aspect, height)
        lens.set_focal_length(1.0)
        lens.set_film_offset(-shift * height * aspect, 0)
        lens.set_near_far(NEAR_M, FAR_M)
        # Panda's camera looks along its y axis.
        base.camera.set_pos_quat(self.root, shot.place, gaze(-math.pi / 2, 0) * shot.turn)


def gaze(yaw: float, pitch: float) -> Quat:
    """The turn that takes the x axis `yaw` to the left and `pitch` up [rad]."""
    turn = Quat()
    turn.set_hpr((math.degrees(yaw), 0, -math.degrees(pitch)))
    return turn


def heading_of(turn: Quat) -> float:
    ahead = turn.get_right()  # Panda's name for the x axis
    return math.atan2(ahead.y, ahead.x)


def seated(
    cab: Point3, turn: Quat, eye: Sequence[float], yaw: float, pitch: float, shake: bool, height_deg: float
) -> Shot:
    """From the driver's seat. Without `shake`, the horizon stays level however the cab rocks."""
    head = turn if shake else gaze(heading_of(turn), 0)
    return Shot(cab + turn.xform(Vec3(*eye)), gaze(yaw, pitch) * head, height_deg)


def orbit(target: Point3, heading: float, elevation: float, distance: float, height_deg: float) -> Shot:
    """Looks along `heading` and down by `elevation` [rad] at a target."""
    turn = gaze(heading, -elevation)
    return Shot(target - turn.get_right() * distance, turn, height_deg)

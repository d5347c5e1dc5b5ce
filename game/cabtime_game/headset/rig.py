"""Where the player's room lies in the scene.

seat        the driver's eye point in the machine, looking along y as Panda3D's cameras do
  room      the runtime's space, placed so that the player's head was at the seat when last recentred
    head, eyes, hands
"""

import math

from panda3d.core import NodePath, Point3, TransformState, Vec3

from cabtime_core.geometry import wrap_angle
from cabtime_game.headset.boards import overlay

# How far [m] from the eye point someone who stays seated can take their head.
REACH_ASIDE, REACH_ALONG, REACH_UP, REACH_DOWN = 0.75, 0.65, 0.3, 0.8


class Rig:
    def __init__(self) -> None:
        self.seat = NodePath("seat")
        self._cushion = self.seat.attach_new_node("cushion")
        self.room = self._cushion.attach_new_node("room")
        self.head = self.room.attach_new_node("head")
        # One overlay, so that the veil is drawn first and the boards stay readable over it.
        flat = overlay(self._cushion, "overlay")
        self.veil, self.boards = flat.attach_new_node("veil"), flat.attach_new_node("boards")
        self._centred = False

    def recentre(self) -> None:
        """From the next frame on, the head's place and heading then are the seat's."""
        self._centred = False

    def follow(self, eyes: list[TransformState], seat_height: float) -> None:
        between = sum((eye.get_pos() for eye in eyes), Vec3(0)) / len(eyes)
        # A headset's eyes may be canted apart.
        turn = eyes[0].get_quat() + eyes[1].get_quat() * math.copysign(1, eyes[0].get_quat().dot(eyes[1].get_quat()))
        turn.normalize()
        self.head.set_pos_quat(Point3(between), turn)
        self._cushion.set_z(seat_height)
        if not self._centred:
            self._centred = True
            self.room.set_transform(TransformState.make_pos_hpr(between, (self.head.get_h(), 0, 0)).get_inverse())
        self.veil.set_transform(self.head.get_transform(self._cushion))

    @property
    def has_left_the_seat(self) -> bool:
        right, ahead, up = self.head.get_pos(self.seat)
        return bool(abs(right) > REACH_ASIDE or abs(ahead) > REACH_ALONG or not -REACH_DOWN <= up <= REACH_UP)

    @property
    def gaze(self) -> tuple[float, float]:
        """Where the head points from the seat: to the left, and up [rad]."""
        x, y, z = self.seat.get_relative_vector(self.head, (0, 1, 0))
        return wrap_angle(math.atan2(-x, y)), math.atan2(z, math.hypot(x, y))

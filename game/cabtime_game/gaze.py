"""Which view the player has, and where they look in it."""

import math

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys

FROM_THE_SEAT = ("cab",)

GLANCE = math.radians(70)
OVER_THE_SHOULDER = math.radians(-165)
UP_THE_MAST = math.radians(45)
HIGHEST = math.radians(80)
DRAG_RATE = 0.005  # rad a pixel
TURNING_LAG, FOLLOWING_LAG = 0.1, 0.2  # s


class Gaze:
    """Dragging turns the head and leaves it there. The look keys glance from straight ahead, and return to it."""

    def __init__(self, views: tuple[str, ...]) -> None:
        self._views = views
        self.view = views[0]
        self.yaw = self.pitch = 0.0
        self._rest = 0.0, 0.0

    def drag(self, right: float, down: float) -> None:
        yaw, pitch = self._rest[0] - right * DRAG_RATE, self._rest[1] - down * DRAG_RATE
        self._rest = max(-math.pi, min(yaw, math.pi)), max(-HIGHEST, min(pitch, HIGHEST))

    def next_view(self) -> None:
        """With only one, this faces the front again."""
        self.choose(self._views[(self._views.index(self.view) + 1) % len(self._views)])

    def choose(self, view: str) -> None:
        self.view = view
        self.yaw, self.pitch = self._rest = 0.0, 0.0

    def look_back(self) -> None:
        """A toggle, as many keyboards cannot take it together with two driving keys."""
        self._rest = 0.0 if self._rest[0] == OVER_THE_SHOULDER else OVER_THE_SHOULDER, 0.0

    def look_up(self) -> None:
        """A toggle, so that a high load can be watched while the levers are worked."""
        self._rest = 0.0, 0.0 if self._rest[1] == UP_THE_MAST else UP_THE_MAST

    def update(self, keys: Keys, seconds: float) -> None:
        for _ in range(keys.presses("view")):
            self.next_view()
        if keys.toggled("look_back"):
            self.look_back()
        if keys.toggled("look_up"):
            self.look_up()
        if glance := keys.way("look_left", "look_right"):
            self._rest = 0.0, UP_THE_MAST if self._rest[1] == UP_THE_MAST else 0.0
        self._turn(self._rest[0] + glance * GLANCE, self._rest[1], seconds / TURNING_LAG)

    def follow(self, sample: Sample, seconds: float) -> None:
        """In the cab, looks where someone else does, unless the player has dragged the view away."""
        if self.view == "cab" and self._rest == (0, 0):
            self._turn(sample["gaze_yaw_rad"], sample["gaze_pitch_rad"], seconds / FOLLOWING_LAG)
        else:
            self._turn(*self._rest, seconds / TURNING_LAG)

    def _turn(self, yaw: float, pitch: float, lags: float) -> None:
        closing = 1 - math.exp(-lags)
        self.yaw, self.pitch = _approach(self.yaw, yaw, closing), _approach(self.pitch, pitch, closing)


def _approach(angle: float, target: float, share: float) -> float:
    """Arrives exactly, since the gaze is logged for as long as it changes."""
    return target if abs(target - angle) < 1e-3 else angle + share * (target - angle)

"""Narrows the view in a turn, and blacks it out rather than tumble."""

import math

from panda3d.core import NodePath

from cabtime_core.geometry import wrap_angle
from cabtime_core.sample import Sample
from cabtime_game.keyboard.scheme import toward
from cabtime_game.ui.canvas import Canvas, arc

BLACK = 0.0, 0.0, 0.0, 1.0

# Far enough [m] for both eyes to see the veil alike.
DISTANCE = 20.0

# The clear middle of the vignette, as the tangent of its half angle; the dark is full at three times that.
CLEAR = 0.35
FULL_VIGNETTE_AT = 0.5  # rad/s of turning
VIGNETTE_RATE, FADE_RATE = 3.0, 5.0  # shares a second

# No ramp or cant leans a cab this far.
TUMBLING = math.radians(17)


class Comfort:
    def __init__(self, head: NodePath) -> None:
        veil = Canvas(head)
        veil.node.set_y(DISTANCE)
        # The canvas's soft edge, one unit wide, is the vignette's whole gradient.
        veil.node.set_scale(DISTANCE * 2 * CLEAR)
        self._vignette, self._fade = veil.layer(), veil.layer()
        self._vignette.line(arc(0, 0, 11, 0, math.tau)[:-1], 20, BLACK, closed=True)
        self._fade.box(-20, -20, 40, 40, BLACK)
        self._heading: float | None = None
        self.narrowed = self.faded = 0.0

    def update(
        self, sample: Sample | None, heading: float, vignette: bool, seconds: float, blind: bool = False
    ) -> None:
        """`heading` [rad] is the seat's; there is no sample outside a run. `blind` blacks the view out too."""
        turning = abs(wrap_angle(heading - self._heading)) / seconds if self._heading is not None and seconds else 0.0
        self._heading = heading if sample else None
        narrowed = min(turning / FULL_VIGNETTE_AT, 1.0) * vignette
        self.narrowed = toward(self.narrowed, narrowed, VIGNETTE_RATE * seconds)
        self.faded = toward(
            self.faded, float(blind or (sample is not None and is_tumbling(sample))), FADE_RATE * seconds
        )
        for canvas, strength in ((self._vignette, self.narrowed), (self._fade, self.faded)):
            canvas.show(strength > 0.01)
            canvas.node.set_alpha_scale(strength)


def is_tumbling(sample: Sample) -> bool:
    if "derailed" in sample.declaration.columns:
        return bool(sample["derailed"])
    return sample.machine.lean > TUMBLING

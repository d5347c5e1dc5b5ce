"""Shows an observer at the desktop what the left eye sees."""

import time

from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, ClockObject, Texture

# The window is drawn no oftener than this [s], so that waiting for the monitor never holds the headset up.
INTERVAL = 1 / 25


class Mirror:
    def __init__(self, base: ShowBase, picture: Texture, size: tuple[int, int]) -> None:
        self._base, self._aspect = base, size[0] / size[1]
        maker = CardMaker("mirror")
        maker.set_frame_fullscreen_quad()
        self._card = base.render2d.attach_new_node(maker.generate())
        self._card.set_texture(picture)
        self._card.set_bin("background", 0)
        self._drawn_at = 0.0
        base.camNode.active = False
        base.clock.mode = ClockObject.M_normal

    def update(self) -> None:
        """The picture fills the window, and is cut where it is the wrong shape."""
        stretch = self._aspect / self._base.get_aspect_ratio()
        self._card.set_scale(max(stretch, 1), 1, max(1 / stretch, 1))
        due = time.monotonic() - self._drawn_at >= INTERVAL
        self._base.win.set_active(due)
        if due:
            self._drawn_at = time.monotonic()

    def destroy(self) -> None:
        self._card.remove_node()
        self._base.win.set_active(True)
        self._base.camNode.active = True
        self._base.clock.mode = ClockObject.M_limited

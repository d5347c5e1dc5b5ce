"""Anti-aliasing for Mesa's software renderer, which offers multisampled windows but smooths only in buffers."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import Camera, FrameBufferProperties, NodePath, OrthographicLens


class Smoothing:
    """Until it is destroyed, the main camera draws into a multisampled buffer, and the window shows that."""

    def __init__(self, base: ShowBase, multisamples: int) -> None:
        self._base, self._region = base, base.cam.node().get_display_region(0)
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 0)
        wanted.depth_bits, wanted.multisamples = 24, multisamples
        # With no size of its own, a buffer follows the window's.
        self.buffer = base.win.make_texture_buffer("smoothing", 0, 0, fbp=wanted)
        self.buffer.sort = -5
        self.buffer.make_display_region().camera = base.cam
        lens = OrthographicLens()
        lens.set_film_size(2, 2)
        lens.set_near_far(-1, 1)
        screen = NodePath("screen")
        screen.set_depth_test(False)
        self.buffer.get_texture_card().reparent_to(screen)
        self._region.camera = screen.attach_new_node(Camera("screen", lens))

    def destroy(self) -> None:
        self._region.camera = self._base.cam
        self.buffer.remove_all_display_regions()
        self._base.graphics_engine.remove_window(self.buffer)

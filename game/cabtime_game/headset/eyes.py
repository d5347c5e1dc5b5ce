"""An eye: its camera, the buffer that Panda3D draws it in, and the runtime's images that it is copied to."""

import math
from typing import Any

import xr
from direct.showbase.ShowBase import ShowBase
from panda3d.core import Camera, FrameBufferProperties, NodePath, PerspectiveLens, SamplerState, Texture

from cabtime_game.headset.availability import HeadsetError
from cabtime_game.headset.graphics import GL_SRGB8_ALPHA8, Context
from cabtime_game.headset.session import Session, transform
from cabtime_game.scene.scene import FAR_M, NEAR_M

# After the shadow maps and mirrors that it shows, and before the window that shows it.
DRAW_ORDER = -5


class Eye:
    def __init__(
        self, base: ShowBase, session: Session, size: tuple[int, int], multisamples: int, parent: NodePath
    ) -> None:
        self._base, self.size = base, size
        self._swapchain = xr.create_swapchain(
            session.handle,
            xr.SwapchainCreateInfo(
                usage_flags=xr.SwapchainUsageFlags.COLOR_ATTACHMENT_BIT | xr.SwapchainUsageFlags.TRANSFER_DST_BIT,
                format=GL_SRGB8_ALPHA8,
                sample_count=1,
                width=size[0],
                height=size[1],
                face_count=1,
                array_size=1,
                mip_count=1,
            ),
        )
        self._images = [
            image.image for image in xr.enumerate_swapchain_images(self._swapchain, xr.SwapchainImageOpenGLKHR)
        ]

        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.depth_bits, wanted.multisamples = 24, multisamples
        self.texture = Texture("eye")
        self.texture.minfilter = SamplerState.FT_linear
        self._buffer = base.win.make_texture_buffer("eye", *size, self.texture, False, wanted)
        if not self._buffer:
            raise HeadsetError("The graphics driver gives no buffer of the headset's size. Lower the render scale.")
        self._buffer.sort = DRAW_ORDER
        self._lens = PerspectiveLens()
        self.camera = parent.attach_new_node(Camera("eye", self._lens))
        self._buffer.make_display_region().camera = self.camera

    def aim(self, view: Any | None) -> None:
        """With no view, the eye is not drawn."""
        self._buffer.set_active(view is not None)
        if view is not None:
            self.camera.set_transform(transform(view.pose))
            fov = view.fov
            left, right, up, down = map(math.tan, (fov.angle_left, fov.angle_right, fov.angle_up, fov.angle_down))
            self._lens.set_film_size(right - left, up - down)
            self._lens.set_focal_length(1.0)
            self._lens.set_film_offset((right + left) / 2, (up + down) / 2)
            self._lens.set_near_far(NEAR_M, FAR_M)

    def deliver(self, view: Any, context: Context) -> Any:
        """Gives the runtime what was drawn, and returns how it is to be shown."""
        gsg = self._base.win.get_gsg()
        drawn = self.texture.prepare_now(0, gsg.get_prepared_objects(), gsg).get_native_id()
        image = self._images[xr.acquire_swapchain_image(self._swapchain)]
        xr.wait_swapchain_image(self._swapchain, xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION))
        context.copy(drawn, image, self.size)
        xr.release_swapchain_image(self._swapchain)
        whole = xr.SwapchainSubImage(self._swapchain, xr.Rect2Di(xr.Offset2Di(0, 0), xr.Extent2Di(*self.size)))
        return xr.CompositionLayerProjectionView(pose=view.pose, fov=view.fov, sub_image=whole)

    def destroy(self) -> None:
        self._base.graphics_engine.remove_window(self._buffer)

"""Convex rear-view mirrors. Each shows a camera of its own, so both eyes of a headset see the same picture in it."""

from collections.abc import Sequence

from panda3d.core import Camera, GraphicsOutput, NodePath, PerspectiveLens, SamplerState

from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.shapes import about, box, panel
from cabtime_game.scene.stage import MIRROR, Stage

HOUSING = Finish("#16181b", roughness=0.5)
GLASS = Finish("#c9d2d8", roughness=0.1, metalness=1.0)
LEFT_FOR_RIGHT = ((1, 0), (0, 0), (0, 1), (1, 1))
SIGHT_M = 250.0


class Mirrors:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._frames = stage, 0
        self._buffers: list[GraphicsOutput] = []
        self._pictures: list[NodePath] = []

    def add(
        self,
        parent: NodePath,
        place: Sequence[float],
        size: tuple[float, float],
        eye: Sequence[float],
        sees: Sequence[float],
        width_deg: float,
    ) -> None:
        """The glass faces the `eye`, and shows what lies in the direction that it `sees`."""
        stage, (width, height) = self._stage, size
        mount = parent.attach_new_node("mirror")
        mount.set_pos(*place)
        mount.look_at(parent, *eye)
        housing = box((-0.025, -0.003), about(width + 0.02), about(height + 0.02), HOUSING)
        stage.add((housing + panel(width, height, GLASS).moved(x=-0.002)).turned(90), "machine", mount).hide(MIRROR)

        pixels = [round(stage.preset.mirror_width * side / max(size)) for side in size]
        buffer = stage.base.win.make_texture_buffer("mirror", *pixels)
        buffer.sort = -10
        buffer.get_texture().minfilter = SamplerState.FT_linear
        lens = PerspectiveLens()
        lens.set_film_size(width, height)
        lens.set_fov(width_deg)
        lens.set_near_far(0.1, SIGHT_M)
        camera = parent.attach_new_node(Camera("mirror", lens))
        camera.node().camera_mask, camera.node().scene = MIRROR, stage.root
        camera.look_at(*sees)
        camera.set_pos(*place)
        buffer.make_display_region().camera = camera
        picture = stage.mark(
            panel(width, height, Finish("#e4e8ea"), LEFT_FOR_RIGHT).turned(90), mount, buffer.get_texture()
        )
        picture.set_transparency(False)
        picture.hide(MIRROR)
        self._buffers.append(buffer)
        self._pictures.append(picture)

    def set_active(self, active: bool) -> None:
        """Call every frame. Once each has its first picture, the mirrors take turns to be drawn."""
        self._frames = self._frames + 1 if active else 0
        for index, (buffer, picture) in enumerate(zip(self._buffers, self._pictures, strict=True)):
            buffer.set_active(active and (self._frames == 1 or self._frames % len(self._buffers) == index))
            picture.show() if active else picture.hide()

    def destroy(self) -> None:
        for buffer in self._buffers:
            self._stage.base.graphics_engine.remove_window(buffer)

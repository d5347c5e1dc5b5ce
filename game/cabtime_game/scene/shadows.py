"""The sun's shadow maps."""

from collections.abc import Sequence

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    BitMask32,
    Camera,
    CullFaceAttrib,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    LMatrix4f,
    NodePath,
    OrthographicLens,
    PTA_LMatrix4f,
    RenderState,
    SamplerState,
    ShaderAttrib,
    Texture,
    Vec3,
    WindowProperties,
)

from cabtime_game.scene.programs import Programs

CUTOUT_TAG = "cutout"
DEPTH_BIAS_TEXELS = 1.0


class ShadowMap:
    """Holds what shows to `mask` within a square of `span` [m]. It is drawn again only when it is aimed."""

    def __init__(
        self, base: ShowBase, root: NodePath, name: str, mask: BitMask32, pixels: int, span: float, programs: Programs
    ) -> None:
        self._base, self._texel = base, span / pixels
        depth = FrameBufferProperties()
        depth.set_depth_bits(24)
        size, flags = WindowProperties.size(pixels, pixels), GraphicsPipe.BF_refuse_window
        self._buffer = base.graphics_engine.make_output(
            base.win.get_pipe(), name, -20, depth, size, flags, base.win.get_gsg(), base.win
        )
        texture = Texture(name)
        self._buffer.add_render_texture(texture, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_depth)
        self._buffer.set_clear_depth_active(True)
        texture.minfilter = texture.magfilter = SamplerState.FT_shadow
        texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp

        lens = OrthographicLens()
        lens.set_film_size(span, span)
        lens.set_near_far(-span, span)
        camera = Camera(name, lens)
        camera.camera_mask, camera.scene, camera.tag_state_key = mask, root, CUTOUT_TAG
        two_sided = CullFaceAttrib.make(CullFaceAttrib.M_cull_none)
        camera.initial_state = RenderState.make(ShaderAttrib.make(programs.get("depth"), 1), two_sided)
        camera.set_tag_state(CUTOUT_TAG, RenderState.make(ShaderAttrib.make(programs.get("depth", "CUTOUT"), 2)))
        self._camera = root.attach_new_node(camera)
        self._buffer.make_display_region().camera = self._camera

        to_texture = LMatrix4f.scale_mat(0.5) * LMatrix4f.translate_mat(0.5, 0.5, 0.5 - DEPTH_BIAS_TEXELS / pixels / 2)
        self._projection = lens.get_projection_mat() * to_texture
        self._matrix = PTA_LMatrix4f.empty_array(1)
        root.set_shader_inputs(**{name: texture, f"{name}_matrix": self._matrix})

    def aim(self, centre: Sequence[float], to_sun: Sequence[float]) -> None:
        self._camera.set_pos(0, 0, 0)
        self._camera.look_at(*-Vec3(*to_sun))
        # Moving by whole texels keeps the shadows' edges from crawling.
        turn = self._camera.get_quat()
        seen = turn.conjugate().xform(Vec3(*centre))
        self._camera.set_pos(turn.xform(Vec3(*[round(value / self._texel) * self._texel for value in seen])))
        self._matrix[0] = self._camera.get_transform().get_inverse().get_mat() * self._projection
        self._buffer.set_active(True)
        self._buffer.set_one_shot(True)

    def destroy(self) -> None:
        self._base.graphics_engine.remove_window(self._buffer)

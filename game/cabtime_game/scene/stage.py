"""The root of a scene: its light, sky and shadows, and the ways in which a mesh can be drawn there."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from direct.showbase.ShowBase import ShowBase
from numpy.typing import ArrayLike
from panda3d.core import (
    AntialiasAttrib,
    BitMask32,
    ColorBlendAttrib,
    GeomNode,
    GraphicsOutput,
    NodePath,
    OmniBoundingVolume,
    PTA_float,
    PTA_LVecBase4f,
    Quat,
    RenderState,
    Texture,
    TransparencyAttrib,
    Vec4,
)

from cabtime_core.geometry import Pose
from cabtime_core.weather import Weather
from cabtime_game.scene.light import LIGHTS
from cabtime_game.scene.mesh import NORMAL, Finish, Mesh
from cabtime_game.scene.parts import Piece
from cabtime_game.scene.patterns import pattern_array
from cabtime_game.scene.programs import Programs
from cabtime_game.scene.quality import Preset, is_software
from cabtime_game.scene.shadows import CUTOUT_TAG, ShadowMap
from cabtime_game.scene.shapes import about, box, panel
from cabtime_game.scene.smoothing import Smoothing

# Scenery's shadows are drawn seldom and the machine's every frame. Ground casts none, and is drawn after the rest.
Role = Literal["scenery", "machine", "ground"]

SCENERY_SHADOW, MACHINE_SHADOW, MIRROR = BitMask32.bit(1), BitMask32.bit(2), BitMask32.bit(3)
ANY_SHADOW = SCENERY_SHADOW | MACHINE_SHADOW

# Near things are drawn first, so that what they hide is never shaded.
DRAW_ORDER = {"machine": 0, "scenery": 1, "cutout": 2, "ground": 3, "sky": 4, "decal": 5, "sheer": 6, "marker": 7}
RAIN_DROPS = 5000


class Stage:
    """`spans` [m] are the widths of the scenery's and the machine's shadow maps."""

    def __init__(
        self, base: ShowBase, weather: Weather, preset: Preset, spans: tuple[float, float], *, baked: bool
    ) -> None:
        self.base, self.preset, self.light = base, preset, LIGHTS[weather]
        self.root = base.render.attach_new_node("scene")
        self.root.set_antialias(AntialiasAttrib.M_multisample if preset.multisamples else AntialiasAttrib.M_none)
        self._clock, self._headlamp = PTA_float.empty_array(1), PTA_LVecBase4f.empty_array(2)
        self._headlamp[0] = Vec4(0, 0, 0, 1)
        # Without a baked light map there may be tunnels, and so a use for the headlamp by day.
        switches = {
            "FINE": preset.fine,
            "LIGHTMAP": baked,
            "HEADLAMP": self.light.night == 1 or (preset.fine and not baked),
        }
        self._programs = Programs(
            self.light,
            switches | {"MACHINE_SHADOWS": preset.machine_shadows > 0},
            scenery_texel_m=spans[0] / preset.scenery_shadows,
            machine_texel_m=spans[1] / (preset.machine_shadows or 1),
        )
        # Anisotropic filtering takes Mesa's software renderer minutes a frame.
        filtering = preset.fine, not is_software(base)
        self.root.set_shader_inputs(
            patterns=pattern_array("", *filtering), clock=self._clock, headlamp=self._headlamp, surroundings=(1, 0)
        )
        if preset.fine:
            self.root.set_shader_input("reliefs", pattern_array("-relief", *filtering))
        wanted = (
            ("scenery", SCENERY_SHADOW, preset.scenery_shadows),
            ("machine", MACHINE_SHADOW, preset.machine_shadows),
        )
        self._shadows = {
            role: ShadowMap(base, self.root, f"{role}_shadow", mask, pixels, span, self._programs)
            for (role, mask, pixels), span in zip(wanted, spans, strict=True)
            if pixels
        }
        self._everywhere(box(about(2), about(2), about(2), Finish()), "sky", "sky")
        self._smoothing = Smoothing(base, preset.multisamples) if preset.multisamples and is_software(base) else None
        self.rain = self._rain() if self.light.wet else NodePath("no rain")

    @property
    def output(self) -> GraphicsOutput:
        """What the main camera draws into."""
        return self._smoothing.buffer if self._smoothing else self.base.win

    def add(
        self, mesh: Mesh, role: Role, parent: NodePath | None = None, picture: Texture | None = None, name: str = "mesh"
    ) -> NodePath:
        """Lit geometry. A `picture` takes the place of its patterns."""
        group = (parent or self.root).attach_new_node(name)
        group.hide({"scenery": MACHINE_SHADOW, "machine": SCENERY_SHADOW, "ground": ANY_SHADOW}[role])
        if picture:
            group.set_shader_input("picture", picture)
        for cover, geom in mesh.geoms().items():
            node = group.attach_new_node(GeomNode(cover))
            node.node().add_geom(geom)
            # Without `fine`, only the machine shines, unless it rains.
            matt = cover == "cutout" or not (self.preset.fine or self.light.wet or role == "machine")
            node.set_shader(
                self._programs.get("surface", cover.upper(), *["PICTURE"] * bool(picture), *["MATT"] * matt)
            )
            if cover == "sheer":
                _blend(node, "decal" if role == "ground" else "sheer")
            else:
                node.set_bin("fixed", DRAW_ORDER[role if cover == "solid" else cover])
            if cover == "cutout":
                node.set_two_sided(True)
                node.set_tag(CUTOUT_TAG, CUTOUT_TAG)
                if self.preset.multisamples:
                    node.set_transparency(TransparencyAttrib.M_multisample)
        return group

    def add_model(self, pieces: Iterable[Piece], role: Role, parent: NodePath | None = None) -> NodePath:
        group = (parent or self.root).attach_new_node("model")
        for piece in pieces:
            self.add(piece.mesh, role, group, piece.picture)
        return group

    def mark(self, mesh: Mesh, parent: NodePath | None = None, picture: Texture | None = None, *style: str) -> NodePath:
        """Unlit, see-through geometry, for what is shown rather than there."""
        node = _geometry(mesh, parent or self.root)
        node.set_shader(self._programs.get("marker", *style, *["PICTURE"] * bool(picture)))
        if picture:
            node.set_shader_input("picture", picture)
        _blend(node, "marker")
        return node

    def phantom(self, drawn: NodePath) -> NodePath:
        """An unlit, see-through copy of the solid shapes under a node."""
        copy = self.root.attach_new_node(GeomNode(f"phantom {drawn.name}"))
        for solid in drawn.find_all_matches("**/solid"):
            shape = solid.copy_to(copy)
            shape.set_transform(solid.get_transform(drawn))
            shape.set_state(RenderState.make_empty())
        copy.flatten_strong()
        copy.set_shader(self._programs.get("marker"))
        _blend(copy, "marker")
        copy.set_two_sided(False)
        return copy

    def label(self, picture: Texture, height: float, parent: NodePath | None = None) -> NodePath:
        """A picture that faces every eye."""
        width = height * picture.get_x_size() / picture.get_y_size()
        return self._billboard(billboards([(0, 0, 0)], width, height, Finish()), parent, picture)

    def halos(self, places: ArrayLike, size: float, finish: Finish, parent: NodePath | None = None) -> NodePath:
        """The glare round lamps."""
        node = self._billboard(billboards(places, size, size, finish, forward=size / 4), parent, None, "HALO")
        node.set_attrib(
            ColorBlendAttrib.make(ColorBlendAttrib.M_add, ColorBlendAttrib.O_incoming_alpha, ColorBlendAttrib.O_one)
        )
        return node

    def cast_shadows(self, role: Role, centre: Sequence[float]) -> None:
        if role in self._shadows:
            self._shadows[role].aim(centre, self.light.to_sun)

    def set_headlamp(self, place: Sequence[float], direction: Sequence[float], reach: float, strength: float) -> None:
        self._headlamp[0], self._headlamp[1] = Vec4(*place, reach), Vec4(*direction, strength)

    def set_clock(self, seconds: float) -> None:
        self._clock[0] = seconds

    def destroy(self) -> None:
        for shadow in self._shadows.values():
            shadow.destroy()
        if self._smoothing:
            self._smoothing.destroy()
        self.root.remove_node()

    def _billboard(self, mesh: Mesh, parent: NodePath | None, picture: Texture | None, *style: str) -> NodePath:
        node = self.mark(mesh, parent, picture, "BILLBOARD", *style)
        node.node().set_bounds(OmniBoundingVolume())
        node.node().set_final(True)
        return node

    def _everywhere(self, mesh: Mesh, vertex: str, fragment: str) -> NodePath:
        """For what the shader places round whichever eye looks."""
        node = _geometry(mesh, self.root)
        node.set_shader(self._programs.get(vertex, fragment=fragment))
        node.set_bin("fixed", DRAW_ORDER["sky"])
        node.set_depth_write(False)
        node.node().set_bounds(OmniBoundingVolume())
        node.node().set_final(True)
        return node

    def _rain(self) -> NodePath:
        drops = billboards(np.random.default_rng(0).random((RAIN_DROPS, 3)), 2, 2, Finish())
        node = self._everywhere(drops, "rain", "marker")
        _blend(node, "marker")
        return node


def billboards(places: ArrayLike, width: float, height: float, finish: Finish, forward: float = 0.0) -> Mesh:
    """Quads for the shader to open out: see marker.vert. `forward` [m] brings them towards the eye."""
    flat = panel(width, height, finish)
    offsets = np.roll(flat.moved(x=forward).points, -1, axis=1)
    return flat.scaled(1e-9, 1e-9, 1e-9).with_columns(NORMAL, offsets).repeated(places)


def put(node: NodePath, pose: Pose) -> None:
    node.set_pos_quat(pose.position, Quat(pose.qw, pose.qx, pose.qy, pose.qz))


def _geometry(mesh: Mesh, parent: NodePath) -> NodePath:
    node = parent.attach_new_node(GeomNode("unlit"))
    for geom in mesh.geoms().values():
        node.node().add_geom(geom)
    node.hide(ANY_SHADOW)
    node.set_two_sided(True)
    return node


def _blend(node: NodePath, order: str) -> None:
    node.set_bin("fixed", DRAW_ORDER[order])
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    node.set_two_sided(True)
    node.hide(ANY_SHADOW)

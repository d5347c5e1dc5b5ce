"""Reads glTF: the built-in kits of parts, and users' own models."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import gltf
import numpy as np
from panda3d.core import (
    Geom,
    GeomVertexArrayFormat,
    GeomVertexFormat,
    Material,
    MaterialAttrib,
    NodePath,
    RenderState,
    Texture,
    TextureAttrib,
    TransparencyAttrib,
)

import cabtime_assets
from cabtime_core.errors import InputError
from cabtime_core.geometry import Triple
from cabtime_core.models import EXPORT_AGAIN, check_model
from cabtime_game.scene.mesh import COLOUR, Finish, Mesh, join, rgb
from cabtime_game.scene.patterns import PATTERNS

GAMMA = 2.2
WINDOW_GLOW = 0.8


class Piece(NamedTuple):
    """The triangles of one material."""

    material: str
    mesh: Mesh
    picture: Texture | None


def part(kit: str, name: str, paint: str = "#ffffff") -> Mesh:
    """A built-in part, with `paint` on whatever its maker marked as painted."""
    return join(
        piece.mesh.with_columns(COLOUR, rgb(paint)) if piece.material.startswith("paint") else piece.mesh
        for piece in _kit(kit)[name]
    )


def own_model(path: str, size: Triple | None = None) -> list[Piece]:
    """A user's model: as it was made, or stretched to stand in a box of `size` on the origin."""
    check_model(Path(path))
    try:
        pieces = [piece for piece in _pieces(_read(Path(path))) if len(piece.mesh.triangles)]
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Check the path.") from None
    except Exception as error:  # the loader checks nothing, so damage surfaces as any kind of error
        raise InputError(path, "", f"is damaged, or is not a glTF model ({error})", EXPORT_AGAIN) from None
    if not pieces:
        raise InputError(path, "", "holds no triangles", EXPORT_AGAIN)
    if size is None:
        return pieces
    points = np.concatenate([piece.mesh.points for piece in pieces])
    low, high = points.min(axis=0), points.max(axis=0)
    foot = np.append((low + high)[:2] / 2, low[2])
    stretch = size / np.maximum(high - low, 1e-6)
    return [piece._replace(mesh=piece.mesh.moved(*-foot).scaled(*stretch)) for piece in pieces]


@cache
def _kit(name: str) -> dict[str, list[Piece]]:
    root = _read(cabtime_assets.FOLDER / "parts" / f"{name}.glb")
    names = {node.name.partition("-")[0] for node in root.find_all_matches("**/*-*")}
    return {name: list(_pieces(root.find(f"**/{name}"))) for name in names}


def _read(path: Path) -> NodePath:
    return NodePath(gltf.load_model(str(path), gltf.GltfSettings(no_srgb=True, skip_animations=True)))


def _pieces(root: NodePath) -> Iterator[Piece]:
    for node in root.find_all_matches("**/+GeomNode"):
        matrix = np.array(node.get_net_transform().get_mat())
        for geom, state in zip(node.node().get_geoms(), node.node().get_geom_states(), strict=True):
            if geom.primitive_type == Geom.PT_polygons and abs(np.linalg.det(matrix)) > 0:
                piece = _piece(geom.decompose(), state)
                yield piece._replace(mesh=piece.mesh.transformed(matrix[:3, :3]).moved(*matrix[3, :3]))


def _piece(geom: Geom, state: RenderState) -> Piece:
    data = geom.get_vertex_data().convert_to(_plain_format())
    rows = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(-1, 12).astype(float)
    triangles = np.concatenate([primitive.get_vertex_list() for primitive in geom.get_primitives()])
    if not np.isfinite(rows).all() or not data.get_num_rows() or triangles.max() >= len(rows):
        raise ValueError("its triangles do not match its vertices")
    material = state.get_attrib(MaterialAttrib).get_material() if state.has_attrib(MaterialAttrib) else Material()
    textures = state.get_attrib(TextureAttrib) or TextureAttrib.make()
    pictures = {stage.name: textures.get_on_texture(stage) for stage in textures.get_on_stages()}
    name, _, pattern = material.name.partition(".")
    *colour, alpha = material.base_color if material.has_base_color() else (1, 1, 1, 1)
    # Of the maps only the base colour is drawn, and a factor that scales a map means nothing without it.
    mapped = "Metal Rough" in pictures or not material.has_metallic()
    finish = Finish(
        pattern=pattern if pattern in PATTERNS else "plain",
        roughness=0.6 if mapped else material.roughness,
        metalness=0.0 if mapped else material.metallic,
        glow=0.0 if "Emissive" in pictures else max(material.emission.xyz),
        night_glow=WINDOW_GLOW if name == "window" else 0.0,
        alpha=alpha if state.has_attrib(TransparencyAttrib) else 1.0,
    )
    picture = pictures.get("Base Color")
    mesh = Mesh.of(rows[:, :3], rows[:, 3:6], triangles, finish, rows[:, 6:8] if picture else None)
    return Piece(name, mesh.with_columns(COLOUR, (rows[:, 8:11] * colour) ** (1 / GAMMA)), picture)


@cache
def _plain_format() -> GeomVertexFormat:
    array = GeomVertexArrayFormat()
    array.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    array.add_column("normal", 3, Geom.NT_float32, Geom.C_normal)
    array.add_column("texcoord.0", 2, Geom.NT_float32, Geom.C_texcoord)
    array.add_column("color", 4, Geom.NT_float32, Geom.C_color)
    return GeomVertexFormat.register_format(array)

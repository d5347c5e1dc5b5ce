"""Triangles as NumPy arrays, which are cheap to move, stretch and join before Panda sees them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import Geom, GeomTriangles, GeomVertexArrayFormat, GeomVertexData, GeomVertexFormat

from cabtime_core.geometry import Pose
from cabtime_core.units import Floats
from cabtime_game.scene.patterns import LAYERS, PATTERNS, Cover

# A vertex's columns. `surface` is roughness, metalness, glow and glow at night; `shelter` is daylight and lamplight.
POSITION, NORMAL, UV, LAYER = slice(0, 3), slice(3, 6), slice(6, 8), 8
COLOUR, ALPHA, SURFACE, SHELTER = slice(9, 12), 12, slice(13, 17), slice(17, 19)
COLUMNS = 19

_COVERS = np.array([pattern.cover for pattern in PATTERNS.values()])

Landmarks = tuple[Sequence[float], Sequence[float]]


class Finish(NamedTuple):
    """A metallic-roughness material, whose colour is multiplied by its pattern."""

    colour: str = "#ffffff"
    pattern: str = "plain"
    roughness: float = 0.7
    metalness: float = 0.0
    glow: float = 0.0
    night_glow: float = 0.0
    alpha: float = 1.0


@cache
def rgb(colour: str) -> tuple[float, ...]:
    return tuple(value / 255 for value in bytes.fromhex(colour[1:]))


@dataclass(frozen=True, eq=False)
class Mesh:
    """Every method returns a new mesh."""

    vertices: Floats
    triangles: NDArray[np.int64]

    @classmethod
    def of(
        cls, points: ArrayLike, normals: ArrayLike, triangles: ArrayLike, finish: Finish, uv: ArrayLike | None = None
    ) -> "Mesh":
        """Without `uv`, the pattern is projected at its true size along the axis nearest each normal."""
        points = np.reshape(points, (-1, 3))
        vertices = np.empty((len(points), COLUMNS))
        vertices[:, POSITION], vertices[:, NORMAL] = points, np.reshape(normals, (-1, 3))
        if uv is None:
            facing = np.abs(vertices[:, NORMAL]).argmax(axis=1)[:, None]
            uv = np.where(facing == (0, 2), points[:, 1:2], points[:, ::2]) / PATTERNS[finish.pattern].tile_m
        vertices[:, UV] = np.reshape(uv, (-1, 2))
        surface = finish.roughness, finish.metalness, finish.glow, finish.night_glow
        vertices[:, LAYER:] = LAYERS[finish.pattern], *rgb(finish.colour), finish.alpha, *surface, 1.0, 0.0
        return cls(vertices, np.reshape(triangles, (-1, 3)).astype(np.int64))

    @property
    def points(self) -> Floats:
        return self.vertices[:, POSITION]

    def __add__(self, other: "Mesh") -> "Mesh":
        return join((self, other))

    def with_columns(self, columns: slice | int, values: ArrayLike) -> "Mesh":
        vertices = self.vertices.copy()
        vertices[:, columns] = values
        return Mesh(vertices, self.triangles)

    def sheltered(self, daylight: float, lamplight: float = 0.0) -> "Mesh":
        """Under a roof, which lets `daylight` of the sky's light in."""
        return self.with_columns(SHELTER, (daylight, lamplight))

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Mesh":
        return self.with_columns(POSITION, self.points + np.array((x, y, z)))

    def transformed(self, matrix: Floats) -> "Mesh":
        """The rows of `matrix` are where the x, y and z axes go."""
        moved = self.with_columns(POSITION, self.points @ matrix)
        moved.vertices[:, NORMAL] = self.vertices[:, NORMAL] @ np.linalg.inv(matrix).T
        return moved if np.linalg.det(matrix) > 0 else Mesh(moved.vertices, self.triangles[:, ::-1])

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        return self.transformed(np.diag((x, y, z)).astype(float))

    def turned(self, degrees: float, about: str = "z") -> "Mesh":
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        matrix = np.array(((1, 0, 0), (0, cosine, sine), (0, -sine, cosine)))
        return self.transformed(np.roll(matrix, "xyz".index(about), axis=(0, 1)))

    def placed(self, pose: Pose) -> "Mesh":
        return self.transformed(axes_of(pose)).moved(*pose.position)

    def fitted(self, x: Landmarks | None = None, y: Landmarks | None = None, z: Landmarks | None = None) -> "Mesh":
        """Stretched so that each landmark (as modelled, as wanted) falls in its place."""
        return self.with_columns(POSITION, fit(self.points, x, y, z))

    def both_sides(self) -> "Mesh":
        return self + self.scaled(1, -1, 1)

    def both_ends(self) -> "Mesh":
        return self + self.turned(180)

    def repeated(self, offsets: ArrayLike) -> "Mesh":
        steps = np.reshape(offsets, (-1, 1, 3))
        vertices = np.repeat(self.vertices[None], len(steps), axis=0)
        vertices[..., POSITION] += steps
        triangles = self.triangles + len(self.vertices) * np.arange(len(steps))[:, None, None]
        return Mesh(vertices.reshape(-1, COLUMNS), triangles.reshape(-1, 3))

    def geoms(self) -> dict[Cover, Geom]:
        """One for each way of drawing that the mesh needs."""
        data = GeomVertexData("mesh", _vertex_format(), Geom.UH_static)
        data.modify_array_handle(0).copy_data_from(self.vertices.astype(np.float32))
        first = self.vertices[self.triangles[:, 0], LAYER : ALPHA + 1]
        covers = np.where(first[:, -1] < 1, "sheer", _COVERS[first[:, 0].astype(int)])
        geoms: dict[Cover, Geom] = {}
        for cover in ("solid", "cutout", "sheer"):
            if len(chosen := self.triangles[covers == cover]):
                primitive = GeomTriangles(Geom.UH_static)
                primitive.set_index_type(Geom.NT_uint32)
                primitive.modify_vertices().modify_handle().copy_data_from(chosen.astype(np.uint32))
                geoms[cover] = Geom(data)
                geoms[cover].add_primitive(primitive)
        return geoms


NOTHING = Mesh(np.empty((0, COLUMNS)), np.empty((0, 3), np.int64))


def join(meshes: Iterable[Mesh]) -> Mesh:
    pieces = [NOTHING, *meshes]
    starts = np.cumsum([0] + [len(piece.vertices) for piece in pieces[:-1]])
    triangles = [piece.triangles + start for piece, start in zip(pieces, starts, strict=True)]
    return Mesh(np.concatenate([piece.vertices for piece in pieces]), np.concatenate(triangles))


def axes_of(pose: Pose) -> Floats:
    """Its x, y and z axes, as rows."""
    return np.array([pose.to_world(axis) for axis in np.eye(3).tolist()]) - pose.position


def fit(points: ArrayLike, x: Landmarks | None, y: Landmarks | None, z: Landmarks | None) -> Floats:
    """Between landmarks a point is stretched with them; beyond the last it moves with it."""
    fitted = np.array(points, float)
    for axis, landmarks in enumerate((x, y, z)):
        if landmarks:
            modelled, wanted = landmarks
            fitted[..., axis] += np.interp(fitted[..., axis], modelled, np.subtract(wanted, modelled))
    return fitted


@cache
def _vertex_format() -> GeomVertexFormat:
    array = GeomVertexArrayFormat()
    array.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    array.add_column("normal", 3, Geom.NT_float32, Geom.C_normal)
    for name, count in (("pattern", 3), ("colour", 4), ("surface", 4), ("shelter", 2)):
        array.add_column(name, count, Geom.NT_float32, Geom.C_other, -1, 4)
    return GeomVertexFormat.register_format(array)

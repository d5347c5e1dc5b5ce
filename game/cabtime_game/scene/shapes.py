"""Simple shapes, for what takes its size from a level: walls, racks, rails and markings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cabtime_core.geometry import Box
from cabtime_core.units import Floats
from cabtime_game.scene.mesh import Finish, Mesh
from cabtime_game.scene.patterns import PATTERNS

Span = Sequence[float]

WHOLE_PICTURE = ((0, 0), (1, 0), (1, 1), (0, 1))

_QUAD = np.array((0, 1, 2, 0, 2, 3))
_TOP = np.array(((-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)))
_CUBE = np.array([np.roll(face, shift, axis=1) for face in (_TOP, -_TOP[::-1]) for shift in range(3)])
_CUBE_NORMALS = np.repeat(_CUBE.mean(axis=1), 4, axis=0)
_CUBE_TRIANGLES = _QUAD + 4 * np.arange(6)[:, None]


def block(solid: Box, finish: Finish) -> Mesh:
    return Mesh.of(_CUBE * solid.size / 2 + solid.centre, _CUBE_NORMALS, _CUBE_TRIANGLES, finish)


def box(x: Span, y: Span, z: Span, finish: Finish) -> Mesh:
    return block(Box.spanning(x, y, z), finish)


def about(width: float, middle: float = 0.0) -> tuple[float, float]:
    return middle - width / 2, middle + width / 2


def quads(corners: ArrayLike, finish: Finish, uv: ArrayLike | None = None) -> Mesh:
    """Flat faces of four corners each, anticlockwise as seen from the front. `uv` is the same for all."""
    faces = np.reshape(corners, (-1, 4, 3))
    normals = np.repeat(unit(np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1])), 4, axis=0)
    triangles = _QUAD + 4 * np.arange(len(faces))[:, None]
    return Mesh.of(faces, normals, triangles, finish, None if uv is None else np.tile(uv, (len(faces), 1)))


def patch(x: Span, y: Span, z: float, finish: Finish, uv: ArrayLike | None = None) -> Mesh:
    """A level rectangle that faces up."""
    (west, east), (south, north) = sorted(x), sorted(y)
    return quads(((west, south, z), (east, south, z), (east, north, z), (west, north, z)), finish, uv)


def panel(width: float, height: float, finish: Finish, uv: ArrayLike | None = WHOLE_PICTURE) -> Mesh:
    """An upright rectangle round the origin that faces +x, and reads the right way from there."""
    y, z = width / 2, height / 2
    return quads(((0, -y, -z), (0, y, -z), (0, y, z), (0, -y, z)), finish, uv)


def frame(length: float, width: float, line: float, z: float, finish: Finish) -> Mesh:
    """The outline of a level rectangle."""
    x, y = length / 2, width / 2
    return (
        patch((-x, x), (y - line, y), z, finish) + patch((x - line, x), (line - y, y - line), z, finish)
    ).both_ends()


def sheet(grid: Floats, finish: Finish, uv: ArrayLike | None = None) -> Mesh:
    """A smooth surface through rows and columns of points. It faces up if rows run along x and columns along y."""
    rows, columns = grid.shape[:2]
    normals = unit(np.cross(np.gradient(grid, axis=0), np.gradient(grid, axis=1)))
    return Mesh.of(grid, normals, _cells(rows, columns, np.arange(columns - 1)), finish, uv)


def extrusion(stations: ArrayLike, outline: ArrayLike, finish: Finish, smooth: bool = False) -> Mesh:
    """An outline (y, z), listed from right to left over its top, drawn out along x. It can bend at each station."""
    points, x = np.array(outline, float), np.array(stations, float)[:, None]
    steps = np.diff(points, axis=0)
    round_ = np.concatenate(([0.0], np.cumsum(np.linalg.norm(steps, axis=1))))
    if smooth:
        tangents, strips = np.gradient(points, axis=0), np.arange(len(steps))
    else:
        points, round_ = np.repeat(points, 2, axis=0)[1:-1], np.repeat(round_, 2)[1:-1]
        tangents, strips = np.repeat(steps, 2, axis=0), 2 * np.arange(len(steps))
    grid = np.stack(np.broadcast_arrays(x, *points.T), axis=-1)
    normals = np.tile(unit(np.column_stack((0 * round_, -tangents[:, 1], tangents[:, 0]))), (len(x), 1))
    uv = np.stack(np.broadcast_arrays(x, round_), axis=-1) / PATTERNS[finish.pattern].tile_m
    return Mesh.of(grid, normals, _cells(len(x), len(points), strips), finish, uv - np.floor(uv[0, 0]))


def lathe(outline: ArrayLike, finish: Finish, sides: int = 16) -> Mesh:
    """An outline (radius, z), listed upwards over its outside, turned about z."""
    radius, z = np.array(outline, float).T
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    grid = np.stack(np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), z), axis=-1)
    outward, upward = np.gradient(z), -np.gradient(radius)
    normals = np.stack(np.broadcast_arrays(outward * np.cos(angles), outward * np.sin(angles), upward), axis=-1)
    return Mesh.of(grid, unit(normals), _cells(sides + 1, len(z), np.arange(len(z) - 1)), finish)


def rod(start: ArrayLike, end: ArrayLike, radius: float, finish: Finish, sides: int = 6) -> Mesh:
    """Open at both ends."""
    along = np.subtract(end, start, dtype=float)
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin()]))
    axes = np.array((across, np.cross(unit(along), across), along))
    return lathe(((radius, 0), (radius, 1)), finish, sides).transformed(axes).moved(*np.asarray(start, float))


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _cells(rows: int, columns: int, strips: ArrayLike) -> NDArray[np.int64]:
    """The triangles of a grid, between each column in `strips` and the next."""
    first = (np.arange(rows - 1)[:, None] * columns + np.asarray(strips)).reshape(-1, 1)
    return first + np.array((0, columns, columns + 1, 1))[_QUAD]

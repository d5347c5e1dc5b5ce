"""Flat drawing with smooth edges. x runs right and y down, in pixels of the design; later things cover earlier ones."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    NodePath,
    TextNode,
)

from cabtime_core.measures import converted
from cabtime_game.ui import theme
from cabtime_game.ui.theme import Rgba

Align: TypeAlias = Literal["left", "centre", "right"]

# Edges fade over this width, which smooths them without multisampling.
FEATHER = 1.0

_ALIGNMENTS = {"left": TextNode.A_left, "centre": TextNode.A_center, "right": TextNode.A_right}
_COLUMNS = GeomVertexArrayFormat()
_COLUMNS.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
_COLUMNS.add_column("color", 4, Geom.NT_float32, Geom.C_color)
_FORMAT = GeomVertexFormat.register_format(_COLUMNS)


class Label:
    """Text that may change. One that would be wider than `fit` is cut short with an ellipsis.

    Quantities in it are shown in the player's units, unless it is `verbatim`, as someone's own words are.
    """

    def __init__(self, node: NodePath, size: float, fit: float | None, verbatim: bool) -> None:
        self.node, self._text_node, self._size, self._fit, self._verbatim = node, node.node(), size, fit, verbatim
        self._shown: tuple[str, Rgba | None] | None = None

    def set(self, text: str, colour: Rgba | None = None) -> None:
        if (text, colour) == self._shown:
            return
        self._shown, text = (text, colour), text if self._verbatim else converted(text)
        if self._fit and self._text_node.calc_width(text) * self._size > self._fit:
            while text and self._text_node.calc_width(f"{text}…") * self._size > self._fit:
                text = text[:-1]
            text += "…"
        self._text_node.text = text
        if colour:
            self._text_node.text_color = colour

    @property
    def width(self) -> float:
        # For no text, Panda3D gives whatever was in the memory.
        return self._text_node.get_width() * self._size if self._text_node.has_text() else 0.0

    @property
    def height(self) -> float:
        rows = self._text_node.get_num_rows() if self._text_node.has_text() else 0
        return rows * self._text_node.get_line_height() * self._size


class Canvas:
    def __init__(self, parent: NodePath | None = None, x: float = 0, y: float = 0) -> None:
        self.node = NodePath("canvas") if parent is None else parent.attach_new_node("canvas")
        self.move(x, y)
        self._mesh: _Mesh | None = None

    def layer(self, x: float = 0, y: float = 0) -> "Canvas":
        """A canvas on top of what is drawn so far, to be moved, hidden or cleared by itself."""
        self._mesh = None
        return Canvas(self.node, x, y)

    def move(self, x: float, y: float) -> None:
        self.node.set_pos(x, 0, -y)

    def turn(self, clockwise: float) -> None:
        self.node.set_r(math.degrees(clockwise))

    def show(self, shown: bool) -> None:
        self.node.show() if shown else self.node.hide()

    def clear(self) -> None:
        self.node.node().remove_all_children()
        self._mesh = None

    def freeze(self) -> None:
        """Merges all that is drawn, which can then no longer change, into a draw call for the shapes and each font."""
        for text in self.node.find_all_matches("**/+TextNode"):
            self.node.attach_new_node(text.node().generate()).set_transform(text.get_transform(self.node))
            text.remove_node()
        # Flattening would bake the canvas's own place into what is drawn, and leave the canvas at the origin.
        place = self.node.get_transform()
        self.node.clear_transform()
        self.node.flatten_strong()
        self.node.set_transform(place)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 18,
        colour: Rgba = theme.PAPER,
        *,
        bold: bool = False,
        align: Align = "left",
        wrap: float | None = None,
        fit: float | None = None,
        verbatim: bool = False,
    ) -> Label:
        """`y` is the baseline of the first line."""
        node = TextNode("text")
        node.font, node.align, node.text_color = theme.font(bold), _ALIGNMENTS[align], colour
        if wrap:
            node.wordwrap = wrap / size
        path = self.node.attach_new_node(node)
        path.set_pos(x, 0, -y)
        path.set_scale(size)
        label = Label(path, size, fit, verbatim)
        label.set(text)
        self._mesh = None
        return label

    def box(self, x: float, y: float, width: float, height: float, colour: Rgba, radius: float = 8) -> None:
        self.polygon(rounded(x, y, width, height, radius), colour)

    def disc(self, x: float, y: float, radius: float, colour: Rgba) -> None:
        self.polygon(arc(x, y, radius, 0, math.tau)[:-1], colour)

    def polygon(self, corners: ArrayLike, colour: Rgba) -> None:
        """Convex, and given clockwise."""
        points = np.asarray(corners, float)
        outward = _normals(points, closed=True) * FEATHER / 2
        mesh = self._current_mesh()
        first = mesh.band([points - outward, points + outward], [colour, _clear(colour)], closed=True)
        mesh.triangles([(first, first + k, first + k + 1) for k in range(1, len(points) - 1)])

    def line(self, path: ArrayLike, width: float, colour: Rgba, closed: bool = False) -> None:
        points = np.asarray(path, float)
        normals, inner, outer = _normals(points, closed), (width - FEATHER) / 2, (width + FEATHER) / 2
        rows = [points + normals * offset for offset in (-outer, -inner, inner, outer)]
        self._current_mesh().band(rows, [_clear(colour), colour, colour, _clear(colour)], closed)

    def tick(self, x: float, y: float, colour: Rgba) -> None:
        self.line([(x - 6, y), (x - 2, y + 4.5), (x + 6.5, y - 5)], 2.5, colour)

    def star(self, x: float, y: float, radius: float, colour: Rgba, filled: bool = True) -> None:
        angles, radii = np.arange(10) * math.pi / 5, np.resize([radius, 0.46 * radius], 10)
        corners = np.column_stack([x + radii * np.sin(angles), y - radii * np.cos(angles)])
        if not filled:
            self.line(corners, 1.3, colour, closed=True)
            return
        for tip in range(0, 10, 2):
            self.polygon([corners[tip - 1], corners[tip], corners[tip + 1], (x, y)], colour)
        self.polygon(corners[1::2], colour)

    def stars(self, x: float, y: float, radius: float, earned: int, of: int = 3) -> None:
        """A row that starts at `x`."""
        for number in range(of):
            won = number < earned
            self.star(x + (2.3 * number + 1) * radius, y, radius, theme.AMBER if won else theme.LINE, filled=won)

    def _current_mesh(self) -> "_Mesh":
        """Shapes that follow each other share one draw call."""
        self._mesh = self._mesh or _Mesh(self.node)
        return self._mesh


def arc(x: float, y: float, radius: float, start: float, end: float) -> list[tuple[float, float]]:
    """Angles [rad] run clockwise from the top."""
    angles = np.linspace(start, end, 2 + int(abs(end - start) * math.sqrt(radius) * 1.3))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


def rounded(x: float, y: float, width: float, height: float, radius: float) -> list[tuple[float, float]]:
    radius = max(min(radius, width / 2 - 0.01, height / 2 - 0.01), 0.01)
    left, right, top, bottom = x + radius, x + width - radius, y + radius, y + height - radius
    centres = (right, top), (right, bottom), (left, bottom), (left, top)
    return [p for k, centre in enumerate(centres) for p in arc(*centre, radius, k * math.pi / 2, (k + 1) * math.pi / 2)]


class _Mesh:
    def __init__(self, parent: NodePath) -> None:
        self._vertices, self._indices = bytearray(), bytearray()
        self._count = 0
        self._node = parent.attach_new_node(GeomNode("shapes")).node()

    def band(self, rows: Sequence[np.ndarray], colours: Sequence[Rgba], closed: bool) -> int:
        """Fills the strips between rows of points. Returns the number of the first vertex."""
        first, length = self._count, len(rows[0])
        for row, colour in zip(rows, colours, strict=True):
            table = np.column_stack([row[:, 0], np.zeros(length), -row[:, 1], np.tile(colour, (length, 1))])
            self._vertices += table.astype(np.float32).tobytes()
        self._count += length * len(rows)
        here = np.arange(length if closed else length - 1)
        onward = (here + 1) % length
        quads = np.column_stack([here, onward, onward + length, here, onward + length, here + length])
        self.triangles([quads + first + strip * length for strip in range(len(rows) - 1)])
        return first

    def triangles(self, corners: ArrayLike) -> None:
        self._indices += np.asarray(corners, np.uint32).tobytes()
        data = GeomVertexData("shapes", _FORMAT, Geom.UH_static)
        data.modify_array(0).modify_handle().copy_data_from(self._vertices)
        triangles = GeomTriangles(Geom.UH_static)
        triangles.set_index_type(Geom.NT_uint32)
        triangles.modify_vertices().modify_handle().copy_data_from(self._indices)
        geom = Geom(data)
        geom.add_primitive(triangles)
        self._node.remove_all_geoms()
        self._node.add_geom(geom)


def _clear(colour: Rgba) -> Rgba:
    return *colour[:3], 0.0


def _normals(points: np.ndarray, closed: bool) -> np.ndarray:
    """At each point, the offset that moves both its edges one unit to their left."""
    edges = np.roll(points, -1, axis=0) - points
    edges /= np.maximum(np.hypot(*edges.T), 1e-9)[:, None]
    before = np.roll(edges, 1, axis=0)
    if not closed:
        before[0], edges[-1] = edges[0], edges[-2]
    mitre = (before + edges) / np.maximum(1 + (before * edges).sum(axis=1), 0.4)[:, None]
    return np.column_stack([mitre[:, 1], -mitre[:, 0]])

"""The line as the scene sees it. Lineside things are modelled straight, with x the distance along it, then bent."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import Railway, Span
from cabtime_core.units import Floats
from cabtime_game.scene.mesh import NORMAL, POSITION, SHELTER, Mesh
from cabtime_game.scene.shapes import unit

DUSK_M = 16.0  # how far daylight reaches into a tunnel
TUNNEL_LAMP_PITCH_M, PLATFORM_LAMP_PITCH_M = 24.0, 12.0
TUNNEL_LAMPLIGHT, PLATFORM_LAMPLIGHT = 0.6, 0.7

Stretch = tuple[float, float]


class Route:
    def __init__(self, railway: Railway, night: float) -> None:
        self.railway, self.line, self._night = railway, Line(railway.track), night
        self.tunnels, self.bridges = _stretches(railway.tunnels), _stretches(railway.bridges)
        self.platforms = np.array([station.platform for station in railway.stations]).reshape(-1, 2)
        if self.line.closed:
            # A platform that starts before zero also stands at the end of the lap.
            self.platforms = np.vstack((self.platforms, self.platforms + self.line.length))

    def depth_in(self, stretches: Floats, distances: ArrayLike) -> Floats:
        """How far [m] each place lies inside one of the stretches; negative outside them all."""
        at = np.atleast_1d(np.asarray(distances, float))[:, None]
        if self.line.closed:
            at = at % self.line.length
        return np.minimum(at - stretches[:, 0], stretches[:, 1] - at).max(axis=1, initial=-1e6)

    def shelter(self, distances: ArrayLike) -> Floats:
        """Rows of daylight and lamplight on the track."""
        at = np.atleast_1d(np.asarray(distances, float))
        dark = np.clip(self.depth_in(self.tunnels, at) / DUSK_M, 0, 1)
        lamps = dark * TUNNEL_LAMPLIGHT * (0.2 + np.cos(np.pi * at / TUNNEL_LAMP_PITCH_M) ** 6)
        station = np.clip(1 + self.depth_in(self.platforms, at) / 8, 0, 1) * np.maximum(dark, self._night)
        lamps += station * PLATFORM_LAMPLIGHT * (0.55 + 0.45 * np.cos(np.pi * at / PLATFORM_LAMP_PITCH_M) ** 2)
        return np.column_stack(((1 - dark) ** 2, lamps))

    def bend(self, mesh: Mesh, *, canted: bool = True, lit: bool = True) -> Mesh:
        """Lays a straight mesh along the line. If `canted` it leans, and if `lit` it takes the track's light."""
        distances, index = np.unique(mesh.points[:, 0], return_inverse=True)
        origin, axes = self.line.frames(distances)
        if not canted:
            left = unit(np.cross((0, 0, 1), axes[..., 0]))
            axes = np.stack((axes[..., 0], left, np.cross(axes[..., 0], left)), axis=2)
        vertices, turns = mesh.vertices.copy(), axes[index]
        vertices[:, POSITION] = origin[index] + np.einsum("nij,nj->ni", turns[..., 1:], mesh.points[:, 1:])
        vertices[:, NORMAL] = np.einsum("nij,nj->ni", turns, mesh.vertices[:, NORMAL])
        if lit:
            vertices[:, SHELTER] = self.shelter(distances)[index]
        return Mesh(vertices, mesh.triangles)

    def point(self, distance: float, left: float = 0.0, up: float = 0.0) -> Floats:
        return self.line.frames(distance).to_world((0, left, up))[0]


def overlap(stretch: ArrayLike, chunk: Stretch, step: float) -> Floats:
    """Stations about `step` apart over the part of a stretch that lies in a chunk; none if there is no such part."""
    start, end = np.clip(np.asarray(stretch, float), *chunk)
    return np.linspace(start, end, int(np.ceil((end - start) / step)) + 1) if end - start > 1e-6 else np.empty(0)


def multiples(pitch: float, stations: Floats, phase: float = 0.0) -> Floats:
    """Offsets (x, 0, 0) at each multiple of `pitch`, plus `phase`, from the first station to short of the last."""
    first, last = np.ceil((stations[[0, -1]] - phase) / pitch - 1e-9)
    return np.outer(np.arange(first, last) * pitch + phase, (1, 0, 0))


def _stretches(spans: Iterable[Span]) -> Floats:
    return np.array([(span.from_m, span.to_m) for span in spans]).reshape(-1, 2)

"""The line as the scene sees it. Lineside things are modelled straight, with x the distance along it, then bent."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from cabtime_core.geometry import Pose
from cabtime_core.rail.line import Line
from cabtime_core.rail.network import Span
from cabtime_core.rail.railway import GROUND_DEPTH, Railway
from cabtime_core.rail.rule_book import SIGHTING_M
from cabtime_core.units import Floats
from cabtime_game.scene.mesh import NORMAL, POSITION, SHELTER, Mesh
from cabtime_game.scene.shapes import unit

DUSK_M = 16.0  # how far daylight reaches into a tunnel
TUNNEL_LAMP_PITCH_M, PLATFORM_LAMP_PITCH_M = 24.0, 12.0
TUNNEL_LAMPLIGHT, PLATFORM_LAMPLIGHT = 0.6, 0.7

LAND_DEPTH_M = 0.65  # of the land beside the line, below the rails
BALLAST_M = 1.8, 3.0  # from the middle of a road, where its ballast starts to fall, and where it meets the land
FLARE_M = 30.0  # over which the formation widens before a road starts
OUTSIDE_M = 1.0  # what is modelled further than this from the main line moves out with the formation

Stretch = tuple[float, float]


class Route:
    def __init__(self, railway: Railway, night: float) -> None:
        self.railway, self.line, self._night = railway, Line(railway.track), night
        self.network = railway.network()
        self.sighting_m = railway.rule_book.signalling.sighting_m if railway.rule_book else SIGHTING_M
        self.tunnels, self.bridges = _stretches(railway.tunnels), _stretches(railway.bridges)
        self.platforms = np.array([station.platform for station in railway.stations]).reshape(-1, 2)
        self._platform_sides = np.array([1 if station.side == "left" else -1 for station in railway.stations])
        by_hand = {switch.branch for switch in railway.switches if switch.hand}
        self.sidings = _stretches(road for road in railway.roads if road.name in by_hand)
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

    def widths(self, distances: ArrayLike) -> Floats:
        """Rows of how far the outermost roads lie to the left and to the right of the main line."""
        at = np.atleast_1d(np.asarray(distances, float))
        widths = np.zeros((len(at), 2))
        for road in self.railway.roads:
            share = np.clip(1 + np.minimum(at - road.from_m, road.to_m - at) / FLARE_M, 0, 1)
            side = int(road.left_m < 0)
            widths[:, side] = np.maximum(widths[:, side], share * abs(road.left_m))
        return widths

    def spread(self, mesh: Mesh) -> Mesh:
        """Makes room for the other roads in something that was modelled round a single one."""
        if not self.railway.roads:
            return mesh
        y, (left, right) = mesh.points[:, 1], self.widths(mesh.points[:, 0]).T
        return mesh.with_columns(1, y + left * (y > OUTSIDE_M) - right * (y < -OUTSIDE_M))

    def on_road(self, mesh: Mesh, road: int) -> Mesh:
        """Moves something that was modelled on the main line over to another road."""
        return mesh.with_columns(1, mesh.points[:, 1] + self.network.left(road, mesh.points[:, 0]))

    def beside(self, road: int, at: float, offset: float, side: int = 1) -> float:
        """How far left a post stands: on that `side` of its road, unless only the other is free."""
        network, own = self.network, float(self.network.left(road, at))
        taken = [
            float(network.left(number, at))
            for number, each in enumerate(network.roads)
            if each.from_m < at < each.to_m and number != road
        ]
        starts, ends = self.platforms[: len(self._platform_sides)].T
        taken += (2 * offset * self._platform_sides[(starts - FLARE_M < at) & (at < ends + 1)]).tolist()
        free = (way for way in (side, -side) if not any(0 < way * (other - own) < 2.5 * offset for other in taken))
        return own + offset * next(free, side)

    def sinking(self, pose: Pose, distance: float) -> float:
        """A wreck slides on ground that is level with the ballast. This is how much lower the drawn land is there."""
        at = distance + float(self.line.frames(distance).axes[0, :, 0] @ (pose.position - self.point(distance)))
        aside = float(self.line.frames(at).axes[0, :, 1] @ (pose.position - self.point(at)))
        return float(np.interp(abs(aside), BALLAST_M, (0, LAND_DEPTH_M - GROUND_DEPTH)))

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

"""The geometry of a track, by distance along it. The physics and the scene both work from this one spline."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import spline_filter1d, uniform_filter1d

from cabtime_core.geometry import Pose
from cabtime_core.rail.track import Track
from cabtime_core.units import MM, Floats

# Between the spline's knots [m]: six to the shortest wave of the irregularities.
KNOT_SPACING = 0.5

# The spline's columns. Each rail's offset is lateral (to the left), then vertical.
X, HEADING, SLOPE, ROLL, LEFT, RIGHT, COLUMNS = 0, 3, 4, 5, 6, 8, 10


class Frames(NamedTuple):
    """The centre line at n distances: `origin` (n, 3) lies midway between the rails, level with their tops.

    `axes` (n, 3, 3) has the columns forward, left and up, tilted by gradient and cant. It has no irregularities.
    """

    origin: Floats
    axes: Floats

    def to_world(self, point: ArrayLike) -> Floats:
        """A point (3,) of every frame, or one point for each (n, 3), in the world."""
        return self.origin + np.einsum("nij,nj->ni", self.axes, np.broadcast_to(point, self.origin.shape))


class Line:
    """Distances [m] wrap round a loop. Beyond the ends of an open track, the line runs straight on."""

    def __init__(self, track: Track) -> None:
        self.track, self.length, self.closed = track, track.length_m, track.closed
        self.half_gauge = track.gauge_mm * MM / 2
        spans = math.ceil(self.length / KNOT_SPACING)
        self.spacing = self.length / spans
        # Control points of a uniform cubic B-spline; row i + 1 stands at i × spacing.
        self.knots = np.hstack([_centre_line(track, spans), _offsets(track, spans)])

    def head(self) -> Floats:
        """A rail's head as (y, z) [m], from the origin that `rails` gives; y runs away from the middle of the track."""
        return self.track.rail.outline(self.track.rail_inclination)

    def frames(self, distances: ArrayLike) -> Frames:
        return self._frames(*self._spline(distances))

    def rails(self, distances: ArrayLike) -> tuple[Floats, Floats]:
        """Where the left and the right rail are (n, 3), with irregularities: over the gauge face, level with the top.

        The point (y, z) of `head` lies at this position + y × left + z × up of `frames`; −y for the right rail.
        """
        values, beyond = self._spline(distances)
        frames, ahead = self._frames(values, beyond), np.zeros(len(values))
        left, right = (
            frames.to_world(np.column_stack([ahead, values[:, rail] + side * self.half_gauge, values[:, rail + 1]]))
            for side, rail in ((1, LEFT), (-1, RIGHT))
        )
        return left, right

    def pose(self, distance: float) -> Pose:
        from scipy.spatial.transform import Rotation

        origin, axes = self.frames(distance)
        return Pose(*origin[0].tolist(), *Rotation.from_matrix(axes[0]).as_quat().tolist())

    def _spline(self, distances: ArrayLike) -> tuple[Floats, Floats]:
        """The columns at each distance, and how far that is beyond the track's end."""
        asked = np.atleast_1d(np.asarray(distances, dtype=float))
        within = asked % self.length if self.closed else asked.clip(0, self.length)
        span = np.minimum((within / self.spacing).astype(int), len(self.knots) - 4)
        t = (within / self.spacing - span)[:, None]
        weights = (1 - t) ** 3, (3 * t - 6) * t * t + 4, ((3 - 3 * t) * t + 3) * t + 1, t**3
        values = np.sum([weight * self.knots[span + row] for row, weight in enumerate(weights)], axis=0) / 6
        return values, np.zeros_like(asked) if self.closed else asked - within

    @staticmethod
    def _frames(values: Floats, beyond: Floats) -> Frames:
        heading, slope, roll = values[:, HEADING], values[:, SLOPE], values[:, ROLL, None]
        forward = _forward(heading, slope)
        level = np.column_stack([-np.sin(heading), np.cos(heading), np.zeros(len(values))])
        left = np.cos(roll) * level + np.sin(roll) * np.cross(forward, level)
        axes = np.stack([forward, left, np.cross(forward, left)], axis=2)
        return Frames(values[:, X : X + 3] + beyond[:, None] * forward, axes)


def _forward(heading: Floats, slope: Floats) -> Floats:
    return np.column_stack([np.cos(heading) * np.cos(slope), np.sin(heading) * np.cos(slope), np.sin(slope)])


def _centre_line(track: Track, spans: int) -> Floats:
    spacing = track.length_m / spans
    # Knots and the points midway between them, for Simpson's rule.
    heading, slope, roll = track.design(np.linspace(0, track.length_m, 2 * spans + 1))
    window = 2 * round(track.vertical_curve_m / spacing) + 1
    slope = uniform_filter1d(slope, window, mode="wrap" if track.closed else "nearest")
    if track.closed:
        slope -= slope[:-1].mean()
        heading = _closed(heading, slope)
    forward = _forward(heading, slope)
    steps = (forward[:-2:2] + 4 * forward[1::2] + forward[2::2]) * spacing / 6
    rows = np.column_stack([np.vstack([np.zeros(3), steps.cumsum(axis=0)]), heading[::2], slope[::2], roll[::2]])
    if track.closed:
        lap = rows[-1] - rows[0]
        return np.vstack([rows[-2] - lap, rows, rows[1] + lap])
    return np.pad(rows, ((1, 1), (0, 0)), mode="reflect", reflect_type="odd")


def _closed(heading: Floats, slope: Floats) -> Floats:
    """The headings, bent as little as will make the ends meet."""
    heading = heading - math.remainder(heading[-1], math.tau) * np.linspace(0, 1, len(heading))
    for _ in range(3):
        forward = _forward(heading, slope)[:, :2]
        sideways = forward[:, ::-1] * (-1, 1)
        heading = heading - sideways @ np.linalg.solve(sideways[:-1].T @ sideways[:-1], forward[:-1].sum(axis=0))
    return heading


def _offsets(track: Track, spans: int) -> Floats:
    spacing = track.length_m / spans
    if track.closed:
        rows = spline_filter1d(track.irregularities.offsets(spans, spacing), axis=0, mode="grid-wrap")
        return np.pad(rows, ((1, 2), (0, 0)), mode="wrap")
    rows = spline_filter1d(track.irregularities.offsets(spans + 1, spacing), axis=0, mode="mirror")
    return np.pad(rows, ((1, 1), (0, 0)), mode="reflect")

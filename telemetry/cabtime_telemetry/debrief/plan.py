"""A level seen from above, as plain shapes in the world's metres, north up."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cabtime_core.geometry import Pose
from cabtime_core.placed import Placed
from cabtime_core.units import Floats
from cabtime_levels.level import ForkliftLevel, Level, RailLevel
from cabtime_telemetry.debrief.clipping import clipped

Role: TypeAlias = Literal["ground", "patch", "raised", "paint", "solid", "racking", "load", "goal", "route", "track"]

# These are drawn as lines, and the rest are filled.
LINES = {"paint", "goal", "route", "track"}

TRACK_POINTS = 600
# A railway's plan is at least this high for its width, and any plan has this share of its size as a border.
FLATTEST, BORDER = 0.25, 0.04
# What is shown round a path, at least.
MARGIN_M = 6.0


class Shape(NamedTuple):
    """A filled shape is convex, and its corners run clockwise."""

    role: Role
    points: Floats


class Label(NamedTuple):
    text: str
    x: float
    y: float


class Plan(NamedTuple):
    shapes: list[Shape]
    labels: list[Label]

    def bounds(self, also: Floats | None = None) -> tuple[float, float, float, float]:
        """West, south, width and height of a view of it and of any other points."""
        points = np.vstack([shape.points for shape in self.shapes] + ([] if also is None else [also]))
        low, high = points.min(axis=0), points.max(axis=0)
        longest = max(*(high - low), 1.0)
        size = np.maximum(high - low, FLATTEST * longest) + 2 * BORDER * longest
        west, south = ((low + high - size) / 2).tolist()
        return west, south, *size.tolist()

    def around(self, path: Floats) -> "Plan":
        """The part that holds a path driven, and the level's goals, loads and stations."""
        marks = [shape.points for shape in self.shapes if shape.role in ("goal", "load")]
        points = np.vstack([path, *marks, *(label[1:] for label in self.labels)])
        if not len(points):
            return self
        margin = max(MARGIN_M, BORDER * np.ptp(points, axis=0).max())
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        cut = [
            Shape(role, part) for role, whole in self.shapes for part in clipped(whole, role not in LINES, low, high)
        ]
        return Plan(cut, self.labels) if cut else self


def plan(level: Level) -> Plan:
    return Plan(list(_yard(level)), []) if level.kind == "forklift" else _railway(level)


def _yard(level: ForkliftLevel) -> Iterator[Shape]:
    yard = level.world
    yield Shape("ground", _rectangle(Pose(), yard.size_m))
    yield from (Shape("raised", _rectangle(slab.pose, slab.size_m)) for slab in yard.raised)
    yield from (Shape("patch", _rectangle(patch.pose, patch.size_m)) for patch in yard.patches)
    painted = (marking for marking in yard.markings if marking.kind not in ("arrow", "text"))
    yield from (Shape("paint", _outline(marking.pose, marking.size_m)) for marking in painted)
    for prop in yard.props:
        for centre, size in prop.solids():
            if centre[2] < size[2]:  # Roofs and lintels are driven under.
                yield Shape("solid", _rectangle(prop.pose.shifted(centre), size))
    for row in yard.racking:
        yield Shape("racking", _rectangle(row.pose, (2 * max(row.frames.values()), row.depth_m)))
    yield from (Shape("load", _rectangle(load.pose, load.size_m)) for load in yard.loads)
    for goal in level.goals:
        if isinstance(goal, Placed):
            area = getattr(goal, "size_m", None) or (0, getattr(goal, "width_m", 1))
            yield Shape("goal", _outline(goal.pose, area))


def _railway(level: RailLevel) -> Plan:
    from cabtime_core.rail.line import Line  # It brings SciPy, which a yard need not wait for.

    line = Line(level.world.track)
    track = Shape("track", line.frames(np.linspace(0, line.length, TRACK_POINTS)).origin[:, :2])
    stations = [Label(station.name, *line.pose(station.stop_m)[:2]) for station in level.world.stations]
    return Plan([track], stations)


def _rectangle(pose: Pose, size: Sequence[float]) -> Floats:
    corners = (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)
    return np.array([pose.to_world((x * size[0], y * size[1], 0))[:2] for x, y in corners])


def _outline(pose: Pose, size: Sequence[float]) -> Floats:
    return _rectangle(pose, size)[[0, 1, 2, 3, 0]]

"""The two published formats of real lines: railtoolkit's running path (2022.05 and 2024.07) and TTOBench's track."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from cabtime_core.foreign import KEYWORD, ForeignTable
from cabtime_core.rail.track import STEEPEST_PERMILLE, TIGHTEST_RADIUS_M
from cabtime_core.spec import Fault, Number, Positive
from cabtime_core.units import KMH

MOST_ROWS, MOST_STOPS = 5000, 200
SHORTEST_M, LONGEST_M = 20, 190_000

Gradient = Annotated[Number, Field(ge=-STEEPEST_PERMILLE, le=STEEPEST_PERMILLE)]
Speed = Annotated[Positive, Field(ge=0.1)]
Length = Annotated[Literal["m", "km"], KEYWORD]
_METRES = {"m": 1.0, "km": 1000.0}


class RealLine(NamedTuple):
    """Positions [m] count from the line's start, and each row holds until the next.

    A row of `curves` has the curvature [1/m, to the left] at its start and at its end.
    """

    title: str
    stops_m: tuple[float, ...]
    limits: tuple[tuple[float, float], ...]  # km/h
    gradients: tuple[tuple[float, float], ...]  # ‰, rising
    curves: tuple[tuple[float, float, float], ...] = ((0.0, 0.0, 0.0),)

    @property
    def length_m(self) -> float:
        return self.stops_m[-1]


class _Section(ForeignTable):
    position: Number
    speed: Speed | None = None
    resistance: Gradient | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_row(cls, row: Any) -> Any:
        if not isinstance(row, list):
            return row
        if len(row) != 3 or None in row:
            raise Fault("does not have three values", "Write [position in m, speed in km/h, resistance in ‰].")
        return dict(zip(cls.model_fields, row, strict=True))

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.speed is None and self.resistance is None:
            raise Fault("has neither a speed nor a resistance", "Add one.")
        return self


class _Path(ForeignTable):
    id: str = ""
    name: str = ""
    characteristic_sections: Annotated[list[_Section], Field(min_length=2, max_length=MOST_ROWS)]

    @property
    def positions(self) -> list[float]:
        """A line's mileage may count down as well as up."""
        first, *_, last = (section.position for section in self.characteristic_sections)
        way = math.copysign(1, last - first)
        return [way * (section.position - first) for section in self.characteristic_sections]

    @model_validator(mode="after")
    def _has_no_gap(self) -> Self:
        key, positions = "characteristic_sections", self.positions
        for index in range(1, len(positions)):
            if positions[index] < positions[index - 1]:
                raise Fault("the position turns back", "List the sections in the order of travel.", key, index)
        _require_length(positions[-1], key)
        if not any(row.speed for row, at in zip(self.characteristic_sections, positions, strict=True) if not at):
            raise Fault("the path starts with a gap that has no speed", "Give the first section one.", key, 0)
        return self


class RunningPath(ForeignTable):
    """The first of its paths is the line. A section's resistance is taken as its gradient."""

    paths: Annotated[list[_Path], Field(min_length=1)]

    def line(self) -> RealLine:
        path = self.paths[0]
        rows = list(zip(path.positions, path.characteristic_sections, strict=True))
        length = rows[-1][0]
        limits = {at: row.speed for at, row in rows if row.speed is not None and at < length}
        gradients = {0.0: 0.0} | {at: row.resistance for at, row in rows if row.resistance is not None and at < length}
        return RealLine(path.name or path.id, (0.0, length), tuple(limits.items()), tuple(gradients.items()))


def _curvature(radius: Any) -> float:
    """Straight track has the radius "infinity", or 0 in older files. A positive radius turns right."""
    if isinstance(radius, str) and radius.lower().lstrip("+-") in ("inf", "infinity"):
        return 0.0
    if isinstance(radius, bool) or not isinstance(radius, int | float):
        raise Fault(f"{radius!r:.40} is not a radius", 'Write a number, or "infinity".')
    return -1 / radius if radius else 0.0


_Curvature = Annotated[float, BeforeValidator(_curvature)]
_ROWS = Field(min_length=1, max_length=MOST_ROWS)


class _Stops(ForeignTable):
    unit: Length
    values: Annotated[list[Number], Field(min_length=2, max_length=MOST_STOPS)]


class _Units(ForeignTable):
    position: Length


class _SpeedUnits(_Units):
    velocity: Annotated[Literal["km/h", "m/s"], KEYWORD]


class _SlopeUnits(_Units):
    slope: Annotated[Literal["permil"], KEYWORD]


class _RadiusUnits(_Units):
    start: Length = Field(alias="radius at start")
    end: Length = Field(alias="radius at end")


class _Limits(ForeignTable):
    units: _SpeedUnits
    values: Annotated[list[tuple[Number, Speed]], _ROWS]


class _Gradients(ForeignTable):
    units: _SlopeUnits
    values: Annotated[list[tuple[Number, Gradient]], _ROWS]


class _Curvatures(ForeignTable):
    units: _RadiusUnits
    values: Annotated[list[tuple[Number, _Curvature, _Curvature]], _ROWS]


class _Metadata(ForeignTable):
    id: str = ""


class BenchmarkTrack(ForeignTable):
    """Its last stop is its end."""

    metadata: _Metadata = _Metadata()
    stops: _Stops
    limits: _Limits = Field(alias="speed limits")
    gradients: _Gradients | None = None
    curvatures: _Curvatures | None = None

    def line(self) -> RealLine:
        metres, kmh = _METRES[self.limits.units.position], 1 / KMH if self.limits.units.velocity == "m/s" else 1
        line = RealLine(
            self.metadata.id.replace("_", " "),
            tuple(stop * _METRES[self.stops.unit] for stop in self.stops.values),
            tuple((at * metres, speed * kmh) for at, speed in self.limits.values),
            ((0.0, 0.0),),
        )
        if self.gradients:
            metres = _METRES[self.gradients.units.position]
            line = line._replace(gradients=tuple((at * metres, slope) for at, slope in self.gradients.values))
        if self.curvatures:
            metres, start, end = (_METRES[unit] for unit in self.curvatures.units.model_dump().values())
            line = line._replace(curves=tuple((at * metres, a / start, b / end) for at, a, b in self.curvatures.values))
        return line

    @model_validator(mode="after")
    def _has_no_gap(self) -> Self:
        line = self.line()
        _require_covered(line.stops_m, math.inf, "stops")
        _require_length(line.length_m, "stops")
        for key, rows in (("speed limits", line.limits), ("gradients", line.gradients), ("curvatures", line.curves)):
            _require_covered([row[0] for row in rows], line.length_m, key)
        for index, (_, *ends) in enumerate(line.curves):
            if max(map(abs, ends)) > 1 / TIGHTEST_RADIUS_M:
                cause = f"the radius is under {TIGHTEST_RADIUS_M} m"
                raise Fault(cause, "Check its unit.", "curvatures", "values", index)
        return self


def _require_covered(positions: Sequence[float], length: float, key: str) -> None:
    if positions[0]:
        cause = f"there is a gap: the line starts at 0 m, but its {key} at {positions[0]:g} m"
        raise Fault(cause, "Make the first position 0.", key, "values", 0)
    for index in range(1, len(positions)):
        if positions[index] <= positions[index - 1]:
            raise Fault("is not beyond the one before", "List them by position.", key, "values", index)
        if positions[index] > length:
            remedy = "Remove it, or check the units."
            raise Fault(f"is beyond the last stop, at {length:g} m", remedy, key, "values", index)


def _require_length(length: float, key: str) -> None:
    if not SHORTEST_M <= length <= LONGEST_M:
        raise Fault(
            f"the line is {length:g} m long", f"Make it between {SHORTEST_M} m and {LONGEST_M // 1000} km.", key
        )

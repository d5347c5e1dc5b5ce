"""The cross-sections of wheel and rail. A file gives a built-in name, a table, or the path of a measured profile."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, model_validator

from cabtime_core.documents import named_file
from cabtime_core.errors import InputError, suggest
from cabtime_core.rail import shapes
from cabtime_core.rail.alignment import GAUGE_DEPTH_MM, align_rail, align_wheel
from cabtime_core.rail.outlines import inner_face, resampled, rotated
from cabtime_core.rail.profile_files import FEWEST_POINTS, MOST_POINTS, What, read_points
from cabtime_core.spec import Fault, NonNegative, Number, Positive, Spec, Text
from cabtime_core.text import neighbours
from cabtime_core.units import MM, Floats

WHEEL_NAMES = ("cone", "s1002")
RAIL_NAMES = tuple(shapes.RAIL_HEADS)

Coordinate = Annotated[Number, Field(ge=-500, le=500)]


class Profile(Spec):
    """A `measured` shape lists its `points_mm` in the axes of `outline`, and names the file that they came from."""

    shape: str
    source: Text = ""
    points_mm: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=MOST_POINTS)] = ()

    @model_validator(mode="after")
    def _measured_has_points(self) -> Self:
        points = self.points_mm
        if self.shape == "measured" and (len(set(points)) < FEWEST_POINTS or points[-1][0] - points[0][0] < 20):
            remedy = f"List at least {FEWEST_POINTS} points, by rising y, or name a profile file."
            raise Fault("does not outline a profile", remedy, "points_mm")
        return self

    def _measured(self) -> Floats:
        return resampled(np.array(self.points_mm), shapes.POINT_SPACING_MM)


class WheelProfile(Profile):
    """Only a `cone` has `conicity` and `flange_angle_deg`."""

    shape: Literal["cone", "s1002", "measured"]
    conicity: Annotated[NonNegative, Field(le=0.5)] = 0.05
    flange_angle_deg: Annotated[Positive, Field(ge=55, le=80)] = 65.0

    def outline(self) -> Floats:
        """Rows of (y, z) [m], 0.1 mm apart, from the flange's back to the wheel's outer edge.

        y runs outwards from the tape circle, which is 70 mm from the back; z is the radius less the nominal radius.
        """
        if self.shape == "cone":
            return shapes.cone(self.conicity, math.radians(self.flange_angle_deg)) * MM
        return (shapes.s1002() if self.shape == "s1002" else self._measured()) * MM


class RailProfile(Profile):
    shape: Literal["60e1", "60e2", "54e1", "49e1", "measured"]

    @model_validator(mode="after")
    def _has_a_gauge_face(self) -> Self:
        if self.shape == "measured" and inner_face(np.array(self.points_mm), GAUGE_DEPTH_MM - 0.01) is None:
            raise Fault("has no gauge face", f"Start {GAUGE_DEPTH_MM:g} mm or more below the top.", "points_mm")
        return self

    def outline(self, inclination: float = 0.0) -> Floats:
        """The head, leaning inwards by `inclination`: rows of (y, z) [m], 0.1 mm apart, gauge side first.

        y runs outwards from the gauge point, which is 14 mm below the top; z is up from the top.
        """
        head = self._measured() if self.shape == "measured" else shapes.rail_head(self.shape)
        head = rotated(head, math.atan(inclination))
        face = inner_face(head, GAUGE_DEPTH_MM)
        return (head - (head[0, 0] if face is None else face, head[:, 1].max())) * MM


P = TypeVar("P", bound=Profile)


def load_wheel(reference: str) -> WheelProfile:
    return _load(WheelProfile, reference, "wheel", WHEEL_NAMES, align_wheel)


def load_rail(reference: str) -> RailProfile:
    return _load(RailProfile, reference, "rail", RAIL_NAMES, align_rail)


def _load(model: type[P], reference: str, what: What, names: Iterable[str], align: Callable[[Floats], Floats]) -> P:
    if reference.lower() in names:
        return model(shape=reference.lower())
    if not (path := Path(reference)).suffix and path.name not in neighbours(path):
        cause = f"there is no {what} profile '{reference}', built in or as a file"
        raise InputError(reference, "", cause, suggest(reference, names))
    points, line = read_points(path, what)
    try:
        aligned = align(points)
        if np.abs(aligned).max() > 500:
            raise Fault("a point lies far from the others", "Correct or remove it.")
        return model(shape="measured", source=path.name, points_mm=aligned.round(6).tolist())
    except Fault as fault:
        raise InputError(path, f"line {line}", fault.cause, fault.remedy) from None
    except ValidationError:
        remedy = "List them in order from one side to the other."
        raise InputError(path, f"line {line}", f"the points do not outline a {what}", remedy) from None


def _named(load: Callable[[str], Profile], names: Iterable[str]) -> BeforeValidator:
    def resolve(value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        if value.lower() in names:
            return load(value)
        try:
            path = named_file(value, "profile", info)
        except Fault as fault:
            raise fault if Path(value).suffix else Fault(f"'{value}' is unknown", suggest(value, names)) from None
        return load(str(path))

    return BeforeValidator(resolve)


NamedWheel = Annotated[WheelProfile, _named(load_wheel, WHEEL_NAMES)]
NamedRail = Annotated[RailProfile, _named(load_rail, RAIL_NAMES)]

"""One rail vehicle as a machine file describes it. Heights are above the top of the rails."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box
from cabtime_core.rail.profiles import NamedWheel
from cabtime_core.rail.shapes import TAPE_CIRCLE_MM
from cabtime_core.rail.suspension import LeafSprings, Secondary, Springs
from cabtime_core.spec import Fault, NonNegative, Positive, Spec
from cabtime_core.units import MM

Mass = Annotated[Positive, Field(ge=10, le=1e6)]
Inertia = Annotated[Positive, Field(ge=0.1, le=1e9)]
Length = Annotated[Positive, Field(ge=0.05, le=100)]


class Wheelset(Spec):
    """`inertia_kg_m2` is for roll and yaw; `spin_inertia_kg_m2` is about the axle, and includes any motor's."""

    mass_kg: Mass
    inertia_kg_m2: Inertia
    spin_inertia_kg_m2: Inertia
    radius_m: Annotated[Positive, Field(ge=0.1, le=1.5)]
    back_to_back_mm: Annotated[Positive, Field(ge=300, le=3000)] = 1360.0
    profile: NamedWheel

    @property
    def half_spacing(self) -> float:
        """From the axle's middle to a tape circle [m], where the y of the profile's outline is zero."""
        return (self.back_to_back_mm / 2 + TAPE_CIRCLE_MM) * MM


class Bogie(Spec):
    """A frame on two wheelsets. The mass is the frame's own; inertias are for roll, pitch and yaw."""

    mass_kg: Mass
    inertia_kg_m2: tuple[Inertia, Inertia, Inertia]
    centre_height_m: Length
    wheelbase_m: Length


class Body(Spec):
    """A box of `size_m` (length, width, height), whose underside is `underside_m` above the rails.

    It rests on two bogies, or on two axles, `support_spacing_m` apart. `style` is only for the scene.
    """

    style: Literal["cab", "coach", "wagon"] = "coach"
    mass_kg: Mass
    inertia_kg_m2: tuple[Inertia, Inertia, Inertia]
    centre_height_m: Length
    size_m: tuple[Length, Length, Length]
    underside_m: Length
    support_spacing_m: Length

    @property
    def solid(self) -> Box:
        """What collides and is gauged, in the body's own frame."""
        return Box((0.0, 0.0, self.underside_m + self.size_m[2] / 2), self.size_m)


class Traction(Spec):
    """For the whole vehicle, shared by its axles: `effort_kn` until `power_kw` limits it, and none past top speed."""

    effort_kn: Positive
    power_kw: Positive
    top_speed_kmh: Positive
    lag_s: Annotated[Positive, Field(ge=0.01)] = 0.5


class Brake(Spec):
    """Efforts at the rims, for the whole vehicle. They follow the handle with a first-order lag."""

    service_kn: NonNegative
    emergency_kn: NonNegative
    lag_s: Annotated[Positive, Field(ge=0.01)] = 0.6


class Vehicle(Spec):
    """A lone wheelset; a lone `bogie`; a `body` on two bogies; or a `body` on two axles.

    The wheelsets hang on `primary` springs or on `leaf` springs. `rolling_resistance` is a share of the weight, and
    `drag_area_m2` is the frontal area times its drag coefficient.
    """

    wheelset: Wheelset
    bogie: Bogie | None = None
    body: Body | None = None
    primary: Springs | None = None
    leaf: LeafSprings | None = None
    secondary: Secondary | None = None
    traction: Traction | None = None
    brake: Brake
    rolling_resistance: Annotated[NonNegative, Field(le=0.1)] = 0.0
    drag_area_m2: Annotated[NonNegative, Field(le=100)] = 0.0

    @model_validator(mode="after")
    def _springs_match_the_parts(self) -> Self:
        springs = [key for key in ("primary", "leaf") if getattr(self, key)]
        if (self.body or self.bogie) and len(springs) != 1:
            raise Fault("the wheelsets need one kind of spring", "Give either a primary or a leaf table.")
        if springs and not (self.body or self.bogie):
            raise Fault("a lone wheelset has no springs", "Add a bogie or a body, or remove this.", springs[0])
        if bool(self.secondary) != bool(self.body and self.bogie):
            raise Fault("goes with a body on bogies", "Give all three, or leave out the secondary.", "secondary")
        if self.body and self.body.support_spacing_m + (self.bogie.wheelbase_m if self.bogie else 0) > self.length_m:
            raise Fault("the wheels stand beyond the body", "Make it smaller.", "body", "support_spacing_m")
        return self

    @property
    def bogie_positions(self) -> tuple[float, ...]:
        """Ahead of the vehicle's middle [m], from the front."""
        return self._supports if self.bogie else ()

    @property
    def axle_positions(self) -> tuple[float, ...]:
        if not self.bogie:
            return self._supports
        return tuple(at + side * self.bogie.wheelbase_m / 2 for at in self._supports for side in (1, -1))

    @property
    def length_m(self) -> float:
        return self.body.size_m[0] if self.body else 2 * (self.axle_positions[0] + self.wheelset.radius_m)

    @property
    def mass_kg(self) -> float:
        frames = self.bogie.mass_kg * len(self.bogie_positions) if self.bogie else 0.0
        return (self.body.mass_kg if self.body else 0.0) + frames + self.wheelset.mass_kg * len(self.axle_positions)

    @property
    def _supports(self) -> tuple[float, ...]:
        return (self.body.support_spacing_m / 2, -self.body.support_spacing_m / 2) if self.body else (0.0,)

"""One rail vehicle as a machine file describes it. Heights are above the top of the rails."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.geometry import Box
from cabtime_core.rail.brakes import Brake
from cabtime_core.rail.coupler import NamedCoupler
from cabtime_core.rail.profiles import NamedWheel, WheelProfile
from cabtime_core.rail.shapes import TAPE_CIRCLE_MM
from cabtime_core.rail.suspension import LeafSprings, Secondary, Springs
from cabtime_core.rail.traction import Kmh, Traction
from cabtime_core.spec import OF_A_BODY, Fault, Flag, NonNegative, Positive, Spec, between
from cabtime_core.units import MM

AIR_DENSITY = 1.2  # kg/m³

Mass = Annotated[Positive, Field(ge=10, le=1e7)]
Inertia = Annotated[Positive, Field(ge=0.1, le=1e9)]
Length = Annotated[Positive, Field(ge=0.05, le=1000)]


class Wheelset(Spec):
    """`inertia_kg_m2` is for roll and yaw; `spin_inertia_kg_m2` is about the axle, and includes any motor's."""

    mass_kg: Mass = 1300.0
    inertia_kg_m2: Inertia = 750.0
    spin_inertia_kg_m2: Annotated[Positive, between(0.1, 1e6)] = 100.0
    radius_m: Annotated[Positive, Field(ge=0.1, le=1.5)] = 0.46
    back_to_back_mm: Annotated[Positive, Field(ge=300, le=3000)] = 1360.0
    profile: NamedWheel = WheelProfile(shape="s1002")

    @property
    def half_spacing(self) -> float:
        """From the axle's middle to a tape circle [m], where the y of the profile's outline is zero."""
        return (self.back_to_back_mm / 2 + TAPE_CIRCLE_MM) * MM


class Bogie(Spec):
    """A frame on two wheelsets. The mass is the frame's own; inertias are for roll, pitch and yaw."""

    mass_kg: Mass = 2200.0
    inertia_kg_m2: tuple[Inertia, Inertia, Inertia] = (1900.0, 1500.0, 2800.0)
    centre_height_m: Length = 0.55
    wheelbase_m: Length = 1.8


class Body(Spec):
    """A box of `size_m` (length, width, height), whose underside is `underside_m` above the rails.

    It rests on two bogies, or on two axles, `support_spacing_m` apart. `style` is only for the scene. Unless its
    inertias are given, they are those of the solid box.
    """

    style: Literal["cab", "coach", "wagon", "locomotive", "diesel", "tank", "hopper"] = "coach"
    mass_kg: Mass
    inertia_kg_m2: Annotated[tuple[Inertia, Inertia, Inertia], OF_A_BODY] | None = None
    centre_height_m: Length
    size_m: tuple[Length, Length, Length]
    underside_m: Length
    support_spacing_m: Length

    @property
    def inertias(self) -> tuple[float, float, float]:
        x, y, z = (self.mass_kg * side**2 / 12 for side in self.size_m)
        return self.inertia_kg_m2 or (y + z, x + z, x + y)

    @property
    def solid(self) -> Box:
        """What collides and is gauged, in the body's own frame."""
        return Box((0.0, 0.0, self.underside_m + self.size_m[2] / 2), self.size_m)


class Tank(Spec):
    """`liquid_kg` of the body's mass is a liquid, which fills that share of its height, and surges along it."""

    liquid_kg: Mass
    fill: Annotated[Positive, Field(ge=0.05, le=0.98)]


class Vehicle(Spec):
    """A lone wheelset; a lone `bogie`; a `body` on two bogies; or a `body` on two axles.

    In 3D, the wheelsets hang on `primary` springs or on `leaf` springs. `coupler` is the one behind it, in place of
    its train's. `rolling_resistance` is a share of the weight, and `drag_area_m2` is the frontal area times its drag
    coefficient. In 1D, a curve resists with `curve_resistance_n_m_t` for each tonne, over its radius.
    """

    wheelset: Wheelset = Wheelset()
    bogie: Bogie | None = None
    body: Body | None = None
    primary: Springs | None = None
    leaf: LeafSprings | None = None
    secondary: Secondary | None = None
    traction: Traction | None = None
    brake: Brake
    slip_protection: Flag = False
    coupler: NamedCoupler | None = None
    tank: Tank | None = None
    speed_limit_kmh: Kmh | None = None
    rolling_resistance: Annotated[NonNegative, Field(le=0.1)] = 0.0
    linear_drag_n_s_m: Annotated[NonNegative, Field(le=1e6)] = 0.0
    drag_area_m2: Annotated[NonNegative, Field(le=2e4)] = 0.0
    curve_resistance_n_m_t: Annotated[NonNegative, Field(le=1e5)] = 6116.0

    @model_validator(mode="after")
    def _parts_match(self) -> Self:
        springs = [key for key in ("primary", "leaf") if getattr(self, key)]
        if len(springs) > 1:
            raise Fault("the wheelsets need one kind of spring", "Give either a primary or a leaf table.")
        if springs and not (self.body or self.bogie):
            raise Fault("a lone wheelset has no springs", "Add a bogie or a body, or remove this.", springs[0])
        if self.secondary and not (self.body and self.bogie):
            raise Fault("goes with a body on bogies", "Give all three, or leave out the secondary.", "secondary")
        if self.body and self.body.support_spacing_m + (self.bogie.wheelbase_m if self.bogie else 0) > self.length_m:
            raise Fault("the wheels stand beyond the body", "Make it smaller.", "body", "support_spacing_m")
        if self.tank and self.tank.liquid_kg >= (self.body.mass_kg if self.body else 0):
            raise Fault("is not less than the body's mass", "Count it into that too.", "tank", "liquid_kg")
        return self

    @property
    def lacks_for_3d(self) -> str | None:
        """The first table that a 3D model needs, and that it has not."""
        if (self.body or self.bogie) and not (self.primary or self.leaf):
            return "primary"
        return "secondary" if self.body and self.bogie and not self.secondary else None

    @property
    def rotating_mass_kg(self) -> float:
        """What its wheels' spin adds to its mass."""
        return len(self.axle_positions) * self.wheelset.spin_inertia_kg_m2 / self.wheelset.radius_m**2

    @property
    def centre_height_m(self) -> float:
        moment = len(self.axle_positions) * self.wheelset.mass_kg * self.wheelset.radius_m
        if self.bogie:
            moment += len(self.bogie_positions) * self.bogie.mass_kg * self.bogie.centre_height_m
        if self.body:
            moment += self.body.mass_kg * self.body.centre_height_m
        return moment / self.mass_kg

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

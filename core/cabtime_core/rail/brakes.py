"""A vehicle's brake, as a machine file describes it. Forces are for the whole vehicle, at the wheels' rims."""

import math
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from cabtime_core.spec import Fault, Flag, Fraction, NonNegative, Positive, Spec, between
from cabtime_core.units import KMH, KN, MM

Force = Annotated[NonNegative, between(0, 1e5)]

BAR = 1e5  # Pa

# The UIC brake's pressures above the atmosphere [Pa]: the pipe's in running, and its fall for a full application.
RUNNING, FULL_REDUCTION, FULL_CYLINDER = 5 * BAR, 1.5 * BAR, 3.8 * BAR

# An electro-pneumatic service brake stops at this share of the full pressure, which leaves the rest for an emergency.
EP_SHARE = 0.85

# A brake's nominal force is the one at this speed [m/s]: it is about the mean over a stop from half as fast again.
NOMINAL_SPEED = 60 * KMH


class Shoes(NamedTuple):
    """Friction falls from `standing` towards `fast`, and is halfway at `halfway` [m/s]. It fades above `fade_c`."""

    standing: float
    fast: float
    halfway: float
    fade_c: float

    def friction(self, speed: float) -> float:
        return self.fast + (self.standing - self.fast) / (1 + speed / self.halfway)


# The blocks' curves are the Russian traction rules' design values. The disc's and the temperatures are estimates.
SHOES = {
    "cast_iron": Shoes(0.27, 0.054, 20 * KMH, 300.0),
    "composite": Shoes(0.36, 0.18, 75 * KMH, 250.0),
    "disc": Shoes(0.38, 0.33, 75 * KMH, 375.0),
}


class DirectBrake(Spec):
    """Its efforts follow the handle with a first-order lag. It goes on by itself if the brake pipe empties."""

    kind: Literal["direct"]
    service_kn: Force
    emergency_kn: Force
    lag_s: Annotated[Positive, between(0.01, 600)] = 0.6
    parking_kn: Force = 20.0


class AirBrake(Spec):
    """A distributor with its auxiliary reservoir, and `cylinders` that press the shoes through a rigging.

    `rigging_ratio` is the force on all of a cylinder's shoes over that on its piston; for discs, times their radius
    over the wheels'. `holding` is the share of the full pressure that goes on by itself at a stand.
    """

    kind: Literal["air"]
    mode: Literal["P", "G"] = "P"
    release: Literal["graduated", "direct"] = "graduated"
    reservoir_l: Annotated[Positive, Field(ge=1, le=2000)] = 100.0
    cylinders: Annotated[int, Field(strict=True, ge=1, le=64)] = 1
    bore_mm: Annotated[Positive, Field(ge=20, le=1000)] = 300.0
    stroke_mm: Annotated[Positive, Field(ge=5, le=500)] = 150.0
    spring_kn: NonNegative = 1.5
    rigging_ratio: Annotated[Positive, between(0.01, 100)] = 8.0
    rigging_efficiency: Annotated[Positive, between(0.01, 1)] = 0.85
    shoes: Literal["cast_iron", "composite", "disc"] = "composite"
    heated_mass_kg: Annotated[Positive, between(1, 1e6)] = 700.0
    parking_kn: Force = 40.0
    independent: Flag = False
    electro_pneumatic: Flag = False
    blended: Flag = False
    holding: Fraction = 0.0

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        if self.spring_pa >= FULL_CYLINDER * EP_SHARE:
            raise Fault("the piston cannot overcome its return spring", "Make it weaker.", "spring_kn")
        for key in ("independent", "electro_pneumatic", "blended", "holding"):
            if self.release == "direct" and getattr(self, key):
                raise Fault("needs a brake that can be eased", 'Set release = "graduated".', key)
        return self

    @property
    def piston_m2(self) -> float:
        return math.pi * (self.bore_mm * MM) ** 2 / 4

    @property
    def spring_pa(self) -> float:
        """The pressure at which the shoes start to bear."""
        return self.spring_kn * KN / self.piston_m2

    @property
    def shoe_area_m2(self) -> float:
        """The force on all shoes for each pascal beyond that."""
        return self.cylinders * self.piston_m2 * self.rigging_ratio * self.rigging_efficiency

    @property
    def service_kn(self) -> float:
        return self._nominal_kn(FULL_CYLINDER * (EP_SHARE if self.electro_pneumatic else 1))

    @property
    def emergency_kn(self) -> float:
        return self._nominal_kn(FULL_CYLINDER)

    @property
    def lag_s(self) -> float:
        """About half the time that a full service application takes."""
        return 0.9 if self.electro_pneumatic else {"P": 3.5, "G": 11.0}[self.mode]

    def _nominal_kn(self, pressure: float) -> float:
        return SHOES[self.shoes].friction(NOMINAL_SPEED) * self.shoe_area_m2 * (pressure - self.spring_pa) / KN


Brake = Annotated[DirectBrake | AirBrake, Field(discriminator="kind")]


class AirSupply(Spec):
    """Behind each driver's valve: in the leading vehicle, and in each remote locomotive. Litres are of free air."""

    main_reservoir_l: Annotated[Positive, Field(ge=20, le=20_000)] = 1000.0
    compressor_l_min: Annotated[Positive, between(0.1, 50_000)] = 2400.0

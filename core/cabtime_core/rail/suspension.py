"""The springs of a rail vehicle, as its machine file describes them. Every figure is for one spring of a pair."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.spec import Fault, Fraction, NonNegative, Positive, Size, Spec

MOST_CURVE_POINTS = 16

Rates = tuple[NonNegative, NonNegative, NonNegative]
Curve = Annotated[tuple[NonNegative, ...], Field(min_length=2, max_length=MOST_CURVE_POINTS)]


class Springs(Spec):
    """Two springs with dampers, `spacing_m` apart across the vehicle. Triples run along, across and up.

    They carry the vehicle's weight at its drawn height. After `clearance_mm` either way from there, they meet a stop.
    """

    spacing_m: Annotated[Positive, Field(le=5)]
    stiffness_kn_m: Size
    damping_kn_s_m: Rates
    clearance_mm: Size = (1000.0, 1000.0, 1000.0)
    stop_stiffness_kn_m: NonNegative = 0.0


class Secondary(Springs):
    """Between a body and a bogie, `height_m` above the rails. A link at the bogie's centre passes on its pull."""

    height_m: Annotated[Positive, Field(le=5)]
    traction_link_kn_m: Positive
    traction_link_kn_s_m: NonNegative


class Links(Spec):
    """The swing of a leaf spring's links in one direction.

    They swing as a pendulum, twice as stiffly after `touch_mm`; at `guard_mm` the axle box meets its guard.
    """

    pendulum_m: Annotated[Positive, Field(ge=0.02)]
    touch_mm: Positive
    guard_mm: Positive


class LeafSprings(Spec):
    """Two leaf springs hung on links, after Verheul. The envelopes of force are `force_kn` ± `friction_kn`.

    `loading_mm` and `unloading_mm` are the travel that closes 63% of the gap to an envelope, and `link_slip_mm` is the
    same for the links. The `viscous` model reaches the envelopes at `viscous_speed_m_s` instead.
    """

    model: Literal["hysteresis", "viscous"] = "hysteresis"
    spacing_m: Annotated[Positive, Field(le=5)]
    length_m: Annotated[Positive, Field(le=5)]
    deflection_mm: Curve
    force_kn: Curve
    friction_kn: Curve
    loading_mm: Annotated[Positive, Field(ge=0.05)]
    unloading_mm: Annotated[Positive, Field(ge=0.05)]
    viscous_speed_m_s: Annotated[Positive, Field(ge=0.005)] = 0.1
    along: Links
    across: Links
    link_friction: Fraction
    link_slip_mm: Annotated[Positive, Field(ge=0.05)]
    guard_stiffness_kn_m: Positive
    guard_friction: Fraction

    @model_validator(mode="after")
    def _curves_rise(self) -> Self:
        for key in ("force_kn", "friction_kn"):
            if len(getattr(self, key)) != len(self.deflection_mm):
                raise Fault("has not one value for each deflection", f"List {len(self.deflection_mm)}.", key)
        for key in ("deflection_mm", "force_kn"):
            if getattr(self, key)[0] != 0 or any(low >= high for low, high in pairwise(getattr(self, key))):
                raise Fault("does not rise from 0", "Start with 0, and make each value larger than the last.", key)
        return self

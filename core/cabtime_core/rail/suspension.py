"""The springs of a rail vehicle, as its machine file describes them. Every figure is for one spring of a pair."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.spec import Fault, Fraction, NonNegative, Positive, Spec, between

MOST_CURVE_POINTS = 16
LEAST_RISE = 1e-3  # mm or kN, from one point of a curve to the next

Stiffness = Annotated[Positive, between(0.001, 1e9)]
Damping = Annotated[NonNegative, between(0, 1e5)]
Travel = Annotated[Positive, between(0.05, 10_000)]
Length = Annotated[Positive, between(0.02, 5)]
Figure = Annotated[NonNegative, between(0, 1e5)]
Curve = Annotated[tuple[Figure, ...], Field(min_length=2, max_length=MOST_CURVE_POINTS)]


class Springs(Spec):
    """Two springs with dampers, `spacing_m` apart across the vehicle. Triples run along, across and up.

    They carry the vehicle's weight at its drawn height. After `clearance_mm` either way from there, they meet a stop.
    """

    spacing_m: Length
    stiffness_kn_m: tuple[Stiffness, Stiffness, Stiffness]
    damping_kn_s_m: tuple[Damping, Damping, Damping]
    clearance_mm: tuple[Travel, Travel, Travel] = (1000.0, 1000.0, 1000.0)
    stop_stiffness_kn_m: Annotated[NonNegative, between(0, 1e7)] = 0.0


class Secondary(Springs):
    """Between a body and a bogie, `height_m` above the rails. A link at the bogie's centre passes on its pull."""

    height_m: Length
    traction_link_kn_m: Stiffness
    traction_link_kn_s_m: Damping


class Links(Spec):
    """The swing of a leaf spring's links in one direction.

    They swing as a pendulum, twice as stiffly after `touch_mm`; at `guard_mm` the axle box meets its guard.
    """

    pendulum_m: Length
    touch_mm: Travel
    guard_mm: Travel


class LeafSprings(Spec):
    """Two leaf springs hung on links, after Verheul. The envelopes of force are `force_kn` ± `friction_kn`.

    `loading_mm` and `unloading_mm` are the travel that closes 63% of the gap to an envelope, and `link_slip_mm` is the
    same for the links. The `viscous` model reaches the envelopes at `viscous_speed_m_s` instead.
    """

    model: Literal["hysteresis", "viscous"] = "hysteresis"
    spacing_m: Length
    length_m: Length
    deflection_mm: Curve
    force_kn: Curve
    friction_kn: Curve
    loading_mm: Travel
    unloading_mm: Travel
    viscous_speed_m_s: Annotated[Positive, between(0.005, 100)] = 0.1
    along: Links
    across: Links
    link_friction: Fraction
    link_slip_mm: Travel
    guard_stiffness_kn_m: Stiffness
    guard_friction: Fraction

    @model_validator(mode="after")
    def _curves_rise(self) -> Self:
        for key in ("force_kn", "friction_kn"):
            if len(getattr(self, key)) != len(self.deflection_mm):
                raise Fault("has not one value for each deflection", f"List {len(self.deflection_mm)}.", key)
        for key in ("deflection_mm", "force_kn"):
            if getattr(self, key)[0] != 0 or any(high - low < LEAST_RISE for low, high in pairwise(getattr(self, key))):
                raise Fault("does not rise from 0", "Start with 0, and make each value larger than the last.", key)
        return self

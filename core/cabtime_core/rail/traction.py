"""A vehicle's motors, as a machine file describes them. Efforts are for the whole vehicle, at the wheels' rims."""

from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from cabtime_core.spec import Fault, Flag, NonNegative, Positive, Spec, between
from cabtime_core.units import KMH, KN, KW, Floats

MOST_NOTCHES, MOST_CURVE_POINTS = 32, 2000

# The effort fades to nothing over this much below top speed.
GOVERNOR_BAND_KMH = 2.0

Curve = Annotated[tuple[tuple[NonNegative, NonNegative], ...], Field(min_length=2, max_length=MOST_CURVE_POINTS)]
Share = Annotated[Positive, between(0.001, 1)]
Kmh = Annotated[Positive, between(0.1, 10_000)]
Rpm = Annotated[Positive, between(10, 100_000)]


class Effort(Spec):
    """`effort_kn` until `power_kw` limits it. The handle has that many `notches` beyond off, or none.

    `curves` of (km/h, kN) limit it further: one for the full handle, or one for each notch.
    """

    effort_kn: Annotated[Positive, between(0.001, 1e5)]
    power_kw: Annotated[Positive, between(0.001, 1e9)]
    notches: Annotated[int, Field(strict=True, ge=0, le=MOST_NOTCHES)] = 0
    curves: tuple[Curve, ...] = ()
    lag_s: Annotated[Positive, between(0.01, 600)] = 0.5

    @model_validator(mode="after")
    def _curves_fit(self) -> Self:
        if len(self.curves) not in (0, 1, self.notches):
            raise Fault(f"there are {self.notches} notches", "Give one curve, or one for each notch.", "curves")
        for index, curve in enumerate(self.curves):
            if any(slower[0] >= faster[0] for slower, faster in pairwise(curve)):
                raise Fault("its speeds do not rise", "List the points by speed.", "curves", index)
        return self

    def efforts(self, handle: float, speeds: Floats) -> Floats:
        """In newtons, at those speeds [m/s] above 0. Beyond its ends, a curve keeps their values."""
        most = np.minimum(self.effort_kn * KN, self.power_kw * KW / speeds)
        if not self.curves or not handle:
            return handle * most
        by_notch = len(self.curves) > 1
        kmh, kn = np.transpose(self.curves[round(handle * self.notches) - 1 if by_notch else 0])
        return np.minimum(most, np.interp(speeds, kmh * KMH, kn * KN)) * (1.0 if by_notch else handle)


class DynamicBrake(Effort):
    """It fades to nothing below `full_from_kmh`. An electric train feeds its work back; a diesel burns it."""

    full_from_kmh: Kmh = 10.0

    def efforts(self, handle: float, speeds: Floats) -> Floats:
        return np.minimum(super().efforts(handle, speeds), self.effort_kn * KN * speeds / (self.full_from_kmh * KMH))


class Engine(Spec):
    """A diesel's speed follows the handle, and its power the square of that."""

    idle_rpm: Rpm = 320.0
    full_rpm: Rpm = 900.0
    idle_fuel_kg_h: Annotated[NonNegative, between(0, 10_000)] = 12.0
    fuel_g_kwh: Annotated[Positive, between(1, 10_000)] = 210.0


class Traction(Effort):
    """It gives nothing past top speed. `driven_share` of the weight is on driven wheels.

    `current_a` is a motor's at full effort, and `efficiency` is from the wire, or the engine's shaft, to the rims.
    """

    top_speed_kmh: Kmh
    driven_share: Share = 1.0
    current_a: Annotated[Positive, between(0.1, 1e6)] = 1000.0
    efficiency: Share = 0.85
    sanders: Flag = True
    engine: Engine | None = None
    dynamic: DynamicBrake | None = None

    @property
    def kind(self) -> Literal["electric", "diesel"]:
        return "diesel" if self.engine else "electric"

    def efforts(self, handle: float, speeds: Floats) -> Floats:
        efforts = super().efforts(handle, speeds)
        if self.engine and not self.curves:
            return np.minimum(efforts, handle**2 * self.power_kw * KW / speeds)
        return efforts

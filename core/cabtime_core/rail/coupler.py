"""What joins two vehicles, as a machine file describes it."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from cabtime_core.spec import Fault, NonNegative, Positive, Spec, between, require_known

MOST_GEAR_POINTS = 64

Points = Annotated[
    tuple[Annotated[NonNegative, between(0, 1e6)], ...], Field(min_length=2, max_length=MOST_GEAR_POINTS)
]


class Gear(Spec):
    """The spring at one vehicle's end, which friction makes harder to load than to unload. It is solid thereafter."""

    deflection_mm: Points
    loading_kn: Points
    unloading_kn: Points

    @model_validator(mode="after")
    def _is_a_loop(self) -> Self:
        if self.deflection_mm[0] != 0 or any(low >= high for low, high in pairwise(self.deflection_mm)):
            raise Fault("does not rise from 0", "Start with 0, and make each larger than the last.", "deflection_mm")
        for key in ("loading_kn", "unloading_kn"):
            if len(getattr(self, key)) != len(self.deflection_mm):
                raise Fault("has not one value for each deflection", f"List {len(self.deflection_mm)}.", key)
        for index, (loading, unloading) in enumerate(zip(self.loading_kn, self.unloading_kn, strict=True)):
            if unloading > loading:
                raise Fault("gives back more than it took", f"Make it {loading:g} or less.", "unloading_kn", index)
        return self


class Coupler(Spec):
    """Two `gear`s in series, and `slack_mm` of free play, across the `gap_m` between two bodies.

    With `buffers`, those take the compression. `stiffness_kn_m` is that of the whole while its friction sticks.
    """

    gap_m: Annotated[Positive, Field(ge=0.1, le=5)] = 0.52
    slack_mm: Annotated[NonNegative, Field(le=500)] = 0.0
    gear: Gear = Gear(deflection_mm=(0, 55), loading_kn=(0, 800), unloading_kn=(0, 250))
    buffers: Gear | None = None
    stiffness_kn_m: Annotated[Positive, between(100, 1e8)] = 100_000.0
    damping_kn_s_m: Annotated[NonNegative, between(0, 1e5)] = 100.0
    breaking_kn: Positive = 1000.0
    crushing_kn: Positive = 1500.0


# The Mark 50's travel and forces are from Universal Mechanism's manual; its unloading is an estimate.
_MARK_50 = Gear(deflection_mm=(0, 1, 83), loading_kn=(0, 66, 1330), unloading_kn=(0, 15, 300))

# All other figures are estimates for the type.
COUPLERS = {
    "automatic": Coupler(),
    "screw": Coupler(
        gap_m=1.24,
        slack_mm=20,
        gear=Gear(deflection_mm=(0, 1, 55), loading_kn=(0, 20, 500), unloading_kn=(0, 8, 180)),
        buffers=Gear(deflection_mm=(0, 1, 60, 105), loading_kn=(0, 30, 500, 1600), unloading_kn=(0, 10, 150, 500)),
        breaking_kn=850,
        crushing_kn=2500,
    ),
    "knuckle": Coupler(gap_m=0.9, slack_mm=25, gear=_MARK_50, stiffness_kn_m=5e5, breaking_kn=1600, crushing_kn=4500),
    "drawbar": Coupler(gap_m=0.9, gear=_MARK_50, stiffness_kn_m=5e5, breaking_kn=3000, crushing_kn=4500),
}


def _named(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    require_known(value, COUPLERS, "coupler")
    return COUPLERS[value]


NamedCoupler = Annotated[Coupler, BeforeValidator(_named)]

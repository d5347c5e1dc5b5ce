"""A hydraulic circuit as a machine file describes it: volumes of oil, joined by pumps, valves and cylinders."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.spec import (
    Fault,
    Fraction,
    Name,
    NonNegative,
    Positive,
    Spec,
    between,
    require_distinct,
    require_known,
)

TANK = "tank"
RELIEF = "relief"
MOST_VOLUMES, MOST_VALVES, MOST_CYLINDERS = 16, 100, 20

# Below this [L] the oil in a volume is too stiff a spring for the time step.
SMALLEST_VOLUME = 0.2

Volume = Annotated[Positive, between(SMALLEST_VOLUME, 10_000)]
Flow = Annotated[Positive, between(0.001, 10_000)]
Leakage = Annotated[NonNegative, between(0, 100)]

Joint = Literal["tilt", "stage", "free_lift", "side_shift"]
Position = Literal["raise", "lower", "forward", "back", "left", "right", "centre", "burst_hose", "leaking_cylinder"]

# These open as the faults of the same name come on.
FAULT_POSITIONS = ("burst_hose", "leaking_cylinder")


class Pump(Spec):
    """Draws from the tank as much as the open spools ask, by their share in `demand`, and as `power_kw` allows.

    On an engine, `flow_l_min` is the flow at governed speed.
    """

    outlet: Name
    flow_l_min: Flow
    leakage_l_min_per_mpa: Leakage
    power_kw: Annotated[Positive, between(0.01, 1000)]
    efficiency: Annotated[Fraction, Field(ge=0.1)] = 0.85
    demand: dict[Position, Fraction]


class Valve(Spec):
    """A passage that carries `flow_l_min` at a pressure drop of `drop_mpa`, and as the root of any other drop.

    With `open_at`, it is a land of a spool, open as far as that spool has moved that way; "centre" closes as any
    spool moves, and a fault's name makes it the hole that the fault opens. With `cracking_mpa`, it opens one way only,
    above that pressure difference: a relief or a counterbalance valve. With `regulated_l_min`, a pressure compensator
    holds its flow down to that.
    """

    name: Name
    inlet: Name
    outlet: Name
    flow_l_min: Flow
    drop_mpa: Annotated[Positive, between(0.001, 100)]
    open_at: Position | None = None
    cracking_mpa: Annotated[NonNegative, between(0, 100)] | None = None
    regulated_l_min: Flow | None = None


class Cylinder(Spec):
    """Pushes a joint of the mast. Without `rod_side` it is single-acting, and leaks to the tank."""

    name: Name
    joint: Joint
    bore_mm: Annotated[Positive, Field(ge=5, le=500)]
    cap_side: Name
    rod_side: Name | None = None
    rod_mm: NonNegative = 0.0
    seal_friction_n: Annotated[NonNegative, between(0, 1e6)] = 0.0
    seal_friction_share: Annotated[Fraction, Field(le=0.1)] = 0.0
    leakage_l_min_per_mpa: Leakage = 0.0
    damping_n_s_m: Annotated[NonNegative, between(0, 1e7)] = 0.0
    cushion_mm: Annotated[NonNegative, between(0, 5000)] = 0.0
    cushion_n_s2_m2: Annotated[NonNegative, between(0, 1e8)] = 0.0

    @model_validator(mode="after")
    def _rod_fits(self) -> Self:
        if self.rod_mm >= self.bore_mm:
            raise Fault("the rod is as thick as the bore", "Make it thinner.", "rod_mm")
        return self


class Circuit(Spec):
    """`volumes_l` holds the oil of hoses and retracted cylinders; the tank needs no entry."""

    bulk_modulus_mpa: Annotated[Positive, between(10, 3000)]
    spool_time_constant_s: Annotated[Positive, between(0.001, 10)]
    volumes_l: Annotated[dict[Name, Volume], Field(max_length=MOST_VOLUMES)]
    pump: Pump
    valves: Annotated[tuple[Valve, ...], Field(min_length=1, max_length=MOST_VALVES)]
    cylinders: Annotated[tuple[Cylinder, ...], Field(min_length=1, max_length=MOST_CYLINDERS)]

    @model_validator(mode="after")
    def _ports_exist(self) -> Self:
        if TANK in self.volumes_l:
            raise Fault("the tank is always there", "Remove this entry.", "volumes_l", TANK)
        require_known(self.pump.outlet, self.volumes_l, "volume", "pump", "outlet")
        require_distinct((valve.name for valve in self.valves), "valves", "valves")
        if not any(valve.name == RELIEF for valve in self.valves):
            raise Fault(f"no valve is called '{RELIEF}'", "Give that name to the pump's relief valve.", "valves")
        for index, valve in enumerate(self.valves):
            if valve.name in ("pump", "fuel"):
                raise Fault(f"another channel is called {valve.name}_flow_m3_s", "Rename it.", "valves", index, "name")
            for port in ("inlet", "outlet"):
                require_known(getattr(valve, port), [*self.volumes_l, TANK], "volume", "valves", index, port)
        for index, cylinder in enumerate(self.cylinders):
            for port in ("cap_side", "rod_side"):
                if volume := getattr(cylinder, port):
                    require_known(volume, self.volumes_l, "volume", "cylinders", index, port)
        return self

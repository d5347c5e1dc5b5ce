"""What drives and brakes a forklift's front wheels: two electric motors, or a diesel with a torque converter."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.spec import Fault, Fraction, NonNegative, Number, Positive, Spec, between

MOST_POINTS = 12

# Below this charge the lift is cut out and the truck only crawls, so that it can still reach its charger.
RESERVE = 0.1

# The inching pedal has opened the clutch at this share of its travel, and applies the brake over the rest.
CLUTCH_OPEN = 0.6

Efficiency = Annotated[Fraction, Field(ge=0.1)]
Torque = Annotated[NonNegative, between(0, 1e7)]
EngineTorque = Annotated[Positive, between(0.1, 1e5)]
Rpm = Annotated[Positive, between(100, 20_000)]
Ramp = Annotated[Positive, between(0.01, 20)]
_POINTS = Field(min_length=2, max_length=MOST_POINTS)


class Drive(Spec):
    """The brakes' torques are for one front wheel."""

    top_speed_kmh: Annotated[Positive, between(1, 60)]
    service_brake_n_m: Torque
    parking_brake_n_m: Torque


class Battery(Spec):
    capacity_kwh: Annotated[Positive, between(0.001, 10_000)]
    charge: Fraction = 0.9
    standby_w: Annotated[NonNegative, between(0, 1e5)] = 150.0


class ElectricDrive(Drive):
    """A motor on each front wheel: full torque up to the speed that takes its power, and then constant power.

    Torque, power and `stall_loss_kw`, the windings' heat at full torque, are for one motor.
    """

    kind: Literal["electric"]
    wheel_torque_n_m: Annotated[Positive, between(1, 1e6)]
    power_kw: Annotated[Positive, between(0.01, 1000)]
    efficiency: Efficiency = 0.88
    stall_loss_kw: Annotated[NonNegative, between(0, 1000)] = 1.5
    acceleration_m_s2: Ramp
    release_braking_m_s2: Ramp
    battery: Battery


def _check_curves(table: Spec, along: str, *curves: str) -> None:
    points = getattr(table, along)
    if any(later <= earlier for earlier, later in pairwise(points)):
        raise Fault("does not rise", "List them from the lowest up.", along)
    for curve in curves:
        if len(getattr(table, curve)) != len(points):
            raise Fault(f"does not match {along}", f"Give {len(points)} values.", curve)


class Engine(Spec):
    """The pedal sets an all-speed governor, which gives full fuel `droop_rpm` below the speed that is asked for."""

    speeds_rpm: Annotated[tuple[Annotated[NonNegative, between(0, 20_000)], ...], _POINTS]
    full_load_n_m: Annotated[tuple[EngineTorque, ...], _POINTS]
    friction_n_m: Annotated[tuple[EngineTorque, ...], _POINTS]
    idle_rpm: Rpm
    governed_rpm: Rpm
    droop_rpm: Annotated[Positive, between(20, 5000)]
    inertia_kg_m2: Annotated[Positive, between(0.01, 100)]
    indicated_efficiency: Efficiency
    tank_l: Annotated[Positive, between(0.001, 10_000)]
    fuel_level: Fraction = 0.9

    @model_validator(mode="after")
    def _is_a_map(self) -> Self:
        _check_curves(self, "speeds_rpm", "full_load_n_m", "friction_n_m")
        if self.governed_rpm <= self.idle_rpm:
            raise Fault("is not above idle_rpm", "Raise it.", "governed_rpm")
        return self


class Converter(Spec):
    """By the turbine's speed over the impeller's: the torque ratio, and the impeller's torque at 1000 rpm."""

    speed_ratios: Annotated[tuple[Annotated[NonNegative, between(0, 10)], ...], _POINTS]
    torque_ratios: Annotated[tuple[Annotated[Positive, between(0.01, 10)], ...], _POINTS]
    impeller_n_m: Annotated[tuple[Annotated[Number, between(-1e5, 1e5)], ...], _POINTS]

    @model_validator(mode="after")
    def _makes_no_energy(self) -> Self:
        _check_curves(self, "speed_ratios", "torque_ratios", "impeller_n_m")
        for speed, torque, impeller in zip(self.speed_ratios, self.torque_ratios, self.impeller_n_m, strict=True):
            if impeller * (speed * torque - 1) > 0:
                cause = f"gives out more power than it takes at a speed ratio of {speed:g}"
                raise Fault(cause, "Correct the torque ratio or the impeller's torque there.", "torque_ratios")
        return self


class DieselDrive(Drive):
    """`gear_ratio` is from the turbine to the wheels, which share its torque through an open differential."""

    kind: Literal["diesel"]
    gear_ratio: Annotated[Positive, between(1, 500)]
    efficiency: Efficiency = 0.9
    engine: Engine
    converter: Converter

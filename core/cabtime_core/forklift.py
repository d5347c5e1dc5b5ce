"""A counterbalance truck as its machine file describes it.

Its recorded parts, each with x forward and z up when at rest:

    chassis           origin on the ground below the middle of the front axle
    mast, stage       origin at the tilt pivot; `stage` is the inner mast, and rises
    carriage          origin at the fork heel: on top of the blades, at the face of the shanks
    steering          origin at the middle of the rear axle, which swivels as a whole
    wheel_front_left, wheel_front_right, wheel_rear_left, wheel_rear_right      origin at the hub
"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.circuit import Circuit
from cabtime_core.geometry import Box
from cabtime_core.models import Model
from cabtime_core.spec import Colour, Document, Fault, NonNegative, Number, Positive, Size, Spec, Text, Vector

WHEELS = ("wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right")

Part = Literal[
    "chassis", "mast", "stage", "carriage", "steering",
    "wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right",
]  # fmt: skip

SHANK_THICKNESS = 0.12  # m: fork shank and the carriage plate behind it


class Mass(Spec):
    """A rigid lump, in its part's frame. The moments of inertia are about its own centre."""

    mass_kg: Positive
    centre_m: Vector
    inertia_kg_m2: Size


class Chassis(Spec):
    wheelbase_m: Positive
    rear_overhang_m: Positive
    width_m: Positive
    clearance_m: Positive
    hood_height_m: Positive
    guard_height_m: Positive
    eye_m: Vector
    masses: Annotated[dict[str, Mass], Field(min_length=1)]


class Axle(Spec):
    """Two wheels. Stiffnesses and inertia are for one; a driven wheel's inertia includes its motor's."""

    track_m: Positive
    tyre_radius_m: Positive
    tyre_width_m: Positive
    wheel_inertia_kg_m2: Positive
    vertical_stiffness_kn_m: Positive
    vertical_damping_kn_s_m: NonNegative
    slip_stiffness_kn: Positive
    cornering_stiffness_kn_rad: Positive
    relaxation_length_m: Positive
    rolling_resistance: NonNegative


class Steering(Spec):
    lock_deg: Annotated[Positive, Field(le=90)]
    rate_deg_s: Positive
    torque_n_m: Positive
    axle: Mass


class Drive(Spec):
    """A motor and a brake on each front wheel. Torques and power are for one wheel."""

    top_speed_kmh: Annotated[Positive, Field(le=60)]
    wheel_torque_n_m: Positive
    power_kw: Positive
    acceleration_m_s2: Positive
    release_braking_m_s2: Positive
    service_brake_n_m: NonNegative
    parking_brake_n_m: NonNegative


class Mast(Spec):
    """A duplex mast. The carriage climbs the inner stage by `free_lift_m`; the stage rises by `stage_lift_m`."""

    pivot_m: tuple[Number, Positive]
    height_m: Positive
    width_m: Positive
    depth_m: Positive
    tilt_forward_deg: Annotated[NonNegative, Field(le=20)]
    tilt_back_deg: Annotated[NonNegative, Field(le=20)]
    tilt_arm_m: Positive
    free_lift_m: Positive
    chain_ratio: Positive
    stage_lift_m: Positive
    outer: Mass
    stage: Mass

    @property
    def lift_m(self) -> float:
        return self.free_lift_m + self.stage_lift_m


class Forks(Spec):
    """`heel_m` is the carriage's origin (x, z) in the chassis frame, lowered and upright."""

    heel_m: tuple[Positive, Positive]
    blade_m: Size
    spacing_m: Positive
    carriage_width_m: Positive
    backrest_height_m: Positive
    carriage: Mass


class Forklift(Document):
    kind: Literal["forklift"]
    title: Text
    colour: Colour = "#f2a900"
    capacity_kg: Positive
    load_centre_m: Positive
    chassis: Chassis
    front: Axle
    rear: Axle
    steering: Steering
    drive: Drive
    mast: Mast
    forks: Forks
    hydraulics: Circuit
    models: dict[Part, Model] = Field(default_factory=dict)  # each drawn in place of a part, in that part's frame

    @model_validator(mode="after")
    def _forks_clear_the_ground(self) -> Self:
        if self.forks.heel_m[1] < self.forks.blade_m[2]:
            raise Fault("the forks are in the ground", "Raise the heel above the blade's thickness.", "forks", "heel_m")
        return self

    @property
    def mass_kg(self) -> float:
        moving = self.steering.axle, self.mast.outer, self.mast.stage, self.forks.carriage
        return sum(lump.mass_kg for lump in (*self.chassis.masses.values(), *moving))

    def solids(self) -> dict[str, list[Box]]:
        """What each part collides with, in its own frame."""
        chassis, mast, forks = self.chassis, self.mast, self.forks
        nose, tail = mast.pivot_m[0], -chassis.wheelbase_m - chassis.rear_overhang_m
        across, hood = _either_side(chassis.width_m), chassis.hood_height_m
        # The tail is rounded so that it swings clear; two steps stand in for the curve.
        shoulder = -0.85 * chassis.wheelbase_m
        upright = Box.spanning(
            _either_side(mast.depth_m),
            _either_side(mast.width_m),
            (chassis.clearance_m - mast.pivot_m[1], mast.height_m - mast.pivot_m[1]),
        )
        length, width, thickness = forks.blade_m
        blades = [Box((length / 2, side * forks.spacing_m / 2, -thickness / 2), forks.blade_m) for side in (-1, 1)]
        back_width = max(forks.carriage_width_m, forks.spacing_m + width)
        return {
            "chassis": [
                Box.spanning((shoulder, nose), across, (chassis.clearance_m, hood)),
                Box.spanning((tail, shoulder), _either_side(0.75 * chassis.width_m), (chassis.clearance_m, hood)),
                Box.spanning((shoulder, 0), _either_side(0.92 * chassis.width_m), (hood, chassis.guard_height_m)),
            ],
            "mast": [upright],
            "stage": [upright],
            "carriage": [
                Box.spanning((-SHANK_THICKNESS, 0), _either_side(back_width), (0, forks.backrest_height_m)),
                *blades,
            ],
        }


def _either_side(width: float) -> tuple[float, float]:
    return -width / 2, width / 2

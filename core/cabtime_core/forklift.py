"""A counterbalance truck as its machine file describes it.

Its recorded parts, each with x forward and z up when at rest:

    chassis           origin on the ground below the middle of the front axle
    mast, stage       origin at the tilt pivot; `stage` is the inner mast, and rises
    carriage          origin at the fork heel: on top of the blades, at the face of the shanks; it side-shifts
    steering          origin at the middle of the rear axle, which swivels as a whole or rocks on its pivot
    wheel_front_left, wheel_front_right, wheel_rear_left, wheel_rear_right      origin at the hub
"""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.circuit import FAULT_POSITIONS, Circuit
from cabtime_core.faults import FORKLIFT_FAULTS
from cabtime_core.geometry import Box
from cabtime_core.models import Model
from cabtime_core.powertrain import DieselDrive, ElectricDrive
from cabtime_core.spec import (
    OF_A_BODY,
    Colour,
    Document,
    Fault,
    Flag,
    NonNegative,
    Number,
    Positive,
    Spec,
    Text,
    between,
)

WHEELS = ("wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right")

Part = Literal[
    "chassis", "mast", "stage", "carriage", "steering",
    "wheel_front_left", "wheel_front_right", "wheel_rear_left", "wheel_rear_right",
]  # fmt: skip

SHANK_THICKNESS = 0.12  # m: fork shank and the carriage plate behind it
GUARD_GAP = 0.03  # m

# Beyond any truck, and so a sign of millimetres or grams.
LONGEST, HEAVIEST_LUMP = 15, 50_000  # m, kg
MOST_LUMPS = 100

Length = Annotated[Positive, between(0.001, LONGEST)]
Breadth = Annotated[Positive, between(0.05, LONGEST)]
Offset = Annotated[Number, Field(ge=-LONGEST, le=LONGEST)]
Place = tuple[Offset, Offset, Offset]
Inertia = Annotated[Positive, between(1e-3, 1e6)]


class Mass(Spec):
    """A rigid lump, in its part's frame. The moments of inertia are about its own centre."""

    mass_kg: Annotated[Positive, between(0.1, HEAVIEST_LUMP)]
    centre_m: Place
    inertia_kg_m2: Annotated[tuple[Inertia, Inertia, Inertia], OF_A_BODY]


class Chassis(Spec):
    wheelbase_m: Breadth
    rear_overhang_m: Length
    width_m: Breadth
    clearance_m: Length
    hood_height_m: Length
    guard_height_m: Length
    eye_m: Place
    masses: Annotated[dict[str, Mass], Field(min_length=1, max_length=MOST_LUMPS)]

    @property
    def tail(self) -> list[tuple[float, float]]:
        return rounded_tail(self.wheelbase_m + self.rear_overhang_m, self.width_m)


class Axle(Spec):
    """Two wheels. Stiffnesses and inertia are for one; a driven wheel's inertia includes its motor's.

    Pneumatic tyres have a pressure, and the stiffnesses are those at `rated_pressure_kpa`.
    """

    track_m: Annotated[Positive, Field(le=LONGEST)]  # next to nothing for a single wheel
    tyre_radius_m: Breadth
    tyre_width_m: Length
    wheel_inertia_kg_m2: Annotated[Positive, between(0.01, 1e4)]
    vertical_stiffness_kn_m: Annotated[Positive, between(10, 1e5)]
    vertical_damping_kn_s_m: Annotated[NonNegative, between(0, 1000)]
    slip_stiffness_kn: Annotated[Positive, between(1, 1e4)]
    cornering_stiffness_kn_rad: Annotated[Positive, between(1, 1e4)]
    relaxation_length_m: Length
    rolling_resistance: Annotated[NonNegative, between(0, 0.5)]
    rated_pressure_kpa: Annotated[Positive, between(50, 5000)] | None = None
    pressure_kpa: Positive | None = None

    @model_validator(mode="after")
    def _pressure_suits_the_tyre(self) -> Self:
        if self.pressure_kpa and not self.rated_pressure_kpa:
            raise Fault("a solid tyre has no pressure", "Give rated_pressure_kpa too.", "pressure_kpa")
        if not 0.1 <= self.inflation <= 1.5:
            raise Fault("is far from the rated pressure", "Keep it from 10% to 150% of that.", "pressure_kpa")
        return self

    @property
    def inflation(self) -> float:
        """The share of the rated pressure."""
        return self.pressure_kpa / self.rated_pressure_kpa if self.pressure_kpa and self.rated_pressure_kpa else 1.0

    @property
    def stiffness_kn_m(self) -> float:
        """Vertical, as inflated."""
        return self.vertical_stiffness_kn_m * self.inflation


class Steering(Spec):
    """A three-wheel truck's twin wheels swivel together, turned by `torque_n_m`.

    With `pivot_stop_deg` it is a four-wheel truck: the axle rocks that far each way on a pivot at hub height, and each
    wheel turns on its own kingpin. `lock_deg` is then the angle of a wheel imagined at the axle's middle.
    """

    lock_deg: Annotated[Positive, between(1, 90)]
    rate_deg_s: Annotated[Positive, between(1, 1000)]
    torque_n_m: Annotated[Positive, between(1, 1e6)] | None = None
    pivot_stop_deg: Annotated[Positive, between(0.01, 15)] | None = None
    axle: Mass

    @model_validator(mode="after")
    def _swivels_or_pivots(self) -> Self:
        if (self.torque_n_m is None) != self.pivots:
            remedy = "Give torque_n_m for a three-wheel truck, or pivot_stop_deg for a four-wheel one."
            raise Fault("the rear axle must either swivel or pivot", remedy)
        return self

    @property
    def pivots(self) -> bool:
        return self.pivot_stop_deg is not None


class Options(Spec):
    """What the controller does for the driver's safety."""

    curve_speed_reduction: Flag = False
    curve_acceleration_m_s2: Annotated[Positive, between(0.01, 100)] = 2.0
    height_speed_reduction: Flag = False
    raised_above_m: Length = 1.0
    raised_speed_kmh: Annotated[Positive, between(0.1, 60)] = 3.0
    seat_interlock: Flag = False  # an empty seat cuts drive and hydraulics
    belt_interlock: Flag = False  # an open belt cuts the drive


class Mast(Spec):
    """A duplex mast. The carriage climbs the inner stage by `free_lift_m`; the stage rises by `stage_lift_m`."""

    pivot_m: tuple[Offset, Length]
    height_m: Length
    width_m: Breadth
    depth_m: Length
    tilt_forward_deg: Annotated[NonNegative, Field(le=20)]
    tilt_back_deg: Annotated[NonNegative, Field(le=20)]
    tilt_arm_m: Length
    free_lift_m: Length
    chain_ratio: Annotated[Positive, between(1, 10)]
    stage_lift_m: Length
    outer: Mass
    stage: Mass

    @property
    def lift_m(self) -> float:
        return self.free_lift_m + self.stage_lift_m


class SideShift(Spec):
    """The carriage slides `travel_m` each way on a `frame`, which rises with it."""

    travel_m: Annotated[Positive, between(0.001, 0.5)]
    frame: Mass


class Forks(Spec):
    """`heel_m` is the carriage's origin (x, z) in the chassis frame, lowered and upright."""

    heel_m: tuple[Length, Length]
    blade_m: tuple[Length, Length, Length]
    spacing_m: Length
    carriage_width_m: Length
    backrest_height_m: Length
    carriage: Mass
    side_shift: SideShift | None = None

    @property
    def lumps(self) -> tuple[Mass, ...]:
        return (self.side_shift.frame, self.carriage) if self.side_shift else (self.carriage,)


class Forklift(Document):
    kind: Literal["forklift"]
    title: Text
    colour: Colour = "#f2a900"
    capacity_kg: Annotated[Positive, between(10, 100_000)]
    load_centre_m: Breadth
    chassis: Chassis
    front: Axle
    rear: Axle
    steering: Steering
    drive: Annotated[ElectricDrive | DieselDrive, Field(discriminator="kind")]
    options: Options = Options()
    mast: Mast
    forks: Forks
    hydraulics: Circuit
    models: dict[Part, Model] = Field(default_factory=dict)  # each drawn in place of a part, in that part's frame

    @model_validator(mode="after")
    def _forks_clear_the_ground(self) -> Self:
        if self.forks.heel_m[1] < self.forks.blade_m[2]:
            raise Fault("the forks are in the ground", "Raise the heel above the blade's thickness.", "forks", "heel_m")
        return self

    @model_validator(mode="after")
    def _stands_on_its_wheels(self) -> Self:
        lumps = self.chassis.masses.values()
        x = sum(lump.mass_kg * lump.centre_m[0] for lump in lumps) / sum(lump.mass_kg for lump in lumps)
        if not -self.chassis.wheelbase_m < x < 0:
            cause = f"their centre, at x = {x:.2f} m, is not between the axles"
            raise Fault(cause, "Behind the front axle x is negative. Check wheelbase_m too.", "chassis", "masses")
        return self

    @model_validator(mode="after")
    def _side_shift_has_its_cylinder(self) -> Self:
        if any(cylinder.joint == "side_shift" for cylinder in self.hydraulics.cylinders) != bool(self.forks.side_shift):
            remedy = "Give both forks.side_shift and a cylinder whose joint is 'side_shift', or neither."
            raise Fault("the side shift and its cylinder do not go together", remedy, "hydraulics", "cylinders")
        return self

    @property
    def faults(self) -> dict[str, str]:
        """Names and meanings. A hydraulic fault needs a valve that it opens."""
        absent = set(FAULT_POSITIONS) - {valve.open_at for valve in self.hydraulics.valves}
        return {name: meaning for name, meaning in FORKLIFT_FAULTS.items() if name not in absent}

    @property
    def mass_kg(self) -> float:
        moving = self.steering.axle, self.mast.outer, self.mast.stage, *self.forks.lumps
        return sum(lump.mass_kg for lump in (*self.chassis.masses.values(), *moving))

    def solids(self) -> dict[str, list[Box]]:
        """What each part collides with, in its own frame."""
        chassis, mast, forks = self.chassis, self.mast, self.forks
        nose = mast.pivot_m[0]
        across, hood = _either_side(chassis.width_m), chassis.hood_height_m
        shoulder = -0.85 * chassis.wheelbase_m
        # The guard ends behind a load that rises against the heel with the mast tilted right back.
        leaning = (chassis.guard_height_m - mast.pivot_m[1]) * math.tan(math.radians(mast.tilt_back_deg))
        brow = min(forks.heel_m[0] - leaning - GUARD_GAP, 0.0)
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
                *(Box.spanning((x, shoulder), (-y, y), (chassis.clearance_m, hood)) for x, y in chassis.tail),
                Box.spanning((shoulder, brow), _either_side(0.92 * chassis.width_m), (hood, chassis.guard_height_m)),
            ],
            "mast": [upright],
            "stage": [upright],
            "carriage": [
                Box.spanning((-SHANK_THICKNESS, 0), _either_side(back_width), (0, forks.backrest_height_m)),
                *blades,
            ],
        }


def rounded_tail(reach: float, width: float) -> list[tuple[float, float]]:
    """The left corners (x, y) of two steps that stand in for an arc about the middle of the front axle."""
    outer = min(0.375 * width, reach / 2)
    return [(-reach, 0.4 * outer), (-math.sqrt(reach**2 - outer**2), outer)]


def _either_side(width: float) -> tuple[float, float]:
    return -width / 2, width / 2

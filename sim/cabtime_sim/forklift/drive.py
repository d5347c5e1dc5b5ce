"""What every drive has: the driver's controls after the interlocks, the speed limit, the brakes and the steering."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.powertrain import CLUTCH_OPEN
from cabtime_core.units import KMH, STEP
from cabtime_sim.compiled import WHOLE, record
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import clamp

# What is left of the brakes' torque under the fault.
WEAK_BRAKE = 0.25

DRIVE = record(
    "wheelbase tyre_radius top_speed curve_acceleration raised_above raised_speed steer_rate"
    " throttle direction brake parked clutch brake_torque steer_target flat_battery"
    " steer speed_limit supply_power energy_drawn",
    pivots=WHOLE,
)


def build_drive(truck: Forklift) -> Any:
    drive, options = np.zeros(1, DRIVE), truck.options
    drive["wheelbase"], drive["tyre_radius"] = truck.chassis.wheelbase_m, truck.front.tyre_radius_m
    drive["top_speed"], drive["raised_speed"] = truck.drive.top_speed_kmh * KMH, options.raised_speed_kmh * KMH
    drive["curve_acceleration"] = options.curve_acceleration_m_s2 if options.curve_speed_reduction else math.inf
    drive["raised_above"] = options.raised_above_m if options.height_speed_reduction else math.inf
    drive["pivots"], drive["steer_rate"] = truck.steering.pivots, math.radians(truck.steering.rate_deg_s)
    return drive


def command_drive(drive: Any, truck: Forklift, controls: Mapping[str, float]) -> None:
    """An interlock acts as neutral does."""
    options, spec, inching = truck.options, truck.drive, controls.get("inching", 0.0)
    cut = (options.seat_interlock and not controls["seated"]) or (options.belt_interlock and not controls["seat_belt"])
    brake, parked = max(controls["brake"], (inching - CLUTCH_OPEN) / (1 - CLUTCH_OPEN)), controls["parking_brake"]
    torque = max(brake * spec.service_brake_n_m, parked * spec.parking_brake_n_m)
    drive["throttle"], drive["direction"] = controls["throttle"], 0.0 if cut else controls["direction"]
    drive["brake"], drive["parked"], drive["clutch"] = brake, parked, max(1 - inching / CLUTCH_OPEN, 0.0)
    drive["brake_torque"] = torque * (WEAK_BRAKE if controls["fault_weak_brake"] else 1.0)
    drive["steer_target"] = controls["steer"] * math.radians(truck.steering.lock_deg)
    drive["flat_battery"] = controls["fault_flat_battery"]


@kernel
def steer_and_limit(drive: Any, swivel: float, lift: float) -> None:
    """A swivel is turned by a motor in PyBullet; kingpins simply follow the hand wheel, at their rate."""
    most = STEP * drive.steer_rate
    drive.steer = drive.steer + clamp(drive.steer_target - drive.steer, -most, most) if drive.pivots else swivel
    # The rear axle's sideways acceleration is v² sin δ / wheelbase.
    sharpness = math.sin(max(abs(drive.steer), abs(drive.steer_target))) / drive.wheelbase
    drive.speed_limit = min(drive.top_speed, math.sqrt(drive.curve_acceleration / sharpness))
    if lift > drive.raised_above:
        drive.speed_limit = min(drive.speed_limit, drive.raised_speed)


@kernel
def steered_speed(drive: Any, left: Any, right: Any) -> float:
    """The speed [m/s] of the rear axle's middle, as the front wheels' sensors tell it."""
    yaw_rate = (right.spin - left.spin) * drive.tyre_radius / (left.y - right.y)
    forward = (left.spin + right.spin) / 2 * drive.tyre_radius
    return forward * math.cos(drive.steer) + yaw_rate * drive.wheelbase * math.sin(drive.steer)

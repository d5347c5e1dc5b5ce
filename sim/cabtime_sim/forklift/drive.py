"""Electric drive and brakes.

The pedal asks for a speed at the steered wheels. The controller ramps toward it, braking by the motors when the pedal
is let go, and shares it between the front wheels by the steering angle δ, as an electronic differential does:

    v_wheel = v (cos δ − y sin δ / wheelbase)

At full lock the two turn opposite ways, and the truck pivots about its front axle.
"""

import math
from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.units import KMH, KW, STEP
from cabtime_sim.forklift.vectors import clamp
from cabtime_sim.kernel import kernel

# The speed error [m/s] at which a motor gives all its torque. Much less, and the controller rings with the tyres.
PROPORTIONAL_BAND = 0.25

# The brake pedal's free travel; beyond it the motors are cut.
BRAKE_SWITCH = 0.02

_PARAMETERS = "wheelbase top_speed torque power acceleration release_braking service_brake parking_brake"
DRIVE = np.dtype([(name, float) for name in f"{_PARAMETERS} throttle direction brake parked demand".split()])


def build_drive(truck: Forklift) -> Any:
    drive, spec = np.zeros(1, DRIVE), truck.drive
    drive["wheelbase"], drive["top_speed"] = truck.chassis.wheelbase_m, spec.top_speed_kmh * KMH
    drive["torque"], drive["power"] = spec.wheel_torque_n_m, spec.power_kw * KW
    drive["acceleration"], drive["release_braking"] = spec.acceleration_m_s2, spec.release_braking_m_s2
    drive["service_brake"], drive["parking_brake"] = spec.service_brake_n_m, spec.parking_brake_n_m
    return drive


@kernel
def drive_wheels(drive: Any, left: Any, right: Any, steer: float) -> None:
    """Sets the front wheels' motor and brake torques; `steer` [rad] is positive in a left turn."""
    cos, sin = math.cos(steer), math.sin(steer)
    yaw_rate = (right.spin - left.spin) * left.radius / (left.y - right.y)
    speed = (left.spin + right.spin) / 2 * left.radius * cos + yaw_rate * drive.wheelbase * sin

    live = drive.direction != 0 and drive.parked == 0 and drive.brake < BRAKE_SWITCH
    change = drive.direction * drive.throttle * drive.top_speed - drive.demand
    ramp = STEP * (drive.release_braking if change * drive.demand < 0 else drive.acceleration)
    # The demand stays near the real speed, or a truck that was held back would leap when it came free.
    slack = PROPORTIONAL_BAND if live else 0.0
    drive.demand = clamp(drive.demand + clamp(change, -ramp, ramp), speed - slack, speed + slack)

    for wheel in (left, right):
        error = drive.demand * (cos - wheel.y * sin / drive.wheelbase) - wheel.spin * wheel.radius
        available = min(drive.torque, drive.power / abs(wheel.spin)) if live else 0.0
        wheel.drive_torque = clamp(drive.torque * error / PROPORTIONAL_BAND, -available, available)
        wheel.brake_torque = max(drive.brake * drive.service_brake, drive.parked * drive.parking_brake)

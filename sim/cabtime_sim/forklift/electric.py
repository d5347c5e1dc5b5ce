"""Two electric motors and their battery.

The pedal asks for a speed at the steered wheels. The controller ramps toward it, braking by the motors when the pedal
is let go, and shares it between the front wheels by the steering angle δ, as an electronic differential does:

    v_wheel = v (cos δ − y sin δ / wheelbase)

At full lock the two turn opposite ways, and the truck pivots about its front axle. A motor draws T ω / η when it
drives and returns η T ω when it brakes; its windings lose power as T² either way.
"""

import math
from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.powertrain import RESERVE
from cabtime_core.units import KMH, KW, KWH, STEP
from cabtime_sim.compiled import record
from cabtime_sim.forklift.drive import steered_speed
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import clamp

# The speed error [m/s] at which a motor gives all its torque. Much less, and the controller rings with the tyres.
PROPORTIONAL_BAND = 0.25

# The brake pedal's free travel; beyond it the motors are cut.
BRAKE_SWITCH = 0.02

FLAT = 0.03  # the most charge under the fault
CRAWL = 4 * KMH  # on the reserve

MOTORS = record(
    "torque power efficiency stall_loss acceleration release_braking capacity standby reserve stored charge demand"
)


def build_motors(truck: Forklift) -> Any:
    """Empty for a truck that has none."""
    if (spec := truck.drive).kind != "electric":
        return np.zeros(0, MOTORS)
    motors, battery = np.zeros(1, MOTORS), spec.battery
    motors["torque"], motors["power"] = spec.wheel_torque_n_m, spec.power_kw * KW
    motors["efficiency"], motors["stall_loss"] = spec.efficiency, spec.stall_loss_kw * KW
    motors["acceleration"], motors["release_braking"] = spec.acceleration_m_s2, spec.release_braking_m_s2
    motors["capacity"], motors["standby"] = battery.capacity_kwh * KWH, battery.standby_w
    motors["reserve"], motors["stored"] = RESERVE, battery.charge * battery.capacity_kwh * KWH
    return motors


@kernel
def run_motors(motors: Any, drive: Any, pump: Any, left: Any, right: Any, steering_power: float) -> None:
    """Sets the front wheels' torques and what the pump may do, and draws all their power from the battery."""
    motors.charge = min(motors.stored / motors.capacity, FLAT if drive.flat_battery else 1.0)
    powered = motors.charge > 0
    pump.speed_share, pump.may_lift = 1.0 if powered else 0.0, motors.charge >= motors.reserve
    if not pump.may_lift:
        drive.speed_limit = min(drive.speed_limit, CRAWL)

    live = powered and drive.direction != 0 and drive.parked == 0 and drive.brake < BRAKE_SWITCH
    change = drive.direction * min(drive.throttle * drive.top_speed, drive.speed_limit) - motors.demand
    ramp = STEP * (motors.release_braking if change * motors.demand < 0 else motors.acceleration)
    # The demand stays near the real speed, or a truck that was held back would leap when it came free.
    speed, slack = steered_speed(drive, left, right), PROPORTIONAL_BAND if live else 0.0
    motors.demand = clamp(motors.demand + clamp(change, -ramp, ramp), speed - slack, speed + slack)

    drawn = motors.standby + pump.power + max(steering_power, 0.0) / motors.efficiency
    for wheel in (left, right):
        share = math.cos(drive.steer) - wheel.y * math.sin(drive.steer) / drive.wheelbase
        error = motors.demand * share - wheel.spin * drive.tyre_radius
        available = min(motors.torque, motors.power / abs(wheel.spin)) if live else 0.0
        wheel.drive_torque = clamp(motors.torque * error / PROPORTIONAL_BAND, -available, available)
        shaft = wheel.drive_torque * wheel.spin
        drawn += max(shaft / motors.efficiency, shaft * motors.efficiency)
        drawn += motors.stall_loss * (wheel.drive_torque / motors.torque) ** 2
    drive.supply_power = drawn if powered else 0.0
    motors.stored = clamp(motors.stored - STEP * drive.supply_power, 0.0, motors.capacity)

"""A diesel engine, its governor, and a torque converter to the front axle.

    engine      J dω/dt = rack · (T_full + T_friction) − T_friction − T_impeller − T_pump
    governor    rack = (ω_asked − ω) / droop, from 0 to 1
    converter   T_impeller = K(s) ω²,    T_turbine = ratio(s) · T_impeller,    s = ω_turbine / ω
    fuel        power = rack · (T_full + T_friction) · ω / η_indicated    (Willans's line)

The converter pulls at idle, so the truck creeps in gear. The inching pedal slips the clutch, which passes on that
share of the converter's torques.
"""

from typing import Any

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.powertrain import MOST_POINTS
from cabtime_core.units import LITRE, RPM, STEP, Floats
from cabtime_sim.compiled import record
from cabtime_sim.forklift.drive import steered_speed
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import clamp

FUEL_ENERGY = 35.8e9  # J/m³

# Beyond the speed limit, the pedal is taken back over the first of these [m/s], and the clutch opened over the second.
PEDAL_BAND, CLUTCH_BAND = 0.1, 0.25

# The clutch takes up in this time [s] once a direction is selected.
ENGAGING = 0.4

CURVE = f"{MOST_POINTS}f8"
ENGINE = record(
    "idle governed droop inertia indicated tank gear_ratio efficiency speed fuel fuel_flow gear",
    speeds=CURVE,
    full_load=CURVE,
    friction=CURVE,
    speed_ratios=CURVE,
    torque_ratios=CURVE,
    capacities=CURVE,
)


def build_engine(truck: Forklift) -> Any:
    """Empty for a truck that has none."""
    if (drive := truck.drive).kind != "diesel":
        return np.zeros(0, ENGINE)
    engine, spec, converter = np.zeros(1, ENGINE), drive.engine, drive.converter
    for name, points, unit in (
        ("speeds", spec.speeds_rpm, RPM),
        ("full_load", spec.full_load_n_m, 1.0),
        ("friction", spec.friction_n_m, 1.0),
        ("speed_ratios", converter.speed_ratios, 1.0),
        ("torque_ratios", converter.torque_ratios, 1.0),
        ("capacities", converter.impeller_n_m, (1000 * RPM) ** -2),
    ):
        engine[name] = unit * np.pad(points, (0, MOST_POINTS - len(points)), mode="edge")
    engine["idle"] = engine["speed"] = spec.idle_rpm * RPM
    engine["governed"], engine["droop"] = spec.governed_rpm * RPM, spec.droop_rpm * RPM
    engine["inertia"], engine["indicated"] = spec.inertia_kg_m2, spec.indicated_efficiency
    engine["tank"], engine["fuel"] = spec.tank_l * LITRE, spec.fuel_level * spec.tank_l * LITRE
    engine["gear_ratio"], engine["efficiency"] = drive.gear_ratio, drive.efficiency
    return engine


@kernel
def run_engine(engine: Any, drive: Any, pump: Any, left: Any, right: Any) -> None:
    """Sets the front wheels' torques and the pump's speed, and burns the fuel for both."""
    too_fast = np.sign(engine.gear) * steered_speed(drive, left, right) - drive.speed_limit
    pedal = drive.throttle * clamp(1 - too_fast / PEDAL_BAND, 0.0, 1.0)
    asked = engine.idle + pedal * (engine.governed - engine.idle)
    # With a flat battery the fuel valve drops shut.
    rack = clamp((asked - engine.speed) / engine.droop, 0.0, 1.0) if engine.fuel > 0 and not drive.flat_battery else 0.0
    friction = _read(engine.speeds, engine.friction, engine.speed)
    indicated = rack * (_read(engine.speeds, engine.full_load, engine.speed) + friction)

    gear = drive.direction if drive.parked == 0 else 0.0
    engine.gear += clamp(gear - engine.gear, -STEP / ENGAGING, STEP / ENGAGING)
    impeller = axle = pumping = 0.0
    if engine.speed > 0:
        way, spin = np.sign(engine.gear), (left.spin + right.spin) / 2
        ratio = way * spin * engine.gear_ratio / engine.speed
        impeller = _read(engine.speed_ratios, engine.capacities, ratio) * engine.speed**2
        impeller *= abs(engine.gear) * drive.clutch
        if impeller > 0:
            impeller *= clamp(1 - too_fast / CLUTCH_BAND, 0.0, 1.0)
        axle = way * impeller * _read(engine.speed_ratios, engine.torque_ratios, ratio) * engine.gear_ratio
        axle *= engine.efficiency if axle * spin >= 0 else 1 / engine.efficiency
        pumping = pump.power / engine.speed
    left.drive_torque = right.drive_torque = axle / 2

    drive.supply_power = indicated * engine.speed / engine.indicated
    engine.fuel_flow = drive.supply_power / FUEL_ENERGY
    engine.fuel = max(engine.fuel - STEP * engine.fuel_flow, 0.0)
    engine.speed = max(engine.speed + STEP * (indicated - friction - impeller - pumping) / engine.inertia, 0.0)
    pump.speed_share, pump.may_lift = engine.speed / engine.governed, True


@kernel
def _read(xs: Floats, ys: Floats, x: float) -> float:
    """A curve of straight pieces, level beyond its ends."""
    if x <= xs[0]:
        return ys[0]
    for at in range(1, len(xs)):
        if x < xs[at]:
            return ys[at - 1] + (ys[at] - ys[at - 1]) * (x - xs[at - 1]) / (xs[at] - xs[at - 1])
    return ys[-1]

"""Turns the descriptions of a train, and of the vehicles that stand on its railway, into a `TrainModel`."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cabtime_core.errors import InputError
from cabtime_core.rail.brakes import FULL_CYLINDER, RUNNING, SHOES, AirBrake, DirectBrake
from cabtime_core.rail.conditions import ADHESION
from cabtime_core.rail.coupler import Coupler, Gear
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.track import CANT_BASE_BEYOND_GAUGE_MM, TOP_SPEED_KMH
from cabtime_core.rail.traction import Effort, Traction
from cabtime_core.rail.train import Train
from cabtime_core.rail.vehicle import AIR_DENSITY, Vehicle
from cabtime_core.units import GRAVITY, KMH, KN, KWH, LITRE, LITRE_PER_MIN, MM, RPM, STEP, Floats
from cabtime_sim.compiled import records
from cabtime_sim.rail.train.brakes import AMBIENT_C, AUXILIARY_FEED, BRAKE, CHOKES, STEEL_HEAT
from cabtime_sim.rail.train.couplers import JOINT
from cabtime_sim.rail.train.model import CAB, ORDER, STATE, TrainModel
from cabtime_sim.rail.train.motors import MOTOR, SPEED_SPACING
from cabtime_sim.rail.train.pipe import CUT_OUT, HOSES, PIPE, SECTION, SHORTEST, VALVE
from cabtime_sim.rail.train.profile import Profile, rise_at
from cabtime_sim.rail.train.vehicles import NOBODY, TICK, VEHICLE

Row = dict[str, Any]

# The fastest ringing of a row of vehicles [rad/s] times the step. The method fails at 2.
MOST_PHASE = 1.0
# A handle without notches is tabulated at this many places beyond off.
HANDLE_PLACES = 20
# Each gear's table ends this far out [m], where nothing gets.
SOLID_TRAVEL = 1e9

SPEEDS = np.arange(0, TOP_SPEED_KMH * KMH, SPEED_SPACING).clip(1e-9)


def build_train(train: Train, railway: Railway, line: Line) -> TrainModel:
    """The driver's train has its brakes charged and off. The others stand secured, with their pipes empty."""
    if not line.closed and railway.start_m < train.length_m:
        remedy = f"Make it {np.ceil(train.length_m):g} or more."
        raise InputError(train.id, "start_m", "the train's tail would stand before the start of the track", remedy)
    rows, speed = _Rows(), railway.start_speed_kmh * KMH
    rows.add(train, railway.start_m, speed, driven=True)
    for cut in railway.cuts:
        rows.add(cut.train, cut.front_m, 0.0, driven=False)
    half_spacing = line.half_gauge + CANT_BASE_BEYOND_GAUGE_MM * MM / 2
    profile = Profile(line.knots, line.spacing, line.length, line.closed, half_spacing)
    vehicles, body = records(VEHICLE, rows.vehicles), train.lineup[0].body
    vehicles["stop_behind"], vehicles["stop_ahead"] = (-math.inf, math.inf) if line.closed else (0.0, line.length)
    for tank in (vehicle for vehicle in vehicles if vehicle.liquid):
        tank.surge = -GRAVITY * rise_at(profile, tank.distance) / tank.surge_frequency**2
    count = len(train.lineup)
    state = {"dry_friction": railway.friction, "supports": body.support_spacing_m if body else 0.0}
    state |= {"tail": count - 1, "count": count, "equalising": RUNNING, "last_speed": speed}
    vehicles["adhesion"] = railway.friction
    return TrainModel(
        vehicles=vehicles,
        joints=records(JOINT, rows.joints),
        pipes=records(PIPE, rows.pipes),
        brakes=records(BRAKE, rows.brakes),
        motors=records(MOTOR, rows.motors),
        valves=records(VALVE, rows.valves),
        orders=records(ORDER, [{"equalising": RUNNING}] * (_delay(train) + 1)),
        cab=np.zeros(1, CAB),
        state=records(STATE, [state]),
        gears=np.array(rows.gears),
        efforts=np.array(rows.efforts).reshape(-1, len(SPEEDS)),
        rails=np.array(list(ADHESION.values())),
        profile=profile,
    )


def _delay(train: Train) -> int:
    return round((train.remote_delay_s or 0.0) / TICK)


@dataclass
class _Rows:
    vehicles: list[Row] = field(default_factory=list)
    joints: list[Row] = field(default_factory=list)
    pipes: list[Row] = field(default_factory=list)
    brakes: list[Row] = field(default_factory=list)
    motors: list[Row] = field(default_factory=list)
    valves: list[Row] = field(default_factory=list)
    gears: list[Floats] = field(default_factory=list)
    efforts: list[Floats] = field(default_factory=list)
    _gear_rows: dict[tuple[Gear, float], int] = field(default_factory=dict)
    _effort_rows: dict[Effort, int] = field(default_factory=dict)

    def add(self, train: Train, front: float, speed: float, driven: bool) -> None:
        first, behind_a_wagon = len(self.vehicles), False
        for place, (vehicle, coupler) in enumerate(zip(train.lineup, train.couplers, strict=True)):
            at, last = first + place, place == len(train.lineup) - 1
            remote = driven and behind_a_wagon and vehicle.traction and train.remote_delay_s is not None
            behind_a_wagon = behind_a_wagon or not vehicle.traction
            placed = {"distance": front - train.middles_m[place], "ahead": at - 1 if place else NOBODY}
            placed |= dict.fromkeys(("speed", "rim_speed", "rims", "surge_speed"), speed)
            self.vehicles.append(_vehicle(vehicle, driven and train.is_3d[place]) | placed | {"attached": driven})
            self.joints.append(self._joint(coupler) | {"other": NOBODY if last else at + 1, "coupled": not last})
            length, pressure = max(vehicle.length_m + coupler.gap_m + HOSES, SHORTEST), RUNNING * driven
            self.pipes.append({"length": length, "volume": length * SECTION, "pressure": pressure, "lagging": pressure})
            self.brakes.append(_brake(vehicle.brake, secured=not driven))
            motor = self._motor(vehicle.traction) if vehicle.traction else {}
            self.motors.append(motor | {"delay": _delay(train) if remote else 0})
            if remote or at == 0:
                supply = train.air_supply
                sizes = {"main_volume": supply.main_reservoir_l * LITRE, "main": CUT_OUT}
                self.valves.append(sizes | {"vehicle": at, "delivery": supply.compressor_l_min * LITRE_PER_MIN})

    def _joint(self, coupler: Coupler) -> Row:
        stiffness = coupler.stiffness_kn_m * KN
        return {
            "gap": coupler.gap_m,
            "play": coupler.slack_mm * MM / 2,
            "stiffness": stiffness,
            "damping": coupler.damping_kn_s_m * KN,
            "breaking": coupler.breaking_kn * KN,
            "crushing": coupler.crushing_kn * KN,
            "draw_row": self._gear_row(coupler.gear, stiffness),
            "buff_row": self._gear_row(coupler.buffers or coupler.gear, stiffness),
        }

    def _gear_row(self, gear: Gear, stiffness: float) -> int:
        if (gear, stiffness) not in self._gear_rows:
            self._gear_rows[gear, stiffness] = len(self.gears)
            curve = np.transpose([gear.deflection_mm, gear.loading_kn, gear.unloading_kn]) * (2 * MM, KN, KN)
            self.gears += [*curve, curve[-1] + SOLID_TRAVEL * np.array((1, stiffness, stiffness))]
        return self._gear_rows[gear, stiffness]

    def _tabulate(self, effort: Effort) -> tuple[int, int]:
        """Its first row, and how many it has."""
        handles = np.linspace(0, 1, (effort.notches or HANDLE_PLACES) + 1)
        if effort not in self._effort_rows:
            self._effort_rows[effort] = len(self.efforts)
            self.efforts += [effort.efforts(handle, SPEEDS) for handle in handles.tolist()]
        return self._effort_rows[effort], len(handles)

    def _motor(self, traction: Traction) -> Row:
        motor: Row = {"lag": traction.lag_s, "top_speed": traction.top_speed_kmh * KMH}
        motor |= {"efficiency": traction.efficiency, "current_per_newton": traction.current_a / traction.effort_kn / KN}
        motor["first_row"], motor["rows"] = self._tabulate(traction)
        if dynamic := traction.dynamic:
            motor["first_dynamic_row"], motor["dynamic_rows"] = self._tabulate(dynamic)
            motor["dynamic_lag"] = dynamic.lag_s
        if engine := traction.engine:
            motor |= dict.fromkeys(("idle_speed", "engine_speed"), engine.idle_rpm * RPM)
            motor |= {"full_speed": engine.full_rpm * RPM, "idle_fuel": engine.idle_fuel_kg_h / 3600}
            motor["fuel_per_joule"] = engine.fuel_g_kwh / 1000 / KWH
        return motor


def _vehicle(vehicle: Vehicle, in_3d: bool) -> Row:
    mass, traction = vehicle.mass_kg, vehicle.traction
    surging = {} if in_3d else _surging(vehicle)
    solid = vehicle.body.mass_kg if in_3d and vehicle.body else mass - surging.get("liquid", 0.0)
    return surging | {
        "in_3d": in_3d,
        "length": vehicle.length_m,
        "axles": len(vehicle.axle_positions),
        "mass": mass,
        "rotating": vehicle.rotating_mass_kg,
        "stiffest": solid * (MOST_PHASE / 2 / STEP) ** 2,
        "centre_height": vehicle.centre_height_m,
        "rolling_resistance": vehicle.rolling_resistance * mass * GRAVITY,
        "linear_drag": vehicle.linear_drag_n_s_m,
        "square_drag": AIR_DENSITY * vehicle.drag_area_m2 / 2,
        "curve_resistance": vehicle.curve_resistance_n_m_t * mass / 1000,
        "driven_share": traction.driven_share if traction else 1.0,
        "sanders": bool(traction and traction.sanders),
        "protected": vehicle.slip_protection,
    }


def _surging(vehicle: Vehicle) -> Row:
    """The first mode of a rectangular tank of length L, filled to h: ω² = (πg/L) tanh(πh/L) (Graham and Rodriguez)."""
    if not (vehicle.tank and vehicle.body):
        return {}
    length, fill = vehicle.length_m, vehicle.tank.fill
    depth = math.pi * fill * vehicle.body.size_m[2] / length
    share = 8 * math.tanh(depth) / (math.pi**2 * depth)
    return {
        "liquid": share * vehicle.tank.liquid_kg,
        "surge_frequency": math.sqrt(math.pi * GRAVITY / length * math.tanh(depth)),
        # There, a plane surface reaches the tank's roof or its floor.
        "surge_travel": length / 6 * min(1 / fill - 1, 1) / share,
    }


def _brake(brake: DirectBrake | AirBrake, secured: bool) -> Row:
    parking = brake.parking_kn * KN
    row: Row = {"parking": parking, "hand_brake": secured, "parked": parking * secured, "temperature_c": AMBIENT_C}
    if brake.kind == "direct":
        efforts = {"service": brake.service_kn * KN, "emergency": brake.emergency_kn * KN}
        return row | efforts | {"lag": brake.lag_s, "auxiliary": RUNNING}
    shoes, swept = SHOES[brake.shoes], brake.cylinders * brake.piston_m2 * brake.stroke_mm * MM
    ratio = swept / (brake.reservoir_l * LITRE)
    cylinder = min(FULL_CYLINDER, RUNNING / (1 + ratio)) * secured
    row["fill_time"], row["release_time"] = CHOKES[brake.mode]
    return row | {
        "air": True,
        "graduated": brake.release == "graduated",
        "independent": brake.independent,
        "wired": brake.electro_pneumatic,
        "blended": brake.blended,
        "holding": brake.holding,
        "feed_time": AUXILIARY_FEED[brake.release],
        "auxiliary_volume": brake.reservoir_l * LITRE,
        "cylinder_volume": swept,
        "spring": brake.spring_pa,
        "shoe_area": brake.shoe_area_m2,
        "standing_friction": shoes.standing,
        "fast_friction": shoes.fast,
        "halfway_speed": shoes.halfway,
        "fade_c": shoes.fade_c,
        "heat_capacity": brake.heated_mass_kg * STEEL_HEAT,
        "applied": secured,
        "control": RUNNING,
        "booster": RUNNING,
        "cylinder": cylinder,
        "auxiliary": RUNNING - cylinder * ratio,
    }

"""A lumped-fluid hydraulic circuit (Mano's thesis, equations 72 to 76).

    volume      dp/dt = B / V · (Q_in − Q_out − dV/dt)
    valve       Q = C x √Δp
    spool       dx/dt = (lever − x) / τ
    pump        Q = min(demand · Q_full, η P / p) − leakage · p
    cylinder    F = p₁ A₁ − p₂ A₂ − friction

Small volumes between wide valves are far stiffer than the step, so the pressures are found by backward Euler, with
each valve as a conductance Q / Δp that is refined a few times. They follow the newest piston speeds, and only then
give the forces: the other order rings. As in any leapfrog, a step's pressures are therefore those of its middle.
Pressures are above the atmosphere, and oil cavitates at zero.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

import numpy as np

from cabtime_core.circuit import FAULT_POSITIONS, TANK, Circuit, Position
from cabtime_core.declaration import FAULT
from cabtime_core.units import KW, LITRE, LITRE_PER_MIN, MM, MPA, STEP, Floats
from cabtime_sim.compiled import WHOLE, record
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import clamp

POSITIONS = get_args(Position)
CENTRE, ALWAYS = POSITIONS.index("centre"), len(POSITIONS)

# Spool n opens land 2n one way and land 2n + 1 the other.
LEVERS = ("lift", "tilt", "side_shift")

# Shares of a spool's travel: its lands overlap by the first, and the open centre has closed by the second.
SPOOL_OVERLAP = 0.02
CENTRE_CLOSED = 0.05

# Below this pressure drop [Pa] flow is laminar, and so proportional to it.
LAMINAR_DROP = 2e4

# The piston speed [m/s] over which seal friction builds up. Less is too stiff for the step.
STICKING_SPEED = 0.01

# The pump slows under load with this lag [s], as its motor's inertia makes it.
PUMP_LAG = 0.05

PASSES = 4

SUPPLY = record(
    "bulk_modulus spool_lag full_flow leakage most_power efficiency speed_share felt_pressure flow power",
    outlet=WHOLE,
    may_lift=WHOLE,
    levers=f"{len(LEVERS)}f8",
    spools=f"{len(LEVERS)}f8",
)
VOLUME = record("fixed size pressure inflow")
LAND = record("opening pump_demand")
VALVE = record("coefficient cracking most_flow conductance flow", inlet=WHOLE, outlet=WHOLE, land=WHOLE, one_way=WHOLE)
CYLINDER = record(
    "ratio retracted travel cap_area rod_area friction share leakage damping cushion cushion_drag",
    joint=WHOLE,
    cap_side=WHOLE,
    rod_side=WHOLE,
)


class Linkage(NamedTuple):
    """How a cylinder drives a joint: its stroke is `ratio` times the joint's movement from `low`."""

    joint: int
    ratio: float
    low: float
    high: float


class Hydraulics(NamedTuple):
    """The last volume is the tank."""

    supply: Any
    volumes: Any
    lands: Any
    valves: Any
    cylinders: Any


def build_hydraulics(circuit: Circuit, linkages: dict[str, Linkage]) -> Hydraulics:
    port = {name: index for index, name in enumerate([*circuit.volumes_l, TANK])}
    supply, pump = np.zeros(1, SUPPLY), circuit.pump
    supply["bulk_modulus"], supply["spool_lag"] = circuit.bulk_modulus_mpa * MPA, circuit.spool_time_constant_s
    supply["outlet"], supply["full_flow"] = port[pump.outlet], pump.flow_l_min * LITRE_PER_MIN
    supply["leakage"] = pump.leakage_l_min_per_mpa * LITRE_PER_MIN / MPA
    supply["most_power"], supply["efficiency"] = pump.power_kw * KW, pump.efficiency
    supply["speed_share"] = supply["may_lift"] = 1

    volumes = np.zeros(len(port), VOLUME)
    volumes["fixed"][:-1] = [litres * LITRE for litres in circuit.volumes_l.values()]
    lands = np.array([(0.0, pump.demand.get(position, 0.0)) for position in POSITIONS] + [(1.0, 0.0)], LAND)

    valves = np.zeros(len(circuit.valves), VALVE)
    for valve, spec in zip(valves, circuit.valves, strict=True):
        valve["inlet"], valve["outlet"] = port[spec.inlet], port[spec.outlet]
        valve["land"] = POSITIONS.index(spec.open_at) if spec.open_at else ALWAYS
        valve["coefficient"] = spec.flow_l_min * LITRE_PER_MIN / math.sqrt(spec.drop_mpa * MPA)
        valve["one_way"], valve["cracking"] = spec.cracking_mpa is not None, (spec.cracking_mpa or 0) * MPA
        valve["most_flow"] = (spec.regulated_l_min or math.inf) * LITRE_PER_MIN

    cylinders = np.zeros(len(circuit.cylinders), CYLINDER)
    for cylinder, ram in zip(cylinders, circuit.cylinders, strict=True):
        joint, ratio, low, high = linkages[ram.joint]
        cylinder["joint"], cylinder["ratio"] = joint, ratio
        cylinder["retracted"], cylinder["travel"] = low, ratio * (high - low)
        cylinder["cap_side"], cylinder["rod_side"] = port[ram.cap_side], port[ram.rod_side or TANK]
        cylinder["cap_area"] = math.pi / 4 * (ram.bore_mm * MM) ** 2
        cylinder["rod_area"] = cylinder["cap_area"] - math.pi / 4 * (ram.rod_mm * MM) ** 2
        cylinder["friction"], cylinder["share"] = ram.seal_friction_n, ram.seal_friction_share
        cylinder["damping"], cylinder["leakage"] = ram.damping_n_s_m, ram.leakage_l_min_per_mpa * LITRE_PER_MIN / MPA
        cylinder["cushion"], cylinder["cushion_drag"] = ram.cushion_mm * MM, ram.cushion_n_s2_m2
    return Hydraulics(supply, volumes, lands, valves, cylinders)


def command_hydraulics(circuit: Hydraulics, controls: Mapping[str, float], enabled: bool) -> None:
    circuit.supply["levers"] = [controls.get(lever, 0.0) * enabled for lever in LEVERS]
    for fault in FAULT_POSITIONS:
        circuit.lands["opening"][POSITIONS.index(fault)] = controls.get(FAULT + fault, 0.0)


@kernel
def step_hydraulics(circuit: Hydraulics, positions: Any, speeds: Any, efforts: Floats) -> None:
    """Takes one step from the joints' positions and speeds, and writes the cylinders' `efforts` on each joint."""
    supply, volumes = circuit.supply[0], circuit.volumes
    _run_pump(supply, _move_spools(supply, circuit.lands), volumes[supply.outlet].pressure)
    for volume in volumes:
        volume.size, volume.inflow = volume.fixed, 0.0
    volumes[supply.outlet].inflow += supply.flow
    for cylinder in circuit.cylinders:
        stroke, speed = _piston(cylinder, positions, speeds)
        cap, rod = volumes[cylinder.cap_side], volumes[cylinder.rod_side]
        cap.size += cylinder.cap_area * stroke
        cap.inflow -= cylinder.cap_area * speed
        rod.size += cylinder.rod_area * (cylinder.travel - stroke)
        rod.inflow += cylinder.rod_area * speed

    _solve_pressures(circuit)

    efforts[:] = 0.0
    for cylinder in circuit.cylinders:
        stroke, speed = _piston(cylinder, positions, speeds)
        thrust = volumes[cylinder.cap_side].pressure * cylinder.cap_area
        thrust -= volumes[cylinder.rod_side].pressure * cylinder.rod_area
        efforts[cylinder.joint] += cylinder.ratio * (thrust - _drag(cylinder, thrust, stroke, speed))


@kernel
def _move_spools(supply: Any, lands: Any) -> float:
    """Returns the share of the pump's flow that they ask for."""
    closing = 1 - math.exp(-STEP / supply.spool_lag)
    demand = furthest = 0.0
    for spool in range(len(LEVERS)):
        lever = supply.levers[spool] if spool > 0 or supply.may_lift else min(supply.levers[spool], 0.0)
        position = supply.spools[spool]
        supply.spools[spool] += closing * (lever - position)
        furthest = max(furthest, abs(position))
        for land, travel in ((2 * spool, position), (2 * spool + 1, -position)):
            lands[land].opening = max(travel - SPOOL_OVERLAP, 0.0) / (1 - SPOOL_OVERLAP)
            demand += lands[land].opening * lands[land].pump_demand
    lands[CENTRE].opening = max(1 - furthest / CENTRE_CLOSED, 0.0)
    return min(demand + lands[CENTRE].opening * lands[CENTRE].pump_demand, 1.0)


@kernel
def _run_pump(supply: Any, demand: float, pressure: float) -> None:
    supply.felt_pressure += STEP / PUMP_LAG * (pressure - supply.felt_pressure)
    affordable = supply.most_power * supply.efficiency / supply.felt_pressure
    supply.flow = supply.speed_share * min(supply.full_flow * demand, affordable)
    supply.power = supply.flow * pressure / supply.efficiency


@kernel
def _piston(cylinder: Any, positions: Any, speeds: Any) -> tuple[float, float]:
    stroke = cylinder.ratio * (positions[cylinder.joint] - cylinder.retracted)
    return clamp(stroke, 0.0, cylinder.travel), cylinder.ratio * speeds[cylinder.joint]


@kernel
def _drag(cylinder: Any, thrust: float, stroke: float, speed: float) -> float:
    """Seals, oil shear, and the cushion: a throttle that narrows as the piston nears either end."""
    seals = (cylinder.friction + cylinder.share * abs(thrust)) * math.tanh(speed / STICKING_SPEED)
    to_end = cylinder.travel - stroke if speed > 0 else stroke
    depth = 1 - to_end / cylinder.cushion if to_end < cylinder.cushion else 0.0
    return seals + cylinder.damping * speed + cylinder.cushion_drag * depth**2 * speed * abs(speed)


@kernel
def _conductance(valve: Any, opening: float, drop: float) -> float:
    """Flow over `drop`, the pressure difference beyond the cracking pressure."""
    if opening == 0 or (valve.one_way and drop <= 0):
        return 0.0
    drop = max(abs(drop), LAMINAR_DROP)
    return opening * min(valve.coefficient * math.sqrt(drop), valve.most_flow) / drop


@kernel
def _solve_pressures(circuit: Hydraulics) -> None:
    supply, volumes, count = circuit.supply[0], circuit.volumes, len(circuit.volumes)
    pressures = np.array([volume.pressure for volume in volumes])
    system = np.empty((count, count + 1))
    for _ in range(PASSES):
        system[:] = 0.0
        for row, volume in enumerate(volumes):
            system[row, row] = volume.size / (supply.bulk_modulus * STEP)
            system[row, count] = system[row, row] * volume.pressure + volume.inflow
        system[supply.outlet, supply.outlet] += supply.leakage
        for cylinder in circuit.cylinders:
            _join(system, cylinder.cap_side, cylinder.rod_side, cylinder.leakage, 0.0)
        for valve in circuit.valves:
            drop = pressures[valve.inlet] - pressures[valve.outlet] - valve.cracking
            valve.conductance = _conductance(valve, circuit.lands[valve.land].opening, drop)
            _join(system, valve.inlet, valve.outlet, valve.conductance, valve.cracking)
        _eliminate(system, pressures)
    for row, volume in enumerate(volumes):
        volume.pressure = pressures[row]
    for valve in circuit.valves:
        valve.flow = valve.conductance * (pressures[valve.inlet] - pressures[valve.outlet] - valve.cracking)


@kernel
def _join(system: Floats, inlet: int, outlet: int, conductance: float, cracking: float) -> None:
    for row, sign in ((inlet, 1.0), (outlet, -1.0)):
        system[row, inlet] += sign * conductance
        system[row, outlet] -= sign * conductance
        system[row, -1] += sign * conductance * cracking


@kernel
def _eliminate(system: Floats, pressures: Floats) -> None:
    """Gauss without pivots, as the matrix is diagonally dominant. The tank's row and column are left out."""
    tank = len(pressures) - 1
    for pivot in range(tank):
        for row in range(pivot + 1, tank):
            factor = system[row, pivot] / system[pivot, pivot]
            for column in range(pivot, tank + 2):
                system[row, column] -= factor * system[pivot, column]
    for row in range(tank - 1, -1, -1):
        known = 0.0
        for column in range(row + 1, tank):
            known += system[row, column] * pressures[column]
        pressures[row] = max((system[row, tank + 1] - known) / system[row, row], 0.0)

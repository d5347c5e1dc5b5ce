"""The hydraulic step against a stiff integrator, and what the circuit does with its flow and its power."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.integrate import solve_ivp

from cabtime.lab.forklift.bench import Bench, load_truck, rated_load
from cabtime_core.circuit import Circuit
from cabtime_sim.forklift.hydraulics import Linkage, build_hydraulics, command_hydraulics, step_hydraulics

G, L_MIN = 9.81, 1e-3 / 60
MASS, TRAVEL, AREA = 2000.0, 1.0, math.pi / 4 * 0.05**2

# One ram lifts a mass into its cushion, on a pump that runs out of power; the lever then slams over to lower it.
RAM = {
    "bulk_modulus_mpa": 1500,
    "spool_time_constant_s": 0.06,
    "volumes_l": {"pump": 1.0, "lift": 1.5},
    "pump": {"outlet": "pump", "flow_l_min": 60, "leakage_l_min_per_mpa": 0.06, "power_kw": 10, "demand": {"raise": 1}},
    "valves": [
        {"name": "relief", "inlet": "pump", "outlet": "tank", "cracking_mpa": 13, "flow_l_min": 60, "drop_mpa": 1},
        {"name": "up", "inlet": "pump", "outlet": "lift", "open_at": "raise", "cracking_mpa": 0.1}
        | {"flow_l_min": 60, "drop_mpa": 0.8},
        {"name": "down", "inlet": "lift", "outlet": "tank", "open_at": "lower", "flow_l_min": 20, "drop_mpa": 5},
    ],
    "cylinders": [
        {"name": "ram", "joint": "stage", "bore_mm": 50, "cap_side": "lift", "leakage_l_min_per_mpa": 0.01}
        | {"seal_friction_n": 150, "seal_friction_share": 0.02, "damping_n_s_m": 3000}
        | {"cushion_mm": 200, "cushion_n_s2_m2": 200000}
    ],
}
START, HOLDING = 0.25, MASS * G / AREA
LEVER = (1.0, 1.8), (-1.0, 1.2)  # position and seconds


def stepped():
    """Stroke and pressure each millisecond. The mass moves as PyBullet moves it: speed first, then position."""
    circuit = build_hydraulics(Circuit(**RAM), {"stage": Linkage(0, 1.0, 0.0, TRAVEL)})
    circuit.volumes["pressure"][1] = HOLDING
    stroke, speed, force, history = START, 0.0, np.zeros(1), []
    for lever, seconds in LEVER:
        command_hydraulics(circuit, {"lift": lever}, True)
        for _ in range(round(seconds * 1000)):
            step_hydraulics(circuit, (stroke,), (speed,), force)
            speed += 1e-3 * (force[0] / MASS - G)
            stroke += 1e-3 * speed
            history.append((stroke, circuit.volumes["pressure"][1]))
    return np.array(history).T


def rates(_, state, lever):
    """The same equations, written out afresh."""
    stroke, speed, pump, lift, spool, felt = state

    def orifice(flow, drop, difference):
        return flow * L_MIN * max(difference, 0) / math.sqrt(drop * max(difference, 2e4))

    up, down = (max(way * spool - 0.02, 0) / 0.98 for way in (1, -1))
    supplied = min(60 * L_MIN * up, 0.85 * 10e3 / max(felt, 1)) - 0.06 * L_MIN * pump / 1e6
    lifting = up * orifice(60, 0.8e6, pump - lift - 0.1e6)
    lost = down * orifice(20, 5e6, lift) + 0.01 * L_MIN * lift / 1e6
    depth = max(1 - (TRAVEL - stroke if speed > 0 else stroke) / 0.2, 0)
    drag = (150 + 0.02 * lift * AREA) * math.tanh(speed / 0.01) + 3000 * speed + 2e5 * depth**2 * speed * abs(speed)
    return (
        speed,
        (lift * AREA - drag) / MASS - G,
        1.5e9 / 1e-3 * (supplied - lifting - orifice(60, 1e6, pump - 13e6)),
        1.5e9 / (1.5e-3 + AREA * stroke) * (lifting - lost - AREA * speed),
        (lever - spool) / 0.06,
        (pump - felt) / 0.05,
    )


def integrated():
    state, history = (START, 0, 0, HOLDING, 0, 0), []
    for lever, seconds in LEVER:
        steps = np.arange(1, round(seconds * 1000) + 1) / 1000
        scales = [1e-8, 1e-7, 1, 1, 1e-8, 1]
        solution = solve_ivp(rates, (0, seconds), state, "Radau", steps, args=(lever,), rtol=1e-7, atol=scales)
        state = solution.y[:, -1]
        history.append(solution.y[[0, 3]])
    return np.hstack(history)


def test_stroke_and_pressure_agree_with_a_stiff_integrator():
    (stroke, pressure), (true_stroke, true_pressure) = stepped(), integrated()
    # A step's pressure is that of its middle.
    true_pressure = (true_pressure + np.append(HOLDING, true_pressure[:-1])) / 2
    missed, lifting = np.abs(pressure - true_pressure), round(LEVER[0][1] * 1000)
    errors = {
        "stroke": np.abs(stroke / true_stroke - 1).max(),
        "pressure while lifting": (missed / true_pressure)[:lifting].max(),
        "pressure throughout, against the holding pressure": missed.max() / HOLDING,
    }
    print(errors, "in the trough after the lever is slammed over:", (missed / true_pressure).max())
    assert true_stroke.max() > TRAVEL - 0.15  # well into the cushion
    assert max(errors.values()) < 0.01


def test_the_pump_slows_to_the_flow_that_its_power_allows():
    truck = load_truck("three-wheel-20")
    with Bench(truck, loads=[rated_load(truck, 2000)]) as bench:
        sample = bench.hold(2.5, lift=1)[-1]
    assert sample["pump_flow_m3_s"] * sample["pump_pressure_pa"] == approx(0.85 * 11.5e3, rel=0.01)


def test_tilting_takes_its_flow_from_the_lift():
    with Bench.carrying(load_truck("three-wheel-20"), 1500, tilt_back=False) as bench:
        alone, shared = bench.hold(0.9, lift=1)[-1], bench.hold(0.9, tilt=-1)[-1]
    assert shared["tilt_back_in_flow_m3_s"] > 10 * L_MIN
    both = shared["lift_spool_flow_m3_s"] + shared["tilt_back_in_flow_m3_s"]
    assert both == approx(shared["pump_flow_m3_s"], rel=0.02)
    assert shared["lift_spool_flow_m3_s"] < 0.8 * alone["lift_spool_flow_m3_s"]


@pytest.mark.parametrize(("mass", "lifts"), [(2300, True), (2900, False)])
def test_an_overload_opens_the_relief_valve_instead_of_rising(mass, lifts):
    truck = load_truck("three-wheel-20")
    with Bench(truck, loads=[rated_load(truck, mass)]) as bench:
        sample = bench.hold(2, lift=1)[-1]
    assert (sample["lift_m"] > 0.2, sample["relief_flow_m3_s"] < 0.9 * sample["pump_flow_m3_s"]) == (lifts, lifts)

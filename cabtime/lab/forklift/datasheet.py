"""Measures a truck as its maker would for the data sheet."""

import numpy as np

from cabtime.lab.forklift.bench import PATIENCE, Bench, axle_loads_kg, rated_load, series, times
from cabtime.lab.forklift.driving import turning_radius
from cabtime.lab.forklift.tipping import static_tipping_load, tipping_load
from cabtime.lab.report import Chart, Report
from cabtime_core.forklift import Forklift
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, MM, MPA, Floats

# A lift is over this close [m] to the top.
NEAR_THE_TOP = 0.005


def measure(truck: Forklift) -> Report:
    """Laden is with the rated load against the fork heel and the mast vertical. A lift that stalls has no time."""
    axles = {}
    for state, mass in (("unladen", 0.0), ("laden", truck.capacity_kg)):
        with Bench.carrying(truck, mass, tilt_back=False) as bench:
            axles[state] = axle_loads_kg(bench.hold(3)[-200:])
    lifts = {"unladen": full_lift(truck, 0), "laden": full_lift(truck, truck.capacity_kg)}
    with Bench.carrying(truck, 0) as bench:
        run_up = bench.flat_out()
    figures = {
        "service_weight_kg": sum(axles["unladen"]),
        **{
            f"{state}_{axle}_kg": kg
            for state in axles
            for axle, kg in zip(("front", "rear"), axles[state], strict=True)
        },
        "turning_radius_mm": turning_radius(truck) / MM,
        "travel_speed_kmh": run_up[-1]["speed_m_s"] / KMH,
        "lift_mm": lifts["unladen"][-1]["lift_m"] / MM,
        **{f"lift_time_{state}_s": lift_time(truck, samples) for state, samples in lifts.items()},
        "tipping_load_kg": tipping_load(truck),
        "static_tipping_load_kg": static_tipping_load(truck),
    }
    charts = [
        Chart("Time [s]", "Speed [km/h]", {"unladen": (times(run_up), series(run_up, "speed_m_s") / KMH)}),
        Chart("Time [s]", "Lift [m]", {state: (times(lift), series(lift, "lift_m")) for state, lift in lifts.items()}),
    ]
    return Report(f"Data sheet: {truck.title}", figures, charts)


def full_lift(truck: Forklift, mass: float, after: float = 0.5) -> list[Sample]:
    """From the moment that the lever is thrown until `after` [s] it is let go at the top."""
    with Bench(truck, loads=[rated_load(truck, mass)] if mass else []) as bench:
        bench.hold(1, throttle=1)
        rising = bench.hold(PATIENCE, lambda sample: sample["lift_m"] >= truck.mast.lift_m - NEAR_THE_TOP, lift=1)
        return rising + bench.hold(after, lift=0)


def lift_time(truck: Forklift, lift: list[Sample]) -> float | None:
    arrived = np.flatnonzero(series(lift, "lift_m") >= truck.mast.lift_m - NEAR_THE_TOP)
    return float(times(lift)[arrived[0]]) if len(arrived) else None


def mast(truck: Forklift) -> Report:
    """Sway is the fore-and-aft movement of the fork heel over the ground, in the four seconds after a full lift."""
    rows, strokes, speeds, pressures, sways = [], {}, {}, {}, {}
    watched = 4.0
    for mass in (0.0, truck.capacity_kg):
        lift, name = full_lift(truck, mass, watched), f"{mass:g} kg"
        time, free, stage = times(lift), series(lift, "free_lift_m"), series(lift, "stage_lift_m")
        speed, ahead = np.gradient(free + stage, time), np.array([sample.pose("carriage").x for sample in lift])
        sway = (ahead - ahead[-1])[time > time[-1] - watched]
        rows.append(
            {
                "load_kg": mass,
                "lift_time_s": lift_time(truck, lift),
                "free_lift_m_s": _mid_stroke(speed, free / truck.mast.free_lift_m),
                "stage_m_s": _mid_stroke(speed, stage / truck.mast.stage_lift_m),
                "final_height_m": lift[-1]["fork_height_m"],
                "sway_mm": float(np.ptp(sway)) / MM,
            }
        )
        strokes[f"free-lift cylinder, {name}"] = time, free / truck.mast.chain_ratio / MM
        strokes[f"main cylinders, {name}"] = time, stage / MM
        speeds[name], sways[name] = (time, speed), (time, (ahead - ahead[0]) / MM)
        pressures[name] = time, series(lift, f"{truck.hydraulics.pump.outlet}_pressure_pa") / MPA
    panels = {"Stroke [mm]": strokes, "Fork speed [m/s]": speeds, "Pump [MPa]": pressures, "Heel forward [mm]": sways}
    return Report(f"Mast: {truck.title}", {"rows": rows}, [Chart("Time [s]", *panel) for panel in panels.items()])


def _mid_stroke(speed: Floats, share: Floats) -> float | None:
    middle = (share > 0.15) & (share < 0.85)
    return float(speed[middle].mean()) if middle.any() else None

"""The international benchmark of longitudinal train dynamics (Spiryagin, Wu and Cole, 2017), on the game's train."""

from contextlib import closing
from pathlib import Path

import numpy as np

from cabtime.lab.long_train_files import Benchmark
from cabtime.lab.report import Chart, Report
from cabtime_core.units import KMH, KN, STEPS_PER_SECOND
from cabtime_sim.rail.simulation import RailSimulation

LOOKS_A_SECOND = 10


def run_benchmark(folder: Path, name: str) -> Report:
    """Until the front reaches the end of the gradients, or the time is up. Coupler n is behind vehicle n."""
    case = Benchmark(folder, name)
    with closing(RailSimulation(case.train, case.railway)) as simulation:
        controls, leader = simulation.declaration.initial_controls() | {"direction": 1.0}, simulation.vehicles[0]
        start, fronts, speeds = case.railway.start_m, [], []
        for look in range(round(case.duration_s * LOOKS_A_SECOND)):
            handle = case.handle(look / LOOKS_A_SECOND)
            simulation.set_controls(controls | {"power": max(handle, 0.0), "dynamic_brake": max(-handle, 0.0)})
            simulation.advance(STEPS_PER_SECOND // LOOKS_A_SECOND)
            fronts.append(float(leader["distance"] + leader["length"] / 2))
            speeds.append(float(leader["speed"]) / KMH)
            if fronts[-1] >= case.end_m:
                break
        joints = simulation.model.joints[:-1]
    time = len(fronts) / LOOKS_A_SECOND
    figures = {"time_s": time, "top_speed_kmh": max(speeds), "mean_speed_kmh": (fronts[-1] - start) / time / KMH}
    peaks = {"tension": joints["highest"] / KN, "compression": -joints["lowest"] / KN}
    for kind, forces in peaks.items():
        figures[f"peak_{kind}_kn"], figures[f"peak_{kind}_coupler"] = float(forces.max()), int(forces.argmax()) + 1
        figures[f"mean_peak_{kind}_kn"] = float(forces.mean())
    numbers = np.arange(1, len(joints) + 1)
    charts = [
        Chart("Distance [km]", "Speed [km/h]", {"speed": (np.divide(fronts, 1000), speeds)}),
        Chart("Coupler", "Peak force [kN]", {kind: (numbers, forces) for kind, forces in peaks.items()}),
    ]
    return Report(f"Benchmark train {name}", figures, charts)

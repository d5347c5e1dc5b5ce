"""The rigs for brakes: how soon the air gets to work, and how far a train runs on."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from cabtime.lab import bench
from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH, STEP, Floats
from cabtime_sim.rail.simulation import RailSimulation

INTERVAL = bench.STEPS_PER_SAMPLE * STEP

# UIC 540 times a cylinder from its first air to this share of its full pressure, and back down to this pressure [Pa].
FILLED, RELEASED = 0.95, 0.4 * BAR
# A cylinder has begun to fill or to empty once it has changed by this much [Pa].
ONSET = 0.02 * BAR
APPLIED_FOR, RELEASED_FOR = 120.0, 240.0  # s

# A stop is given up after the distance of this deceleration [m/s²].
LEAST_DECELERATION = 0.05
LONGEST_STOP_M = 100_000.0


def timings(train: Train) -> Report:
    """Each kind of vehicle alone, from an emergency application; then the train, from a full service one.

    An electro-pneumatic brake is timed by its wire.
    """
    brakes = {name: brake for name in train.names if (brake := train.vehicles[name].brake).kind == "air"}
    if not brakes:
        raise InputError(train.id, "", "has no air brake", "Name a machine such as 'freight'.")
    rows, alone = [], {}
    for name, brake in brakes.items():
        mode, handle = ("ep", "brake") if brake.electro_pneumatic else (brake.mode, "emergency_brake")
        filling, emptying = _cycle(bench.changed(train, model="1d", consist=[name]), handle)
        fill = _when(filling >= FILLED * filling[-1]) - _when(filling > ONSET)
        release = _when(emptying <= RELEASED) - _when(emptying < emptying[0] - ONSET)
        times = {"fill_time_s": _figure(fill[0]), "release_time_s": _figure(release[0])}
        rows.append({"vehicle": name, "mode": mode, "cylinder_bar": float(filling[-1, 0] / BAR)} | times)
        both = np.concatenate([filling, emptying])[:, 0] / BAR
        alone[name] = np.arange(len(both)) * INTERVAL, both
    filling, emptying = _cycle(train, "brake")
    braked = np.flatnonzero([vehicle.brake.kind == "air" for vehicle in train.lineup])
    delays = {"application": _when(filling > ONSET)[braked], "release": _when(emptying < emptying[0] - ONSET)[braked]}
    figures: dict[str, Any] = {f"{kind}_delay_s": _figure(times.max()) for kind, times in delays.items()}
    charts = [
        Chart("Time [s]", "Cylinder of a lone vehicle [bar]", alone),
        Chart("Vehicle", "Delay from the handle [s]", {kind: (braked + 1, times) for kind, times in delays.items()}),
    ]
    return Report(f"{train.title}: air brake", figures | {"rows": rows}, charts)


def _cycle(train: Train, handle: str) -> Iterator[Floats]:
    """Every cylinder's pressure (time, vehicle) while the handle is on, and then while it is off."""
    train = bench.changed(train, model="1d", consist=list(train.names))
    with closing(RailSimulation(train, bench.railway_for(train, [bench.straight(bench.RUN_OFF)], 0))) as simulation:
        simulation.model.brakes["holding"] = 0.0
        cylinders = simulation.model.brakes["cylinder"]
        for position, seconds in ((1.0, APPLIED_FOR), (0.0, RELEASED_FOR)):
            simulation.set_controls(simulation.declaration.initial_controls() | {handle: position})
            pressures = np.empty((round(seconds / INTERVAL), len(cylinders)))
            for row in pressures:
                row[:] = cylinders
                simulation.advance(bench.STEPS_PER_SAMPLE)
            yield pressures


def _when(reached: Any) -> Floats:
    """For each column, the time at which it first holds; infinity if it never does."""
    return np.where(reached.any(axis=0), reached.argmax(axis=0) * INTERVAL, np.inf)


def _figure(time: float) -> float | None:
    return round(float(time), 2) if np.isfinite(time) else None


def stop(train: Train, speed_kmh: float, emergency: bool, friction: float) -> Report:
    """On straight and level track, from the moment that the handle is moved."""
    room = min((speed_kmh * KMH) ** 2 / (2 * LEAST_DECELERATION), LONGEST_STOP_M) + bench.RUN_OFF
    railway = bench.railway_for(train, [bench.straight(room + bench.RUN_OFF)], speed_kmh, friction=friction)
    with closing(RailSimulation(train, railway)) as simulation:
        handle = "emergency_brake" if emergency else "brake"
        simulation.set_controls(simulation.declaration.initial_controls() | {handle: 1.0, "hold_speed_m_s": 0.0})
        leader, speeds = simulation.vehicles[0], simulation.vehicles["speed"]
        start, points = float(leader["distance"]), [(0.0, speed_kmh)]
        while speeds.mean() > 1e-3 and points[-1][0] < room:
            simulation.advance(bench.STEPS_PER_SAMPLE)
            points.append((float(leader["distance"]) - start, float(leader["speed"]) / KMH))
    figures: dict[str, Any] = {"distance_m": points[-1][0], "time_s": (len(points) - 1) * INTERVAL}
    if points[-1][0] >= room:
        figures = dict.fromkeys(figures)
    distances, kmh = np.transpose(points)
    chart = Chart("Distance [m]", "Speed [km/h]", {"speed": (distances, kmh)})
    return Report(f"{train.title}: a stop from {speed_kmh:g} km/h", figures, [chart])

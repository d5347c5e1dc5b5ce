"""The fastest run over a line, under the rules of TrainRuns.jl, with the game's own train and a flawless driver.

The whole train feels the gradient at its front; a limit holds until the tail has cleared it; braking is at a constant
rate; nothing lags or slips; and curves cost nothing.
"""

import math
from bisect import bisect_right
from contextlib import closing
from itertools import accumulate
from pathlib import Path

import numpy as np

from cabtime.lab.machines import LIBRARY
from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.foreign import is_foreign
from cabtime_core.rail.limits import Limits
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.real_lines import railway_table, read_line
from cabtime_core.rail.rolling_stock import GAP_M, RollingStock, read_rolling_stock
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH, KN, STEP
from cabtime_sim.rail.simulation import RailSimulation

# The driver moves the handles this often [steps].
STEPS_A_MOVE = 50
INTERVAL = STEPS_A_MOVE * STEP
MOVES_A_POINT = 20  # of the plot

SHORTEST_LAG_S, SHARPEST_VERTICAL_CURVE_M = 0.01, 5.0
# Enough [m/s²] to keep any braking rate down the steepest track.
FULL_BRAKE = 5.0

# The run ends below this speed [m/s] and this near the end [m]. Anywhere else, after this time [s], it has stalled.
STANDING, ARRIVED_M, STARTING_TIME = 1e-3, 1.0, 10.0


def fastest_run(path: Path, stock_path: Path) -> Report:
    for file in (path, stock_path):
        if not is_foreign(file):
            raise InputError(file, "", "is not a railtoolkit file", "Name a running path, then rolling stock, in YAML.")
    line, stock = read_line(path), read_rolling_stock(stock_path)
    train = _ideal(stock, stock_path)
    table = railway_table(line._replace(curves=((0.0, 0.0, 0.0),)), train.length_m)
    table["friction"] = 1.0
    table["track"]["vertical_curve_m"] = SHARPEST_VERTICAL_CURVE_M
    table["track"]["segments"][0]["gradient_permille"] = line.gradients[0][1]
    railway = LIBRARY.check(Railway, table, path)
    envelope = _Envelope(railway, train, railway.start_m + line.length_m, stock.braking)
    time, points = _drive(train, railway, envelope)
    along, speeds, allowed = np.transpose(points)
    along -= railway.start_m
    if along[-1] < line.length_m - ARRIVED_M:
        cause = f"the train stalls {along[-1]:.0f} m along {path.name}"
        raise InputError(stock_path, "", cause, "Give it more tractive effort, or fewer vehicles.")
    figures = {"time_s": time, "distance_m": float(along[-1]), "top_speed_kmh": float(speeds.max() / KMH)}
    series = {"allowed": (along / 1000, allowed / KMH), "train": (along / 1000, speeds / KMH)}
    return Report(f"{train.title} on {line.title}", figures, [Chart("Distance [km]", "Speed [km/h]", series)])


def _ideal(stock: RollingStock, source: Path) -> Train:
    table = stock.table()
    table["coupler"] |= {"breaking_kn": 1e9, "crushing_kn": 1e9}
    train: Train = LIBRARY.check(Train, table, source)
    for name, vehicle in table["vehicles"].items():
        inertia = train.vehicles[name].mass_kg + train.vehicles[name].rotating_mass_kg
        vehicle["brake"] |= {"service_kn": FULL_BRAKE * inertia / KN, "lag_s": SHORTEST_LAG_S}
        if vehicle["traction"]:
            vehicle["traction"] |= {"lag_s": SHORTEST_LAG_S, "driven_share": 1.0}
    train = LIBRARY.check(Train, table, source)
    return train


class _Envelope:
    """The highest speed at which the front may pass each place."""

    def __init__(self, railway: Railway, train: Train, end: float, braking: float) -> None:
        self._limits, self._braking = Limits(railway), braking
        self._length, self._top_kmh = train.length_m + GAP_M, train.top_speed_kmh
        targets = [(at, kmh * KMH) for at, kmh in self._limits.steps if at < end] + [(end, 0.0)]
        self._places = [at for at, _ in targets[:-1]]
        # Along a braking curve, v² + 2as is constant. The lowest of all those ahead is the one to keep to.
        self._curves = list(accumulate((speed**2 + 2 * braking * at for at, speed in reversed(targets)), min))[::-1]

    def __call__(self, front: float) -> float:
        curve = self._curves[bisect_right(self._places, front)] - 2 * self._braking * front
        limit = min(self._limits.lowest(front - self._length, front), self._top_kmh)
        return min(limit * KMH, math.sqrt(max(curve, 0.0)))


def _drive(train: Train, railway: Railway, allowed: _Envelope) -> tuple[float, list[tuple[float, float, float]]]:
    """The driver asks for the force that reaches the allowed speed by the next move, given how the last one went."""
    with closing(RailSimulation(train, railway)) as simulation:
        vehicles, controls = simulation.vehicles, simulation.declaration.initial_controls() | {"direction": 1.0}
        vehicles["slope_ahead"] = train.middles_m
        inertias = vehicles["mass"] + vehicles["rotating"]
        inertia, shares = float(inertias.sum()), inertias / inertias.sum()
        speeds, distances, ahead = vehicles["speed"], vehicles["distance"], float(shares @ train.middles_m)
        grid = np.arange(0, train.top_speed_kmh + 1, 0.25).clip(1e-9) * KMH
        efforts = np.sum([motor.efforts(1.0, grid) for motor in train.motors], axis=0)
        moves, force, before, points = 0, 0.0, 0.0, []
        while True:
            speed, front = float(shares @ speeds), float(shares @ distances) + ahead
            wanted = allowed(front + speed * INTERVAL)
            if wanted < speed:
                wanted = allowed(front + (speed + wanted) / 2 * INTERVAL)
            stands = speed < STANDING and (not wanted or moves * INTERVAL > STARTING_TIME)
            if stands or moves % MOVES_A_POINT == 0:
                points.append((front, speed, wanted))
            if stands:
                return round(moves * INTERVAL, 3), points
            most = max(float(np.interp(speed, grid, efforts)), 1.0)
            force += inertia * (wanted - 2 * speed + before) / INTERVAL
            force, before = min(max(force, -FULL_BRAKE * inertia), most), speed
            controls["power"], controls["brake"] = max(force, 0.0) / most, max(-force, 0.0) / (FULL_BRAKE * inertia)
            simulation.set_controls(controls)
            simulation.advance(STEPS_A_MOVE)
            moves += 1

"""The rigs for one contact patch: pressed, and rolling."""

import math
from pathlib import Path

import numpy as np

from cabtime.lab.report import Chart, Report
from cabtime_core.tables import read_table
from cabtime_core.units import MM, MPA
from cabtime_sim.rail import hertz
from cabtime_sim.rail.creep import creep_forces
from cabtime_sim.rail.creep_table import creep_table

MOST_ROWS = 200_000

# Each column, with its least and its largest value.
COLUMNS = {
    "a_mm": (0.01, 1000),
    "b_mm": (0.01, 1000),
    "creep_x": (-10, 10),
    "creep_y": (-10, 10),
    "spin_rad_mm": (-10, 10),
}


def press(along_per_mm: float, across_per_mm: float, load: float) -> Report:
    ellipse = hertz.ellipse(along_per_mm / MM, across_per_mm / MM)
    a, b = (float(axis) for axis in ellipse.semi_axes(load))
    figures = {
        "a_mm": a / MM,
        "b_mm": b / MM,
        "approach_mm": float(load / ellipse.stiffness) ** (2 / 3) / MM,
        "peak_pressure_mpa": 1.5 * load / (math.pi * a * b) / MPA,
    }
    angles = np.linspace(0, math.pi, 100)
    pressure = figures["peak_pressure_mpa"] * np.sin(angles)
    series = {"along": (a / MM * np.cos(angles), pressure), "across": (b / MM * np.cos(angles), pressure)}
    return Report("Hertz contact", figures, [Chart("From the centre [mm]", "Pressure [MPa]", series)])


def roll(path: Path, load: float, friction: float, theory: str) -> Report:
    """A force opposes its creepage, and a positive spin gives a negative lateral force."""
    table = read_table(path, list(COLUMNS), MOST_ROWS)
    columns = [table.numbers(name, within=ends) for name, ends in COLUMNS.items()]
    forces = np.array(
        [
            creep_forces(creep_table(theory), a / b, a * b * MM**2, friction * load, (along, across, spin / MM))
            for a, b, along, across, spin in np.transpose(columns).tolist()
        ]
    )
    rows = [{"fx_n": fx, "fy_n": fy, "mz_n_m": moment} for fx, fy, moment in (forces + 0.0).tolist()]
    series = {"fx_n by creep_x": (columns[2], forces[:, 0]), "fy_n by creep_y": (columns[3], forces[:, 1])}
    return Report(f"Creep forces by {theory}", {"rows": rows}, [Chart("Creepage", "Force [N]", series, dots=True)])

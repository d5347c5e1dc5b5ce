"""The rig for a leaf spring: it is worked through sine waves about its static deflection."""

import math

import numpy as np

from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.rail.train import Train
from cabtime_core.units import KN, MM
from cabtime_sim.compiled import records
from cabtime_sim.rail.assembly import Assembly
from cabtime_sim.rail.leaf import LEAF, leaf_forces

AMPLITUDES_MM = (1.0, 2.0, 5.0, 10.0, 20.0)
# The last cycle is measured.
CYCLES, POINTS = 5, 400


def loops(train: Train, frequency: float) -> Report:
    """The rate is the loop's height over its width; the friction is its area over twice its width."""
    leaves = Assembly.of(train).leaves
    if not leaves:
        raise InputError(train.id, "", "has no leaf springs", "Name a machine such as 'leaf-wagon'.")
    phases = np.arange(CYCLES * POINTS + 1) * math.tau / POINTS
    rows, series = [], {}
    for amplitude_mm in AMPLITUDES_MM:
        leaf, amplitude = records(LEAF, leaves[:1])[0], amplitude_mm * MM
        moved, speeds = amplitude * np.sin(phases), amplitude * math.tau * frequency * np.cos(phases)
        forces = [
            -leaf_forces(leaf, (0, 0, z), (0, 0, speed), 0.0)[0][2] for z, speed in zip(moved, speeds, strict=True)
        ]
        loop, force = moved[-POINTS - 1 :], np.array(forces[-POINTS - 1 :])
        rate = (force[loop.argmax()] - force[loop.argmin()]) / (2 * amplitude)
        friction = np.diff(loop) @ (force[1:] + force[:-1]) / 2 / (4 * amplitude)
        rows.append({"amplitude_mm": amplitude_mm, "rate_kn_m": rate / KN, "friction_kn": friction / KN})
        series[f"±{amplitude_mm:g} mm"] = (leaf.rest + loop) / MM, force / KN
    return Report(f"Leaf spring: {train.title}", {"rows": rows}, [Chart("Deflection [mm]", "Force [kN]", series)])

"""The rigs for running on straight track: wavelength, critical speed, and a long ride."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import brentq

from cabtime.lab import bench
from cabtime.lab.linear import LinearModel, is_linear
from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.rail.irregularities import Irregularities
from cabtime_core.rail.line import KNOT_SPACING
from cabtime_core.rail.profiles import RailProfile
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.shapes import TAPE_CIRCLE_MM
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH, MM, STEP

DISTURBANCE = 0.1 * MM
# Motion that has grown past the one, or died below the other, is no longer followed.
GROWN, DIED = 20 * DISTURBANCE, DISTURBANCE / 1e4

# The free wheelset's tape circles stand this far [m] beyond the gauge faces, which leaves its flanges 8 mm of play.
FREE_OFFSET = 30 * MM
FREE_WAVES = 3

# Each trial for the critical speed lasts this long [s], and runs at least this far [m]; the first part is not judged.
TRIAL_TIME, TRIAL_LENGTH, TRIAL_SKIPPED = 10.0, 150.0, 0.4
TRIAL_SPEEDS_KMH = (10, *range(50, TOP_SPEED_KMH + 1, 50))

# After rough track, motion is given this long [s] to die away. What is left above this [m] is hunting.
CALMING_TIME, HUNTING_AMPLITUDE = 15.0, 0.5 * MM


def wavelength(conicity: float, radius_mm: float, contact_spacing_mm: float, speed_kmh: float) -> Report:
    """The rails are inclined like the treads, and touch them at the crown."""
    half, radius = contact_spacing_mm * MM / 2, radius_mm * MM
    head = RailProfile(shape="60e1").outline(conicity)
    crown = float(head[np.argmax(head[:, 1] - conicity * head[:, 0]), 0])
    lone = bench.load_train("wheelset")
    usual = lone.lineup[0].wheelset
    train = bench.alone(
        lone,
        radius_m=max(radius + conicity * (crown - FREE_OFFSET), 0.1),
        back_to_back_mm=2 * ((half - crown + FREE_OFFSET) / MM - TAPE_CIRCLE_MM),
        profile={"shape": "cone", "conicity": conicity},
        inertia_kg_m2=usual.inertia_kg_m2 * (half / usual.half_spacing) ** 2,
        spin_inertia_kg_m2=usual.spin_inertia_kg_m2 * (radius / usual.radius_m) ** 2,
    )
    klingel = math.tau * math.sqrt(radius * half / conicity)
    track = {"gauge_mm": 2 * (half - crown) / MM, "rail_inclination": conicity}
    railway = bench.railway_for(train, [bench.straight(FREE_WAVES * klingel + bench.RUN_OFF)], speed_kmh, track)
    run = bench.run(train, railway, DISTURBANCE, until=lambda now: abs(now["wheelset_shift_m"]) > GROWN)
    along, shift = run["distance_m"] - railway.start_m, run["wheelset_shift_m"]
    before = np.flatnonzero(np.diff(np.signbit(shift)))
    crossings = along[before] - shift[before] * np.diff(along)[before] / np.diff(shift)[before]
    if len(crossings) < 2:
        raise InputError("--speed-kmh", "", "the wheelset strikes its flanges within one wave", "Go slower.")
    figures = {"wavelength_m": 2 * float(np.diff(crossings).mean()), "klingel_m": klingel}
    return Report("A free wheelset", figures, [Chart("Distance [m]", "Shift [mm]", {"shift": (along, shift / MM)})])


def critical_speed(train: Train) -> Report:
    """The machine coasts without resistance on perfect track. Cones run on rails that are inclined like them."""
    free = {"rolling_resistance": 0.0, "linear_drag_n_s_m": 0.0, "drag_area_m2": 0.0}
    train = bench.changed(train, vehicles={name: each.model_copy(update=free) for name, each in train.vehicles.items()})
    profile = train.lineup[0].wheelset.profile
    track = {"rail_inclination": profile.conicity} if profile.shape == "cone" else {}

    def railway(speed_kmh: float) -> Railway:
        length = max(TRIAL_TIME * speed_kmh * KMH, TRIAL_LENGTH) + bench.RUN_OFF
        return bench.railway_for(train, [bench.straight(length)], speed_kmh, track, hold_speed=False)

    running, series = _first_growth(lambda speed: _growth_rate(train, railway(speed)))
    figures, curves = {"critical_speed_kmh": running, "linearised_speed_kmh": None}, {"running": series}
    if is_linear(train):
        model = LinearModel(train, railway(1).track)
        figures["linearised_speed_kmh"], curves["linearised"] = _first_growth(lambda kmh: model.growth_rate(kmh * KMH))
    return Report(f"Critical speed: {train.title}", figures, [Chart("Speed [km/h]", "Growth rate [1/s]", curves)])


def _first_growth(growth_rate: Callable[[float], float]) -> tuple[float | None, tuple[list[float], list[float]]]:
    """The lowest speed [km/h] at which the rate turns positive, if any does, and every rate that was found."""
    rates: dict[float, float] = {}

    @cache
    def rate(speed: float) -> float:
        rates[speed] = growth_rate(speed)
        return rates[speed]

    critical = None
    for slower, faster in zip((0, *TRIAL_SPEEDS_KMH), TRIAL_SPEEDS_KMH, strict=False):
        if rate(faster) > 0:
            critical = round(brentq(rate, slower, faster, xtol=0.2), 1) if slower else 0.0
            break
    return critical, (sorted(rates), [rates[speed] for speed in sorted(rates)])


def _growth_rate(train: Train, railway: Railway) -> float:
    """Of the leading wheelset's swing [1/s], from the slope of the logarithm of its successive heights."""
    shift = bench.run(train, railway, DISTURBANCE, lambda now: abs(now["wheelset_shift_m"]) > GROWN)["wheelset_shift_m"]
    interval = bench.STEPS_PER_SAMPLE * STEP
    turns = 1 + np.flatnonzero(np.diff(np.signbit(np.diff(shift))))
    turns = turns[1:][np.abs(np.diff(shift[turns])) > DIED]
    turns = turns[int(TRIAL_SKIPPED * len(turns)) :]
    if len(turns) < 4 or abs(shift[-1]) > GROWN:
        return math.log(max(abs(shift[-1]), DIED) / DISTURBANCE) / (len(shift) * interval)
    return float(np.polyfit(turns[1:] * interval, np.log(np.abs(np.diff(shift[turns])) + DIED), 1)[0])


def ride(train: Train, speed_kmh: float, distance_km: float, quality: Any) -> Report:
    rough_end, calming = bench.start_of(train) + 1000 * distance_km, CALMING_TIME * speed_kmh * KMH + train.length_m
    along = np.arange(0, rough_end, KNOT_SPACING, dtype=float)
    rows = np.column_stack([along, Irregularities(quality=quality).offsets(len(along), KNOT_SPACING) / MM])
    track = {"irregularities": {"quality": "measured", "rows": rows.tolist()}}
    segments = [bench.straight(1000 * distance_km + calming + 2 * bench.RUN_OFF)]
    run = bench.run(train, bench.railway_for(train, segments, speed_kmh, track))

    rough, shift = run["distance_m"] < rough_end, run["wheelset_shift_m"]
    left_over = float(np.ptp(shift[-round(CALMING_TIME / 5 / (bench.STEPS_PER_SAMPLE * STEP)) :])) / 2
    flanging = np.maximum(run["left_flange_force_n"], run["right_flange_force_n"]) > 0
    figures = {
        "distance_km": float(run["distance_m"][rough][-1] - bench.start_of(train)) / 1000,
        "derailed": bool(run["derailed"][-1]),
        "hunting": left_over > HUNTING_AMPLITUDE,
        "left_over_mm": left_over / MM,
        "rms_shift_mm": float(shift[rough].std()) / MM,
        "flanging_share": float(flanging[rough].mean()),
        "worst_l_over_v": float(run["l_over_v"].max()),
    }
    chart = Chart("Distance [m]", "Leading wheelset's shift [mm]", {"shift": (run["distance_m"], shift / MM)})
    return Report(f"{train.title} at {speed_kmh:g} km/h on {quality} track", figures, [chart])

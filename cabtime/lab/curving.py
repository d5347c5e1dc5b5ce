"""The rig for derailment on a curve: one run at each speed, through a transition into a perfect arc."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cabtime.lab import bench
from cabtime.lab.report import Chart, Report
from cabtime_core.rail.derailment import MODES
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.rail.train import Train
from cabtime_core.units import GRAVITY, KMH

# The track is laid out for the speed that gives this lateral acceleration [m/s²], near which cars overturn.
USUAL_LIMIT = GRAVITY / 2
# The time [s] spent at that speed in the transition, long enough for the body not to lurch, and then in the arc.
TRANSITION_TIME, ARC_TIME = 6.0, 6.0
# Speeds first rise in this share of that speed; the limit is then narrowed down to this [km/h].
COARSE_STEP, RESOLUTION = 0.2, 0.5
# Derailing at each of this many first speeds, it is taken to derail at all.
MOST_SLOW_STEPS = 6
# A wheel with less than this share of its static load has lifted.
LIFTED = 0.001


class Trial(NamedTuple):
    mode: str
    l_over_v: float
    unloading: float


def derailment(train: Train, radius: float, cant_mm: float, friction: float) -> Report:
    usual = min(math.sqrt(USUAL_LIMIT * radius), TOP_SPEED_KMH * KMH)
    arc = ARC_TIME * usual + train.length_m + bench.RUN_OFF
    segments = [
        {"kind": "transition", "length_m": TRANSITION_TIME * usual},
        {"kind": "arc", "length_m": arc, "radius_m": radius, "cant_mm": cant_mm},
    ]
    arc_reached = bench.start_of(train) + TRANSITION_TIME * usual + train.length_m
    trials: dict[float, Trial] = {}

    def trial(speed_kmh: float) -> Trial:
        if speed_kmh not in trials:
            run = bench.run(train, bench.railway_for(train, segments, speed_kmh, friction=friction))
            mode = MODES[int(run["derailment_mode"][-1])]
            # The transition's twist can lift a wheel at any speed, so only the arc counts.
            settled = run["wheel_unloading"][run["distance_m"] > arc_reached]
            unloading = float(settled.max() if len(settled) else run["wheel_unloading"][-1])
            trials[speed_kmh] = Trial(mode, float(run["l_over_v"].max()), unloading)
        return trials[speed_kmh]

    stride = COARSE_STEP * usual / KMH
    coarse = [float(round(speed)) for speed in np.arange(stride, TOP_SPEED_KMH, stride)] + [float(TOP_SPEED_KMH)]
    # Some machines derail when slow, and are safe faster: a lone wheelset then needs its flange's force to steer.
    safe = next((at for at, speed in enumerate(coarse[:MOST_SLOW_STEPS]) if trial(speed).mode == "none"), 0)
    stable, derailing = _threshold(lambda speed: trial(speed).mode != "none", coarse[safe:])
    tried = sorted(speed for speed in trials if speed >= coarse[safe])
    _, lifting = _threshold(lambda speed: trial(speed).unloading > 1 - LIFTED, tried)
    figures = {
        "derailment_speed_kmh": derailing,
        "stable_speed_kmh": stable,
        "mode": trial(derailing).mode if derailing else "none",
        "wheel_lift_speed_kmh": lifting if lifting and lifting <= (derailing or math.inf) else None,
        "slow_derailment_kmh": coarse[safe - 1] if safe else None,
    }
    speeds = sorted(speed for speed in trials if trials[speed].mode == "none")
    series = {name: (speeds, [getattr(trials[speed], name) for speed in speeds]) for name in ("l_over_v", "unloading")}
    title = f"{train.title} on a {radius:g} m curve with {cant_mm:g} mm of cant"
    return Report(title, figures, [Chart("Speed [km/h]", "Worst of any wheel", series, dots=True)])


def _threshold(fails: Callable[[float], bool], speeds: list[float]) -> tuple[float, float | None]:
    """The speeds on either side of the first failure."""
    good = 0.0
    for bad in speeds:
        if fails(bad):
            break
        good = bad
    else:
        return good, None
    # Failing at the first speed, it is not tried at a crawl, which would take minutes.
    while good and bad - good > RESOLUTION:
        middle = round((good + bad) / 2 / RESOLUTION) * RESOLUTION
        good, bad = (good, middle) if fails(middle) else (middle, bad)
    return good, bad

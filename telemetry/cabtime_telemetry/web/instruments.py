"""A live run's readings, as an instructor reads them."""

import math
from typing import NamedTuple

from cabtime_core.declaration import GAZE
from cabtime_telemetry.school.board import LiveRun


class Dial(NamedTuple):
    title: str
    factor: float  # from SI
    unit: str
    decimals: int = 0


# Those that a machine has are shown large, in this order. The rest of its channels are in a list.
DIALS = {
    "speed_m_s": Dial("Speed", 3.6, "km/h", 1),
    "fork_height_m": Dial("Fork height", 1, "m", 2),
    "tilt_rad": Dial("Mast tilt", math.degrees(1), "°", 1),
    "carried_mass_kg": Dial("Load", 1, "kg"),
    "stability_margin_m": Dial("Stability margin", 1000, "mm"),
    "distance_m": Dial("Distance", 1, "m"),
    "acceleration_m_s2": Dial("Acceleration", 1, "m/s²", 2),
    "tractive_effort_n": Dial("Traction", 1e-3, "kN"),
    "brake_effort_n": Dial("Braking", 1e-3, "kN"),
}


class Lever(NamedTuple):
    """Its bar runs from `start` for `length`, as shares of its travel."""

    title: str
    meaning: str
    start: float
    length: float


def dials(run: LiveRun) -> dict[str, str]:
    return {dial.title: _shown(value, dial) for name, dial in DIALS.items() if (value := run.reading(name)) is not None}


def levers(run: LiveRun) -> list[Lever]:
    found = []
    for control in run.introduction.declaration.driver_controls:
        if control not in GAZE and (value := run.reading(control.name)) is not None and control.high > control.low:
            ends = sorted((at - control.low) / (control.high - control.low) for at in (value, max(control.low, 0)))
            if control.name == "steer":  # Its positive end is on the left.
                ends = [1 - end for end in reversed(ends)]
            title = control.name.removesuffix("_m_s").replace("_", " ").capitalize()
            found.append(Lever(title, control.meaning, ends[0], ends[1] - ends[0]))
    return found


def _shown(value: float, dial: Dial) -> str:
    figure = f"{round(value * dial.factor, dial.decimals) + 0:,.{dial.decimals}f}".replace("-", "−")
    return figure + ("" if dial.unit == "°" else " ") + dial.unit

"""The numbers that a study takes from a run's log."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from cabtime_core.declaration import GAZE, Control
from cabtime_core.spec import Name, Spec, Text
from cabtime_core.units import Floats
from cabtime_levels.level import Level
from cabtime_telemetry.runlog import RunLog

# A control has reversed once it has come back by this share of its travel. Less is a hand's tremor.
REVERSAL_GAP = 0.1

KILOJOULE = 1e3

# What a study or a sweep can take of a channel over a run.
Statistic = Literal["min", "max", "peak", "mean", "rms", "final"]
STATISTICS: dict[str, Callable[[Floats], float]] = {
    "min": np.min,
    "max": np.max,
    "peak": lambda values: np.abs(values).max(),
    "mean": np.mean,
    "rms": lambda values: np.sqrt(np.mean(values**2)),
    "final": lambda values: values[-1],
}


class Measure(NamedTuple):
    name: str
    title: str
    unit: str = ""

    @property
    def heading(self) -> str:
        """Of its column in a table, which ends in its unit: "top_speed" in m/s is "top_speed_m_s"."""
        unit = self.unit.lower().replace("/", "_")
        return (
            f"{self.name.removesuffix(f'_{unit}')}_{unit}" if re.fullmatch(r"[a-z]\w*", unit, re.ASCII) else self.name
        )


class ChannelMeasure(Spec):
    """A study's own measure: a statistic of one control or channel over the run."""

    name: Name
    channel: Text
    statistic: Statistic
    title: Text = ""
    unit: Text = ""

    def of(self, log: RunLog) -> float:
        return float(STATISTICS[self.statistic](log.column(self.channel)))


def standard_measures(kind: str) -> dict[str, Measure]:
    measures = (
        Measure("time", "Time", "s"),
        Measure("faults", "Faults"),
        Measure("energy", "Energy drawn", "kJ"),
        Measure("stability_margin", "Least stability margin", "m" if kind == "forklift" else "of a wheel's load"),
        Measure("control_reversals", "Control reversals"),
        Measure("score", "Score"),
        Measure("passed", "Share of runs passed"),
    )
    return {measure.name: measure for measure in measures}


def measured(log: RunLog, own: Iterable[ChannelMeasure] = ()) -> dict[str, float]:
    """Only what the way that it ended leaves meaningful: a run that tipped over early was not a quick one."""
    values = {"passed": float(log.ending.outcome == "passed")}
    if log.ending.outcome not in ("passed", "failed"):
        return values
    events, declaration = log.events, log.header.declaration
    values |= {
        "faults": sum(bool(event.group) for event in events),
        "score": sum(event.points for event in events),
        **{measure.name: measure.of(log) for measure in own if measure.channel in declaration.columns},
    }
    if has_stability_margin(log.header.level):
        values["stability_margin"] = _stability_margin(log)
    if log.ending.completed or not (log.header.level.goals or any(event.fails for event in events)):
        values["time"] = float(log.column("time_s")[-1])
        values["energy"] = float(log.column("energy_drawn_j")[-1]) / KILOJOULE
        values["control_reversals"] = sum(
            reversals(log.column(control.name), REVERSAL_GAP * (control.high - control.low))
            for control in graded_controls(log)
        )
    return values


def has_stability_margin(level: Level) -> bool:
    """A train's needs the load on each wheel, which only a 3D vehicle has."""
    return level.kind == "forklift" or any(level.machine.is_3d)


def graded_controls(log: RunLog) -> list[Control]:
    """The wheel, pedals and levers, without the switches."""
    controls = log.header.declaration.driver_controls
    return [control for control in controls if control not in GAZE and not 0 < control.notches <= 3]


def reversals(positions: Floats, gap: float) -> int:
    """How often a control changed its direction of travel, and came back by at least `gap`."""
    count, way, extreme = 0, 0.0, float(positions[0])
    for position in positions[1:][np.diff(positions) != 0].tolist():
        moved = position - extreme
        if moved * way > 0:
            extreme = position
        elif abs(moved) >= gap:
            count, way, extreme = count + bool(way), moved, position
    return count


def _stability_margin(log: RunLog) -> float:
    if log.header.level.kind == "forklift":
        return float(log.column("stability_margin_m").min())
    return 1 - float(log.column("wheel_unloading").max())

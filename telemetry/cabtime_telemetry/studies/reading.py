"""All that a study needs of one run's log, small enough to keep in the database."""

from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from cabtime_core.progress import Outcome
from cabtime_telemetry import conditions
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.studies.measures import graded_controls, measured
from cabtime_telemetry.studies.study import STEP, Design

PATH_POINTS = 80
COLLISIONS = ("collision", "violent_collision", "racking_damage", "hit_pedestrian", "gauging")  # rules

# A driver hesitates who stands this long [s], below this speed [m/s], and works no lever beyond this share.
SHORTEST_HESITATION = 1.5
STANDING = 0.05
LEVER_AT_REST = 0.05


class Spot(NamedTuple):
    """A place, the time at which it was reached, and how much happened there."""

    time_s: float
    x_m: float
    y_m: float
    weight: float = 1.0


class Reading(BaseModel):
    """`caveats` are those of `conditions`. A hesitation weighs its seconds."""

    step: int
    outcome: Outcome
    device: str
    caveats: list[str]
    values: dict[str, float]
    path: list[tuple[float, float]]
    faults: list[Spot]
    collisions: list[Spot]
    hesitations: list[Spot]
    moments: list[Spot]
    end: Spot
    goal: str  # the first that was still to be met


def read_run(log: RunLog, design: Design) -> Reading:
    part = log.header.declaration.parts[0]
    track = np.column_stack([log.column(name) for name in ("time_s", f"{part}.x_m", f"{part}.y_m")])
    met = {goal for _, goal in log.goals_met}
    owed = [goal.text for index, goal in enumerate(log.header.level.goals) if index not in met and not goal.optional]

    def spot(time_s: float, weight: float = 1.0) -> Spot:
        _, x, y = track[min(int(np.searchsorted(track[:, 0], time_s)), len(track) - 1)].round(2).tolist()
        return Spot(time_s, x, y, weight)

    return Reading(
        step=int(log.header.tags[STEP]),
        outcome=log.ending.outcome,
        device=conditions.device(log) if log.header.player_id else f"{log.header.driver} driver (synthetic)",
        caveats=conditions.caveats(log),
        values=measured(log, design.study.channels),
        path=track[np.linspace(0, len(track) - 1, PATH_POINTS).astype(int), 1:].round(2).tolist(),
        faults=[spot(event.time_s) for event in log.events if event.group],
        collisions=[spot(event.time_s) for event in log.events if event.rule in COLLISIONS],
        hesitations=[spot(*hesitation) for hesitation in hesitations(log)],
        moments=[spot(remark.time_s) for remark in log.remarks if remark.kind == "moment"],
        end=spot(float(track[-1, 0])),
        goal=owed[0] if owed else "",
    )


def hesitations(log: RunLog) -> list[tuple[float, float]]:
    """When each began, and how long it lasted [s]. The wait before first moving off is not one.

    A train has none: it stands for doors, signals and its brakes.
    """
    if log.header.level.kind == "rail":
        return []
    times, idle = log.column("time_s"), np.abs(log.column("speed_m_s")) < STANDING
    idle &= np.logical_or.accumulate(~idle)
    for control in graded_controls(log):
        if control.low < 0 and control.name != "steer":  # Sprung levers: the others are held while standing.
            idle &= np.abs(log.column(control.name)) < LEVER_AT_REST
    edges = np.diff(idle, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    spells = [(float(times[start]), float(times[end - 1] - times[start])) for start, end in edges]
    return [(start, round(seconds, 2)) for start, seconds in spells if seconds >= SHORTEST_HESITATION]

"""Keeps a truck on a planned stretch of path: how far to steer, and how fast to go."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cabtime_core.units import Floats
from cabtime_levels.forklift.driving.paths import HEADING, SPACING, STEER, STEP, WAY, Stance

CORNERING = 0.9  # m/s² sideways, at the steered wheels
SLOWING = 0.8  # m/s²
CREEP = 0.08  # m/s
TIGHT_SPEED, PER_METRE_OF_ROOM = 0.6, 4.0  # m/s with no room to spare, and 1/s

# The truck stops for a swing of the steering greater than this. A lesser one is spread over this distance [m].
SWUNG_STANDING, SWING_DISTANCE = math.radians(62), 0.55

# Near full lock the drive wheels have little leverage, and the truck swings on for this long [s].
PIVOTING_LAG = 0.6

# An error dies away over this distance [m], and this time of travel [s].
SETTLING = 0.8, 0.5


class Pace(NamedTuple):
    """What a driver allows: a speed [m/s], a rate of steering [rad/s], and a time [s] for the pedals to act."""

    speed: float
    steering: float
    lead: float


def stretches(rows: Floats) -> list[slice]:
    """The parts of a trace between the places at which the truck must stop."""
    stops = (np.diff(rows[:, WAY]) != 0) | (abs(np.diff(rows[:, STEER])) > SWUNG_STANDING)
    return [slice(*ends) for ends in pairwise([0, *(np.flatnonzero(stops) + 1).tolist(), len(rows)]) if len(rows)]


class Pursuit:
    """`room` is the clearance at each row. Distances and speeds are those of the steered wheels."""

    def __init__(self, rows: Floats, room: Floats, wheelbase: float, pace: Pace) -> None:
        self._rows, self._wheelbase, self._pace = rows.tolist(), wheelbase, pace
        self.way, self.row, self.gone = int(rows[0, WAY]), 0, 0.0
        self._marks = np.concatenate([[0.0], np.cumsum(rows[:, STEP])])
        half = round(SWING_DISTANCE / SPACING / 2)
        sines = np.convolve(np.pad(np.sin(rows[:, STEER]), half, "edge"), np.ones(2 * half + 1), "valid")
        self.steering = np.arcsin(np.clip(sines / (2 * half + 1), -1, 1))
        swing = abs(np.diff(self.steering, append=self.steering[-1])) / SPACING
        limits = np.minimum.reduce([
            np.full(len(rows), pace.speed),
            np.sqrt(CORNERING * wheelbase / np.maximum(abs(np.sin(self.steering)), 1e-6)),
            pace.steering / np.maximum(swing, 1e-6),
            TIGHT_SPEED + PER_METRE_OF_ROOM * room,
        ])  # fmt: skip
        # The square of the speed, from which each later limit and the end can still be met.
        energy = np.append(limits**2, 0.0) + 2 * SLOWING * self._marks
        self._squares = np.minimum.accumulate(energy[::-1])[::-1] - 2 * SLOWING * self._marks

    @property
    def left(self) -> float:
        return float(self._marks[-1] - self.gone)

    def follow(self, truck: Stance, speed: float) -> tuple[float, float]:
        """The steering angle and the speed that are wanted now."""
        row = self._rows[self.row]
        ahead, aside, turned = Stance(*row[: HEADING + 1]).offset(truck)
        beyond = ahead * math.cos(row[STEER]) + self._wheelbase * turned * math.sin(row[STEER])
        self.gone = self._marks[self.row] + self.way * beyond
        self.row = min(max(int(self._marks.searchsorted(self.gone)) - 1, self.row), len(self._rows) - 1)
        turned -= beyond * math.sin(row[STEER]) / self._wheelbase

        soon = self.gone + speed * self._pace.lead
        planned = float(np.interp(soon, self._marks[:-1], self.steering))
        reach = SETTLING[0] + (SETTLING[1] + 2 * self._pace.lead) * speed
        curvature = -aside / reach**2 - 2 * self.way * turned / reach
        steer = planned + math.atan(self._wheelbase * curvature) * math.cos(planned) ** 2
        soon += speed * PIVOTING_LAG * math.sin(planned) ** 6
        return steer, max(math.sqrt(max(np.interp(soon, self._marks, self._squares), 0)), CREEP)

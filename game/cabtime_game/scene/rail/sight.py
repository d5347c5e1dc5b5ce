"""What a driver can see along the line. A railway keeps the inside of its curves clear, so that signals can be read."""

import numpy as np
from numpy.typing import NDArray

from cabtime_core.units import Floats
from cabtime_game.scene.rail.route import LAND_DEPTH_M, Route
from cabtime_game.scene.rail.structures import BORE_RADIUS_M, BORE_SPRING_M

STEP_M = 4.0
BEYOND_THE_ENDS_M = 5 * STEP_M
MOST_CLEARED_M = 70.0  # which is enough to see 400 m round a curve of 300 m
OPEN_M = 9.0  # beside what is cleared, before the first bushes
TRAIN_HALF_WIDTH_M, TRAIN_HEIGHT_M = 1.5, 4.0


class SightLines:
    """The line surveyed every `STEP_M`.

    `kept_clear` has rows of how far to the left and to the right the land is taken by roads and by lines of sight.
    """

    def __init__(self, route: Route) -> None:
        self._route = route
        self.along = np.arange(-BEYOND_THE_ENDS_M, route.line.length + BEYOND_THE_ENDS_M, STEP_M)
        self.centres, axes = route.line.frames(self.along)
        self.lefts, self._roads = axes[:, :2, 1], route.widths(self.along)
        self._in_tunnel = route.depth_in(route.tunnels, self.along) > 0
        chords = np.array([self._chord(share) for share in (0.15, 0.3, 0.5, 0.7, 0.85)])
        cleared = np.column_stack((chords.max(axis=0), -chords.min(axis=0))).clip(0, MOST_CLEARED_M)
        self.kept_clear = self._roads + cleared

    def is_open(self, eye: Floats, eye_m: float, target: Floats, target_m: float, vehicles: Floats) -> bool:
        """Whether no crest, wood, tunnel wall or train lies between two points, each at its distance along the line.

        `vehicles` has rows of a vehicle's distance, and of how far to the left it stands.
        """
        shares = np.linspace(0, 1, int(abs(target_m - eye_m) / STEP_M) + 2)
        at = self._index(eye_m + shares * (target_m - eye_m))
        offsets = eye + shares[:, None] * (target - eye) - self.centres[at]
        left, up = (offsets[:, :2] * self.lefts[at]).sum(axis=1), offsets[:, 2]
        side = (left < 0).astype(int)
        outside_the_bore = np.hypot(
            np.maximum(np.abs(left) - self._roads[at, side], 0), np.maximum(up - BORE_SPRING_M, 0)
        )
        hidden = (up < -LAND_DEPTH_M) | (np.abs(left) > self.kept_clear[at, side] + OPEN_M)
        if (hidden | (self._in_tunnel[at] & (outside_the_bore > BORE_RADIUS_M))).any():
            return False
        passed = (vehicles[:, 0] - eye_m) / (target_m - eye_m or STEP_M)
        beside = np.abs(np.interp(passed, shares, left) - vehicles[:, 1]) < TRAIN_HALF_WIDTH_M
        return not ((passed > 0) & (passed < 1) & beside & (np.interp(passed, shares, up) < TRAIN_HEIGHT_M)).any()

    def _chord(self, share: float) -> Floats:
        """How far left of each place a line of sight passes, when it has gone that share of the sighting distance."""
        eye_m = self.along - share * self._route.sighting_m
        eye, target = (self.centres[self._index(at), :2] for at in (eye_m, eye_m + self._route.sighting_m))
        return ((eye + share * (target - eye) - self.centres[:, :2]) * self.lefts).sum(axis=1)

    def _index(self, distances: Floats) -> NDArray[np.int64]:
        line = self._route.line
        on_the_line = distances % line.length if line.closed else distances
        return np.rint((on_the_line + BEYOND_THE_ENDS_M) / STEP_M).astype(int).clip(0, len(self.along) - 1)

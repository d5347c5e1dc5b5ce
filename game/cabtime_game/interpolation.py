"""Poses between the states that the dynamics publish, so that motion is smooth at any frame rate."""

from collections import deque
from itertools import pairwise

import numpy as np

from cabtime_core.declaration import POSE_COLUMNS
from cabtime_core.link import State
from cabtime_core.sample import Sample

# A window shows the moment this long [s] ago, so that a state on either side of it has nearly always arrived.
LAG = 0.008

# A headset asks for a moment still to come. Motion is carried on toward it, but no further than this [s].
FURTHEST_AHEAD = 0.05


class Interpolator:
    def __init__(self, first: State) -> None:
        self._states = deque([first], maxlen=4)

    @property
    def latest(self) -> State:
        return self._states[-1]

    def add(self, state: State) -> None:
        if state.sample.step != self.latest.sample.step:
            self._states.append(state)

    def at(self, moment: float) -> Sample:
        """Only the poses are blended. The rest is the later state's, since some of it is switches."""
        spans = list(pairwise(self._states))
        if not spans:
            return self.latest.sample
        before, after = next((span for span in spans if moment < span[1].due), spans[-1])
        elapsed = min(max(moment, before.due), after.due + FURTHEST_AHEAD) - before.due
        return blend(before.sample, after.sample, elapsed / (after.due - before.due))


def blend(before: Sample, after: Sample, share: float) -> Sample:
    values, first = after.values.copy(), after.declaration.first_pose
    start, end = before.values[first:].reshape(-1, len(POSE_COLUMNS)), values[first:].reshape(-1, len(POSE_COLUMNS))
    # A quaternion and its negative are the same turn: blend the pair that lie closer.
    end[:, 3:] *= np.copysign(1, (start[:, 3:] * end[:, 3:]).sum(axis=1, keepdims=True))
    end[:] = start + share * (end - start)
    end[:, 3:] /= np.linalg.norm(end[:, 3:], axis=1, keepdims=True)
    return Sample(after.declaration, round(before.step + share * (after.step - before.step)), values)

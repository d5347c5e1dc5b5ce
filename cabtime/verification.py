"""Checks a stored run by simulating it again from its inputs."""

from collections import deque

import numpy as np
from pydantic import BaseModel

from cabtime.recording import build
from cabtime.run import Run
from cabtime_telemetry.runlog import RunLog


class Verification(BaseModel):
    """`matches` holds if every sample, contact and event is the same to the last bit."""

    run_id: str
    matches: bool
    first_difference_s: float | None
    recorded_with: str
    verified_with: str

    def __str__(self) -> str:
        if self.matches:
            return f"Run {self.run_id} matches: simulated again, every sample and event is the same."
        return (
            f"Run {self.run_id} differs from {self.first_difference_s} s on. A match needs the same build and "
            f"processor: it was recorded with {self.recorded_with}, and this is {self.verified_with}."
        )


def verify(log: RunLog) -> Verification:
    difference = _first_difference(log)
    return Verification(
        run_id=log.header.run_id,
        matches=difference is None,
        first_difference_s=difference,
        recorded_with=log.header.build,
        verified_with=build(),
    )


def _first_difference(log: RunLog) -> float | None:
    inputs, events = deque(log.inputs), deque(log.events)
    with Run(log.header.level, log.header.seed) as run:
        run.director = None  # What it did is among the inputs.
        for stored in log.samples():
            run.repeat(inputs, stored.step)
            marked = []
            while events and events[0].time_s <= stored.time_s:
                marked.append(events.popleft())
            same_state = np.array_equal(run.sample.values, stored.values) and run.sample.contacts == stored.contacts
            if not same_state or run.entry.events != marked:
                return stored.time_s
    return None

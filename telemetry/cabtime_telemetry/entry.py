"""One row of a run's log."""

from typing import NamedTuple

from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Sample


class Input(NamedTuple):
    """A control took a new value, before the step that follows `step`."""

    step: int
    control: str
    value: float


class GoalMet(NamedTuple):
    """`goal` counts the level's goals from 0."""

    step: int
    goal: int


class Entry(NamedTuple):
    sample: Sample
    inputs: list[Input]
    events: list[Event]
    remarks: list[Remark]
    goals_met: list[GoalMet]

"""The state of a run at one instant."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cabtime_core.declaration import POSE_COLUMNS, Declaration
from cabtime_core.geometry import Pose
from cabtime_core.units import STEPS_PER_SECOND, Floats

# Names in contacts that no level chooses.
MACHINE = "machine"
FLOOR = "floor"


class Contact(NamedTuple):
    """The hardest touch between a moving body and another since the sample before."""

    body: str
    other: str
    force_n: float
    x_m: float
    y_m: float
    z_m: float


@dataclass(frozen=True, eq=False)
class Sample:
    declaration: Declaration
    step: int
    values: Floats
    contacts: tuple[Contact, ...] = ()

    @cached_property
    def time_s(self) -> float:
        return self.step / STEPS_PER_SECOND

    def __getitem__(self, name: str) -> float:
        """A control or a channel."""
        return self.values.item(self.declaration.columns[name])

    def pose(self, part: str) -> Pose:
        return Pose._make(self.values[self.declaration.pose_columns[part]].tolist())

    @property
    def poses(self) -> Floats:
        """A row for each of the declaration's parts, for looking through many at once."""
        return self.values[self.declaration.first_pose :].reshape(-1, len(POSE_COLUMNS))

    @cached_property
    def machine(self) -> Pose:
        """The pose of the part that the driver sits in."""
        return self.pose(self.declaration.parts[0])

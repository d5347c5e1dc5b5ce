"""What else is on the line: other trains, standing wagons and obstructions."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.rail.network import MAIN, Speed
from cabtime_core.rail.train import Train
from cabtime_core.spec import Fault, Flag, Name, NonNegative, Positive, Spec

LONGEST_ROUTE, MOST_CALLS = 50, 200

Route = Annotated[tuple[Name, ...], Field(min_length=1, max_length=LONGEST_ROUTE)]


class Cut(Spec):
    """Vehicles that stand on their hand brakes, for the driver to couple to."""

    name: Name
    train: Annotated[Train, included(Train, "machine")]
    front_m: NonNegative
    road: Name = MAIN


class Call(Spec):
    """The front stops at `at_m` for `dwell_s`, and does not leave before `depart_s`."""

    at_m: NonNegative
    depart_s: NonNegative = 0.0
    dwell_s: NonNegative = 20.0


class Service(Spec):
    """Another train. It keeps to its timetable as far as signals and the line ahead allow.

    Its front stands at `from_m` on the first road of its `route` until `depart_s`. At `to_m` it leaves the level,
    unless it `stays`.
    """

    name: Name
    train: Annotated[Train, included(Train, "machine")]
    route: Route = (MAIN,)
    from_m: NonNegative
    to_m: NonNegative
    depart_s: NonNegative = 0.0
    calls: Annotated[tuple[Call, ...], Field(max_length=MOST_CALLS)] = ()
    stays: Flag = False
    speed_kmh: Speed = 80.0
    acceleration_m_s2: Annotated[Positive, Field(ge=0.01, le=2)] = 0.5
    braking_m_s2: Annotated[Positive, Field(ge=0.05, le=2)] = 0.6

    @property
    def way(self) -> int:
        return 1 if self.to_m >= self.from_m else -1

    @model_validator(mode="after")
    def _calls_are_on_its_way(self) -> Self:
        last = self.from_m
        for index, call in enumerate(self.calls):
            if not self.way * last < self.way * call.at_m < self.way * self.to_m:
                remedy = f"Put it between {last:g} and {self.to_m:g} m."
                raise Fault("is not on the train's way", remedy, "calls", index, "at_m")
            last = call.at_m
        return self


class Obstruction(Spec):
    """Lies across a road while its control `world_obstruction_<name>` is 1. The signals know nothing of it."""

    name: Name
    at_m: NonNegative
    road: Name = MAIN
    look: Literal["tree", "car", "rocks"] = "tree"

"""A level file. Once loaded it holds its machine and rubric too, so it is everything that defines a run."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.faults import NO_FAULT, ScheduledFault
from cabtime_core.forklift import Forklift
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train
from cabtime_core.spec import Document, Fault, Number, Positive, Spec, Text, require_known
from cabtime_core.yard import Placed, Yard
from cabtime_levels.goals import PickUp, Place, RailGoal, Stop, YardGoal
from cabtime_levels.rubric import Rubric

MOST_GOALS = 200
MOST_FAULTS = 100
LONGEST_RUN = 4 * 3600  # s


class Choice(Spec):
    """Asked before the run. It sets `key` as `--set` would, to the value of the option that the player picks."""

    title: Text
    key: Text
    options: Annotated[dict[Text, Number | Text], Field(min_length=1, max_length=10)]

    def setting(self, option: int) -> str:
        return f"{self.key}={list(self.options.values())[option]}"


class BaseLevel(Document):
    """`order` is its place in the menu."""

    order: Number = 0
    title: Text
    briefing: Text
    exam: bool = False
    time_limit_s: Annotated[Positive, Field(le=LONGEST_RUN)]
    rubric: Annotated[Rubric, included(Rubric, "rubric")]
    choices: Annotated[tuple[Choice, ...], Field(max_length=8)] = ()


class ForkliftLevel(BaseLevel):
    """`board` is where the score rules stand on a sign, which faces along its heading."""

    kind: Literal["forklift"]
    machine: Annotated[Forklift, included(Forklift, "machine")]
    world: Yard
    board: Placed | None = None
    gauges: tuple[Literal["stability", "hydraulics"], ...] = ()  # shown from the start
    faults: Annotated[tuple[ScheduledFault, ...], Field(max_length=MOST_FAULTS)] = ()
    goals: Annotated[tuple[YardGoal, ...], Field(max_length=MOST_GOALS)] = ()

    @model_validator(mode="after")
    def _loads_exist(self) -> Self:
        for index, goal in enumerate(self.goals):
            if isinstance(goal, PickUp | Place):
                require_known(goal.load, (load.name for load in self.world.loads), "load", "goals", index, "load")
        return self

    @model_validator(mode="after")
    def _goals_can_be_reached(self) -> Self:
        yard = self.world
        things = [
            (yard.start, ("world", "start")),
            *((load, ("world", "loads", n)) for n, load in enumerate(yard.loads)),
        ]
        for thing, key in (*things, *((goal, ("goals", n)) for n, goal in enumerate(self.goals))):
            if isinstance(thing, Placed) and any(
                abs(at) > side / 2 for at, side in zip(thing.at_m, yard.size_m, strict=True)
            ):
                x, y = (side / 2 for side in yard.size_m)
                remedy = f"Keep x within ±{x:g} and y within ±{y:g}, or enlarge world.size_m."
                raise Fault("is outside the yard", remedy, *key, "at_m")
            if isinstance(thing, Place) and min(thing.size_m) <= min(yard.load(thing.load).size_m[:2]):
                raise Fault(f"is too small for the load '{thing.load}'", "Make it larger.", *key, "size_m")
        return self

    @model_validator(mode="after")
    def _faults_exist(self) -> Self:
        for index, fault in enumerate(self.faults):
            require_known(fault.name, [*self.machine.faults, NO_FAULT], "fault", "faults", index, "name")
        return self


class RailLevel(BaseLevel):
    """With `engineering`, the HUD also shows the leading wheelset's forces and path."""

    kind: Literal["rail"]
    machine: Annotated[Train, included(Train, "machine")]
    world: Railway
    engineering: bool = False
    goals: Annotated[tuple[RailGoal, ...], Field(max_length=MOST_GOALS)] = ()

    @model_validator(mode="after")
    def _goals_are_on_the_line(self) -> Self:
        track = self.world.track
        for index, goal in enumerate(self.goals):
            if isinstance(goal, Stop):
                names = (station.name for station in self.world.stations)
                require_known(goal.station, names, "station", "goals", index, "station")
            elif goal.distance_m > track.length_m and not track.closed:
                remedy = f"Make it {track.length_m:g} or less."
                raise Fault("is beyond the end of the track", remedy, "goals", index, "distance_m")
        return self

    def mark_m(self, goal: RailGoal) -> float:
        """The distance along the track at which a goal is met."""
        if isinstance(goal, Stop):
            return next(station.stop_m for station in self.world.stations if station.name == goal.station)
        return goal.distance_m


Level: TypeAlias = Annotated[ForkliftLevel | RailLevel, Field(discriminator="kind")]

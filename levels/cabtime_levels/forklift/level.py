"""A forklift's level."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.faults import NO_FAULT, ScheduledFault
from cabtime_core.forklift import Forklift
from cabtime_core.spec import Fault, require_known
from cabtime_core.yard import Placed, Yard
from cabtime_levels.exercise import MOST_FAULTS, MOST_GOALS, Exercise
from cabtime_levels.forklift.goals import PickUp, Place, YardGoal


class ForkliftLevel(Exercise):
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

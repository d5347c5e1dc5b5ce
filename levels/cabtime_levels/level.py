"""A level file. Once loaded it holds its machine and rubric too, so it is everything that defines a run."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.forklift import Forklift
from cabtime_core.spec import Document, Positive, Text, require_known
from cabtime_core.yard import Placed, Yard
from cabtime_levels.goals import PickUp, Place, YardGoal
from cabtime_levels.rubric import Rubric

MOST_GOALS = 200
LONGEST_RUN = 4 * 3600  # s


class BaseLevel(Document):
    title: Text
    briefing: Text
    exam: bool = False
    time_limit_s: Annotated[Positive, Field(le=LONGEST_RUN)]
    rubric: Annotated[Rubric, included(Rubric, "rubric")]


class ForkliftLevel(BaseLevel):
    """`board` is where the score rules stand on a sign, which faces along its heading."""

    kind: Literal["forklift"]
    machine: Annotated[Forklift, included(Forklift, "machine")]
    world: Yard
    board: Placed | None = None
    goals: Annotated[tuple[YardGoal, ...], Field(max_length=MOST_GOALS)] = ()

    @model_validator(mode="after")
    def _loads_exist(self) -> Self:
        for index, goal in enumerate(self.goals):
            if isinstance(goal, PickUp | Place):
                require_known(goal.load, (load.name for load in self.world.loads), "load", "goals", index, "load")
        return self


Level = ForkliftLevel

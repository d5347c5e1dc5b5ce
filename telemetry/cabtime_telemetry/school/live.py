"""What a run under way and the server tell each other."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from cabtime_core.declaration import Declaration
from cabtime_core.progress import Event, Remark
from cabtime_levels.level import Level

LONGEST_MESSAGE = 200

# The latest events, and remarks, that a frame carries.
RECENT = 12

Bounded = Annotated[float, Field(ge=-1e30, le=1e30)]
Spot = tuple[Bounded, Bounded, Bounded]  # x [m], y [m], heading [rad]


class Introduction(BaseModel):
    """Sent once, and again if the server has forgotten the run."""

    player: Annotated[str, Field(max_length=200)] | None
    driver: Annotated[str, Field(max_length=200)]
    level: Level
    declaration: Declaration


class Frame(BaseModel):
    """`values` are the controls and channels. `obeyed` is the number of the last order that the station has had."""

    model_config = ConfigDict(allow_inf_nan=False)

    time_s: Bounded
    paused: bool
    values: list[Bounded]
    machine: Spot
    loads: list[Spot]
    people: list[Spot]
    score: Bounded
    faults: int
    goals_met: int
    goal: int | None
    events: Annotated[list[Event], Field(max_length=RECENT)]
    remarks: Annotated[list[Remark], Field(max_length=RECENT)]
    obeyed: int


class Order(BaseModel):
    """`text` is the message, or the name of the fault or the weather."""

    number: int
    kind: Literal["message", "pause", "resume", "fault", "mend", "weather"]
    text: str = ""


class Orders(BaseModel):
    """`watched` tells that someone has this run's own page open."""

    orders: list[Order]
    watched: bool

"""A train's level."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train
from cabtime_core.spec import Fault, require_known
from cabtime_levels.exercise import MOST_GOALS, Exercise
from cabtime_levels.rail.goals import RailGoal, Stop


class RailLevel(Exercise):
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

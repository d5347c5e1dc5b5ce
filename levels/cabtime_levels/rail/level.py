"""A train's level."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from cabtime_core.documents import included, named_file
from cabtime_core.faults import NO_FAULT
from cabtime_core.foreign import is_foreign
from cabtime_core.rail.conditions import TRAIN_FAULTS
from cabtime_core.rail.railway import Railway, Station
from cabtime_core.rail.real_lines import railway_table, read_line
from cabtime_core.rail.train import Train
from cabtime_core.spec import Fault, require_known
from cabtime_levels.exercise import MOST_FAULTS, MOST_GOALS, Exercise
from cabtime_levels.rail import goals as kinds
from cabtime_levels.rail.cues import AnyCue, FaultCue

MOST_ON_RAILWAY = 1000  # vehicles: the driver's, the standing ones and the other trains'


class RailLevel(Exercise):
    """With `engineering`, the HUD also shows the leading wheelset's forces and path."""

    kind: Literal["rail"]
    machine: Annotated[Train, included(Train, "machine")]
    world: Railway
    engineering: bool = False
    goals: Annotated[tuple[kinds.RailGoal, ...], Field(max_length=MOST_GOALS)] = ()
    cues: Annotated[tuple[AnyCue, ...], Field(max_length=MOST_FAULTS)] = ()

    def station(self, stop: kinds.Stop) -> Station:
        return next(station for station in self.world.stations if station.name == stop.station)

    def mark_m(self, goal: kinds.RailGoal) -> float | None:
        """The distance to which a goal brings the driver, if it has one."""
        match goal:
            case kinds.Stop():
                return self.station(goal).stop_m
            case kinds.Reach():
                return goal.distance_m
            case kinds.Stand():
                return (goal.from_m + goal.to_m) / 2
        return None

    def cue_places(self, cue: AnyCue) -> dict[str, float]:
        """Where the things are that a cue of this kind can name, if they have places."""
        world = self.world
        things: Any = {"signal": world.signals, "switch": world.switches, "obstruction": world.obstructions}
        return {thing.name: thing.at_m for thing in things.get(cue.kind, ())}

    @field_validator("world", mode="before")
    @classmethod
    def _lay_out_a_real_line(cls, world: Any, info: ValidationInfo) -> Any:
        """A real line brings its limits, its stations and its start, unless the level has its own."""
        track = world.get("track") if isinstance(world, dict) else None
        if not (isinstance(track, str) and is_foreign(track)):
            return world
        length = info.data["machine"].length_m if "machine" in info.data else 0.0
        line = railway_table(read_line(named_file(track, "line", info)), length)
        return line | world | {"track": line["track"]}

    @model_validator(mode="after")
    def _train_fits_the_railway(self) -> Self:
        world, train = self.world, self.machine
        if world.roads and any(any(each.is_3d) for each in (train, *(cut.train for cut in world.cuts))):
            remedy = 'Give the train model = "1d", or leave the roads out.'
            raise Fault("a 3D vehicle cannot run over switches", remedy, "machine")
        others = [cut.train for cut in world.cuts] + [service.train for service in world.services]
        if (count := sum(len(each.names) for each in (train, *others))) > MOST_ON_RAILWAY:
            cause = f"its trains have {count:,} vehicles, over the limit of {MOST_ON_RAILWAY:,}"
            raise Fault(cause, "Use fewer or shorter trains.", "world")
        least = world.network().road(world.route[0]).from_m + train.length_m
        if world.start_m < least and not world.track.closed:
            remedy = f"Make it {math.ceil(least)} or more."
            raise Fault("the train's tail would stand before the start of its road", remedy, "world", "start_m")
        return self

    @model_validator(mode="after")
    def _trains_stand_apart(self) -> Self:
        world = self.world
        taken = [("the train", world.route[0], world.start_m - self.machine.length_m, world.start_m)]
        others = [
            (("cuts", index), cut.name, cut.road, cut.front_m, cut.train.length_m)
            for index, cut in enumerate(world.cuts)
        ]
        for index, each in enumerate(world.services):
            others.append((("services", index), each.name, each.route[0], each.from_m, each.way * each.train.length_m))
        for key, own_name, road, front, behind in others:
            low, high = sorted((front, front - behind))
            for name, its_road, its_low, its_high in taken:
                if road == its_road and its_low < high and low < its_high:
                    remedy = f"Keep it off {its_low:.0f} to {its_high:.0f} m."
                    raise Fault(f"stands where {name} does", remedy, "world", *key)
            taken.append((f"'{own_name}'", road, low, high))
        return self

    @model_validator(mode="after")
    def _goals_can_be_met(self) -> Self:
        world, track = self.world, self.world.track
        for index, goal in enumerate(self.goals):
            key = "goals", index
            match goal:
                case kinds.Stop():
                    require_known(goal.station, (each.name for each in world.stations), "station", *key, "station")
                case kinds.Reach() if goal.distance_m > track.length_m and not track.closed:
                    remedy = f"Make it {track.length_m:g} or less."
                    raise Fault("is beyond the end of the track", remedy, *key, "distance_m")
                case kinds.Stand():
                    world.network().require_on(goal.road, goal.from_m, goal.to_m, *key, "road")
                case kinds.SetSwitch():
                    by_hand = (switch.name for switch in world.switches if switch.hand)
                    require_known(goal.switch, by_hand, "hand switch", *key, "switch")
                case kinds.Couple():
                    require_known(goal.cut, (cut.name for cut in world.cuts), "cut", *key, "cut")
                case kinds.BrakeStep() if not self.machine.has_air_brake:
                    raise Fault("the train has no air brake to test", "Name another machine.", *key)
                case kinds.Report() | kinds.Call() if not world.rule_book:
                    raise Fault("there is no signaller without a rule book", 'Add world.rule_book = "harbour".', *key)
                case kinds.StopShort() if not world.obstructions:
                    raise Fault("there is nothing to stop short of", "Add to world.obstructions.", *key)
        return self

    @model_validator(mode="after")
    def _cues_can_be_given(self) -> Self:
        vehicles = sum(len(train.lineup) for train in (self.machine, *(cut.train for cut in self.world.cuts)))
        for index, cue in enumerate(self.cues):
            key, placed = ("cues", index), cue.kind in ("signal", "switch", "obstruction")
            for name in cue.name if placed or cue.kind == "fault" else ():
                known = self.cue_places(cue) if placed else [*TRAIN_FAULTS, NO_FAULT]
                require_known(name, known, cue.kind, *key, "name")
            if isinstance(cue, FaultCue) and cue.vehicle and cue.vehicle[-1] > vehicles:
                raise Fault(f"there are only {vehicles} vehicles", "Name one of them.", *key, "vehicle")
            for moment, place in ((cue, key), (cue.until, (*key, "until"))):
                if moment and (moment.after_goal or 0) > len(self.goals):
                    raise Fault(f"there are only {len(self.goals)} goals", "Count them from 1.", *place, "after_goal")
                if moment and moment.before_m and not placed:
                    raise Fault(f"a {cue.kind} has no place to be before", "Use at_m.", *place, "before_m")
                if (
                    moment
                    and moment.at_m
                    and moment.at_m[-1] > self.world.track.length_m
                    and not self.world.track.closed
                ):
                    remedy = f"Make it {self.world.track.length_m:g} or less."
                    raise Fault("is beyond the end of the track", remedy, *place, "at_m")
        return self

"""A forklift's level."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.faults import NO_FAULT, VISIBLE_DEFECTS, ScheduledFault
from cabtime_core.forklift import Forklift
from cabtime_core.ground import MOST_PATCHES
from cabtime_core.people import MOST_PEDESTRIANS
from cabtime_core.placed import Placed
from cabtime_core.spec import Extent, Fault, NonNegative, Point, Spec, require_known
from cabtime_core.yard import MOST_PROPS, Yard
from cabtime_levels.exercise import MOST_FAULTS, MOST_GOALS, Exercise
from cabtime_levels.forklift.chance import Chance
from cabtime_levels.forklift.exam import Course
from cabtime_levels.forklift.goals import PickUp, Place, YardGoal
from cabtime_levels.forklift.tasks.goals import Inspect, Refuse
from cabtime_levels.forklift.tasks.inspection import CHECKLIST, spots

MOST_CORNERS = 50


class BlindCorner(Spec):
    """The horn must be sounded before the front axle comes within `radius_m`."""

    at_m: Point
    radius_m: Extent = 4.0


class ForkliftLevel(Exercise):
    """`board` is where the score rules stand on a sign, which faces along its heading.

    `course` lays out a skills test, and `chance` says what else the seed decides. Neither is left once it is dealt.
    """

    kind: Literal["forklift"]
    machine: Annotated[Forklift, included(Forklift, "machine")]
    world: Yard
    board: Placed | None = None
    gauges: tuple[Literal["stability", "hydraulics"], ...] = ()  # shown from the start
    faults: Annotated[tuple[ScheduledFault, ...], Field(max_length=MOST_FAULTS)] = ()
    goals: Annotated[tuple[YardGoal, ...], Field(max_length=MOST_GOALS)] = ()
    blind_corners: Annotated[tuple[BlindCorner, ...], Field(max_length=MOST_CORNERS)] = ()
    rain_at_s: NonNegative | None = None
    course: Course | None = None
    chance: Chance | None = None

    @property
    def known_faults(self) -> list[str]:
        return [*self.machine.faults, *(VISIBLE_DEFECTS if self.world.walk_round else ())]

    @property
    def possible_defects(self) -> list[str]:
        """The faults that its inspection could find."""
        defects = dict.fromkeys(CHECKLIST[goal.item].defect for goal in self.goals if isinstance(goal, Inspect))
        return [defect for defect in defects if defect and defect in self.known_faults]

    @model_validator(mode="after")
    def _loads_exist(self) -> Self:
        for index, goal in enumerate(self.goals):
            if isinstance(goal, PickUp | Place | Refuse):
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
            require_known(fault.name, [*self.known_faults, NO_FAULT], "fault", "faults", index, "name")
        return self

    @model_validator(mode="after")
    def _driver_can_get_off(self) -> Self:
        for index, goal in enumerate(self.goals):
            if isinstance(goal, Inspect) and goal.item in spots(self.machine) and not self.world.walk_round:
                raise Fault("is checked on foot", "Set world.walk_round = true.", "goals", index, "item")
        return self

    @model_validator(mode="after")
    def _chance_can_be_dealt(self) -> Self:
        if self.chance:
            self.chance.require_sound(self.world, self.known_faults, len(self.possible_defects))
            self._require_room_for(self.chance)
        return self

    def _require_room_for(self, chance: Chance) -> None:
        """The level must keep to its limits even with a seed that deals all that it can."""
        yard, orders = self.world, chance.orders.count if chance.orders else 0
        for key, count, most in (
            ("goals", len(self.goals) + 2 * orders, MOST_GOALS),
            ("faults", len(self.faults) + chance.defects[1], MOST_FAULTS),
            ("patches", len(yard.patches), MOST_PATCHES),
            ("props", len(yard.props), MOST_PROPS),
            ("pedestrians", len(yard.pedestrians), MOST_PEDESTRIANS),
        ):
            if (total := count + sum(len(getattr(surprise, key, ())) for surprise in chance.surprises)) > most:
                raise Fault(f"could make {total:,} {key}, over the limit of {most:,}", "Use fewer.", "chance")

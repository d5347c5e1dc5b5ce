"""What the forklift's habits are built from."""

import math
import re
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.forklift.demo import ForkliftDemo
from cabtime_levels.forklift.driving.hands import Mistake
from cabtime_levels.forklift.goals import Finish, Gate, PickUp, Place, YardGoal
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.habits import Habit
from cabtime_levels.script import Manoeuvre

Condition: TypeAlias = Callable[[ForkliftLevel], bool]
Controls: TypeAlias = Mapping[str, float]


class Habitual(ForkliftDemo):
    """The demo driver, who makes the mistakes in `always` at every chance, and may be changed in two more ways."""

    always: tuple[Mistake, ...] = ()

    def __call__(self, sample: Sample, progress: Progress) -> Controls:
        controls = super().__call__(sample, progress)
        return {**controls, **self.instead(controls)}

    def instead(self, intended: Controls) -> Controls:
        """The controls that it moves otherwise than the demo would, at this sample."""
        return {}

    def first(self) -> Manoeuvre:
        """What it does before it sets about the level's goals."""
        yield from ()

    def script(self) -> Manoeuvre:
        yield from self.first()
        yield from super().script()

    def slips(self, mistake: Mistake) -> bool:
        return mistake in self.always

    @property
    def goal(self) -> YardGoal | None:
        return None if self.progress.current is None else self.level.goals[self.progress.current]


Driver = TypeVar("Driver", bound=type[Habitual])


class Gallery(list[Habit]):
    """Each method decorates a driver, whose class gives the habit its name. It applies if all the conditions hold."""

    def slip(self, title: str, rule: str, *conditions: Condition) -> Callable[[Driver], Driver]:
        return self._adding(title, rule, False, conditions)

    def danger(self, title: str, rule: str, *conditions: Condition) -> Callable[[Driver], Driver]:
        return self._adding(title, rule, True, conditions)

    def right(self, title: str, *conditions: Condition) -> Callable[[Driver], Driver]:
        return self._adding(title, None, False, conditions)

    def _adding(
        self, title: str, rule: str | None, dangerous: bool, conditions: tuple[Condition, ...]
    ) -> Callable[[Driver], Driver]:
        def applies(level: ForkliftLevel) -> bool:
            return bool(level.goals) and all(condition(level) for condition in conditions)

        def add(driver: Driver) -> Driver:
            name = "_".join(re.findall("[A-Z][a-z]*", driver.__name__)).lower()
            self.append(Habit(name, title, rule, dangerous, driver, applies))
            return driver

        return add


def has(*kinds: str) -> Condition:
    """The level requires a goal of one of these kinds."""
    return lambda level: any(goal.kind in kinds and not goal.optional for goal in level.goals)


travels = has("gate", "place", "finish", "park")
carries = has("place")


def legs(level: ForkliftLevel) -> list[tuple[float, bool]]:
    """How far [m] it is to each goal that has a place, by its `via_m`, and whether a load is carried there."""
    here, is_laden, found = level.world.start.at_m, False, []
    for goal in level.goals:
        if isinstance(goal, PickUp | Gate | Place | Finish) and not goal.optional:
            way = [*goal.via_m, level.world.load(goal.load).at_m if isinstance(goal, PickUp) else goal.at_m]
            found.append((sum(map(math.dist, [here, *way], way)), is_laden))
            here, is_laden = way[-1], isinstance(goal, PickUp) or (is_laden and not isinstance(goal, Place))
    return found


def goes(distance: float, laden: bool = False) -> Condition:
    """The level's goals lie at least that far [m] apart in all, or a load is carried that far."""
    return lambda level: sum(far for far, is_laden in legs(level) if is_laden or not laden) >= distance

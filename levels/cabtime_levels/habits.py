"""Ways of driving with which to try a level and its rubric: each is the demo driver with one vice, or one quirk.

All their runs are synthetic. A vice should be marked by its rule, and a dangerous one should never pass. A driver who
is right in an unusual way should pass with no fault.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from cabtime_levels.script import Driver


class Habit(NamedTuple):
    """`rule` is the one that a vice breaks; a right way of driving has none. Both functions take a dealt level.

    A habit `applies` to a level that gives the chance of it, whatever the level's rubric.
    """

    name: str
    title: str
    rule: str | None
    dangerous: bool
    driver: Callable[[Any], Driver]
    applies: Callable[[Any], bool] = lambda level: True

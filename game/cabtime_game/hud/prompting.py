"""What the prompts of all machines share. Their texts name actions in braces, which become the player's keys."""

from collections.abc import Callable
from typing import TypeAlias

from cabtime_core.sample import Sample

# Names the key, button or lever that does an action.
Labels: TypeAlias = Callable[[str], str]

# Is asked in each frame, with which goals are met, what the driver most needs telling.
Prompts: TypeAlias = Callable[[Sample, tuple[bool, ...], Labels], str]


class Keyed(dict[str, str]):
    """For `format_map`: a placeholder that is not given is an action, and becomes its key."""

    def __init__(self, key: Labels, **given: str) -> None:
        super().__init__(given)
        self._key = key

    def __missing__(self, action: str) -> str:
        return self._key(action)

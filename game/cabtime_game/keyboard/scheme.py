"""What the keyboard schemes of all machines share."""

import math
from collections.abc import Callable
from typing import ClassVar, TypeAlias

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys

DIRECTIONS = {"forward": 1.0, "neutral": 0.0, "reverse": -1.0}
TOGGLES = "parking_brake", "emergency_brake", "seat_belt", "seated"
ANSWERS = "approve", "refuse"

# `Scheme.press`, for controllers to call.
Press: TypeAlias = Callable[[dict[str, float], str], None]


class Scheme:
    """Moves the controls from where they are, so that other devices can move them too."""

    # The key help: actions, and what they do together.
    HELP: ClassVar[list[tuple[tuple[str, ...], str]]]

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._sprung: set[str] = set()

    @property
    def own_help(self) -> list[tuple[tuple[str, ...], str]]:
        """For what only some machines have."""
        return []

    @property
    def note(self) -> str:
        """A mode that the driver should know to be on."""
        return ""

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        for action in DIRECTIONS:
            if self.keys.presses(action):
                self.press(controls, action)
        self.spring(controls, "horn", self.keys.held("horn"), math.inf, math.inf)

    def press(self, controls: dict[str, float], action: str) -> None:
        """One press of a key, or of a controller's button."""
        if action in DIRECTIONS:
            controls["direction"] = DIRECTIONS[action]
        elif action in TOGGLES:
            controls[action] = 1 - controls[action]
        elif action in ANSWERS:
            self.spring(controls, action, 1.0, math.inf, math.inf)

    def take_over(self, controls: dict[str, float]) -> None:
        """Lets the sprung controls return from wherever someone else has left them."""
        self._sprung |= set(controls)

    def spring(self, controls: dict[str, float], name: str, target: float, press: float, release: float) -> None:
        """Moves a sprung control up to `press` toward the target. It returns only if it was a key that moved it."""
        if target:
            self._sprung.add(name)
        if name in self._sprung:
            easing = (target - controls[name]) * controls[name] < 0
            controls[name] = toward(controls[name], target, release if easing else press)
            if not target and not controls[name]:
                self._sprung.remove(name)


def toward(value: float, target: float, most: float) -> float:
    return float(min(max(target, value - most), value + most))

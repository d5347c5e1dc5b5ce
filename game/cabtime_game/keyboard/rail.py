"""A train by keyboard: two keys step through the notches, from full brake by way of coasting to full power."""

from typing import ClassVar

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.scheme import Scheme

POWER_NOTCHES = 4
BRAKE_NOTCHES = 7

# A held key or stick moves on a notch after this time [s].
REPEAT = 0.3


class Notches:
    """Works the power and the brake handle as if they were one."""

    def __init__(self) -> None:
        self._way, self._held_for = 0, 0.0

    def hold(self, controls: dict[str, float], way: int, seconds: float, presses: int = 0) -> None:
        """`way` is 1 toward power and −1 toward brake. `presses` counts those too quick to be seen one by one."""
        self._held_for += seconds
        if presses or way != self._way or self._held_for >= REPEAT:
            self._way, self._held_for = way, 0.0
            if steps := presses or way:
                notch = steps + (-round(controls["brake"] * BRAKE_NOTCHES) or round(controls["power"] * POWER_NOTCHES))
                controls["power"] = min(max(notch / POWER_NOTCHES, 0.0), 1.0)
                controls["brake"] = min(max(-notch / BRAKE_NOTCHES, 0.0), 1.0)


class RailScheme(Scheme):
    """The handles stay where they are left. The emergency brake has its own key, so that it is never hit by chance."""

    HELP: ClassVar = [
        (("forward", "neutral", "reverse"), "Forward, neutral, reverse"),
        (("accelerate",), "Less brake, more power"),
        (("brake",), "Less power, more brake"),
        (("centre",), "Coast"),
        (("emergency_brake",), "Emergency brake"),
    ]

    def __init__(self, keys: Keys) -> None:
        super().__init__(keys)
        self._notches = Notches()

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        super().update(controls, sample, seconds)
        keys = self.keys
        if keys.toggled("emergency_brake"):
            controls["emergency_brake"] = 1 - controls["emergency_brake"]
        presses = keys.presses("accelerate") - keys.presses("brake")
        self._notches.hold(controls, keys.way("accelerate", "brake"), seconds, presses)
        if keys.presses("centre"):
            controls["power"] = controls["brake"] = 0.0

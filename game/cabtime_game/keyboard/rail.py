"""A train by keyboard: two keys step through the notches, from full brake by way of coasting to full power."""

from typing import ClassVar

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.scheme import Scheme

POWER_NOTCHES = 4
BRAKE_NOTCHES = 7

# A held key moves on a notch after this time [s].
REPEAT = 0.3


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
        self._held_for = 0.0

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        super().update(controls, sample, seconds)
        keys = self.keys
        if keys.toggled("emergency_brake"):
            controls["emergency_brake"] = 1 - controls["emergency_brake"]
        steps, way = keys.presses("accelerate") - keys.presses("brake"), keys.way("accelerate", "brake")
        self._held_for = self._held_for + seconds if way and not steps else 0.0
        if self._held_for >= REPEAT:
            steps, self._held_for = way, 0.0
        if keys.presses("centre"):
            controls["power"] = controls["brake"] = 0.0
        elif steps:
            notch = steps + (-round(controls["brake"] * BRAKE_NOTCHES) or round(controls["power"] * POWER_NOTCHES))
            controls["power"] = min(max(notch / POWER_NOTCHES, 0.0), 1.0)
            controls["brake"] = min(max(-notch / BRAKE_NOTCHES, 0.0), 1.0)

"""Presses, from buttons or from axes that stand in for them."""

from cabtime_game.devices.bindings import Binding, is_axis
from cabtime_game.devices.hardware import Device

# An axis is pressed beyond the first share of its travel, and let go short of the second.
PRESSED, LET_GO = 0.55, 0.35

# A press that is held repeats after the first time [s], and then at the second.
REPEAT_AFTER, REPEAT_EVERY = 0.45, 0.25
LONG_PRESS = 0.7  # s


class Switches:
    def __init__(self) -> None:
        # When each switch that is down next repeats; None for one that is up.
        self._due: dict[tuple[Device, str], float | None] = {}

    def presses(self, device: Device, name: str, binding: Binding, now: float, repeats: bool) -> int:
        """How often it was pressed since the frame before. One that is down when first seen has not been pressed."""
        key = device, name
        position = binding.position(device.values.get(binding.input, binding.rest))
        due = self._due.setdefault(key, float("inf") if position > PRESSED else None)
        down = position > (PRESSED if due is None else LET_GO)
        count = int(down and due is None) if is_axis(binding.input) else device.taps.count(binding.input)
        if binding.long:
            ripe = down and due is not None and now >= due
            self._due[key] = None if not down else float("inf") if ripe else due or now + LONG_PRESS
            return int(ripe)
        if not down:
            self._due[key] = None
        elif count:
            self._due[key] = now + REPEAT_AFTER
        elif repeats and due is not None and now >= due:
            self._due[key], count = now + REPEAT_EVERY, 1
        return count

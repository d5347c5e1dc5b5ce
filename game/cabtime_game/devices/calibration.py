"""Binding a control by moving it, and the changes that can then be made to the binding."""

from collections.abc import Sequence

from cabtime_game.devices.actions import ACTIONS, MENU
from cabtime_game.devices.bindings import SHORTEST_TRAVEL, Binding, Layout, is_axis
from cabtime_game.devices.hardware import Device
from cabtime_game.devices.presets import STICK_DEAD_ZONE

# In raw values: the least movement that is meant, what counts as still, and as back where it began.
LEAST_MOVEMENT, STILL, HOME = 0.25, 0.03, 0.15
SETTLING = 1.0  # s


class Capture:
    """Waits for a button, or for an axis that is moved from rest to its end and then let go or left there."""

    def __init__(self) -> None:
        # For each axis: where it began, and the lowest and highest that it has been.
        self._ranges: dict[tuple[Device, str], tuple[float, float, float]] = {}
        self._settled = 0.0, 0.0
        self._begun = False  # The press that asked for a binding is not the answer.
        self.moving: tuple[Device, str] | None = None

    def watch(self, devices: Sequence[Device], now: float) -> tuple[Device, Binding] | None:
        travels = {}
        for device in devices:
            if device.taps and self._begun:
                return device, Binding(input=device.taps[0])
            for axis in device.axes:
                value = device.values[axis]
                start, low, high = self._ranges.get((device, axis), (value, value, value))
                self._ranges[device, axis] = start, min(low, value), max(high, value)
                travels[device, axis] = max(high, value) - min(low, value)
        self._begun = True
        self.moving = (
            max(travels, key=travels.__getitem__) if max(travels.values(), default=0) > LEAST_MOVEMENT else None
        )
        if not self.moving:
            self._settled = float("inf"), now
            return None
        device, axis = self.moving
        if abs((value := device.values[axis]) - self._settled[0]) > STILL:
            self._settled = value, now
        if now - self._settled[1] < SETTLING:
            return None
        return device, _measured(device, axis, value, *self._ranges[device, axis])


def _measured(device: Device, axis: str, last: float, start: float, low: float, high: float) -> Binding:
    # Some pedals read 0 until they first move: one that swept both sides of its start rests where it ended.
    swept = min(start - low, high - start) > LEAST_MOVEMENT and abs(last - start) > HOME
    rest = last if swept else start
    full = low if rest - low > high - rest else high
    binding = Binding(input=axis, rest=round(rest, 3), full=round(full, 3))
    return _with(binding, dead_zone=STICK_DEAD_ZONE) if device.pad and "trigger" not in axis else binding


class Editor:
    """Changes to one action of a layout. Each returns the new layout."""

    def __init__(self, layout: Layout, section: str, name: str) -> None:
        self._layout, self._section, self._name = layout, section, name
        self._bound, self.action = layout.section(section), ACTIONS[section][name]
        self.binding = self._bound.get(name)
        partner = self._bound.get(self.action.partner)
        shares = self.binding and partner and is_axis(partner.input) and partner.input == self.binding.input
        self._sharer = partner if shares else None

    @property
    def combined(self) -> bool:
        """Whether the action has one half of an axis, and its partner the other."""
        return self._sharer is not None

    def bind(self, binding: Binding) -> Layout:
        """Takes the input from any other action. An axis that rests mid-way gives the partner its other half."""
        binding = _with(binding, notches=self.action.notches if is_axis(binding.input) else 0)
        changes: dict[str, Binding | None] = {}
        for name, other in self._bound.items():
            # The menus' buttons may also turn the head, since nobody does both at once.
            if other.input == binding.input and (name in MENU) == (self._name in MENU):
                changes[name] = _with(other, rest=binding.rest) if _opposed(binding, other) else None
        partner = self.action.partner
        # A brake that has a pedal of its own keeps it.
        apart = partner in self._bound and ACTIONS[self._section][partner].control != self.action.control
        if partner and _rests_midway(binding) and not changes.get(partner) and (partner in changes or not apart):
            changes[partner] = self._other_half(binding, min(max(2 * binding.rest - binding.full, -1.0), 1.0))
        return self._changed(changes | {self._name: binding})

    def clear(self) -> Layout:
        return self._changed({self._name: None})

    def invert(self) -> Layout:
        assert self.binding
        if self._sharer:
            mine, theirs = _with(self.binding, full=self._sharer.full), _with(self._sharer, full=self.binding.full)
            return self._changed({self._name: mine, self.action.partner: theirs})
        return self._changed({self._name: _with(self.binding, rest=self.binding.full, full=self.binding.rest)})

    def combine(self, together: bool) -> Layout:
        """Splits the axis at its middle between the action and its partner, or gives the action all of it."""
        assert self.binding
        if self._sharer and not together:
            return self._changed({self._name: _with(self.binding, rest=self._sharer.full), self.action.partner: None})
        if self._sharer or not together or abs(self.binding.full - self.binding.rest) < 2 * SHORTEST_TRAVEL:
            return self._layout
        half = _with(self.binding, rest=(self.binding.rest + self.binding.full) / 2)
        return self._changed({self._name: half, self.action.partner: self._other_half(half, self.binding.rest)})

    def adjust(self, **values: float) -> Layout:
        """Both halves of an axis have one dead zone and one curve, but their own notches."""
        assert self.binding
        changes: dict[str, Binding | None] = {self._name: _with(self.binding, **values)}
        if self._sharer and "notches" not in values:
            changes[self.action.partner] = _with(self._sharer, **values)
        return self._changed(changes)

    def _other_half(self, binding: Binding, full: float) -> Binding:
        return _with(binding, full=full, notches=ACTIONS[self._section][self.action.partner].notches)

    def _changed(self, changes: dict[str, Binding | None]) -> Layout:
        bound = {name: binding for name, binding in (self._bound | changes).items() if binding}
        return self._layout.model_copy(update={self._section: bound})


def _rests_midway(binding: Binding) -> bool:
    """A gamepad's trigger rests at 0 too, but has no other half."""
    return is_axis(binding.input) and "trigger" not in binding.input and abs(binding.rest) < 1 - 2 * LEAST_MOVEMENT


def _opposed(binding: Binding, other: Binding) -> bool:
    """Whether the other has the other half of the axis."""
    beyond = (other.full - binding.rest) * (1 if binding.full < binding.rest else -1)
    return _rests_midway(binding) and abs(other.rest - binding.rest) < HOME and beyond > LEAST_MOVEMENT


def _with(binding: Binding, **values: float) -> Binding:
    return binding.model_copy(update=values)

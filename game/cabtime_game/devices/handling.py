"""How devices work a machine's controls over one run, without fighting the keyboard or each other.

Whatever moved last has a control. So a lever left in power does nothing at the start of a run until it is moved.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cabtime_game.devices.actions import ACTIONS, Action
from cabtime_game.devices.bindings import Binding, Layout, is_axis
from cabtime_game.devices.hardware import Device
from cabtime_game.keyboard.rail import BUTTONS
from cabtime_game.keyboard.scheme import ANSWERS, Press, toward

# An axis takes its control once its raw value has moved this far, which is more than a worn one trembles.
TAKE_OVER = 0.04

# A button in place of a pedal or a lever moves it by this share of its travel a second, so that a tap is gentle.
BUTTON_RATE = 2.0

# These return by themselves, which is no sign of the keyboard.
SELF_MOVING = *ANSWERS, *BUTTONS, "couple", "gaze_yaw_rad", "gaze_pitch_rad"

# After an unplugging. A forklift is held by its parking brake, since nothing would let go of its pedal.
SAFE = {
    "forklift": {"parking_brake": 1.0, "direction": 0.0},
    "rail": {"brake": 1.0},
}
KEPT = {"steer", "independent_brake", "dynamic_brake"}


class Handling:
    def __init__(self, kind: str, controls: dict[str, float], press: Press) -> None:
        self.controls, self._kind, self._press = controls, kind, press
        self.used: set[Device] = set()
        self._left_as = dict(controls)
        self._holders: dict[str, Device] = {}
        self._anchors: dict[tuple[Device, str, str], float] = {}
        self._positions: dict[tuple[Device, str], float] = {}
        self._held_over: set[tuple[Device, str]] = set()
        self._bound = {action.control for action in ACTIONS[kind].values()}

    def keyboard_moved(self) -> bool:
        """Whether anything else has moved a control since `update`. It then keeps that control."""
        return any(name not in SELF_MOVING for name in self._give_up_moved(self._left_as))

    def resume(self, devices: Iterable[Device]) -> None:
        """The button that closed a menu is not meant for the machine: it counts again once it has been let go."""
        self._held_over = {(device, name) for device in devices for name in device.taps}

    def update(self, layouts: Mapping[Device, Layout], presses: Iterable[tuple[Device, str]], seconds: float) -> None:
        for device, layout in layouts.items():
            for control, ways in self._ways(layout).items():
                self._follow(device, control, ways, seconds)
        for device, action in presses:
            before = dict(self.controls)
            self._press(self.controls, action)
            self._give_up_moved(before)
            self.used.add(device)
        self._held_over = {(device, name) for device, name in self._held_over if device.values[name]}
        self._left_as = dict(self.controls)

    def make_safe(self) -> None:
        """Everything but the steering and a train's other brakes is let go, and the brakes go on."""
        for name in (self._bound | self._holders.keys()) & self.controls.keys() - KEPT:
            self.controls[name] = 0.0
        self.controls |= SAFE[self._kind]
        self._holders.clear()
        self._anchors.clear()
        self._positions.clear()
        self._left_as = dict(self.controls)

    def _ways(self, layout: Layout) -> dict[str, list[tuple[str, int, Binding]]]:
        """For each control that this machine has, the bindings that move it, with their names and signs."""
        actions = ACTIONS[self._kind]
        bound = [(name, actions[name], binding) for name, binding in layout.section(self._kind).items()]
        bound += [(name, Action(name, name), binding) for name, binding in layout.controls.items()]
        ways = defaultdict(list)
        for name, action, binding in bound:
            if action.control in self.controls:
                ways[action.control].append((name, action.sign, binding))
        return ways

    def _follow(self, device: Device, control: str, ways: list[tuple[str, int, Binding]], seconds: float) -> None:
        value = 0.0
        for name, sign, binding in ways:
            raw = binding.rest if (device, binding.input) in self._held_over else device.raw(binding)
            if abs(raw - self._anchors.setdefault((device, control, name), raw)) > TAKE_OVER:
                self._anchors[device, control, name], self._holders[control] = raw, device
                self.used.add(device)
            former = self._positions.get((device, name), 0.0)
            position = binding.position(raw, former)
            if position and not is_axis(binding.input) and control in self._bound - {"horn"}:
                position = toward(former, position, BUTTON_RATE * seconds)
            self._positions[device, name] = position
            value += sign * position
        if self._holders.get(control) is device:
            self.controls[control] = value

    def _give_up_moved(self, before: Mapping[str, float]) -> list[str]:
        moved = [name for name, value in before.items() if self.controls[name] != value]
        for name in moved:
            self._holders.pop(name, None)
        return moved

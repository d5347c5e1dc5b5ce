"""Wheels, pedals, joysticks, levers and gamepads: any number at once, plugged and unplugged at any time."""

import time
from typing import cast

from cabtime_core.errors import CabtimeError
from cabtime_core.language import _
from cabtime_game.devices.actions import ACTIONS, MENU, POSTURES, Signal
from cabtime_game.devices.bindings import Bindings, Layout
from cabtime_game.devices.feel import Feel
from cabtime_game.devices.handling import Handling
from cabtime_game.devices.hardware import Device, Hardware
from cabtime_game.devices.presets import UNKNOWN
from cabtime_game.devices.switches import Switches
from cabtime_game.gaze import DOWN_AT_THE_FORKS, GLANCE, UP_THE_MAST
from cabtime_game.keyboard.fittings import BY_ACTION
from cabtime_game.keyboard.scheme import Press
from cabtime_game.moment import Moment

__all__ = ["Bindings", "Devices", "Signal", "report"]

# A device is in the player's hands once an axis has moved this far.
STIRRED = 0.2

_STANDS_IN = {
    "accelerate": "power_lever",
    "brake": "brake_lever",
    **dict.fromkeys(("independent_on", "independent_off"), "independent_lever"),
    **dict.fromkeys(("dynamic_on", "dynamic_off"), "dynamic_lever"),
}
_REPEATING = {"up", "down", "left", "right", "panel_up", "panel_down", *_STANDS_IN}


class Devices:
    """`problem` says why no device can be used, if so.

    `gaze` is how far they turn the head while they are held, and `looks` are the frame's presses for `Gaze.press`.
    """

    def __init__(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.gaze = 0.0, 0.0
        self.looks: list[str] = []
        self.problem: str | None = None
        self._hardware: Hardware | None = None
        try:
            self._hardware = Hardware()
        except CabtimeError as error:
            self.problem = str(error)
        self._switches, self._feel = Switches(), Feel()
        self._handling: Handling | None = None
        self._presses: list[tuple[Device, str, str]] = []
        self._still: dict[Device, dict[str, float]] = {}
        # The devices that have been used since the keyboard was, the latest first.
        self.in_hand: list[Device] = []
        self._muted = self._lost = self._driving = self._was_driving = False

    @property
    def plugged(self) -> list[Device]:
        return list(self._hardware.devices.values()) if self._hardware else []

    def layout(self, device: Device) -> Layout:
        return self.bindings.layouts.get(device.name, device.preset.layout)

    def poll(self) -> list[Signal]:
        """Call it once a frame. The menus' signals come only while nobody is driving, as their buttons then drive."""
        gone = self._hardware.poll() if self._hardware else []
        self._was_driving, self._driving = self._driving, False
        lost = any(device in self.in_hand or (self._handling and device in self._handling.used) for device in gone)
        self._lost |= lost
        for device in gone:
            self._still.pop(device, None)
        self.in_hand = [device for device in self.in_hand if device not in gone]
        self._presses = []
        for device in self.plugged:
            self._notice(device)
        left, up = self._look("look_left", "look_right"), self._look("look_up", "look_down")
        self.gaze = left * GLANCE, max(up * UP_THE_MAST, DOWN_AT_THE_FORKS)
        self.looks = self._looks() if self._was_driving else []
        muted, self._muted = self._muted, False
        signals = [
            cast(Signal, action)
            for _device, section, action in self._presses
            if section == "game" and not muted and action not in POSTURES
            if action == "pause" or self._was_driving != (action in MENU)
        ]
        return ["unplugged"] if lost else signals

    def mute(self) -> None:
        """Keeps the next poll from working the menus, while a control is being bound."""
        self._muted = True

    def steer(self, kind: str, controls: dict[str, float], seconds: float, press: Press) -> None:
        """Moves `controls`, which must be the same dictionary throughout a run."""
        if not self._handling or self._handling.controls is not controls:
            self._handling, self._lost = Handling(kind, controls, press), False
        if self._handling.keyboard_moved():
            self.in_hand.clear()
        if self._lost:
            self._handling.make_safe()
        if not self._was_driving:
            self._handling.resume(self.plugged)
        presses = [(device, action) for device, section, action in self._presses if section == kind]
        layouts = {device: self.layout(device) for device in self.plugged}
        self._handling.update(layouts, presses if self._was_driving and not self._lost else [], seconds)
        self._driving, self._lost, self._presses = True, False, []

    def label(self, kind: str, action: str) -> str | None:
        """What does that on the devices in the player's hands; None if they are on the keyboard."""
        # A wheel and a joystick make one set: the one not yet touched is asked too.
        for device in (*self.in_hand, *self.plugged) if self.in_hand else ():
            layout = self.layout(device)
            bound = layout.game | layout.controls | layout.section(kind)
            if binding := bound.get(action) or bound.get(_STANDS_IN.get(action, "")):
                return device.label(binding)
        if kind == "rail" and action in BY_ACTION and (stick := self.label(kind, "panel_more")):
            return _("the switch panel ({stick})").format(stick=stick)
        return None

    def feel(self, moment: Moment) -> None:
        if not (self._handling and self._handling.used):
            return
        touch, force, rumble = self._feel.of(moment), self.bindings.steering_force, self.bindings.rumble
        for device in self.plugged:
            if device in self._handling.used:
                device.forces.rumble(touch.heavy_rumble * rumble, touch.light_rumble * rumble)
                if force and touch.damper and (wheel := self.layout(device).forklift.get("steer_left")):
                    device.forces.steer(touch.spring * force, touch.damper * force, wheel.rest)

    def rest(self) -> None:
        """Driving has stopped: so do the forces, and the very next press works the menus."""
        self._feel, self._driving = Feel(), False
        for device in self.plugged:
            device.forces.rest()

    def close(self) -> None:
        hardware, self._hardware = self._hardware, None
        if hardware:
            hardware.close()

    def _notice(self, device: Device) -> None:
        still = self._still.setdefault(device, device.values)
        if device.taps or any(abs(device.values[axis] - still[axis]) > STIRRED for axis in device.axes):
            self._still[device] = device.values
            self.in_hand = [device, *(other for other in self.in_hand if other is not device)]
        layout, now = self.layout(device), time.monotonic()
        for section, actions in ACTIONS.items():
            for name, binding in layout.section(section).items():
                if not actions[name].control or (binding.long and name in POSTURES):
                    count = self._switches.presses(device, f"{section} {name}", binding, now, name in _REPEATING)
                    self._presses += [(device, section, name)] * count

    def _looks(self) -> list[str]:
        glances = [
            name
            for device in self.plugged
            for tap in device.taps
            for name in ("look_left", "look_right")
            if (binding := self.layout(device).game.get(name)) and binding.input == tap
        ]
        return glances + [action for _device, _section, action in self._presses if action in POSTURES]

    def _look(self, positive: str, negative: str) -> float:
        turn = 0.0
        for device in self.plugged:
            for name, sign in ((positive, 1), (negative, -1)):
                if (binding := self.layout(device).game.get(name)) and not binding.long:
                    turn += sign * binding.position(device.raw(binding))
        return min(max(turn, -1.0), 1.0)


def report() -> str:
    devices = Devices(Bindings())
    lines = []
    for device in devices.plugged:
        notes = ["no preset" if device.preset is UNKNOWN else "preset"]
        notes += ["steering force"] * device.forces.can_steer + ["rumble"] * device.forces.can_rumble
        lines.append(f"{device.name} ({', '.join(notes)})")
    devices.close()
    return devices.problem or "; ".join(lines) or "No wheel, joystick or gamepad is plugged in."

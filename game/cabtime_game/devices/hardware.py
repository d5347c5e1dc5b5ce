"""The devices that are plugged in, through SDL."""

import ctypes
import itertools
import warnings
from typing import Any

from cabtime_core.errors import CabtimeError
from cabtime_core.language import _
from cabtime_game.devices.bindings import PAD_AXES, PAD_BUTTONS, Binding, is_axis
from cabtime_game.devices.forces import Forces
from cabtime_game.devices.presets import BY_PRODUCT, GAMEPAD, UNKNOWN

AXIS_RANGE = 32767
HAT_BITS = {"up": 1, "right": 2, "down": 4, "left": 8}


class Device:
    """`values` are raw: −1 to 1 for an axis, 0 or 1 for a button. `taps` are the buttons pressed since the frame
    before, even if they are up again."""

    def __init__(self, sdl: Any, joystick: Any, index: int, taken: set[str]) -> None:
        self._sdl, self._joystick = sdl, joystick
        title = (sdl.SDL_JoystickName(joystick) or b"").decode(errors="replace").strip() or "Controller"
        twins = itertools.chain([title], (f"{title} ({number})" for number in itertools.count(2)))
        self.name = next(name for name in twins if name not in taken)
        known = BY_PRODUCT.get((sdl.SDL_JoystickGetVendor(joystick), sdl.SDL_JoystickGetProduct(joystick)))
        # SDL also has gamepad mappings for some wheels and sticks, which hide most of their axes.
        padlike = sdl.SDL_JoystickGetType(joystick) == sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        self.pad = (not known and padlike and sdl.SDL_GameControllerOpen(index)) or None
        self.preset = known or (GAMEPAD if self.pad else UNKNOWN)
        self.forces = Forces(sdl, joystick)
        self.taps: list[str] = []
        self.values = self._read_all()
        self.axes = [name for name in self.values if is_axis(name)]

    def refresh(self) -> None:
        self.values = self._read_all()

    def raw(self, binding: Binding) -> float:
        """An input that this device lacks is at rest."""
        return 1.0 if binding.input in self.taps else self.values.get(binding.input, binding.rest)

    def label(self, binding: Binding) -> str:
        names, sign = self.preset.names, "+" if binding.full > binding.rest else "-"
        plain = binding.input.capitalize() + (f" {sign}".replace("-", "−") if is_axis(binding.input) else "")
        name = names.get(binding.input + sign) or names.get(binding.input) or plain
        return _("{button}, held").format(button=name) if binding.long else name

    def close(self) -> None:
        self.forces.close()
        if self.pad:
            self._sdl.SDL_GameControllerClose(self.pad)
        self._sdl.SDL_JoystickClose(self._joystick)

    def _read_all(self) -> dict[str, float]:
        sdl, stick = self._sdl, self._joystick
        if self.pad:
            axes = {name: sdl.SDL_GameControllerGetAxis(self.pad, at) for at, name in enumerate(PAD_AXES)}
            buttons = {name: sdl.SDL_GameControllerGetButton(self.pad, at) for at, name in enumerate(PAD_BUTTONS)}
        else:
            axes = {f"axis {at}": sdl.SDL_JoystickGetAxis(stick, at) for at in range(sdl.SDL_JoystickNumAxes(stick))}
            count = sdl.SDL_JoystickNumButtons(stick)
            buttons = {f"button {at}": sdl.SDL_JoystickGetButton(stick, at) for at in range(count)}
            for hat in range(sdl.SDL_JoystickNumHats(stick)):
                bits = sdl.SDL_JoystickGetHat(stick, hat)
                buttons |= {f"hat {hat} {way}": int(bits & bit > 0) for way, bit in HAT_BITS.items()}
        return {name: max(value / AXIS_RANGE, -1.0) for name, value in axes.items()} | buttons


class Hardware:
    """Raises CabtimeError if SDL cannot be had."""

    def __init__(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # It announces which binaries it uses.
                import sdl2
        except (ImportError, RuntimeError, OSError):
            raise CabtimeError("SDL is missing. Install PySDL2 and pysdl2-dll with pip.") from None
        self._sdl: Any = sdl2
        # The window is not SDL's, so to SDL the game is always in the background. Nor is Ctrl+C SDL's to catch.
        sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        # On Windows, plugging and some pads come as a window's messages, and SDL has no loop here to take them.
        sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_THREAD, b"1")
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
            raise CabtimeError(f"SDL could not start ({sdl2.SDL_GetError().decode(errors='replace')}).")
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_HAPTIC)  # Without it there are only no forces.
        self.devices: dict[int, Device] = {}
        self._hats: dict[tuple[int, int], int] = {}
        self._event = sdl2.SDL_Event()
        self._open_new()

    def poll(self) -> list[Device]:
        """Reads every device. Returns those that have been unplugged."""
        sdl, event, gone = self._sdl, self._event, []
        for device in self.devices.values():
            device.taps.clear()
        while sdl.SDL_PollEvent(ctypes.byref(event)):
            if event.type == sdl.SDL_JOYDEVICEADDED:
                self._open_new()
            elif event.type == sdl.SDL_JOYDEVICEREMOVED and event.jdevice.which in self.devices:
                gone.append(self.devices.pop(event.jdevice.which))
                gone[-1].close()
            else:
                self._note_taps(event)
        for device in self.devices.values():
            device.refresh()
        return gone

    def close(self) -> None:
        while self.devices:
            self.devices.popitem()[1].close()
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER | self._sdl.SDL_INIT_HAPTIC)

    def _open_new(self) -> None:
        sdl = self._sdl
        for index in range(sdl.SDL_NumJoysticks()):
            instance = sdl.SDL_JoystickGetDeviceInstanceID(index)
            if instance not in self.devices and (joystick := sdl.SDL_JoystickOpen(index)):
                self.devices[instance] = Device(sdl, joystick, index, {device.name for device in self.devices.values()})

    def _note_taps(self, event: Any) -> None:
        sdl, names = self._sdl, []
        if event.type == sdl.SDL_CONTROLLERBUTTONDOWN:
            names = list(PAD_BUTTONS[event.cbutton.button :][:1])
        elif event.type == sdl.SDL_JOYBUTTONDOWN:
            names = [f"button {event.jbutton.button}"]
        elif event.type == sdl.SDL_JOYHATMOTION:
            hat = event.jhat.which, event.jhat.hat
            fresh, self._hats[hat] = event.jhat.value & ~self._hats.get(hat, 0), event.jhat.value
            names = [f"hat {hat[1]} {way}" for way, bit in HAT_BITS.items() if fresh & bit]
        # All three kinds of event name their device in the same place. A gamepad sends two kinds, and has one.
        if names and (device := self.devices.get(event.jbutton.which)):
            device.taps += [name for name in names if name in device.values]

"""SDL's virtual devices, dressed as real ones. They exist only in the process that attaches them."""

import ctypes
import sys
import warnings

with warnings.catch_warnings(action="ignore"):
    import sdl2

# Name, SDL's type, USB vendor and product, raw value of each axis at rest, buttons, hats.
MODELS = {
    "wheel": ("G29 Driving Force Racing Wheel", sdl2.SDL_JOYSTICK_TYPE_WHEEL, 0x046D, 0xC24F, (0, 1, 1, 1), 25, 1),
    "stick": ("Extreme 3D Pro", sdl2.SDL_JOYSTICK_TYPE_FLIGHT_STICK, 0x046D, 0xC215, (0, 0, 0, 0), 12, 1),
    "lever": ("Desk lever", sdl2.SDL_JOYSTICK_TYPE_THROTTLE, 0x1209, 0x0001, (0, 1), 4, 0),
    "pad": ("Gamepad", sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 0x1209, 0x0002, (0, 0, 0, 0, -1, -1), 15, 0),
}
THROTTLE, BRAKE = (2, 3) if sys.platform == "linux" else (1, 2)
CROSS, CIRCLE, RIGHT_PADDLE = 0, 2, 4

_Rumble = dict(sdl2.SDL_VirtualJoystickDesc._fields_)["Rumble"]


class Virtual:
    def __init__(self, model):
        name, kind, vendor, product, rests, buttons, hats = MODELS[model]
        self.rumbles = []
        self._rumble = _Rumble(lambda _, heavy, light: self.rumbles.append((heavy, light)) or 0)
        description = sdl2.SDL_VirtualJoystickDesc(1, kind, len(rests), buttons, hats, vendor, product)
        description.name, description.Rumble = name.encode(), self._rumble
        self._joystick = sdl2.SDL_JoystickOpen(sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(description)))
        assert self._joystick, sdl2.SDL_GetError()
        for axis, rest in enumerate(rests):
            self.move(axis, rest)

    def move(self, axis, raw):
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(raw * 32767))
        sdl2.SDL_JoystickUpdate()

    def button(self, number, down):
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, number, down)
        sdl2.SDL_JoystickUpdate()

    def tap(self, number):
        """Down and up again between two frames."""
        self.button(number, True)
        self.button(number, False)

    def hat(self, bits):
        sdl2.SDL_JoystickSetVirtualHat(self._joystick, 0, bits)
        sdl2.SDL_JoystickUpdate()

    def unplug(self):
        instances = [sdl2.SDL_JoystickGetDeviceInstanceID(index) for index in range(sdl2.SDL_NumJoysticks())]
        sdl2.SDL_JoystickDetachVirtual(instances.index(sdl2.SDL_JoystickInstanceID(self._joystick)))
        sdl2.SDL_JoystickClose(self._joystick)

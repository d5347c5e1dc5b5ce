"""A device's motors. Every effect runs out by itself, so none is left on if the game hangs or dies."""

import ctypes
import time
from typing import Any

LASTS_MS = 600
# Each change is a message over USB, which may block: they are sent no more often than this [s].
UPDATE_EVERY = 0.04
RENEW_EVERY = 0.25

FULL_RUMBLE = 0xFFFF
FULL_CONDITION = 0x7FFF


class Forces:
    """Does nothing where the device lacks the motors."""

    def __init__(self, sdl: Any, joystick: Any) -> None:
        self._sdl, self._joystick = sdl, joystick
        self._haptic = sdl.SDL_JoystickIsHaptic(joystick) == 1 and sdl.SDL_HapticOpenFromJoystick(joystick)
        self._effects: dict[int, tuple[int, Any]] = {}
        self._rumbling = 0, 0
        self._rumbled_at = self._steered_at = self._renewed_at = 0.0
        for kind in (sdl.SDL_HAPTIC_SPRING, sdl.SDL_HAPTIC_DAMPER):
            if self._haptic and sdl.SDL_HapticQuery(self._haptic) & kind:
                effect = sdl.SDL_HapticEffect(type=kind)
                effect.condition.direction.type, effect.condition.length = sdl.SDL_HAPTIC_STEERING_AXIS, LASTS_MS
                effect.condition.right_sat[0] = effect.condition.left_sat[0] = 0xFFFF
                if (number := sdl.SDL_HapticNewEffect(self._haptic, ctypes.byref(effect))) >= 0:
                    self._effects[kind] = number, effect

    @property
    def can_steer(self) -> bool:
        return bool(self._effects)

    @property
    def can_rumble(self) -> bool:
        return bool(self._sdl.SDL_JoystickHasRumble(self._joystick))

    def steer(self, spring: float, damper: float, centre: float) -> None:
        """Strengths from 0 to 1, and the raw position to pull toward. The wheel works out the force by itself, many
        times a frame, so a slow frame cannot set it swinging."""
        if not self._effects or time.monotonic() - self._steered_at < UPDATE_EVERY:
            return
        sdl, self._steered_at = self._sdl, time.monotonic()
        if renew := self._steered_at - self._renewed_at > RENEW_EVERY:
            self._renewed_at = self._steered_at
        for kind, (number, effect) in self._effects.items():
            springy, condition = kind == sdl.SDL_HAPTIC_SPRING, effect.condition
            strength = round((spring if springy else damper) * FULL_CONDITION)
            condition.right_coeff[0] = condition.left_coeff[0] = strength
            condition.center[0] = round(centre * FULL_CONDITION) if springy else 0
            sdl.SDL_HapticUpdateEffect(self._haptic, number, ctypes.byref(effect))
            if renew:
                sdl.SDL_HapticRunEffect(self._haptic, number, 1)

    def rumble(self, heavy: float, light: float) -> None:
        levels, now = (round(heavy * FULL_RUMBLE), round(light * FULL_RUMBLE)), time.monotonic()
        knocked = levels[0] > 2 * self._rumbling[0]
        if any(levels + self._rumbling) and (knocked or now - self._rumbled_at >= UPDATE_EVERY):
            self._rumbling, self._rumbled_at = levels, now
            self._sdl.SDL_JoystickRumble(self._joystick, *levels, LASTS_MS)

    def rest(self) -> None:
        if any(self._rumbling):
            self._sdl.SDL_JoystickRumble(self._joystick, 0, 0, 0)
        if self._steered_at:
            self._sdl.SDL_HapticStopAll(self._haptic)
        self._rumbling = 0, 0
        self._rumbled_at = self._steered_at = self._renewed_at = 0.0

    def close(self) -> None:
        self.rest()
        if self._haptic:
            self._sdl.SDL_HapticClose(self._haptic)

"""The connection to the OpenXR runtime, and its headset."""

import ctypes
import sys
import time
from contextlib import suppress
from typing import Any, Self

import xr

from cabtime_game.headset.availability import HeadsetError

OPENGL, EGL, PRESENCE = "XR_KHR_opengl_enable", "XR_MNDX_egl_enable", "XR_EXT_user_presence"
CLOCK = "XR_KHR_win32_convert_performance_counter_time" if sys.platform == "win32" else "XR_KHR_convert_timespec_time"

NANOSECOND = 1e-9

_NO_RUNTIME = (
    "There is no OpenXR runtime. Install your headset's software (SteamVR, Meta Quest Link, or on Linux Monado or "
    "WiVRn), and make it the active OpenXR runtime in its settings."
)
_NOT_RUNNING = (
    "The OpenXR runtime does not answer. Start it (SteamVR, Meta Quest Link or monado-service), and try again."
)
_NO_HEADSET = "The OpenXR runtime finds no headset. Plug it in, switch it on, and try again."
_NO_OPENGL = "This OpenXR runtime does not work with OpenGL. Make SteamVR the active OpenXR runtime instead."


class Runtime:
    def __init__(self) -> None:
        try:
            offered = {extension.extension_name.decode() for extension in xr.enumerate_instance_extension_properties()}
        except xr.XrException:
            raise HeadsetError(_NO_RUNTIME) from None
        if OPENGL not in offered:
            raise HeadsetError(_NO_OPENGL)
        self.extensions = [name for name in (OPENGL, EGL, PRESENCE, CLOCK) if name in offered]
        application = xr.ApplicationInfo("Cabtime", engine_name="Panda3D", api_version=xr.Version(1, 0, 0))
        try:
            self.instance = xr.create_instance(
                xr.InstanceCreateInfo(application_info=application, enabled_extension_names=self.extensions)
            )
        except xr.XrException:
            raise HeadsetError(_NOT_RUNNING) from None
        try:
            self.system = xr.get_system(self.instance)
        except xr.XrException:
            self.close()
            raise HeadsetError(_NO_HEADSET) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def description(self) -> str:
        headset = xr.get_system_properties(self.instance, self.system).system_name.decode(errors="replace")
        return f"{headset}, through {xr.get_instance_properties(self.instance).runtime_name.decode(errors='replace')}"

    def path(self, name: str) -> Any:
        return xr.string_to_path(self.instance, name)

    def function(self, name: str, prototype: Any) -> Any:
        """An extension's function. pyopenxr's own wrappers of these are not all sound."""
        return ctypes.cast(xr.get_instance_proc_addr(self.instance, name), prototype)

    def seconds_until(self, moment: int) -> float | None:
        """From now to a time on the runtime's clock, if the runtime can say."""
        if CLOCK not in self.extensions:
            return None
        if sys.platform == "win32":
            name, now = "xrConvertWin32PerformanceCounterToTimeKHR", ctypes.c_int64()
            ctypes.windll.kernel32.QueryPerformanceCounter(ctypes.byref(now))
        else:
            name, now = "xrConvertTimespecTimeToTimeKHR", (ctypes.c_long * 2)(*divmod(time.monotonic_ns(), 10**9))
        converted = ctypes.c_int64()
        convert = self.function(name, ctypes.CFUNCTYPE(ctypes.c_int, xr.Instance, ctypes.c_void_p, ctypes.c_void_p))
        failed = convert(self.instance, ctypes.byref(now), ctypes.byref(converted))
        return None if failed else (moment - converted.value) * NANOSECOND

    def close(self) -> None:
        """Also destroys the session and everything else made from this runtime."""
        with suppress(xr.XrException):
            xr.destroy_instance(self.instance)

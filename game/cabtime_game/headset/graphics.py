"""Hands Panda3D's OpenGL context to the runtime, by WGL, GLX or EGL, and copies pictures within it."""

import ctypes
import sys
from contextlib import suppress
from typing import Any

import xr

from cabtime_game.headset.availability import HeadsetError
from cabtime_game.headset.runtime import EGL, Runtime

GL_TEXTURE_2D, GL_SRGB8_ALPHA8 = 0x0DE1, 0x8C43
GLX_VISUAL_ID, GLX_SCREEN, GLX_FBCONFIG_ID, EGL_CONFIG_ID, EGL_NONE = 0x800B, 0x800C, 0x8013, 0x3028, 0x3038

_Pointer = ctypes.c_void_p
_COPY_IMAGE = ctypes.CFUNCTYPE(None, *[ctypes.c_uint] * 15)


def has_current_context() -> bool:
    if sys.platform == "win32":
        return bool(_returning_pointer(ctypes.CDLL("opengl32"), "wglGetCurrentContext")())
    for library, function in (("libGL.so.1", "glXGetCurrentContext"), ("libEGL.so.1", "eglGetCurrentContext")):
        with suppress(OSError):
            if _returning_pointer(ctypes.CDLL(library), function)():
                return True
    return False


class Context:
    """The context that is current on this thread. `binding` describes it to the runtime."""

    def __init__(self, runtime: Runtime) -> None:
        # The runtime refuses a session to a program that has not asked for these.
        requirements = runtime.function("xrGetOpenGLGraphicsRequirementsKHR", xr.PFN_xrGetOpenGLGraphicsRequirementsKHR)
        requirements(runtime.instance, runtime.system, ctypes.byref(xr.GraphicsRequirementsOpenGLKHR()))
        self.binding, find = _wgl() if sys.platform == "win32" else _glx() or _egl(runtime)
        if not (address := find(b"glCopyImageSubData")):
            raise HeadsetError("A headset needs OpenGL 4.3. Update the graphics driver.")
        self._copy_image = _COPY_IMAGE(address)

    def copy(self, source: int, target: int, size: tuple[int, int]) -> None:
        """Bit for bit: the picture is already encoded for display, which is what an sRGB target holds."""
        self._copy_image(source, GL_TEXTURE_2D, 0, 0, 0, 0, target, GL_TEXTURE_2D, 0, 0, 0, 0, *size, 1)


def _returning_pointer(library: ctypes.CDLL, name: str) -> Any:
    function = library[name]
    function.restype = _Pointer
    return function


def _described(kind: Any, **handles: int | None) -> Any:
    """A binding with these handles written straight in, whatever pointer types pyopenxr gave its fields."""
    binding = kind()
    for field, handle in handles.items():
        _Pointer.from_buffer(binding, getattr(kind, field).offset).value = handle
    return binding


def _wgl() -> tuple[Any, Any]:
    library = ctypes.CDLL("opengl32")
    device, context = (_returning_pointer(library, name)() for name in ("wglGetCurrentDC", "wglGetCurrentContext"))
    binding = _described(xr.GraphicsBindingOpenGLWin32KHR, h_dc=device, h_glrc=context)
    return binding, _returning_pointer(library, "wglGetProcAddress")


def _glx() -> tuple[Any, Any] | None:
    library = ctypes.CDLL("libGL.so.1")
    context, display, drawable = (
        _Pointer(_returning_pointer(library, f"glXGetCurrent{what}")()) for what in ("Context", "Display", "Drawable")
    )
    if not context:
        return None
    config_id, screen, visual, count = (ctypes.c_int() for _ in range(4))
    library.glXQueryContext(display, context, GLX_FBCONFIG_ID, ctypes.byref(config_id))
    library.glXQueryContext(display, context, GLX_SCREEN, ctypes.byref(screen))
    wanted = (ctypes.c_int * 3)(GLX_FBCONFIG_ID, config_id, 0)
    configs = _returning_pointer(library, "glXChooseFBConfig")(display, screen, wanted, ctypes.byref(count))
    config = _Pointer.from_address(configs)
    library.glXGetFBConfigAttrib(display, config, GLX_VISUAL_ID, ctypes.byref(visual))
    handles = {"x_display": display, "glx_fbconfig": config, "glx_drawable": drawable, "glx_context": context}
    binding = _described(xr.GraphicsBindingOpenGLXlibKHR, **{field: handle.value for field, handle in handles.items()})
    binding.visualid = visual.value
    return binding, _returning_pointer(library, "glXGetProcAddress")


def _egl(runtime: Runtime) -> tuple[Any, Any]:
    if EGL not in runtime.extensions:
        raise HeadsetError("This OpenXR runtime needs an X display. Start Cabtime on X11, or under XWayland.")
    library = ctypes.CDLL("libEGL.so.1")
    context, display = (
        _Pointer(_returning_pointer(library, f"eglGetCurrent{what}")()) for what in ("Context", "Display")
    )
    config_id, count, config = ctypes.c_int(), ctypes.c_int(), _Pointer()
    library.eglQueryContext(display, context, EGL_CONFIG_ID, ctypes.byref(config_id))
    wanted = (ctypes.c_int * 3)(EGL_CONFIG_ID, config_id, EGL_NONE)
    library.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(count))
    find = _returning_pointer(library, "eglGetProcAddress")
    handles = {
        "get_proc_address": ctypes.cast(find, _Pointer),
        "display": display,
        "config": config,
        "context": context,
    }
    return _described(xr.GraphicsBindingEGLMNDX, **{field: handle.value for field, handle in handles.items()}), find

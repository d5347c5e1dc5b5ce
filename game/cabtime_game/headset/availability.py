"""Whether there is a headset to use, and if not, what is missing."""

import importlib
import os
import sys
from types import ModuleType

from cabtime_core.errors import CabtimeError


class HeadsetError(CabtimeError):
    """The headset cannot be used, or has been lost. The desktop still works."""


def load_openxr() -> None:
    # Our own messages say what the loader would print at length.
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
    # pyopenxr loads a library for API layers written in Python, which we have no use for. Its Windows build needs
    # the debug C runtime, so it would fail on any computer without Visual Studio.
    unused = ModuleType("xr.api_layer.raw_functions")
    vars(unused)["insertXrApiLayer"] = None
    sys.modules.setdefault(unused.__name__, unused)
    try:
        importlib.import_module("xr")
    except Exception as error:  # On a system that it does not know, pyopenxr fails in many ways.
        remedy = "Headsets work on Windows and Linux, with the package pyopenxr and an OpenGL driver."
        raise HeadsetError(f"OpenXR cannot be loaded ({error}). {remedy}") from None


def find_headset() -> str:
    """The headset's and the runtime's names."""
    load_openxr()
    from cabtime_game.headset.runtime import Runtime

    with Runtime() as runtime:
        return runtime.description

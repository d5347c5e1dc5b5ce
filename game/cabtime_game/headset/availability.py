"""Whether there is a headset to use, and if not, what is missing."""

import importlib
import os

from cabtime_core.errors import CabtimeError


class HeadsetError(CabtimeError):
    """The headset cannot be used, or has been lost. The desktop still works."""


def load_openxr() -> None:
    # Our own messages say what the loader would print at length.
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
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

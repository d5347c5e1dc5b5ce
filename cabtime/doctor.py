"""What this computer has of the things that Cabtime uses."""

import platform
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version

from cabtime_core.errors import CabtimeError
from cabtime_core.folders import cache_folder
from cabtime_game import devices
from cabtime_game.desktop import has_display, open_window
from cabtime_game.headset.availability import find_headset
from cabtime_game.scene import default_quality
from cabtime_game.sound import sound
from cabtime_telemetry.records import Records

# The scene's shaders are GLSL 1.50.
OLDEST_OPENGL = 3, 2


def examine() -> dict[str, str]:
    probes: dict[str, Callable[[], str]] = {
        "system": _system,
        "graphics": _graphics,
        "openxr": find_headset,
        "sound": sound.report,
        "input": devices.report,
        "data": _data,
    }
    return {name: _finding(probe) for name, probe in probes.items()}


def _finding(probe: Callable[[], str]) -> str:
    try:
        return probe()
    except CabtimeError as error:
        return str(error)


def _system() -> str:
    packages = ", ".join(f"{name} {_version(name)}" for name in ("cabtime", "pybullet", "numba", "panda3d"))
    return f"{platform.platform()}, Python {platform.python_version()}; {packages}."


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "missing"


def _graphics() -> str:
    base = open_window((64, 64), "low", offscreen=True)
    driver = base.win.get_gsg()
    found = f"{driver.get_driver_renderer()}, OpenGL {driver.get_driver_version()}"
    if (driver.get_driver_version_major(), driver.get_driver_version_minor()) < OLDEST_OPENGL:
        return f"{found}. The game needs {'.'.join(map(str, OLDEST_OPENGL))}: install the graphics card's own driver."
    found += f"; automatic quality is {default_quality(base)}."
    return found if has_display() else f"{found} There is no display for a window."


def _data() -> str:
    records = Records()
    found = f"{records.folder}, with {len(records.runs())} runs; the cache is {cache_folder()}."
    return " ".join([found, *records.notices])

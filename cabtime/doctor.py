"""What this computer has of the things that Cabtime uses."""

from collections.abc import Callable

from cabtime_core.errors import CabtimeError
from cabtime_game import devices, sound
from cabtime_game.desktop import has_display, open_window
from cabtime_game.headset.availability import find_headset
from cabtime_game.scene import default_quality
from cabtime_telemetry.records import Records


def examine() -> dict[str, str]:
    probes: dict[str, Callable[[], str]] = {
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


def _graphics() -> str:
    base = open_window((64, 64), "low", offscreen=True)
    driver = base.win.get_gsg()
    version = driver.get_driver_version()
    found = f"{driver.get_driver_renderer()}, OpenGL {version}; automatic quality is {default_quality(base)}."
    return found if has_display() else f"{found} There is no display for a window."


def _data() -> str:
    records = Records()
    return f"{records.folder}, with {len(records.runs())} runs."

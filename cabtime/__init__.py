"""Cabtime: an open training simulator for forklift operators and train drivers.

    with cabtime.Simulation("yard", driver="demo") as sim:
        sim.step_to(20)
        print(sim.read("speed_m_s"))

Only what `__all__` names is public; docs/python.md describes it. Each name loads when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["CabtimeError", "Channel", "Control", "Driver", "Event", "InputError", "Simulation"]

if TYPE_CHECKING:
    from cabtime.api import Driver, Simulation
    from cabtime_core.declaration import Channel, Control
    from cabtime_core.errors import CabtimeError, InputError
    from cabtime_core.progress import Event
else:  # A type checker that saw `__getattr__` would let any misspelt name pass.
    _HOMES = {
        "CabtimeError": "cabtime_core.errors",
        "Channel": "cabtime_core.declaration",
        "Control": "cabtime_core.declaration",
        "Driver": "cabtime.api",
        "Event": "cabtime_core.progress",
        "InputError": "cabtime_core.errors",
        "Simulation": "cabtime.api",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'cabtime' has no attribute '{name}'. It offers {', '.join(__all__)}.")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return __all__

"""Numbers as the player reads them. All is reckoned and stored in metric units; `use` changes only what is shown."""

import math
import re
from typing import Literal, NamedTuple

System = Literal["metric", "imperial"]


class Measure(NamedTuple):
    value: float
    unit: str


# One of each metric unit, in imperial ones.
_IMPERIAL = {
    "km/h": Measure(1 / 1.609344, "mph"),
    "km": Measure(1 / 1.609344, "mi"),
    "m": Measure(1 / 0.3048, "ft"),
    "cm": Measure(1 / 2.54, "in"),
    "mm": Measure(1 / 25.4, "in"),
    "kg": Measure(1 / 0.45359237, "lb"),
    "t": Measure(1 / 0.90718474, "tons"),
    "bar": Measure(14.503774, "psi"),
    "kN": Measure(1 / 4.4482216, "kip"),
}
_QUANTITY = re.compile(rf"(?<![\w.])(\d{{1,3}}(?:,\d{{3}})+|\d+)(\.\d+)? ({'|'.join(_IMPERIAL)})(?![\w/²³])")

_system: System = "metric"


def use(system: System) -> None:
    global _system
    _system = system


def measure(value: float, unit: str) -> Measure:
    """A metric quantity in the player's units: `measure(16, "km/h")`."""
    if _system == "metric":
        return Measure(value, unit)
    return Measure(value * _IMPERIAL[unit].value, _IMPERIAL[unit].unit)


def converted(text: str) -> str:
    """The text with each quantity in it, such as "4.0 m", in the player's units and about as exact."""
    return text if _system == "metric" else _QUANTITY.sub(_converted, text)


def _converted(quantity: re.Match[str]) -> str:
    whole, fraction, unit = quantity[1].replace(",", ""), quantity[2] or "", quantity[3]
    value, imperial = measure(float(whole + fraction), unit)
    decimals = max(len(fraction) - 1, 0) - round(math.log10(_IMPERIAL[unit].value))
    return f"{value:.{max(decimals, 0)}f} {imperial}"


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def plain(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def signed(points: float) -> str:
    return f"+{points:g}" if points > 0 else plain(points)

"""The settings screens."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from cabtime_game.screens.controls import controls
from cabtime_game.screens.parts import ROW, Action, choice_row, footer
from cabtime_game.ui.panel import Panel

if TYPE_CHECKING:
    from cabtime_game.station import Station

# A row's label, the dotted key that it sets, and its options.
Row = tuple[str, str, Mapping[str, Any]]

_SWITCH = {"Off": False, "On": True}
_VOLUMES = {str(percent): percent / 100 for percent in range(0, 101, 10)}
_GENERAL: list[Row] = [
    ("Quality", "quality", {"Automatic": "auto", "Low": "low", "Medium": "medium", "High": "high"}),
    ("Cab shake", "cab_shake", _SWITCH),
    ("Volume, %", "volumes.master", _VOLUMES),
    ("Machine, %", "volumes.machine", _VOLUMES),
    ("Score cues, %", "volumes.cues", _VOLUMES),
]
_HEADSET: list[Row] = [
    ("Seat height, cm", "headset.seat_height_m", {f"{cm:+}".replace("-", "−"): cm / 100 for cm in range(-15, 20, 5)}),
    ("Vignette in turns", "headset.vignette", _SWITCH),
    ("Level horizon", "headset.level_horizon", _SWITCH),
    ("Render scale", "headset.render_scale", {f"{percent}%": percent / 100 for percent in (50, 75, 100, 125, 150)}),
]


def options(station: "Station", back: Action) -> None:
    again = partial(options, station, back)
    bind = partial(
        controls, station.show, station.peripherals.devices, partial(station.settings.change, "devices"), again
    )
    buttons: dict[str, Action] = {"Controllers": bind, "Headset": partial(_headset, station, again), "Done": back}
    _show(station, "Settings", "A new quality applies from the next run", _GENERAL, buttons)


def _headset(station: "Station", back: Action) -> None:
    headset = station.peripherals.headset
    buttons = ({"Recentre": headset.rig.recentre} if headset else {}) | {"Done": back}
    _show(station, "Headset", "A new render scale applies when the headset next starts", _HEADSET, buttons)


def _show(station: "Station", title: str, note: str, rows: list[Row], buttons: Mapping[str, Action]) -> None:
    panel = Panel(title.lower(), 760, 216 + len(rows) * ROW, back=buttons["Done"])
    panel.heading(title, over=note)

    def change(key: str, values: list[Any], option: int) -> None:
        station.settings.change(key, values[option])

    for number, (label, key, named) in enumerate(rows):
        values, current = list(named.values()), station.settings.value(key)
        chosen = values.index(current) if current in values else None
        choice_row(panel, 108 + number * ROW, label, list(named), chosen, partial(change, key, values))
    footer(panel, buttons, focus=False)
    station.show(panel)

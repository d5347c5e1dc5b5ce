"""The settings screens."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from cabtime_core.language import N_, _
from cabtime_core.translations import translations
from cabtime_game.screens.controls import controls
from cabtime_game.screens.parts import Action, choice_row, footer
from cabtime_game.settings import ENGLISH
from cabtime_game.ui.panel import Panel

if TYPE_CHECKING:
    from cabtime_game.station import Station

# A row's label, the dotted key that it sets, and its options.
Row = tuple[str, str, Mapping[str, Any]]

PITCH = 52

_SWITCH = {N_("Off"): False, N_("On"): True}
_VOLUMES = {str(percent): percent / 100 for percent in range(0, 101, 10)}
_GENERAL: list[Row] = [
    (N_("Quality"), "quality", {N_("Automatic"): "auto", N_("Low"): "low", N_("Medium"): "medium", N_("High"): "high"}),
    (N_("Units"), "units", {N_("Metric"): "metric", N_("Imperial"): "imperial"}),
    (N_("Best run's ghost"), "ghost", _SWITCH),
    (N_("Levels"), "all_levels_open", {N_("Open as they are passed"): False, N_("All open"): True}),
    (N_("Cab shake"), "cab_shake", _SWITCH),
    (N_("Volume, %"), "volumes.master", _VOLUMES),
    (N_("Machine, %"), "volumes.machine", _VOLUMES),
    (N_("Score cues, %"), "volumes.cues", _VOLUMES),
]
_HEADSET: list[Row] = [
    (
        N_("Seat height, cm"),
        "headset.seat_height_m",
        {f"{cm:+}".replace("-", "−"): cm / 100 for cm in range(-15, 20, 5)},
    ),
    (N_("Vignette in turns"), "headset.vignette", _SWITCH),
    (N_("Level horizon"), "headset.level_horizon", _SWITCH),
    (N_("Render scale"), "headset.render_scale", {f"{percent}%": percent / 100 for percent in (50, 75, 100, 125, 150)}),
]


def options(station: "Station", back: Action) -> None:
    again = partial(options, station, back)
    bind = partial(
        controls, station.show, station.peripherals.devices, partial(station.settings.change, "devices"), again
    )
    languages = {name: name for name in (ENGLISH, *translations())}
    rows = _GENERAL + ([(N_("Language"), "language", languages)] if len(languages) > 1 else [])
    buttons: dict[str, Action] = {
        _("Controllers"): bind,
        _("Headset"): partial(_headset, station, again),
        _("Done"): back,
    }
    panel = _panel("settings", station, rows, buttons)
    panel.heading(_("Settings"), over=_("Quality, units and language apply fully from the next run"))
    station.show(panel)


def _headset(station: "Station", back: Action) -> None:
    headset = station.peripherals.headset
    panel = _panel(
        "headset", station, _HEADSET, ({_("Recentre"): headset.rig.recentre} if headset else {}) | {_("Done"): back}
    )
    panel.heading(_("Headset"), over=_("A new render scale applies when the headset next starts"))
    station.show(panel)


def _panel(name: str, station: "Station", rows: list[Row], buttons: Mapping[str, Action]) -> Panel:
    panel = Panel(name, 760, 216 + len(rows) * PITCH, back=list(buttons.values())[-1])

    def change(key: str, values: list[Any], option: int) -> None:
        station.settings.change(key, values[option])

    for number, (label, key, named) in enumerate(rows):
        values, current = list(named.values()), station.settings.value(key)
        chosen = values.index(current) if current in values else None
        choice_row(panel, 108 + number * PITCH, _(label), list(map(_, named)), chosen, partial(change, key, values))
    footer(panel, buttons, focus=False)
    return panel

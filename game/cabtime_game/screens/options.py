"""The settings screen."""

from collections.abc import Sequence
from typing import Any

from cabtime_game.screens.parts import ROW, Action, choice_row, footer
from cabtime_game.settings import SettingsFile
from cabtime_game.ui.panel import Panel

_ROWS: Sequence[tuple[str, str, dict[str, Any]]] = (
    ("Quality", "quality", {"Automatic": "auto", "Low": "low", "Medium": "medium", "High": "high"}),
    ("Cab shake", "cab_shake", {"Off": False, "On": True}),
)


def options(settings: SettingsFile, back: Action) -> Panel:
    panel = Panel("settings", 760, 216 + len(_ROWS) * ROW, back)
    panel.heading("Settings")
    for row, (label, key, named) in enumerate(_ROWS):
        values, current = list(named.values()), getattr(settings.values, key)

        def change(option: int, key: str = key, values: list[Any] = values) -> None:
            settings.change(**{key: values[option]})

        choice_row(
            panel, 104 + row * ROW, label, list(named), values.index(current) if current in values else None, change
        )
    footer(panel, {"Done": back}, focus=False)
    return panel

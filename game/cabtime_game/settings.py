"""The player's settings, kept as settings.toml in the data folder."""

import shutil
from contextlib import suppress
from datetime import datetime
from operator import attrgetter
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import Field

from cabtime_core import measures
from cabtime_core.documents import Library, read_toml
from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.language import speak
from cabtime_core.spec import Document, Spec
from cabtime_core.translations import translations
from cabtime_game.devices import Bindings
from cabtime_game.keyboard.keys import KeyMap
from cabtime_game.outsim import OutSimTarget
from cabtime_game.sound import Volumes

ENGLISH = "en"

Pixels = Annotated[int, Field(ge=320, le=16384)]


class HeadsetSettings(Spec):
    render_scale: Annotated[float, Field(ge=0.2, le=2)] = 1.0
    seat_height_m: Annotated[float, Field(ge=-0.5, le=0.5)] = 0.0
    vignette: bool = True
    level_horizon: bool = False


class Settings(Document):
    format: int = 1
    quality: Literal["auto", "low", "medium", "high"] = "auto"
    window_px: tuple[Pixels, Pixels] = (1280, 720)
    language: Annotated[str, Field(max_length=40)] = ENGLISH
    units: measures.System = "metric"
    cab_shake: bool = True
    ghost: bool = True
    all_levels_open: bool = False
    keys: KeyMap = KeyMap()
    devices: Bindings = Bindings()
    volumes: Volumes = Volumes()
    outsim: OutSimTarget | None = None
    headset: HeadsetSettings = HeadsetSettings()


class SettingsFile:
    """`problem` says why the file could not be used, if so. The defaults then apply, and the file is not lost.

    Its language and units take effect as it is read or changed.
    """

    def __init__(self) -> None:
        self.path = data_folder() / "settings.toml"
        self.values = Settings()
        self.problem: str | None = None
        self._damaged = False
        if self.path.exists():
            try:
                table, text = read_toml(self.path)
                self.values = Library({}).check(Settings, table, self.path, text)
            except InputError as error:
                self.problem, self._damaged = f"{error} The file is kept, and the default settings are used.", True
        try:
            self._localise()
        except InputError as error:
            self.problem = f"{error} English is used."

    def value(self, key: str) -> Any:
        return attrgetter(key)(self.values)

    def change(self, key: str, value: Any) -> None:
        """Sets a dotted key. It takes effect even where the file cannot be written."""
        self.values = _with(self.values, key, value)
        if key in ("language", "units"):
            self._localise()
        table = {"format": self.values.format} | self.values.model_dump(
            mode="json", exclude_defaults=True, exclude_none=True
        )
        with suppress(OSError):
            if self._damaged:
                shutil.copy2(self.path, self.path.with_suffix(f".damaged-{datetime.now():%Y%m%d-%H%M%S}.toml"))
                self._damaged = False
            partial = self.path.with_suffix(".partial")
            partial.write_text(tomli_w.dumps(table), encoding="utf-8")
            partial.replace(self.path)

    def _localise(self) -> None:
        measures.use(self.values.units)
        speak(translations().get(self.values.language))


def _with(table: Any, key: str, value: Any) -> Any:
    name, _, rest = key.partition(".")
    return table.model_copy(update={name: _with(getattr(table, name), rest, value) if rest else value})

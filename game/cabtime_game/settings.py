"""The player's settings, kept as settings.toml in the data folder."""

import os
from datetime import datetime
from operator import attrgetter
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import Field

from cabtime_core import measures
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder, write_whole
from cabtime_core.language import speak
from cabtime_core.spec import Document, Spec
from cabtime_core.toml_files import read_toml
from cabtime_core.translations import translations
from cabtime_game.devices import Bindings
from cabtime_game.keyboard.keys import KeyMap
from cabtime_game.outsim import OutSimTarget
from cabtime_game.sound.sound import Volumes

FORMAT = 1
ENGLISH = "en"

Pixels = Annotated[int, Field(ge=320, le=16384)]


class HeadsetSettings(Spec):
    render_scale: Annotated[float, Field(ge=0.2, le=2)] = 1.0
    seat_height_m: Annotated[float, Field(ge=-0.5, le=0.5)] = 0.0
    vignette: bool = True
    level_horizon: bool = False


class Settings(Document):
    format: int = FORMAT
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


class _Newer(InputError):
    pass


class SettingsFile:
    """`problem` says why the file could not be used, if so. The defaults then apply, and the file is not lost.

    `unsaved` says why the latest change lasts only until the game ends, if so. The language and the units take effect
    as the file is read or changed.
    """

    def __init__(self) -> None:
        self.path = data_folder() / "settings.toml"
        self.values = Settings()
        self.problem: str | None = None
        self.unsaved: str | None = None
        try:
            self.values = self._read()
        except InputError as error:
            self.problem = f"{error} The file is kept, and the default settings are used."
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
        try:
            self._save(key, value)
            self.unsaved = None
        except OSError as error:
            self.unsaved = f"{self.path}: the change cannot be saved ({error.strerror})."
        except _Newer:
            self.unsaved = f"{self.path}: a newer Cabtime wrote it, so the change is not saved."

    def _read(self) -> Settings:
        if not os.path.exists(self.path):  # noqa: PTH110  Path.exists raises in a folder that is closed to us.
            return Settings()
        table, text = read_toml(self.path)
        if isinstance(found := table.get("format"), int) and found > FORMAT:
            raise _Newer(self.path, "", f"format {found} is newer than this Cabtime reads", "Upgrade Cabtime.")
        return Library({}).check(Settings, table, self.path, text)

    def _save(self, key: str, value: Any) -> None:
        """Into the file as it is now, which another game may have changed."""
        try:
            saved = self._read()
        except _Newer:
            raise
        except InputError:
            saved, aside = self.values, self.path.with_suffix(f".damaged-{datetime.now():%Y%m%d-%H%M%S}.toml")
            write_whole(aside, self.path.read_bytes())
        table = _with(saved, key, value).model_dump(mode="json", exclude_defaults=True, exclude_none=True)
        write_whole(self.path, tomli_w.dumps({"format": FORMAT} | table).encode())

    def _localise(self) -> None:
        measures.use(self.values.units)
        speak(translations().get(self.values.language))


def _with(table: Any, key: str, value: Any) -> Any:
    name, _, rest = key.partition(".")
    return table.model_copy(update={name: _with(getattr(table, name), rest, value) if rest else value})

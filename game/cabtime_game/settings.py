"""The player's settings, kept as settings.toml in the data folder."""

import shutil
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import Field

from cabtime_core.documents import Library, read_toml
from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.spec import Document
from cabtime_game.keyboard.keys import KeyMap

Pixels = Annotated[int, Field(ge=320, le=16384)]


class Settings(Document):
    format: int = 1
    quality: Literal["auto", "low", "medium", "high"] = "auto"
    window_px: tuple[Pixels, Pixels] = (1280, 720)
    cab_shake: bool = True
    keys: KeyMap = KeyMap()


class SettingsFile:
    """`problem` says why the file could not be used, if so. The defaults then apply, and the file is not lost."""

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

    def change(self, **changes: Any) -> None:
        """Takes effect even where the file cannot be written."""
        self.values = self.values.model_copy(update=changes)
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

"""Finds and loads levels, built in or the user's own."""

from collections.abc import Sequence
from pathlib import Path

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.overrides import override
from cabtime_levels.level import Level

_FOLDER = Path(__file__).parent

LIBRARY = Library({**cabtime_assets.SHELVES, "level": _FOLDER / "levels", "rubric": _FOLDER / "rubrics"})


def load_level(reference: str, machine: str | None = None, settings: Sequence[str] = ()) -> Level:
    """Each setting is KEY=VALUE: a key of the machine file, or `level.` and a key of the level file."""
    replaced = {"machine": str(LIBRARY.find("machine", machine).resolve())} if machine else {}
    level: Level = LIBRARY.load(Level, "level", reference, **replaced)
    if not settings:
        return level
    table = level.model_dump(mode="json")
    for setting in settings:
        if setting.startswith("level."):
            override(table, setting.removeprefix("level."))
        else:
            override(table["machine"], setting.removeprefix("machine."))
    return LIBRARY.check(Level, table, "--set")


def built_in_levels() -> list[Level]:
    return [load_level(name) for name in LIBRARY.names("level")]

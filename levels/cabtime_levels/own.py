"""A school's own levels, in the data folder's `levels`. The server reads these, so they may name no file outside it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cabtime_core.errors import InputError
from cabtime_core.text import listed
from cabtime_core.toml_files import read_toml
from cabtime_levels.catalogue import LIBRARY, adjusted, load_level
from cabtime_levels.level import Level

# Only a level has any of these keys.
_SIGNS_OF_A_LEVEL = {"briefing", "time_limit_s", "rubric", "world", "goals"}


class OwnLevels(NamedTuple):
    """`left_out` says what is wrong with the others."""

    levels: dict[Path, Level]
    left_out: list[InputError]

    def path_of(self, name: str) -> Path | None:
        return next((path for path, level in self.levels.items() if level.id.lower() == name.lower()), None)


def own_levels(folder: Path) -> OwnLevels:
    """The machines, rubrics and tracks that lie beside them are passed over."""
    library, found = replace(LIBRARY, folder=folder, confined_to=folder), OwnLevels({}, [])
    for path in listed(folder, ".toml"):
        try:
            if _SIGNS_OF_A_LEVEL & read_toml(library.path(path.name))[0].keys():
                level = library.load(Level, "level", path.name)
                if twin := found.path_of(level.id):
                    raise InputError(path, "id", f"{twin.name} is called '{level.id}' too", "Give each its own id.")
                found.levels[path] = level
        except InputError as error:
            found.left_out.append(error)
    return found


def own_or_other(folder: Path, reference: str, machine: str | None = None, settings: Sequence[str] = ()) -> Level:
    """As `load_level`, but as in the menu the school's own level comes before a built-in one of the same name."""
    own = own_levels(folder)
    if (path := own.path_of(reference)) and not machine:
        return adjusted(own.levels[path], settings)
    return load_level(str(path or reference), machine, settings)

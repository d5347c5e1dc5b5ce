"""A school's own levels, in the data folder's `levels`. The server reads these, so they may name no file outside it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cabtime_core.errors import InputError
from cabtime_core.text import listed
from cabtime_core.toml_files import read_toml
from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.level import Level

# Only a level has any of these keys.
_SIGNS_OF_A_LEVEL = {"briefing", "time_limit_s", "rubric", "world", "goals"}


class OwnLevels(NamedTuple):
    """`left_out` says what is wrong with the others."""

    levels: dict[Path, Level]
    left_out: list[InputError]


def own_levels(folder: Path) -> OwnLevels:
    """The machines, rubrics and tracks that lie beside them are passed over."""
    library, found = replace(LIBRARY, folder=folder, confined_to=folder), OwnLevels({}, [])
    for path in listed(folder, ".toml"):
        try:
            if _SIGNS_OF_A_LEVEL & read_toml(library.path(path.name))[0].keys():
                found.levels[path] = library.load(Level, "level", path.name)
        except InputError as error:
            found.left_out.append(error)
    return found

"""The levels that a school has: the built-in ones, and its own in the data folder's `levels`."""

import sys
from functools import lru_cache
from pathlib import Path

from cabtime_core.errors import InputError
from cabtime_levels.catalogue import LIBRARY, built_in_levels
from cabtime_levels.level import Level

FOLDER = "levels"


def levels(data_folder: Path) -> dict[str, Level]:
    """By id, each machine's in the order to drive them. The school's own replaces a built-in one of the same id."""
    files = sorted((data_folder / FOLDER).rglob("*"))
    return _read(data_folder / FOLDER, tuple((path, path.stat().st_mtime_ns) for path in files if path.is_file()))


@lru_cache(maxsize=2)
def _read(folder: Path, files: tuple[tuple[Path, int], ...]) -> dict[str, Level]:
    """Rubrics and machines lie in folders below, and a change to one reads the levels again too."""
    found = {level.id: level for level in built_in_levels()}
    for path, _ in files:
        if path.parent == folder and path.suffix.lower() == ".toml":
            try:
                level = LIBRARY.load(Level, "level", str(path))
                found[level.id] = level
            except InputError as error:
                print(f"cabtime: a level is left out. {error}", file=sys.stderr)
    return dict(sorted(found.items(), key=lambda item: (item[1].kind, item[1].order)))

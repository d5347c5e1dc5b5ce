"""The levels that a school has: built in, its own in the data folder's `levels`, and at a station its server's."""

import hashlib
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cabtime_levels.catalogue import LIBRARY, built_in_levels, load_level
from cabtime_levels.level import Level
from cabtime_levels.own import OwnLevels, own_levels
from cabtime_telemetry.playback import without_models
from cabtime_telemetry.school.copies import LEVELS, Copies

FOLDER = "levels"

_Stamps = tuple[tuple[Path, int, int], ...]


def levels(data_folder: Path) -> dict[str, Level]:
    """By id, each machine's in the order to drive them. The school's own replaces a built-in one of the same id."""
    found = _with_the_schools(built_in_levels(), data_folder)
    return dict(sorted(found.items(), key=lambda item: (item[1].kind, item[1].order)))


def level(data_folder: Path, name: str) -> Level | None:
    """One of `levels`, without the time that it takes to load all."""
    built_in = [load_level(name)] if name in LIBRARY.names("level") else []
    return _with_the_schools(built_in, data_folder).get(name)


def _with_the_schools(built_in: Iterable[Level], data_folder: Path) -> dict[str, Level]:
    found = {level.id: level for level in (*built_in, *own(data_folder).levels.values())}
    for level in _unpacked(Copies(data_folder).read(LEVELS)):
        # The server marks by its own. A station's copy of that stands, since only it can have the 3D models.
        if level.id not in found or without_models(found[level.id]) != level:
            found[level.id] = level
    return found


def own(data_folder: Path) -> OwnLevels:
    return _read(data_folder / FOLDER, _stamps(data_folder / FOLDER))


def for_stations(data_folder: Path) -> bytes:
    """The school's own levels in JSON, which needs no other file."""
    return _packed(data_folder / FOLDER, _stamps(data_folder / FOLDER))


def digest(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()


def _stamps(folder: Path) -> _Stamps:
    """Of every file, so that a change to a level's machine or rubric has the level read again too."""
    stamps = []
    for path in sorted(folder.rglob("*")):
        with suppress(OSError):  # It has just been removed, or is a link to nothing.
            stamps.append((path, (status := path.stat()).st_mtime_ns, status.st_size))
    return tuple(stamps)


@lru_cache(maxsize=2)
def _read(folder: Path, _: _Stamps) -> OwnLevels:
    found = own_levels(folder)
    for error in found.left_out:
        logging.getLogger("cabtime").warning("A level is left out. %s", error)
    return found


@lru_cache(maxsize=2)
def _packed(folder: Path, stamps: _Stamps) -> bytes:
    return TypeAdapter(list[Level]).dump_json(list(map(without_models, _read(folder, stamps).levels.values())))


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> list[Level]:
    """Nothing, if there is no copy, or if a newer Cabtime wrote it."""
    with suppress(ValidationError):
        return list(map(without_models, TypeAdapter(list[Level]).validate_json(packed))) if packed else []
    return []

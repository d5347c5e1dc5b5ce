"""Every value of a level and its machine under a dotted key, as `--set` has them, to be read or changed."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cabtime.arguments import nearest
from cabtime_core.errors import InputError
from cabtime_core.overrides import locate
from cabtime_levels.catalogue import LIBRARY, LONGEST_CHANGE
from cabtime_levels.level import Level


def parameters_of(level: Level) -> dict[str, Any]:
    return _listed(level.model_dump(mode="json"))


def with_parameters(level: Level, parameters: Mapping[str, Any], source: object, folder: Path = Path()) -> Level:
    """Files that the values name are found from `folder`."""
    if not parameters:
        return level
    paths = {key: _path(key) for key in parameters}
    # A value such as a track's name must be loaded before a key inside it can be changed.
    outer = [key for key in paths if any(path.startswith(paths[key] + ".") for path in paths.values())]
    if outer:
        first = min(outer, key=lambda key: len(paths[key]))
        level = with_parameters(level, {first: parameters[first]}, source, folder)
        return with_parameters(level, {key: parameters[key] for key in paths if key != first}, source, folder)
    table = level.model_dump(mode="json")
    places = {}
    for key in paths:
        try:
            places[key] = locate(table, paths[key])
        except InputError:
            raise InputError(source, key, "there is no such parameter", nearest(key, _listed(table))) from None
    for key, (holder, slot) in places.items():
        holder[slot] = value = _plain(parameters[key])
        table["changes"].append(f"{key}={value}"[:LONGEST_CHANGE])
    try:
        changed: Level = replace(LIBRARY, folder=folder).check(Level, table, source)
    except InputError as error:
        if error.source != str(source):  # The fault is in a file that a value names.
            raise
        raise InputError(source, _key(error.place), error.cause, error.remedy) from None
    return changed


def _path(key: str) -> str:
    """From the top of the level."""
    key = re.sub(r"\[(\w+)\]", r".\1", key)
    return key.removeprefix("level.") if key.startswith("level.") else "machine." + key.removeprefix("machine.")


def _key(path: str) -> str:
    return path.removeprefix("machine.") if path.startswith("machine.") else path and f"level.{path}"


def _listed(table: dict[str, Any]) -> dict[str, Any]:
    return {_key(path): value for path, value in _leaves(table, "") if path != "changes"}


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for name, entry in value.items():
            yield from _leaves(entry, f"{path}.{name}" if path else name)
    elif isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value):
        names = [entry.get("name") for entry in value]
        for number, (name, entry) in enumerate(zip(names, value, strict=True), 1):
            usable = isinstance(name, str) and re.fullmatch(r"[^\W\d][\w -]*", name) and names.count(name) == 1
            yield from _leaves(entry, f"{path}.{name if usable else number}")
    else:
        yield path, value


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, tuples and paths, as a file would give them."""
    if isinstance(value, Mapping):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value

"""Finds and loads levels, built in or the user's own."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.foreign import is_foreign
from cabtime_core.overrides import locate, override
from cabtime_levels.exercise import Choice
from cabtime_levels.level import Level
from cabtime_levels.rail.real_lines import line_level
from cabtime_levels.rubric import Mark, Rubric

_FOLDER = Path(__file__).parent

LIBRARY = Library({**cabtime_assets.SHELVES, "level": _FOLDER / "levels", "rubric": _FOLDER / "rubrics"})
FIRST_LEVEL = "yard"
LONGEST_CHANGE = 200  # characters kept of a setting


def load_level(reference: str, machine: str | None = None, settings: Sequence[str] = ()) -> Level:
    """A level is a built-in name, a level file, or the file of a real line."""
    level: Level
    replaced = {"machine": str(LIBRARY.find("machine", machine).resolve())} if machine else {}
    if is_foreign(reference):
        level = line_level(LIBRARY, Path(reference), **replaced)
    else:
        level = LIBRARY.load(Level, "level", reference, **replaced)
    changes = [f"level.machine={level.machine.id}"] if machine else []
    # A user's file must not pass for the built-in level whose id it has.
    if level.id.lower() in LIBRARY.names("level") and LIBRARY.find("level", reference).parent != _FOLDER / "levels":
        changes.append(f"level.id={level.id}")
    return adjusted(level.model_copy(update={"changes": (*level.changes, *changes)}), settings)


@cache
def built_in_levels() -> Sequence[Level]:
    """In the order to drive them."""
    return sorted(map(load_level, LIBRARY.names("level")), key=lambda level: level.order)


def unwatched(rubric: Rubric) -> dict[str, Mark]:
    """The safety rules of its kind of machine that a rubric does not list. The time limit holds anyway."""
    base: Rubric = LIBRARY.load(Rubric, "rubric", f"{rubric.kind}-safety")
    return {rule: mark for rule, mark in base.rules.items() if rule not in rubric.rules and rule != "time_limit"}


def adjusted(level: Level, settings: Sequence[str]) -> Level:
    """Each setting is KEY=VALUE: a key of the machine file, or `level.` and a key of the level file."""
    if not settings:
        return level
    table = level.model_dump(mode="json")
    for setting in settings:
        override(*_aim(table, setting))
    table["changes"] = [*level.changes, *(setting.strip()[:LONGEST_CHANGE] for setting in settings)]
    return LIBRARY.check(Level, table, "--set")


def chosen_option(level: Level, choice: Choice) -> int | None:
    """Which of a choice's options the level has now, if any."""
    holder, slot = locate(*_aim(level.model_dump(mode="json"), choice.key))
    value = holder[slot]["id"] if isinstance(holder[slot], dict) else holder[slot]
    return next((index for index, option in enumerate(choice.options.values()) if option == value), None)


def _aim(table: dict[str, Any], key: str) -> tuple[dict[str, Any], str]:
    if key.startswith("level."):
        return table, key.removeprefix("level.")
    return table["machine"], key.removeprefix("machine.")

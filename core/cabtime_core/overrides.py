"""Changes one value of a loaded document, as `--set KEY=VALUE` asks."""

import re
from typing import Any

from cabtime_core.errors import InputError, suggest
from cabtime_core.toml_files import parse_toml


def override(table: dict[str, Any], setting: str) -> None:
    """KEY is dotted. It picks an entry of a list by its name, or by its number from 1."""
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise InputError("--set", setting, "is not KEY=VALUE", "Write it like drive.top_speed_kmh=12.")
    holder, slot = locate(table, key)
    value = _value(text)
    # A title such as 2024 is still text.
    holder[slot] = text if isinstance(holder[slot], str) and not isinstance(value, str) else value


def locate(table: dict[str, Any], key: str) -> tuple[Any, str | int]:
    """The table or list that holds a key's value, and its place there."""
    *path, last = re.findall(r"[^.\[\]]+", key) or [key]
    holder: Any = table
    for part in path:
        holder = holder[_slot(holder, part, key)]
    return holder, _slot(holder, last, key)


def _slot(holder: Any, part: str, key: str) -> str | int:
    slots: dict[str, str | int] = {name: name for name in holder} if isinstance(holder, dict) else {}
    for index, entry in enumerate(holder if isinstance(holder, list) else ()):
        slots[str(index + 1)] = index
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            slots[entry["name"]] = index
    if (name := part if part in slots else part.lower()) not in slots:
        raise InputError("--set", key, f"unknown key '{part}'", suggest(part, slots))
    return slots[name]


def _value(text: str) -> Any:
    """What is not one TOML value is text, which so needs no quotes."""
    try:
        table = parse_toml(f"value = {text}", "--set")
    except InputError:
        return text
    return table["value"] if len(table) == 1 else text

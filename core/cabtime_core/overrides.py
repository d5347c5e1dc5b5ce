"""Changes one value of a loaded document, as `--set KEY=VALUE` asks."""

import re
import tomllib
from typing import Any

from cabtime_core.errors import InputError, suggest


def override(table: dict[str, Any], setting: str) -> None:
    """KEY is dotted. It picks an entry of a list by its name, or by its number from 1."""
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise InputError("--set", setting, "is not KEY=VALUE", "Write it like drive.top_speed_kmh=12.")
    holder, slot = locate(table, key)
    holder[slot] = _value(text)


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
    if part not in slots:
        raise InputError("--set", key, f"unknown key '{part}'", suggest(part, slots))
    return slots[part]


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text

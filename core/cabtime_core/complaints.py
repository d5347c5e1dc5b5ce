"""Turns pydantic's report on a document into a message with line, key, cause and remedy."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cabtime_core.errors import InputError, is_like, suggest
from cabtime_core.notation import parse_number
from cabtime_core.spec import PATTERNS, Fault

Key = tuple[str | int, ...]

DEEPEST = 32  # tables and lists within one another
LARGEST_WHOLE = 2**63

_HEADER = re.compile(r"\s*(\[\[?)([\w.\- ]+)\]")
_ASSIGNMENT = re.compile(r"\s*([\w.-]+)\s*=")
_LONGEST_QUOTE = 60
_LONGEST_TUPLE = 5  # A list that may be no longer than this has a fixed shape, not a limit.


def complain(error: ValidationError, table: dict[str, Any], source: object, text: str) -> InputError:
    """The first fault in `table`, which was read from `text`."""
    detail = error.errors()[0]
    cause, remedy, further = _explain(detail)
    key = _key_in(table, detail["loc"], missing=detail["type"] == "missing") + further
    return InputError(source, place_of(key, text), cause, remedy)


def require_modest(value: Any, *key: str | int) -> None:
    """Refuses what is nested too deeply to be walked, and whole numbers too long to be printed."""
    if len(key) > DEEPEST:
        raise Fault(f"is nested over the limit of {DEEPEST} deep", "Make it flatter.", *key[:3])
    if isinstance(value, int) and abs(value) > LARGEST_WHOLE:
        raise Fault("the number is far too large", "Correct it.", *key)
    if isinstance(value, dict | list):
        for part, inner in value.items() if isinstance(value, dict) else enumerate(value):
            require_modest(inner, *key, part if isinstance(value, list) else str(part))


def place_of(key: Key, text: str) -> str:
    """Such as "line 12, world.loads[2]". Entries of a list are counted from 1, as people count them."""
    place = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
    return f"line {line}, {place}" if (line := _line_of(key, text)) else place


def _explain(detail: ErrorDetails) -> tuple[str, str, Key]:
    context, given = detail.get("ctx", {}), detail["input"]
    if isinstance(fault := context.get("error"), Fault):
        return fault.cause, fault.remedy, fault.key
    quoted = repr(given)[:_LONGEST_QUOTE]
    match detail["type"]:
        case "missing":
            return "is missing", "Add it.", ()
        case "union_tag_not_found":
            tag = context["discriminator"].strip("'")
            for key in given if isinstance(given, dict) else ():
                if isinstance(key, str) and len(key) >= len(tag) - 1 and is_like(key, tag):
                    return "unknown key", suggest(key, [tag]), (key,)
            return "is missing", "Add it.", (tag,)
        case "union_tag_invalid":
            remedy = suggest(context["tag"], re.findall(r"'(.*?)'", context["expected_tags"]))
            return f"'{context['tag']}' is unknown", remedy, (context["discriminator"].strip("'"),)
        case "literal_error":
            return f"{quoted} is unknown", suggest(str(given), re.findall(r"'(.*?)'", context["expected"])), ()
        case "float_type" | "int_type" if isinstance(given, str) and parse_number(given) is not None:
            return f"{quoted} is text", "Write the number without quotes, with a point for decimals.", ()
        case "bool_type":
            return f"{quoted} is not allowed", "Write true or false, in lower case and without quotes.", ()
        case "string_pattern_mismatch" if context["pattern"] in PATTERNS:
            return f"{quoted} is not allowed", PATTERNS[context["pattern"]], ()
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"{quoted} is not allowed", "It should be a table of keys.", ()
        case "tuple_type" | "list_type":
            return f"{quoted} is not allowed", "It should be a list, in square brackets.", ()
        case "too_long" if context["max_length"] > _LONGEST_TUPLE:
            return f"is over the limit of {context['max_length']:,} entries", "Use fewer.", ()
        case "string_too_long":
            return f"is over the limit of {context['max_length']:,} characters", "Shorten it.", ()
        case "too_long" | "too_short":
            return "has the wrong number of entries", re.sub(r"^\w+", "It", detail["msg"]) + ".", ()
    return f"{quoted} is not allowed", re.sub(r"^(Input|String)", "It", detail["msg"]) + ".", ()


def _key_in(table: Any, location: Sequence[str | int], missing: bool) -> Key:
    """The location without the steps that pydantic adds for the members of unions."""
    key: list[str | int] = []
    for part in location[:-1] if missing else location:
        if isinstance(table, dict) and part not in table:  # Other programs' keys may be in any letter case.
            part = next((name for name in table if str(name).lower() == part), part)
        in_table = isinstance(table, dict) and part in table and table.get("kind") != part
        if in_table or (isinstance(table, list) and isinstance(part, int) and part < len(table)):
            key.append(part)
            table = table[part]
    return (*key, location[-1]) if missing else tuple(key)


def _line_of(key: Key, text: str) -> int | None:
    """The line that sets the key, or else the closest table around it."""
    lines: dict[Key, int] = {}
    entries: Counter[Key] = Counter()
    table: Key = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table = ()
            names = header[2].split(".")
            for depth, name in enumerate(names, 1):
                table += (name.strip(),)
                entries[table] += header[1] == "[[" and depth == len(names)
                table += (entries[table] - 1,) if entries[table] else ()
                lines.setdefault(table, number)
        elif assignment := _ASSIGNMENT.match(line):
            lines.setdefault((*table, *assignment[1].split(".")), number)
    return next((lines[key[:depth]] for depth in range(len(key), 0, -1) if key[:depth] in lines), None)

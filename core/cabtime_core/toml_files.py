"""Reads TOML, and says in plain words what is wrong with it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from cabtime_core.complaints import DEEPEST, place_of, require_modest
from cabtime_core.errors import InputError
from cabtime_core.spec import Fault
from cabtime_core.text import MEGABYTE, TABLE_SUFFIXES, read_text

MOST_BYTES = 2 * MEGABYTE

# tomllib's time and memory go as the square of a key's parts.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}""")

# What word processors, web pages and Windows's paths bring into a line, and what to do about it. ⌖ is where it stopped.
_SLIPS = {
    r"⌖```": "Remove this line, which only fenced the text where it was copied from.",
    r"⌖[“”„‘’«]|[“”].*⌖$": 'Use straight quotes (") round text, not curly ones.',
    r"⌖[^\S \t]": "There is a no-break space here. Type an ordinary one.",
    r"⌖[−–]": "Type the minus sign as a hyphen (-).",
    r"⌖(?i:true|false)": "Write true and false in lower case.",
    r"\\.?⌖": "Write a path with forward slashes (/).",
}
_USUAL_REMEDY = "Write key = value, with text in quotes and a point in decimals."
_SEARCHED = 200  # characters either side


def read_toml(path: Path) -> tuple[dict[str, Any], str]:
    """A file's tables, and the text that they came from."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise InputError(path, "", "is a table, where a TOML file belongs", "Check the order of the arguments.")
    text = read_text(path, MOST_BYTES)
    return parse_toml(text, path), text


def parse_toml(text: str, source: object) -> dict[str, Any]:
    too_deep = f"is nested over the limit of {DEEPEST} deep", "Make it flatter."
    if key := _LONG_KEY.search(text):
        raise InputError(source, f"line {text.count(chr(10), 0, key.start()) + 1}", *too_deep)
    try:
        require_modest(table := tomllib.loads(text))
    except Fault as fault:
        raise InputError(source, place_of(fault.key, text), fault.cause, fault.remedy) from None
    except RecursionError:
        raise InputError(source, "", *too_deep) from None
    except ValueError as error:
        cause, _, place = re.sub(r"\)$", "", str(error)).partition(" (at ")
        raise InputError(source, place, f"not valid TOML: {cause.lower()}", _remedy(cause, place, text)) from None
    return table


def _remedy(cause: str, place: str, text: str) -> str:
    if cause.startswith("Cannot"):
        return "Give each key and each [table] once."
    if not (found := re.match(r"line (\d+), column (\d+)", place)):
        return _USUAL_REMEDY
    line, column = text.split("\n")[int(found[1]) - 1], int(found[2]) - 1
    marked = f"{line[:column][-_SEARCHED:]}⌖{line[column:][:_SEARCHED]}"
    return next((remedy for slip, remedy in _SLIPS.items() if re.search(slip, marked)), _USUAL_REMEDY)

"""Reads the YAML and JSON files that other programs write."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError, model_validator

from cabtime_core.complaints import DEEPEST, complain, place_of, require_modest
from cabtime_core.errors import InputError
from cabtime_core.spec import Fault
from cabtime_core.tables import plain_heading
from cabtime_core.text import MEGABYTE, read_text

SUFFIXES = (".yaml", ".yml", ".json")
MOST_BYTES = 2 * MEGABYTE

# With its aliases written out. A few lines of aliases to aliases can stand for more values than memory holds.
MOST_VALUES = 500_000

# YAML 1.2's plain values. PyYAML's own are those of 1.1, in which 1e3 is text, 010 is eight and `no` is false.
_PLAIN = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]{1,18}",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[Any] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})$")) for tag, form in _PLAIN.items()]
    }


_Loader.add_constructor("tag:yaml.org,2002:int", lambda loader, node: int(node.value))


class ForeignTable(BaseModel):
    """These formats grow new keys from one version to the next, so those that are not needed are passed over.

    A key that is needed is therefore known in any letter case, or it would be lost without a word.
    """

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        keys = _spellings(cls)
        return {keys.get(plain_key(key), key): value for key, value in table.items() if value is not None}


@cache
def _spellings(model: type[BaseModel]) -> dict[str, str]:
    keys = [field.alias or name for name, field in model.model_fields.items()]
    return {plain_key(key): key for key in keys}


def plain_key(key: object) -> str:
    return plain_heading(str(key))


def _keyword(word: Any) -> Any:
    return " ".join(word.lower().replace("_", " ").split()) if isinstance(word, str) else word


# For a word from a fixed list, in any letter case: `Annotated[Literal["m", "km"], KEYWORD]`.
KEYWORD = BeforeValidator(_keyword)


def is_foreign(reference: str | Path) -> bool:
    return Path(reference).suffix.lower() in SUFFIXES


def read_foreign(path: Path) -> dict[str, Any]:
    """The table that a YAML or a JSON file holds."""
    text = read_text(path, MOST_BYTES)
    try:
        is_json = path.suffix.lower() == ".json"
        require_modest(table := json.loads(text, object_pairs_hook=_table) if is_json else _read_yaml(path, text))
    except Fault as fault:
        raise InputError(path, place_of(fault.key, ""), fault.cause, fault.remedy) from None
    except json.JSONDecodeError as error:
        cause, remedy = (
            f"not valid JSON: {error.msg.lower()}",
            "Check its brackets, commas and quotes. JSON has no comments.",
        )
        raise InputError(path, f"line {error.lineno}", cause, remedy) from None
    # A value that does not suit its explicit tag fails in Python's own ways.
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"cannot be read: {getattr(error, 'problem', None) or error}"
        remedy = "Check its brackets, and indent with spaces."
        raise InputError(path, f"line {mark.line + 1}" if mark else "", cause, remedy) from None
    except RecursionError:
        cause = f"is nested over the limit of {DEEPEST} deep, or contains itself"
        raise InputError(path, "", cause, "Make it flatter.") from None
    if not isinstance(table, dict):
        raise InputError(path, "", "holds no table of keys", "Name a railtoolkit or a TTOBench file.")
    return table


def check_foreign(model: Any, table: dict[str, Any], path: Path) -> Any:
    """The table that `read_foreign` gave for `path`, as a `model`. A complaint has the line of the value at fault."""
    try:
        return TypeAdapter(model).validate_python(table)
    except ValidationError as error:
        complaint = complain(error, table, path, "")
    line = _line_of(complaint.place, read_text(path, MOST_BYTES))
    place = f"line {line}, {complaint.place}" if line else complaint.place
    raise InputError(path, place, complaint.cause, complaint.remedy)


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Both libraries would keep the last of two values for one key, and say nothing."""
    if len(table := dict(pairs)) < len(pairs):
        raise Fault(f"the key '{Counter(key for key, _ in pairs).most_common(1)[0][0]}' is given twice", "Remove one.")
    return table


def _read_yaml(path: Path, text: str) -> Any:
    loader = _Loader(text.replace("\xa0", " "))  # A web page indents with no-break spaces.
    if (root := loader.get_single_node()) is None:
        return None
    if _size(root, {}) > MOST_VALUES:
        raise InputError(path, "", f"is over the limit of {MOST_VALUES:,} values", "Use fewer rows or fewer aliases.")
    return loader.construct_document(root)


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    if isinstance(node, yaml.ScalarNode):
        return 1
    if id(node) not in known:
        children = node.value
        if isinstance(node, yaml.MappingNode):
            _table([(key.value, value) for key, value in node.value if key.value != "<<"])
            children = [child for pair in node.value for child in pair]
        known[id(node)] = 1 + sum(_size(child, known) for child in children)
    return known[id(node)]


def _line_of(place: str, text: str) -> int | None:
    """JSON is YAML too, once its tabs are spaces."""
    try:
        node = root = yaml.compose(text.replace("\t", " "), _Loader)
    except (yaml.YAMLError, ValueError):
        return None
    for number, key in re.findall(r"\[(\d+)\]|([^.\[]+)", place):
        if isinstance(node, yaml.SequenceNode) and number:
            node = next(iter(node.value[int(number) - 1 :]), node)
        elif isinstance(node, yaml.MappingNode):
            node = next((value for name, value in node.value if name.value == key), node)
    return None if node is root or not node else node.start_mark.line + 1

"""A sweep's file."""

import math
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from cabtime_core.spec import LARGEST, Document, Fault, Positive, Text, require_known
from cabtime_levels.exercise import Duration

EXAMPLES = Path(__file__).parent / "examples"

MOST_VARIED, MOST_SET, MOST_MEASURES = 6, 200, 30
MOST_COMBINATIONS, MOST_SEEDS, MOST_CASES = 5000, 1000, 50_000
LONGEST_TIMEOUT = 24 * 3600  # s

RigName = Literal["curve", "turn", "derailment", "critical-speed", "ride", "datasheet"]
Seed = Annotated[int, Field(strict=True, ge=0, lt=2**32)]
RANGE_KEYS = "from", "to", "step"


def _count_from_zero(seeds: Any) -> Any:
    if isinstance(seeds, list):
        return seeds
    if type(seeds) is not int or not 1 <= seeds <= MOST_SEEDS:
        raise Fault(f"{seeds!r} is not allowed", f"Give how many, from 1 to {MOST_SEEDS}, or a list of seeds.")
    return list(range(seeds))


class Sweep(Document):
    """`set` and `vary` have the keys of `--set`, and those of the rig or the driver after `rig.` or `driver.`.

    `driver`, `seconds` and `measures` are for a level. `timeout_s` is how long a case may take by the clock.
    """

    title: Text = ""
    level: Text | None = None
    rig: RigName | None = None
    machine: Text | None = None
    driver: Literal["demo", "novice", "idle"] = "demo"
    seconds: Duration | None = None
    measures: Annotated[tuple[Text, ...], Field(max_length=MOST_MEASURES)] = ()
    seeds: Annotated[
        tuple[Seed, ...], Field(min_length=1, max_length=MOST_SEEDS), BeforeValidator(_count_from_zero)
    ] = (0,)
    timeout_s: Annotated[Positive, Field(le=LONGEST_TIMEOUT)] = 600.0
    set: dict[Text, Any] = Field(default_factory=dict, max_length=MOST_SET)
    vary: dict[Text, Any] = Field(default_factory=dict, max_length=MOST_VARIED)

    @field_validator("set", mode="before")
    @classmethod
    def _join_dotted_keys(cls, table: Any) -> Any:
        return _flat(table) if isinstance(table, dict) else table

    @field_validator("vary", mode="before")
    @classmethod
    def _spell_out_ranges(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {key: _values(key, given) for key, given in _flat(table, RANGE_KEYS).items()}

    @model_validator(mode="after")
    def _runs_one_thing(self) -> Self:
        if self.level and self.rig:
            raise Fault("cannot be run together with a level", "Leave one of them out.", "rig")
        if not (self.level or self.rig):
            raise Fault("names nothing to run", 'Add a level such as "yard", or a rig such as "curve".')
        if self.rig and not (self.machine or "level.machine" in self.vary):
            raise Fault("is missing", "A rig needs one; add it.", "machine")
        for key in ("driver", "seconds", "measures"):
            if self.rig and key in self.model_fields_set:
                raise Fault("is for a level, not for a rig", "Leave it out.", key)
        return self

    @model_validator(mode="after")
    def _cases_are_distinct_and_few(self) -> Self:
        for key in self.vary:
            if key in self.set:
                raise Fault("is both set and varied", "Leave one of them out.", "vary", key)
        if len(set(self.seeds)) < len(self.seeds):
            raise Fault("has a seed twice", "List each once.", "seeds")
        combinations = math.prod(map(len, self.vary.values()))
        if combinations > MOST_COMBINATIONS:
            raise Fault(f"makes {combinations} combinations", f"Keep to {MOST_COMBINATIONS}.", "vary")
        if (cases := combinations * len(self.seeds)) > MOST_CASES:
            raise Fault(f"makes {cases} cases", f"Keep to {MOST_CASES}.", "seeds")
        return self


def _flat(table: dict[str, Any], leaf_keys: tuple[str, ...] = (), above: str = "") -> dict[str, Any]:
    """TOML makes nested tables of a dotted key, unless it is in quotes."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict) and value and "." not in key and not value.keys() & leaf_keys
        for name, leaf in (_flat(value, leaf_keys, f"{above}{key}.") if nested else {above + key: value}).items():
            if name in flat:
                raise Fault("is given twice", "Leave one out.", name)
            flat[name] = leaf
    return flat


def _values(key: str, given: Any) -> list[Any]:
    values = _range(key, given) if isinstance(given, dict) else given
    if not isinstance(values, list) or not 0 < len(values) <= MOST_COMBINATIONS:
        remedy = f"Give a list of 1 to {MOST_COMBINATIONS} values, or a range: {{ from = 1, to = 3, step = 0.5 }}."
        raise Fault("is not a list of values, or a range", remedy, key)
    for index, value in enumerate(values):
        if value in values[:index]:
            raise Fault(f"has {value!r} twice", "List each value once.", key)
    return values


def _range(key: str, given: dict[str, Any]) -> list[float]:
    """Counted in decimals, so that three steps of 0.1 are 0.3."""
    for name in given:
        require_known(name, RANGE_KEYS, "key of a range", key, name)
    for name in RANGE_KEYS:
        value: Any = given.get(name)
        if type(value) not in (int, float) or not abs(value) <= LARGEST:
            raise Fault("is missing" if value is None else f"{value!r} is not allowed", "Give a number.", key, name)
    first, last, step = (Decimal(str(given[name])) for name in RANGE_KEYS)
    if step <= 0 or last < first:
        raise Fault("does not rise", "Make step more than 0, and `to` no less than `from`.", key)
    if (last - first) / step >= MOST_COMBINATIONS:
        raise Fault(f"has more than {MOST_COMBINATIONS} values", "Make its step larger.", key)
    kind = int if type(given["from"]) is type(given["step"]) is int else float
    return [kind(first + count * step) for count in range(int((last - first) / step) + 1)]

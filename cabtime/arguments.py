"""Checks what a program hands to the Python API."""

import os
import sys
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from types import MappingProxyType
from typing import TypeVar, cast

import numpy as np

from cabtime_core.declaration import Control
from cabtime_core.errors import InputError, suggest

MOST_SEED = 2**32 - 1
# How far a value may lie from a control's notch, as a share of its travel: enough for 0.333 to mean a third.
NOTCH_PLAY = 1e-3

Value = TypeVar("Value")


class _Names(dict[str, Value]):
    source = what = ""

    def __missing__(self, name: object) -> Value:
        raise InputError(self.source, "", f"there is no {self.what} {name!r}", nearest(str(name), self))


def nearest(name: str, valid: Collection[str]) -> str:
    """People often leave out a name's unit, or the start of a key, which mere likeness would not find."""
    longer = [whole for whole in valid if whole.startswith(f"{name}_") or whole.endswith(f".{name}")]
    return f"Did you mean '{min(longer, key=len)}'?" if longer else suggest(name, valid)


def named(what: str, source: str, items: Mapping[str, Value]) -> Mapping[str, Value]:
    """A mapping that cannot be changed, and that answers an unknown name with the nearest."""
    names = _Names(items)
    names.what, names.source = what, source
    return MappingProxyType(names)


def number(value: object, source: str, place: str) -> float:
    if not isinstance(value, Real | np.bool_) or not abs(cast(float, value)) <= sys.float_info.max:
        raise InputError(source, place, f"{value!r:.60} is not allowed", "Give a finite number.")
    return float(value)


def position(control: Control, value: object, source: str) -> float:
    given, low, high = number(value, source, control.name), control.low, control.high
    if not low <= given <= high:
        raise InputError(source, control.name, f"{given!r} is out of range", f"Keep it from {low:g} to {high:g}.")
    if abs((notch := control.limit(given)) - given) > NOTCH_PLAY * (high - low):
        remedy = f"It has {control.notches} positions from {low:g} to {high:g}; the nearest is {notch:g}."
        raise InputError(source, control.name, f"{given:g} lies between two notches", remedy)
    return notch


def whole_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MOST_SEED:
        raise InputError("Simulation", "seed", f"{seed!r} is not allowed", f"Give a whole number, 0 to {MOST_SEED}.")
    return int(seed)


def reference(value: object, place: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError("Simulation", place, f"{value!r:.60} is not allowed", "Give a built-in name, or a path.")
    return os.fsdecode(value)


def mapping(value: object, source: str, example: str) -> dict[str, object]:
    """None stands for an empty one."""
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(source, "", f"{value!r:.60} is not allowed", f"Give a dict such as {example}, or None.")
    return dict(value)

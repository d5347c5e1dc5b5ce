"""Loads the machine for a rig, with its settings."""

from collections.abc import Iterable
from typing import TypeVar

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.foreign import is_foreign
from cabtime_core.forklift import Forklift
from cabtime_core.overrides import override
from cabtime_core.rail.train import Train
from cabtime_core.toml_files import read_toml

LIBRARY = Library(cabtime_assets.SHELVES)

Machine = TypeVar("Machine", Forklift, Train)


def load(model: type[Machine], reference: str, settings: Iterable[str] | None) -> Machine:
    path = LIBRARY.find("machine", reference)
    kind = "rail" if is_foreign(path) else read_toml(path)[0].get("kind")
    if model is Forklift and kind == "rail":
        raise InputError(reference, "", "is not a forklift", "Name one such as 'study-20'.")
    if model is Train and kind == "forklift":
        raise InputError(reference, "", "is not a rail machine", "Name one such as 'metro-car'.")
    return adjusted(LIBRARY.load(model, "machine", reference), *settings or ())


def adjusted(machine: Machine, *settings: str) -> Machine:
    """Each setting is KEY=VALUE."""
    if not settings:
        return machine
    table = machine.model_dump(mode="json")
    for setting in settings:
        override(table, setting.removeprefix("machine."))
    return LIBRARY.check(type(machine), table, "--set")

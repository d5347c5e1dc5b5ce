"""Loads TOML documents, with the files that they name, into checked descriptions."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator, TypeAdapter, ValidationError, ValidationInfo

from cabtime_core.complaints import complain
from cabtime_core.errors import InputError, suggest
from cabtime_core.foreign import is_foreign
from cabtime_core.spec import Fault
from cabtime_core.text import MEGABYTE, neighbours, read_text

MOST_BYTES = 2 * MEGABYTE


@dataclass(frozen=True)
class Library:
    """Finds a document by built-in name, or by path from `folder`. Validators get it as their context."""

    shelves: Mapping[str, Path]
    folder: Path = Path()

    def names(self, what: str) -> list[str]:
        return sorted(path.stem for path in self.shelves[what].glob("*.toml"))

    def find(self, what: str, reference: str) -> Path:
        if reference.lower() in self.names(what):
            return self.shelves[what] / f"{reference.lower()}.toml"
        path = self.folder / reference
        try:
            if path.is_file():
                return path
        except OSError as error:
            raise InputError(reference, "", f"cannot be read ({error.strerror})", "Check the path.") from None
        nearby = neighbours(path) if path.suffix else []
        cause = f"there is no {what} '{reference}', built in or as a file"
        raise InputError(reference, "", cause, suggest(path.name, self.names(what) + nearby))

    def load(self, model: Any, what: str, reference: str, **replaced: Any) -> Any:
        """The document as a `model`, which may be a union. `replaced` stands in for its top-level keys."""
        path = self.find(what, reference)
        if what == "machine" and is_foreign(path):
            # A train's description is itself built on this module.
            from cabtime_core.rail.rolling_stock import machine_table

            table, text = machine_table(path), ""
        else:
            table, text = read_toml(path)
        return replace(self, folder=path.parent).check(model, {"id": path.stem} | table | replaced, path, text)

    def check(self, model: Any, table: dict[str, Any], source: object, text: str = "") -> Any:
        try:
            return TypeAdapter(model).validate_python(table, context=self)
        except ValidationError as error:
            raise complain(error, table, source, text) from None


def included(model: Any, what: str) -> BeforeValidator:
    """Lets a field name another document instead of spelling it out: `Annotated[Track, included(Track, "track")]`."""

    def resolve(value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, str):
            return value
        if not isinstance(info.context, Library):
            raise Fault(f"a {what} cannot be named here", "Spell it out as a table.")
        try:
            info.context.find(what, value)
        except InputError as error:
            raise Fault(error.cause, error.remedy) from None
        return info.context.load(model, what, value)

    return BeforeValidator(resolve)


def read_toml(path: Path) -> tuple[dict[str, Any], str]:
    """A file's tables, and the text that they came from."""
    text = read_text(path, MOST_BYTES)
    try:
        return tomllib.loads(text), text
    except (ValueError, RecursionError) as error:
        cause, _, place = re.sub(r"\)$", "", str(error)).partition(" (at ")
        remedy = "Write key = value, with text in quotes and a point in decimals."
        raise InputError(path, place, f"not valid TOML: {cause.lower()}", remedy) from None

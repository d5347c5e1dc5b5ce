"""Loads documents, with the files that they name, into checked descriptions."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator, TypeAdapter, ValidationError, ValidationInfo

from cabtime_core.complaints import complain
from cabtime_core.errors import InputError, suggest
from cabtime_core.folders import data_folder
from cabtime_core.foreign import is_foreign
from cabtime_core.spec import Fault
from cabtime_core.text import listed, neighbours
from cabtime_core.toml_files import read_toml

# How many files may each name the next, and how often a file may be named by the others in all.
LONGEST_CHAIN, MOST_INCLUDED = 8, 1000

# The data folder's folders, whose files can be named as if they were built in.
_OWN = {"level": "levels", "survey": "surveys"}


@dataclass(frozen=True)
class Library:
    """Finds a document by built-in name, or by path from `folder`. Validators get it as their context.

    With `confined_to`, no path may lead out of that folder, whether by "..", from the root or through a link.
    """

    shelves: Mapping[str, Path]
    folder: Path = Path()
    confined_to: Path | None = None
    _chain: tuple[Path, ...] = ()  # the files being read, each named by the one before
    _opened: list[Path] | None = None  # all that the first of those has led to

    def names(self, what: str) -> list[str]:
        return sorted(path.stem for path in self.shelves[what].glob("*.toml"))

    def path(self, reference: str) -> Path:
        """Where a path leads. Every file that a document names is found through this."""
        if "\0" in reference:
            raise InputError(reference, "", "cannot be a file's name", "Check the path.")
        # A file from Windows may have its backslashes.
        path = self.folder / reference.replace("\\", "/")
        if self.confined_to and not _is_inside(path, self.confined_to):
            cause = f"'{reference}' is outside the folder {self.confined_to}"
            raise InputError(reference, "", cause, "Copy the file into that folder, and name it there.")
        try:
            if path.exists() and not path.is_file():  # Reading a pipe or a device might never end.
                raise InputError(reference, "", f"'{reference}' is not a file", "Name a file.")
        except OSError as error:
            raise InputError(reference, "", f"cannot be read ({error.strerror})", "Check the path.") from None
        return path

    def find(self, what: str, reference: str) -> Path:
        if reference.lower() in self.names(what):
            return self.shelves[what] / f"{reference.lower()}.toml"
        if (path := self.path(reference)).is_file():
            return path
        own = {path.stem.lower(): path for path in listed(data_folder() / _OWN[what], ".toml")} if what in _OWN else {}
        if reference.lower() in own:
            return own[reference.lower()]
        nearby = neighbours(path) if path.suffix else list(own)
        cause = f"there is no {what} '{reference}', built in or as a file"
        raise InputError(reference, "", cause, suggest(path.name, self.names(what) + nearby))

    def load(self, model: Any, what: str, reference: str, **replaced: Any) -> Any:
        """The document as a `model`, which may be a union. `replaced` stands in for its top-level keys."""
        path = self.find(what, reference)
        inner = self._entering(path)
        if what == "machine" and is_foreign(path):
            # A train's description is itself built on this module.
            from cabtime_core.rail.rolling_stock import machine_table

            table, text = machine_table(path), ""
        else:
            table, text = read_toml(path)
        return inner.check(model, {"id": path.stem} | table | replaced, path, text)

    def check(self, model: Any, table: dict[str, Any], source: object, text: str = "") -> Any:
        try:
            return TypeAdapter(model).validate_python(table, context=self)
        except ValidationError as error:
            raise complain(error, table, source, text) from None

    def _entering(self, path: Path) -> "Library":
        chain, opened = (*self._chain, path.resolve()), self._opened or []
        opened.append(path)
        if chain[-1] in self._chain:
            raise InputError(path, "", "is made of itself", "Spell out as a table what it takes from itself.")
        if len(chain) > LONGEST_CHAIN or len(opened) > MOST_INCLUDED:
            cause = f"is over the limit of {LONGEST_CHAIN} files that each name the next, or {MOST_INCLUDED:,} in all"
            raise InputError(opened[0], "", cause, "Name fewer.")
        return replace(self, folder=path.parent, _chain=chain, _opened=opened)


def library_of(info: ValidationInfo) -> Library:
    """For a validator that was given a name. A description from a log or from the network has no files to name."""
    if not isinstance(info.context, Library):
        raise Fault("a file cannot be named here", "Spell it out as a table.")
    return info.context


def named_file(reference: str, what: str, info: ValidationInfo) -> Path:
    """For a validator that was given the path of a file which is no document."""
    try:
        path = library_of(info).path(reference)
    except InputError as error:
        raise Fault(error.cause, error.remedy) from None
    if not path.exists():
        raise Fault(f"there is no {what} '{path}'", suggest(path.name, neighbours(path)))
    return path


def include(model: Any, what: str, reference: str, info: ValidationInfo) -> Any:
    """For a validator that was given the name or the path of another document."""
    try:
        library_of(info).find(what, reference)
    except InputError as error:
        raise Fault(error.cause, error.remedy) from None
    return library_of(info).load(model, what, reference)


def included(model: Any, what: str) -> BeforeValidator:
    """Lets a field name another document instead of spelling it out: `Annotated[Track, included(Track, "track")]`."""

    def resolve(value: Any, info: ValidationInfo) -> Any:
        return include(model, what, value, info) if isinstance(value, str) else value

    return BeforeValidator(resolve)


def _is_inside(path: Path, folder: Path) -> bool:
    """First by its spelling alone, since Windows would ask a network drive about its links."""
    steps = os.path.abspath, os.path.realpath
    return all(Path(whole(path)).is_relative_to(whole(folder)) for whole in steps)

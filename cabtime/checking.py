"""Checks a file that a user wrote, whichever kind it is."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from cabtime_core.documents import Library, read_toml
from cabtime_core.errors import InputError
from cabtime_core.forklift import Forklift
from cabtime_core.rail.track import Track
from cabtime_core.rail.train import Train
from cabtime_levels.catalogue import LIBRARY, adjusted
from cabtime_levels.level import ForkliftLevel, Level, RailLevel
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.survey import Survey

# What each kind of file is checked as, and the keys by which it is recognised.
_KINDS: dict[str, tuple[Any, set[str]]] = {
    "level": (Level, {*ForkliftLevel.model_fields, *RailLevel.model_fields}),
    "machine": (
        Annotated[Forklift | Train, Field(discriminator="kind")],
        {*Forklift.model_fields, *Train.model_fields},
    ),
    "track": (Track, set(Track.model_fields)),
    "rubric": (Rubric, set(Rubric.model_fields)),
    "survey": (Survey, set(Survey.model_fields)),
}


class Finding(NamedTuple):
    file: str
    kind: str | None
    problem: str | None


def check_file(file: str) -> Finding:
    """`file` may also be the name of something built in."""
    kind = None
    try:
        shelved = (
            LIBRARY.find(what, file) for what in _KINDS if what in LIBRARY.shelves and file in LIBRARY.names(what)
        )
        path = Path(file) if Path(file).is_file() else next(shelved, Path(file))
        table, text = read_toml(path)
        kind = max(_KINDS, key=lambda kind: len(_KINDS[kind][1] & table.keys()))
        document = Library(LIBRARY.shelves, path.parent).check(_KINDS[kind][0], table, path, text)
        if kind == "level":
            _check_choices(document, path)
    except InputError as error:
        return Finding(file, kind, str(error))
    return Finding(file, kind, None)


def _check_choices(level: Level, path: Path) -> None:
    for number, choice in enumerate(level.choices, 1):
        for option in range(len(choice.options)):
            try:
                adjusted(level, [choice.setting(option)])
            except InputError as error:
                raise InputError(path, f"choices[{number}], {error.place}", error.cause, error.remedy) from None

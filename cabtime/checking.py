"""Checks a file that a user wrote, whichever kind it is."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel, Field

from cabtime.sweep.file import Sweep
from cabtime.sweep.plan import load_plan
from cabtime_core.complaints import place_of
from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.foreign import is_foreign, read_foreign
from cabtime_core.forklift import Forklift
from cabtime_core.models import check_model
from cabtime_core.rail.profiles import load_rail, load_wheel
from cabtime_core.rail.real_lines import is_line
from cabtime_core.rail.rule_book import RuleBook
from cabtime_core.rail.track import Track
from cabtime_core.rail.train import Train
from cabtime_core.tables import read_grid
from cabtime_core.text import TABLE_SUFFIXES
from cabtime_core.toml_files import read_toml
from cabtime_core.translations import read_translation
from cabtime_levels.catalogue import LIBRARY, adjusted, load_level, unwatched
from cabtime_levels.forklift.layout import Flaw, flaws
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.studies.study import Study, load_design
from cabtime_telemetry.surveys.survey import Survey

# What each kind of file is checked as. A file is of the kind that knows most of its keys.
KINDS: dict[str, Any] = {
    "level": Level,
    "machine": Annotated[Forklift | Train, Field(discriminator="kind")],
    "track": Track,
    "rule book": RuleBook,
    "rubric": Rubric,
    "survey": Survey,
    "study": Study,
    "sweep": Sweep,
}

BY_SUFFIX: dict[str, tuple[str, Callable[[Path], object]]] = {
    **dict.fromkeys((".prw", ".whl"), ("wheel profile", lambda path: load_wheel(str(path)))),
    **dict.fromkeys((".prr", ".ban"), ("rail profile", lambda path: load_rail(str(path)))),
    ".glb": ("model", check_model),
    ".po": ("translation", read_translation),
}


@dataclass
class Finding:
    """`level` is there if the file is one that loads, and `places` then says where in it each problem is.

    `rubric` is the file's own, or its level's.
    """

    file: str
    kind: str | None = None
    problems: list[InputError] = field(default_factory=list)
    level: Level | None = None
    rubric: Rubric | None = None
    places: list[tuple[float, float]] = field(default_factory=list)

    @property
    def summary(self) -> dict[str, Any]:
        facts = {"file": self.file, "kind": self.kind, "problems": [str(problem) for problem in self.problems]}
        return facts | ({"unwatched": list(unwatched(self.rubric))} if self.rubric else {})


def check_file(file: str) -> Finding:
    """`file` may also be the name of something built in."""
    finding = Finding(file)
    try:
        path = _find(file)
        if (suffix := path.suffix.lower()) in BY_SUFFIX:
            finding.kind, reader = BY_SUFFIX[suffix]
            reader(path)
        elif suffix in TABLE_SUFFIXES:
            read_grid(path)
            remedy = "Give it to the command that reads it, or check the track that names it."
            raise InputError(path, "", "is a table, which is checked only for its use", remedy)
        elif is_foreign(path):
            _check_foreign(finding, path)
        else:
            _check_document(finding, path)
    except InputError as error:
        finding.problems.append(error)
    return finding


def _find(file: str) -> Path:
    for what in () if os.path.isfile(file) else LIBRARY.shelves:  # noqa: PTH113 (Path's raises for a long name)
        with suppress(InputError):
            return LIBRARY.find(what, file)
    return Path(file)


def _check_document(finding: Finding, path: Path) -> None:
    table, text = read_toml(path)
    if path.name.lower() == "settings.toml":
        from cabtime_game.settings import Settings

        finding.kind = "settings file"
        LIBRARY.check(Settings, table, path, text)
        return
    finding.kind = kind = max(KINDS, key=lambda kind: len(_keys(KINDS[kind]) & table.keys()))
    # These two name other files in ways of their own.
    if reader := {"study": _check_study, "sweep": load_plan}.get(kind):
        reader(str(path))
        return
    # A school's own level is checked as the menu and the server will read it.
    folder = path.parent.resolve()
    confined_to = folder if folder == (data_folder() / "levels").resolve() else None
    library = replace(LIBRARY, folder=confined_to or path.parent, confined_to=confined_to)
    document = library.check(KINDS[kind], table, path, text)
    if kind == "rubric":
        finding.rubric = document
    if kind == "level":
        finding.rubric = document.rubric
        _check_choices(document, path)
        finding.level = deal(document, 0)
        for flaw in _flaws(document, finding.level):
            finding.problems.append(InputError(path, place_of(flaw.key, text), flaw.cause, flaw.remedy))
            finding.places.append(flaw.at)


def _check_study(file: str) -> None:
    if (design := load_design(file)).study.channels:
        from cabtime.cohort import try_out

        try_out(design, file)


def _check_foreign(finding: Finding, path: Path) -> None:
    """Another program's file: a real line, or rolling stock."""
    finding.kind = "line" if is_line(read_foreign(path)) else "machine"
    if finding.kind == "line":
        finding.level = load_level(str(path))
    else:
        LIBRARY.load(Train, "machine", str(path))


def _flaws(level: Level, dealt: Level) -> list[Flaw]:
    if level.kind != "forklift" or dealt.kind != "forklift":
        return []
    # What a course lays out has no lines in the file.
    return [flaw._replace(key=("course",)) for flaw in flaws(dealt)] if level.course else flaws(level)


def _keys(model: Any) -> set[str]:
    if isinstance(model, type) and issubclass(model, BaseModel):
        return set(model.model_fields)
    return {key for member in get_args(model) for key in _keys(member)}


def _check_choices(level: Level, path: Path) -> None:
    for number, choice in enumerate(level.choices, 1):
        for option in range(len(choice.options)):
            try:
                adjusted(level, [choice.setting(option)])
            except InputError as error:
                raise InputError(path, f"choices[{number}], {error.place}", error.cause, error.remedy) from None

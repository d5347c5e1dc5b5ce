"""A study file, and the design that it becomes once every file that it names has been read."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from cabtime_core.complaints import place_of
from cabtime_core.documents import Library, included
from cabtime_core.errors import InputError, suggest
from cabtime_core.language import N_
from cabtime_core.launcher import RunRequest
from cabtime_core.spec import Document, Fault, Name, Spec, Text, require_distinct, require_known
from cabtime_core.toml_files import read_toml
from cabtime_levels import catalogue
from cabtime_levels.level import Level
from cabtime_telemetry.studies.measures import ChannelMeasure, Measure, has_stability_margin, standard_measures
from cabtime_telemetry.studies.order import balanced_orders
from cabtime_telemetry.surveys import survey as surveys
from cabtime_telemetry.surveys.survey import Survey

LIBRARY = Library({**catalogue.LIBRARY.shelves, "survey": surveys.FOLDER, "study": Path(__file__).parent / "files"})

MOST_VARIANTS = 6
MOST_RUNS_EACH = 10
USUAL_MEASURES = ("time", "faults", "energy", "stability_margin", "control_reversals")

# The tags in a run's log that tie it to a study.
STUDY, PARTICIPANT, STEP, VARIANT = "study", "participant", "step", "variant"
WARM_UP = "warm-up"

# The columns of a study's table that come before its measures.
FACTS: dict[str, type] = {
    **{"player": str, "variant": str, "position": int, "step": int, "outcome": str, "excluded": str},
    **{"synthetic": bool, "device": str, "experience": str, "preference": str},
}


class Setup(Spec):
    """A machine in place of the level's, and keys to change as `--set` would."""

    machine: Text | None = None
    set: dict[str, Any] = Field(default_factory=dict)


class Variant(Setup):
    name: Name
    title: Text = ""


class WarmUp(Setup):
    level: Text | None = None


class Study(Document):
    """Players see `title` and `about`, which therefore must not give the variants away."""

    title: Annotated[str, Field(min_length=1, max_length=100)]
    about: Annotated[str, Field(max_length=400)] = ""
    level: Text
    variants: Annotated[tuple[Variant, ...], Field(min_length=2, max_length=MOST_VARIANTS)]
    warm_up: WarmUp = WarmUp()
    runs_each: Annotated[int, Field(strict=True, ge=1, le=MOST_RUNS_EACH)] = 1
    seed: Annotated[int, Field(strict=True, ge=0, lt=2**32)] | None = None
    survey: Annotated[Survey | None, included(Survey, "survey")] = None
    measures: Annotated[tuple[Name, ...], Field(max_length=50)] = USUAL_MEASURES
    channels: Annotated[tuple[ChannelMeasure, ...], Field(max_length=20)] = ()

    @model_validator(mode="after")
    def _names_are_sound(self) -> Self:
        require_distinct((variant.name for variant in self.variants), "variants", "variants")
        if not re.fullmatch(r"\w[\w -]{0,99}", self.id or "unnamed"):
            raise Fault(f"'{self.id}' cannot be a study's name", "Name the file with letters, digits and hyphens.")
        if WARM_UP in (variant.name for variant in self.variants):
            raise Fault(f"'{WARM_UP}' cannot be a variant's name", "Rename it.", "variants")
        if self.survey and self.survey.marked:
            raise Fault("is a quiz", "Name a survey without right answers.", "survey")
        names = [*standard_measures(""), *self.ratings, *(own.name for own in self.channels)]
        for index, name in enumerate(self.measures):
            require_known(name, names, "measure", "measures", index)
        for name in self.compared:
            if names.count(name) > 1:
                raise Fault(f"two measures are called '{name}'", "Rename the question or the channel's measure.")
        return self

    @property
    def ratings(self) -> dict[str, Measure]:
        """All that the survey can give: its scores, and its scales one by one."""
        if not self.survey:
            return {}
        named = {name: scale.text for name, scale in self.survey.scales.items()}
        named |= {score.name: score.title for score in self.survey.scores}
        return {name: Measure(name, title) for name, title in named.items()}

    @property
    def compared(self) -> list[str]:
        """Unless `measures` picks among the ratings, they are the survey's scores or, failing those, its scales."""
        names = [*self.measures, *(own.name for own in self.channels)]
        if self.survey and not self.ratings.keys() & set(self.measures):
            names += [score.name for score in self.survey.scores] or self.survey.scales
        return list(dict.fromkeys(names))


class Step(NamedTuple):
    """One run of a player's way through a study. The warm-up is number 0, at position 0."""

    number: int
    variant: str
    position: int


class Design(BaseModel):
    """All that decides what players meet. It needs no file, so it is what is frozen, and sent to stations."""

    study: Study
    levels: dict[str, Level]  # by variant, with the warm-up

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]

    @property
    def variants(self) -> list[str]:
        return [variant.name for variant in self.study.variants]

    @property
    def level(self) -> Level:
        return self.levels[self.variants[0]]

    @property
    def measures(self) -> list[Measure]:
        own = {one.name: Measure(one.name, one.title or one.name, one.unit) for one in self.study.channels}
        known = standard_measures(self.level.kind) | self.study.ratings | own
        return [known[name] for name in self.study.compared if self.can_measure(name)]

    def can_measure(self, name: str) -> bool:
        return name != "stability_margin" or all(has_stability_margin(self.levels[one]) for one in self.variants)

    def steps(self, ticket: int) -> list[Step]:
        orders = balanced_orders(len(self.variants))
        order = enumerate((self.variants[index] for index in orders[ticket % len(orders)]), 1)
        runs = [(WARM_UP, 0)] + [(variant, place) for place, variant in order for _ in range(self.study.runs_each)]
        return [Step(number, *run) for number, run in enumerate(runs)]

    def request(self, participant_id: str, ticket: int, step: Step) -> RunRequest:
        seed = ticket * len(self.steps(ticket)) + step.number if self.study.seed is None else self.study.seed
        tags = {STUDY: self.study.id, PARTICIPANT: participant_id, STEP: str(step.number), VARIANT: step.variant}
        return RunRequest(self.levels[step.variant].model_copy(update={"blind": True}), seed, tags=tags)


def blind_name(position: int) -> str:
    """A player knows a variant only by its place in their own order."""
    return N_("Machine {letter}").format(letter=ascii_uppercase[position - 1])


def load_design(reference: str) -> Design:
    """A built-in study's name, or a path. The files that it names are looked for beside it."""
    path = LIBRARY.find("study", reference)
    study: Study = LIBRARY.load(Study, "study", reference)
    levels = {WARM_UP: _level(path, "warm_up", study.warm_up.level or study.level, study.warm_up)}
    for number, variant in enumerate(study.variants, 1):
        levels[variant.name] = _level(path, f"variants[{number}]", study.level, variant)
    design = Design(study=study, levels=levels)
    if "measures" in study.model_fields_set and not all(map(design.can_measure, study.measures)):
        cause = "a train has a stability margin only if a vehicle of it is 3D"
        raise InputError(path, "measures", cause, 'Leave it out, or give every variant model = "3d".')
    headings = [*FACTS, *(measure.heading for measure in design.measures)]
    if twice := next((heading for heading in headings if headings.count(heading) > 1), None):
        raise InputError(path, "", f"two of its table's columns would be called '{twice}'", "Rename your measure.")
    return design


def check_channels(design: Design, declared: dict[str, int], source: str) -> None:
    """Only a machine that has been built knows its channels."""
    for index, own in enumerate(design.study.channels):
        if own.channel not in declared:
            text = read_toml(Path(source))[1] if Path(source).is_file() else ""
            cause = f"the machine has no channel '{own.channel}'"
            raise InputError(
                source, place_of(("channels", index, "channel"), text), cause, suggest(own.channel, declared)
            )


def settings(table: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """As KEY=VALUE. TOML reads a dotted key without quotes as tables within tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from settings(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={json.dumps(value, ensure_ascii=False, default=str)}"


def _level(path: Path, place: str, level: str, setup: Setup) -> Level:
    beside = replace(LIBRARY, folder=path.parent)

    def found(what: str, reference: str) -> str:
        try:
            return str(beside.find(what, reference).resolve())
        except InputError as error:
            raise InputError(path, what if what == "level" else f"{place}.{what}", error.cause, error.remedy) from None

    loaded = catalogue.load_level(level_file := found("level", level))
    if machine_file := setup.machine and found("machine", setup.machine):
        try:
            loaded = catalogue.load_level(level_file, machine_file)
        except InputError as error:
            cause = (
                f"'{setup.machine}' does not suit the level ({Path(error.source).name}: {error.place}: {error.cause})"
            )
            raise InputError(path, f"{place}.machine", cause, "Mend that, or choose another machine.") from None
    try:
        return catalogue.adjusted(loaded, list(settings(setup.set)))
    except InputError as error:
        raise InputError(path, f"{place}.set, {error.place}", error.cause, error.remedy) from None

"""Checks a file that a user wrote, whichever kind it is."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel, Field

from cabtime.sweep.file import Sweep
from cabtime.sweep.plan import load_plan
from cabtime_core.complaints import place_of
from cabtime_core.documents import Library, read_toml
from cabtime_core.errors import InputError
from cabtime_core.foreign import is_foreign, read_foreign
from cabtime_core.forklift import Forklift
from cabtime_core.rail.real_lines import is_line
from cabtime_core.rail.rule_book import RuleBook
from cabtime_core.rail.track import Track
from cabtime_core.rail.train import Train
from cabtime_levels.catalogue import LIBRARY, adjusted, load_level
from cabtime_levels.forklift.layout import Flaw, flaws
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.debrief.drawing import plan_svg
from cabtime_telemetry.debrief.plan import Label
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

# These name other files in ways of their own.
OWN_READERS: dict[str, Callable[[str], object]] = {"study": load_design, "sweep": load_plan}


@dataclass
class Finding:
    """`level` is there if the file is one that loads, and `places` then says where in it each problem is."""

    file: str
    kind: str | None = None
    problems: list[InputError] = field(default_factory=list)
    level: Level | None = None
    places: list[tuple[float, float]] = field(default_factory=list)

    @property
    def summary(self) -> dict[str, Any]:
        return {"file": self.file, "kind": self.kind, "problems": [str(problem) for problem in self.problems]}


def check_file(file: str) -> Finding:
    """`file` may also be the name of something built in."""
    finding = Finding(file)
    try:
        shelved = (LIBRARY.find(what, file) for what in LIBRARY.shelves if file in LIBRARY.names(what))
        path = Path(file) if Path(file).is_file() else next(shelved, Path(file))
        if is_foreign(path):
            _check_foreign(finding, path)
            return finding
        table, text = read_toml(path)
        finding.kind = kind = max(KINDS, key=lambda kind: len(_keys(KINDS[kind]) & table.keys()))
        if kind in OWN_READERS:
            OWN_READERS[kind](str(path))
            return finding
        document = Library(LIBRARY.shelves, path.parent).check(KINDS[kind], table, path, text)
        if kind == "level":
            _check_choices(document, path)
            finding.level = deal(document, 0)
            for flaw in _flaws(document, finding.level):
                finding.problems.append(InputError(path, place_of(flaw.key, text), flaw.cause, flaw.remedy))
                finding.places.append(flaw.at)
    except InputError as error:
        finding.problems.append(error)
    return finding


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


def draw_plan(finding: Finding, path: Path) -> None:
    if not finding.level:
        raise InputError("--plan", "", f"{finding.file} is a {finding.kind}, and has no plan", "Name a level.")
    if path.suffix.lower() != ".svg":
        raise InputError(path, "", "is not named as an SVG file", f"Name it {path.stem or 'plan'}.svg.")
    pins = [Label(str(number), *place) for number, place in enumerate(finding.places, 1)]
    try:
        path.write_text(plan_svg(finding.level, pins=pins, overlay=_routes(finding.level)), encoding="utf-8")
    except OSError as error:
        raise InputError(path, "", f"cannot be written ({error.strerror})", "Name another file.") from None


def _routes(level: Level) -> str:
    """What an author needs on a yard's plan besides: a grid, the start, and the pedestrians' paths."""
    if level.kind != "forklift":
        return ""
    yard, (x, y) = level.world, (side / 2 for side in level.world.size_m)
    pitch = next(pitch for pitch in (5 * 10**power for power in range(13)) if max(x, y) / pitch <= 20)
    grid = [f"M{n * pitch} {-y}V{y}" for n in range(-int(x // pitch), int(x // pitch) + 1)]
    grid += [f"M{-x} {n * pitch}H{x}" for n in range(-int(y // pitch), int(y // pitch) + 1)]
    start = [yard.start.pose.to_world(corner)[:2] for corner in ((1.2, 0, 0), (-1.5, 0.7, 0), (-1.5, -0.7, 0))]

    def path(outline: str, style: str) -> str:
        return f'<path d="{outline}" vector-effect="non-scaling-stroke" {style}/>'

    def through(points: Any) -> str:
        return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)

    return (
        path("".join(grid), 'stroke="#000" stroke-opacity="0.1"')
        + path(f"M0 {-y}V{y}M{-x} 0H{x}", 'stroke="#000" stroke-opacity="0.25"')
        + path(through(start), 'fill="#f2a900"')
        + path(
            "".join(through(each.path_m) for each in yard.pedestrians),
            'fill="none" stroke="#12804a" stroke-width="2" stroke-dasharray="4 3"',
        )
    )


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

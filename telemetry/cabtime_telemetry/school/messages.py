"""What a station and its server tell each other about trainees and runs."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from cabtime_core.text import MEGABYTE
from cabtime_telemetry.parcels import Id
from cabtime_telemetry.summary import RunSummary

MOST_LOG_BYTES = 512 * MEGABYTE


class Assignment(BaseModel):
    level: str
    due: date | None


class Trainee(BaseModel):
    """`assignments` are their classes' and their own, the soonest due first. An exam among them is released."""

    id: Id
    name: str
    classes: list[str]
    assignments: list[Assignment]
    all_levels_open: bool


class Bulletin(BaseModel):
    """`erased` holds ids of people and runs, and `revisions` those of the station's runs that an instructor changed.

    `levels` is the digest of the school's own levels, by which a station knows when to fetch them again.
    """

    station: str = ""
    roster: list[Trainee] = []
    erased: list[str] = []
    revisions: dict[str, int] = {}
    levels: str = ""


class Person(BaseModel):
    """The server enrols someone whom it knows neither by id nor by name."""

    id: Id
    name: Annotated[str, Field(max_length=200)]


class Filed(BaseModel):
    """A station's run as its server has it. `rubric` is the one that marked it, in JSON."""

    run: RunSummary
    person: Person | None
    revision: int
    rubric: str


class Posted(BaseModel):
    """`body` is a parcel in JSON."""

    kind: str
    body: str
    person: Person | None

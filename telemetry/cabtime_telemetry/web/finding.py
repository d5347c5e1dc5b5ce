"""What an address or a form names, or else a 404."""

from collections.abc import Iterable
from datetime import date
from typing import Annotated, TypeVar

from fastapi import Form, Path, Query
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_levels.level import Level
from cabtime_telemetry.schema import Base
from cabtime_telemetry.school import shelf
from cabtime_telemetry.web.visit import Missing, Visit

Row = TypeVar("Row", bound=Base)

Number = Annotated[int, Path(ge=0, lt=2**31)]
ClassId = Annotated[int, Query(ge=0, lt=2**31)]  # 0 is any class
Field = Annotated[str, Form()]
Fields = Annotated[list[str], Form(default_factory=list)]
Tick = Annotated[bool, Form()]
Day = Annotated[date | None, Form()]


def find(session: Session, table: type[Row], key: int | str, what: str) -> Row:
    if not (row := session.get(table, key)):
        raise Missing(what)
    return row


def levels_of(visit: Visit) -> dict[str, Level]:
    return shelf.levels(visit.records.folder)


def ticked_levels(visit: Visit, ticked: Iterable[str]) -> list[str]:
    """In the order to drive them."""
    if not (known := [level for level in levels_of(visit) if level in ticked]):
        raise InputError("Assign", "", "no level is ticked", "Tick one or more.")
    return known

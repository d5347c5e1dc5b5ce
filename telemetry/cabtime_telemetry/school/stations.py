"""The computers that may report to this server, each with a token of its own."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.schema import StationRow
from cabtime_telemetry.school.tokens import hashed, new_token

# The station that shares the server's data folder.
THIS_COMPUTER = "This computer"


@dataclass(frozen=True)
class Station:
    id: int
    name: str


def admit(session: Session, name: str) -> str:
    """A token for a station of that name. One that it had before stops working."""
    if name_key(name := tidy_name(name, "Station")) == name_key(THIS_COMPUTER):
        raise InputError("Station", "", f"'{name}' is the server's own name", "Choose another.")
    return _issue(session, name)


def admit_this_computer(session: Session) -> str:
    return _issue(session, THIS_COMPUTER)


def with_token(session: Session, token: str) -> Station | None:
    row = session.scalar(select(StationRow).where(StationRow.token_hash == hashed(token)))
    return Station(row.id, row.name) if row else None


def _issue(session: Session, name: str) -> str:
    row = next((row for row in session.scalars(select(StationRow)) if name_key(row.name) == name_key(name)), None)
    session.add(row := row or StationRow(name=name))
    row.token_hash = hashed(token := new_token())
    return token

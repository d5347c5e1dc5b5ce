"""Files what stations send, each thing once however often it comes."""

import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry import mocks, parcels
from cabtime_telemetry.records import Records, enrol, player_called
from cabtime_telemetry.schema import ErasedRow, PlayerRow, ReceiptRow, RubricRow, RunRow
from cabtime_telemetry.school import classes, releases
from cabtime_telemetry.school.disclosure import as_driven_there
from cabtime_telemetry.school.marking import Marked
from cabtime_telemetry.school.messages import Filed, Person, Posted
from cabtime_telemetry.school.stations import Station
from cabtime_telemetry.summary import RunSummary

# Clocks that are this close count as alike, since a message takes a moment too.
SAME_TIME = timedelta(seconds=5)


class NotYours(Exception):
    """The run is another station's, or there is none."""


def own_run(session: Session, station: Station, run_id: str) -> RunRow:
    run = session.get(RunRow, run_id)
    if not (run and run.outcome and run.station_id == station.id):
        raise NotYours
    return run


def filed(records: Records, station: Station, run_id: str) -> Filed | None:
    """None if no run has that id."""
    with records.session() as session:
        if not session.get(RunRow, run_id):
            return None
        run = own_run(session, station, run_id)
        return Filed(
            run=as_driven_there(RunSummary.of(run)),
            person=Person(id=run.player.id, name=run.player.name) if run.player else None,
            revision=run.revision,
            rubric=session.get_one(RubricRow, run.results[0].rubric_version).document,
        )


def clock_error(stations_time: datetime | None) -> timedelta:
    """How far ahead of the server's clock a station's is, which has just told its time."""
    error = stations_time - datetime.now(UTC) if stations_time else timedelta()
    return error if abs(error) > SAME_TIME else timedelta()


def file_run(
    records: Records, station: Station, log: Path, marked: Marked, person: Person | None, ahead: timedelta
) -> None:
    """The log is in place before its row is, so a server killed in between loses nothing: the station sends again."""
    with records.explained(), log.open("rb+") as file:
        os.fsync(file.fileno())
    with records.session() as session:
        _refuse_erased(session, marked.columns["id"])
        run = RunRow(**marked.columns, station_id=station.id, player_id=_player_id(session, person))
        result = marked.result
        if result.exam and _lacked_a_release(session, run, ahead):
            result = replace(result, mock=mocks.in_order({*result.mock, "not_released"}))
        result.enter(run, session)
        session.add(run)
        session.flush()
        log.replace(records.path(run.id))


def file_parcel(records: Records, station: Station, parcel_id: str, posted: Posted) -> None:
    try:
        if len(posted.body) > parcels.MOST_BYTES:
            raise _refusal("it is too large")
        parcel = parcels.KINDS[posted.kind].model_validate_json(posted.body)
    except (KeyError, ValidationError):
        raise _refusal("the server cannot read it") from None
    with records.session() as session:
        if session.get(ReceiptRow, parcel_id):
            return
        if parcel.run_id:
            own_run(session, station, parcel.run_id)
        try:
            parcel.model_copy(update={"player_id": _player_id(session, posted.person)}).store(session)
            session.flush()
        except IntegrityError:
            raise _refusal("it does not fit what the server holds") from None
        session.add(ReceiptRow(parcel_id=parcel_id))


def _lacked_a_release(session: Session, run: RunRow, ahead: timedelta) -> bool:
    """When it began, by the server's clock. A school with no roster releases nothing."""
    try:
        began = run.started_at.astimezone(UTC) - ahead
    except OverflowError:
        return True
    in_school = classes.players(session, classes.on_the_roster()) or releases.any_stood(session, began)
    return bool(in_school) and not releases.was_released(session, run.player_id, run.level, began)


def _player_id(session: Session, person: Person | None) -> str | None:
    if not person:
        return None
    _refuse_erased(session, person.id)
    known = session.get(PlayerRow, person.id) or player_called(session, person.name)
    return (known or enrol(session, person.name, person.id)).id


def _refuse_erased(session: Session, id_: str) -> None:
    if session.get(ErasedRow, id_):
        raise InputError("The upload", "", "its driver's data has been erased", "The station will erase its own copy.")


def _refusal(cause: str) -> InputError:
    return InputError("The parcel", "", cause, "It stays at the station. Check that both run the same Cabtime.")

"""What stations call. Each reaches its own runs, the roster, the school's levels, and what `disclosure` allows."""

import asyncio
import uuid
from pathlib import Path
from typing import Annotated

from fastapi import HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import AwareDatetime, ValidationError
from sqlalchemy import select

from cabtime_telemetry.parcels import Id
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import ErasedRow, RunRow
from cabtime_telemetry.school import classes, disclosure, intake, shelf
from cabtime_telemetry.school.board import Board
from cabtime_telemetry.school.live import Frame, Introduction, Orders
from cabtime_telemetry.school.messages import Bulletin, Filed, Person, Posted
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.web.access import Calling, station_router

# In the data folder: logs that are on their way in.
INCOMING = "incoming"

Name = Annotated[str, Query(max_length=200)]

router = station_router()


@router.get("/bulletin")
def bulletin(request: Request, station: Calling) -> Bulletin:
    revised = select(RunRow.id, RunRow.revision).where(RunRow.station_id == station.id, RunRow.revision > 0)
    levels = shelf.digest(shelf.for_stations(_records(request).folder))
    with _records(request).session() as session:
        return Bulletin(
            station=station.name,
            roster=classes.roster(session),
            erased=list(session.scalars(select(ErasedRow.id).order_by(ErasedRow.id))),
            revisions={row.id: row.revision for row in session.execute(revised.order_by(RunRow.id))},
            levels=levels,
        )


@router.get("/levels")
def own_levels(request: Request) -> Response:
    return Response(shelf.for_stations(_records(request).folder), media_type="application/json")


@router.get("/results/trainee")
def trainee_results(request: Request, name: Name) -> list[RunSummary]:
    return disclosure.progress_of(_records(request), name)


@router.get("/results/level")
def level_results(request: Request, name: Name) -> list[RunSummary]:
    return disclosure.leaders_of(_records(request), name)


@router.get("/runs/{run_id}")
def own_run(request: Request, station: Calling, run_id: Id) -> Filed:
    if not (filed := intake.filed(_records(request), station, run_id)):
        raise intake.NotYours
    return filed


@router.put("/logs/{run_id}")
async def upload(
    request: Request,
    station: Calling,
    run_id: Id,
    player_id: Id | None = None,
    player: Name = "",
    clock: AwareDatetime | None = None,
) -> Filed:
    records, state, ahead = _records(request), request.app.state, intake.clock_error(clock)
    log = records.folder / INCOMING / f"{uuid.uuid4()}.parquet"
    one_at_a_time: asyncio.Lock = state.marking
    try:
        await _receive(request, log)
        async with one_at_a_time:
            if not await run_in_threadpool(intake.filed, records, station, run_id):
                marked = await run_in_threadpool(state.marker, log, run_id, records.folder)
                person = Person(id=player_id, name=player) if player_id else None
                await run_in_threadpool(intake.file_run, records, station, log, marked, person, ahead)
    finally:
        log.unlink(missing_ok=True)
    return await run_in_threadpool(own_run, request, station, run_id)


@router.put("/parcels/{parcel_id}")
def parcel(request: Request, station: Calling, parcel_id: Id, posted: Posted) -> None:
    intake.file_parcel(_records(request), station, parcel_id, posted)


@router.put("/live/{run_id}")
async def introduce(request: Request, station: Calling, run_id: Id) -> None:
    try:  # A level takes long enough to check that other stations' frames would wait.
        introduction = await run_in_threadpool(Introduction.model_validate_json, await request.body())
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    _board(request).introduce(run_id, station, introduction)


@router.post("/live/{run_id}")
async def report(request: Request, station: Calling, run_id: Id, frame: Frame) -> Orders:
    if not (run := _board(request).of_station(run_id, station)):
        raise HTTPException(404, "Introduce the run first.")
    return run.hear(frame)


@router.delete("/live/{run_id}")
async def end(request: Request, station: Calling, run_id: Id) -> None:
    if run := _board(request).of_station(run_id, station):
        run.ended = True


async def _receive(request: Request, log: Path) -> None:
    """If it cannot be written, it is still heard out: a station that is cut off would never learn why."""
    chunks = request.stream()
    try:
        with log.open("wb") as file:
            async for chunk in chunks:
                file.write(chunk)
    except OSError:
        async for _ in chunks:
            pass
        raise


def _records(request: Request) -> Records:
    return request.app.state.records


def _board(request: Request) -> Board:
    return request.app.state.board

"""Who may reach what. Every route is on a router from here."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from cabtime_core.errors import CabtimeError
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import StationRow
from cabtime_telemetry.school.stations import Station, with_token
from cabtime_telemetry.school.tokens import same
from cabtime_telemetry.web.visit import Visiting

API = "/api"

# A station calls several times a second, so its token is looked up only this often [s].
TOKEN_REMEMBERED_S = 30.0


class LoginNeeded(Exception):
    pass


async def check_csrf(visit: Visiting) -> None:
    request = visit.request
    if request.method in ("GET", "HEAD"):
        return
    given = request.headers.get("X-CSRF-Token") or (await request.form()).get("csrf")
    if not (isinstance(given, str) and same(given, visit.csrf)):
        raise HTTPException(403, "That form is out of date. Go back, load the page again, and try once more.")


def _having_role(*roles: str) -> Callable[..., Any]:
    async def check(visit: Visiting) -> None:
        if not visit.account:
            raise LoginNeeded
        if visit.account.role not in roles:
            raise HTTPException(403, "This page names people, and is for instructors only.")
        await check_csrf(visit)

    return check


async def _calling_station(request: Request) -> Station:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    known: dict[str, tuple[float, Station]] = request.app.state.stations
    if (found := known.get(token)) and time.monotonic() - found[0] < TOKEN_REMEMBERED_S:
        return found[1]
    if not (station := await run_in_threadpool(_look_up, request.app.state.records, token)):
        raise HTTPException(401, "The server does not know this station's token. Ask for a new one, and join again.")
    known[token] = time.monotonic(), station
    return station


def _look_up(records: Records, token: str) -> Station | None:
    with records.session() as session:
        station = with_token(session, token)
    if station:
        # On a full disk, a station must still get its roster and be watched.
        with suppress(CabtimeError), records.session() as session:
            session.get_one(StationRow, station.id).last_seen = datetime.now(UTC)
    return station


Calling = Annotated[Station, Depends(_calling_station)]


def instructor_router() -> APIRouter:
    return APIRouter(dependencies=[Depends(_having_role("instructor"))])


def designer_router() -> APIRouter:
    """For instructors too. Its pages must name no one."""
    return APIRouter(dependencies=[Depends(_having_role("instructor", "designer"))])


def station_router() -> APIRouter:
    return APIRouter(prefix=API, dependencies=[Depends(_calling_station)])


def public_router() -> APIRouter:
    """For those without a login. Each route checks for itself what its caller may have."""
    return APIRouter(dependencies=[Depends(check_csrf)])

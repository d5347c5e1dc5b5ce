"""Stations and accounts."""

from typing import Annotated

from fastapi import Form
from fastapi.responses import Response
from sqlalchemy import delete, func, select

from cabtime_core.errors import InputError
from cabtime_telemetry.schema import AccountRow, LoginRow, RunRow, StationRow
from cabtime_telemetry.school import accounts, stations
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Field, Number, find
from cabtime_telemetry.web.visit import Visit, Visiting

router = instructor_router()


@router.get("/settings")
def settings_page(visit: Visiting) -> Response:
    return _page(visit)


@router.post("/settings/stations")
def add_station(visit: Visiting, name: Field = "") -> Response:
    with visit.records.session() as session:
        token = stations.admit(session, name)
    visit.request.app.state.stations.clear()
    return _page(visit, admitted=(name, token))


@router.post("/settings/stations/{station_id}/revoke")
def revoke_station(visit: Visiting, station_id: Number) -> Response:
    with visit.records.session() as session:
        (station := find(session, StationRow, station_id, "station")).token_hash = None
    visit.request.app.state.stations.clear()
    return visit.redirect("/settings", f"{station.name} is shut out. The runs that it has sent are kept.")


@router.post("/settings/accounts")
def add_account(
    visit: Visiting, role: Annotated[accounts.Role, Form()], name: Field = "", password: Field = ""
) -> Response:
    with visit.records.session() as session:
        account = accounts.add_account(session, name, role, password)
    return visit.redirect("/settings", f"{account.name} can now log in, and should then choose a new password.")


@router.post("/settings/accounts/{account_id}/delete")
def delete_account(visit: Visiting, account_id: Number) -> Response:
    if visit.account and visit.account.id == account_id:
        raise InputError("Account", "", "this is your own", "Ask another instructor to remove it.")
    with visit.records.session() as session:
        account = find(session, AccountRow, account_id, "account")
        session.execute(delete(LoginRow).filter_by(account_id=account_id))
        session.delete(account)
    return visit.redirect("/settings", f"{account.name} can no longer log in.")


def _page(visit: Visit, admitted: tuple[str, str] | None = None) -> Response:
    elsewhere = select(StationRow).where(StationRow.name != stations.THIS_COMPUTER).order_by(StationRow.id)
    with visit.records.session() as session:
        sent = session.execute(select(RunRow.station_id, func.count()).group_by(RunRow.station_id))
        return visit.page(
            "settings.html",
            sent=dict(sent.all()),
            stations=session.scalars(elsewhere).all(),
            accounts=session.scalars(select(AccountRow).order_by(AccountRow.name)).all(),
            admitted=admitted,
            folder=visit.records.folder,
            url=visit.request.app.state.public_url,
        )

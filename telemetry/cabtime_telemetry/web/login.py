"""Logging in and out, and the first account of a new server."""

from fastapi import HTTPException
from fastapi.responses import Response
from sqlalchemy import select

from cabtime_core.errors import InputError
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import AccountRow
from cabtime_telemetry.school import accounts
from cabtime_telemetry.school.tokens import same
from cabtime_telemetry.web.access import designer_router, public_router
from cabtime_telemetry.web.finding import Field
from cabtime_telemetry.web.problems import local_path
from cabtime_telemetry.web.visit import Visit, Visiting

public, own = public_router(), designer_router()


def is_new(records: Records) -> bool:
    with records.session() as session:
        return session.scalar(select(AccountRow.id).limit(1)) is None


@public.get("/login")
def login_page(visit: Visiting, then: str = "/") -> Response:
    return visit.page("login.html", then=then, name="", problem="", new=is_new(visit.records))


@public.post("/login")
def log_in(visit: Visiting, name: Field = "", password: Field = "", then: Field = "/") -> Response:
    try:
        account_id = _proven(visit, name, password)
    except HTTPException as refusal:
        return visit.page("login.html", refusal.status_code, then=then, name=name, problem=refusal.detail, new=False)
    with visit.records.session() as session:
        visit.token = accounts.log_in(session, session.get_one(AccountRow, account_id))
    return visit.redirect(local_path(then))


@public.get("/setup")
def setup_page(visit: Visiting, code: str = "") -> Response:
    _check_setup(visit, code)
    return visit.page("setup.html", code=code)


@public.post("/setup")
def set_up(visit: Visiting, code: Field = "", name: Field = "", password: Field = "", again: Field = "") -> Response:
    _check_setup(visit, code)
    with visit.records.session() as session:
        account = accounts.add_account(session, name, "instructor", _confirmed(password, again))
        visit.token = accounts.log_in(session, account)
    return visit.redirect("/classes")


@own.get("/")
def home(visit: Visiting) -> Response:
    assert visit.account
    return visit.redirect(next(entry.url for entry in visit.request.app.state.menu if entry.suits(visit.account)))


@own.post("/logout")
def log_out(visit: Visiting) -> Response:
    with visit.records.session() as session:
        accounts.log_out(session, visit.token)
    return visit.redirect("/login")


@own.get("/account")
def account_page(visit: Visiting) -> Response:
    return visit.page("account.html")


@own.post("/account")
def change_password(visit: Visiting, old: Field = "", password: Field = "", again: Field = "") -> Response:
    _confirmed(password, again)
    try:
        account_id = _proven(visit, visit.author, old)
    except HTTPException as refusal:
        return visit.redirect("/account", refusal.detail, problem=True)
    with visit.records.session() as session:
        accounts.set_password(session, account := session.get_one(AccountRow, account_id), password)
        visit.token = accounts.log_in(session, account)
    return visit.redirect("/account", "Your password is changed, and any other browser is logged out.")


def _proven(visit: Visit, name: str, password: str) -> int:
    """The id of the account with that name and password."""
    attempts: accounts.Attempts = visit.request.app.state.attempts
    address = visit.request.client.host if visit.request.client else ""
    if not attempts.allow(address, name):
        raise HTTPException(429, f"Too many wrong passwords. Try again in {accounts.TRIES_WINDOW // 60} minutes.")
    with visit.records.session() as session:
        if not (account := accounts.with_password(session, name, password)):
            raise HTTPException(401, "That name and password do not match.")
        attempts.succeeded(address, name)
        return account.id


def _check_setup(visit: Visit, code: str) -> None:
    if not is_new(visit.records):
        raise HTTPException(403, "This server has its first account already. Log in instead.")
    if not same(code, visit.request.app.state.setup_code):
        raise HTTPException(403, "Use the link that `cabtime serve` printed when it last started.")


def _confirmed(password: str, again: str) -> str:
    if password != again:
        raise InputError("Password", "", "the two do not match", "Type it again.")
    return password

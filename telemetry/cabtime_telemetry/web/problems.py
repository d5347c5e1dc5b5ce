"""Turns whatever goes wrong into a sentence: on a page for a person, and in JSON for a station."""

from urllib.parse import quote, urlsplit

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cabtime_core.errors import CabtimeError, InputError
from cabtime_telemetry.school.intake import NotYours
from cabtime_telemetry.trouble import explain
from cabtime_telemetry.web.access import API, LoginNeeded
from cabtime_telemetry.web.visit import TEMPLATES, Visit

TITLES = {403: "Not allowed", 404: "Not found", 413: "Too large"}
UNAVAILABLE = 503


def explain_problems(app: FastAPI) -> None:
    app.add_exception_handler(LoginNeeded, _to_login)
    for kind in (HTTPException, RequestValidationError, CabtimeError, ClientDisconnect, NotYours, OSError):
        app.add_exception_handler(kind, _explain)


def local_path(url: str) -> str:
    """The part of an address that stays on this server."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "/"
    return "/" + parts.path.lstrip("/\\") + (f"?{parts.query}" if parts.query else "")


def _to_login(request: Request, _: Exception) -> Response:
    wanted = local_path(str(request.url)) if request.method == "GET" else "/"
    return RedirectResponse("/login" if wanted == "/" else f"/login?then={quote(wanted)}", 303)


def _explain(request: Request, error: Exception) -> Response:
    status, text = _told(request, error)
    if request.url.path.startswith(f"{API}/") or request.headers.get("Accept") == "application/json":
        return JSONResponse({"problem": text}, status)
    try:
        if status != UNAVAILABLE:
            return _page(Visit(request), status, text)
    except CabtimeError as trouble:
        text = str(trouble)
    # Even a login may be out of reach now.
    page = TEMPLATES.get_template("unavailable.html").render(notice=None, text=text, sent=request.method == "POST")
    return HTMLResponse(page, UNAVAILABLE)


def _page(visit: Visit, status: int, text: str) -> Response:
    form_page = visit.request.headers.get("Referer")
    if status in (400, 413) and visit.request.method == "POST" and form_page:
        return visit.redirect(local_path(form_page), text, problem=True)
    return visit.page("problem.html", status, title=TITLES.get(status, "That did not work"), text=text)


def _told(request: Request, error: Exception) -> tuple[int, str]:
    if isinstance(error, OSError):
        return UNAVAILABLE, str(explain(error, request.app.state.records.folder, on_postgresql=False))
    if isinstance(error, HTTPException):
        return error.status_code, "There is no such page." if error.detail == "Not Found" else error.detail
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = str((first["loc"] or ["request"])[-1]).removesuffix("_id").replace("_", " ").capitalize()
        return 400, f"{field}: {first['msg'].lower()}."
    if isinstance(error, NotYours):
        return 409, "This station has no such run on the server."
    if isinstance(error, ClientDisconnect):
        return 400, "The upload broke off."
    return 400 if isinstance(error, InputError) else UNAVAILABLE, str(error)

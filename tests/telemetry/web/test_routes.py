"""Walks every route that the server has. A new one is taken to be an instructor's, until it is listed here."""

import re
import uuid

import pytest
from sqlalchemy import select
from starlette.routing import Mount

from cabtime_telemetry.database import reflected
from cabtime_telemetry.school.roster import Entry, enrol_all
from cabtime_telemetry.web.sections import ROUTERS
from tests.support.school import enter_run

pytestmark = pytest.mark.slow

PUBLIC = "/login", "/setup", "/s/{token}"
ANY_ACCOUNT = "/", "/account", "/logout"
SECRET_NAME = "Ann Private"

ROUTES = [(method, route.path) for router in ROUTERS for route in router.routes for method in route.methods]


@pytest.fixture
def walk(site):
    """Tries each route, on things that exist. Afterwards nothing may have changed, and no name have been shown."""
    run_id = enter_run(site.records, SECRET_NAME, ["collision"])
    with site.records.session() as session:
        enrol_all(session, [Entry(name=SECRET_NAME)], "March")
    known = {
        "run_id": run_id,
        "player_id": site.records.player_id(SECRET_NAME),
        "parcel_id": uuid.uuid4(),
    }

    def rows():
        with site.records.engine.connect() as connection:
            return {table.name: connection.execute(select(table)).all() for table in reflected(connection)}

    def walked(client, routes, **request):
        before, answers = rows(), {}
        for method, path in routes:
            url = re.sub(r"{(\w+).*?}", lambda match: str(known.get(match[1], 1)), path)
            answer = client.request(method, url, follow_redirects=False, **request)
            assert SECRET_NAME not in answer.text, path
            answers[method, path] = answer.status_code, answer.headers.get("location", "").partition("?")[0]
        assert rows() == before
        assert answers
        return answers

    return walked


def routes(api=False):
    return [route for route in ROUTES if route[1].startswith("/api/") == api and route[1] not in PUBLIC]


def other_than(answers, *expected):
    return {route: answer for route, answer in answers.items() if answer not in expected}


def test_the_walk_covers_all_that_is_served(site):
    described = site.app.openapi()["paths"]
    assert {(method.upper(), path) for path in described for method in described[path]} == {
        (method, re.sub(r":\w+}", "}", path)) for method, path in ROUTES
    }
    assert [route.path for route in site.app.routes if isinstance(route, Mount)] == ["/static/fonts", "/static"]


@pytest.mark.parametrize("caller", ["no one", "a station"])
def test_no_page_opens_without_a_login(site, walk, caller):
    visitor = site.visitor()
    if caller == "a station":
        token = site.address().token
        visitor.headers["Authorization"] = f"Bearer {token}"
        visitor.cookies.set("cabtime", token)
    visitor.headers["X-CSRF-Token"] = visitor.csrf()
    assert not other_than(walk(visitor, routes()), (303, "/login"))
    public = walk(visitor, [route for route in ROUTES if route[1] in PUBLIC])
    assert [route for route, (status, _) in public.items() if status < 400] == [("GET", "/login")]


@pytest.mark.parametrize("role", [None, "instructor"])
def test_what_stations_call_needs_a_stations_token(site, walk, role):
    visitor = site.visitor(role)
    for headers in ({}, {"Authorization": "Bearer "}, {"Authorization": f"Bearer {visitor.cookies.get('cabtime')}"}):
        stripped = {name: value.strip() for name, value in headers.items()}
        assert not other_than(walk(visitor, routes(api=True), headers=stripped), (401, ""))


def test_a_station_gets_nothing_of_a_run_that_is_not_its_own(site, walk):
    with site.address().client() as client:
        client.get("/api/bulletin")
        answers = walk(client, [route for route in routes(api=True) if "_id}" in route[1]])
    assert other_than(answers, (400, ""), (409, "")) == {("DELETE", "/api/live/{run_id}"): (200, "")}


def test_a_designer_reaches_only_studies(site, walk):
    visitor = site.visitor("designer")
    visitor.headers["X-CSRF-Token"] = visitor.csrf("/account")
    theirs = [route for route in routes() if route[1].startswith("/studies") or route[1] in ANY_ACCOUNT]
    assert not other_than(walk(visitor, [route for route in routes() if route not in theirs]), (403, ""))
    reading = walk(visitor, [route for route in theirs if route[0] == "GET"])
    assert reading["GET", "/studies"] == (200, "")


def test_no_form_is_taken_without_its_csrf_token(site, walk):
    visitor, anothers = site.visitor("instructor"), site.visitor("instructor").csrf("/account")
    forms = [route for route in ROUTES if route[0] != "GET" and not route[1].startswith("/api/")]
    for data in ({}, {"csrf": anothers}):
        assert not other_than(walk(visitor, forms, data=data), (403, ""))

from datetime import UTC, datetime

import httpx
import pytest
from sqlalchemy import select, update

from cabtime_telemetry.schema import AccountRow, LoginRow
from cabtime_telemetry.school.accounts import TRIES_A_NAME, TRIES_IN_ALL, TRIES_WINDOW, Attempts
from tests.support.site import PASSWORD, Visitor

pytestmark = pytest.mark.slow


def is_in(visitor):
    return visitor.get("/account").url.path == "/account"


def test_only_the_printed_link_makes_the_first_account_and_only_once(site):
    fields = {"name": "Ines", "password": PASSWORD, "again": PASSWORD, "page": (link := site.server.first_page)}
    with Visitor(site.url) as visitor, Visitor(site.url) as latecomer:
        assert visitor.get("/setup").status_code == 403
        assert visitor.submit("/setup", code="guess", **fields).status_code == 403
        csrf, code = latecomer.csrf(link), httpx.URL(link).params["code"]
        visitor.submit("/setup", code=code, **fields)
        assert is_in(visitor)
        assert latecomer.post("/setup", data={"csrf": csrf, "code": code, **fields, "name": "Eve"}).status_code == 403
    with site.records.session() as session:
        (account,) = session.scalars(select(AccountRow))
    assert account.password_hash.startswith("$argon2id$")
    assert PASSWORD not in account.password_hash


def test_a_login_lasts_until_logout_or_expiry(site, records):
    visitor = site.visitor()
    visitor.get("/login")
    before = visitor.cookies["cabtime"]
    answer = visitor.submit("/login", name=" instructor", password=PASSWORD, then="//example.invalid/account")
    assert str(answer.url) == f"{site.url}/account"
    assert "HttpOnly" in answer.history[0].headers["set-cookie"]
    assert visitor.cookies["cabtime"] != before
    visitor.submit("/logout")
    assert not is_in(visitor)

    visitor = site.visitor("designer")
    with records.session() as session:
        session.execute(update(LoginRow).values(expires_at=datetime.now(UTC)))
    assert not is_in(visitor)


def test_a_new_password_logs_other_browsers_out(site):
    here, there, new = site.visitor("instructor"), site.visitor("instructor"), "a new long password"
    assert "do not match" in here.submit("/account", old="wrong", password=new, again=new).text
    assert "it has 5 characters" in here.submit("/account", old=PASSWORD, password="short", again="short").text
    assert is_in(there)
    here.submit("/account", old=PASSWORD, password=new, again=new)
    assert (is_in(here), is_in(there)) == (True, False)


def test_guessing_stops_even_the_right_password(site):
    visitor = site.visitor()
    tries = [*["guess"] * TRIES_A_NAME, PASSWORD]
    statuses = []
    for number, tried in enumerate(tries):
        visitor.headers["X-Forwarded-For"] = f"computer-{number}"
        statuses.append(visitor.submit("/login", name="Instructor", password=tried).status_code)
    assert statuses == [401] * TRIES_A_NAME + [429]
    assert not is_in(visitor)


def test_the_limit_on_guessing_is_for_one_computer_and_passes():
    now = 0
    attempts = Attempts(lambda: now)
    assert sum(attempts.allow("here", f"name {n}") for n in range(100)) == TRIES_IN_ALL
    assert attempts.allow("there", "name 0")
    now = TRIES_WINDOW
    assert attempts.allow("here", "name 0")


def test_a_browser_logs_in_and_out(site, page):
    site.log_in(page, "designer")
    page.click("text=Log out")
    page.wait_for_url("**/login")
    page.goto("/account")
    assert page.inner_text("h1") == "Log in"

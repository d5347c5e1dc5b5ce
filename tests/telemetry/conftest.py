import shutil
import uuid

import pytest
from argon2 import PasswordHasher
from sqlalchemy import NullPool, create_engine

from cabtime_telemetry.database import SQLITE_FILE, URL_VARIABLE
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import accounts
from tests.support.postgres import find_programs, running_postgres


@pytest.fixture(scope="session")
def new_postgres_database(tmp_path_factory):
    """Makes a database with empty tables, and returns its URL."""
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with running_postgres() as socket_folder:
        address = f"postgresql+psycopg://cabtime@/{{}}?host={socket_folder}"
        admin = create_engine(address.format("postgres"), isolation_level="AUTOCOMMIT", poolclass=NullPool)

        def create(name=None, template="migrated"):
            name = name or f"test_{uuid.uuid4().hex}"
            with admin.connect() as connection:
                connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
            return address.format(name)

        Records(tmp_path_factory.mktemp("postgres"), create("migrated", "template0")).engine.dispose()
        yield create


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    return Records(tmp_path_factory.mktemp("sqlite")).folder / SQLITE_FILE


@pytest.fixture
def sqlite_records(home, migrated_sqlite):
    home.mkdir(exist_ok=True)
    if not (home / SQLITE_FILE).exists():
        shutil.copy(migrated_sqlite, home)
    return Records()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def records(request, monkeypatch):
    """Runs the test on each database. `Records()` and the command line open the same one."""
    if request.param == "sqlite":
        yield request.getfixturevalue("sqlite_records")
        return
    monkeypatch.setenv(URL_VARIABLE, request.getfixturevalue("new_postgres_database")())
    yield (opened := Records())
    opened.engine.dispose()


@pytest.fixture(scope="session")
def yard_log(tmp_path_factory):
    """The demo's first ten seconds in the yard, with its first gate."""
    from cabtime.headless import drive
    from cabtime_core.launcher import RunRequest
    from cabtime_levels.catalogue import load_level

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CABTIME_HOME", str(tmp_path_factory.mktemp("driven")))
        patch.delenv(URL_VARIABLE, raising=False)
        run = drive(RunRequest(load_level("yard")), "demo", seconds=10)
        assert [event.rule for event in run.events] == ["gate"]
        return Records().log(run.run_id)


@pytest.fixture
def cheap_passwords(monkeypatch):
    monkeypatch.setattr(accounts, "HASHER", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))


@pytest.fixture
def site(request, cheap_passwords, monkeypatch):
    """A live server on SQLite, or on each database if the test asks for `records` too."""
    from cabtime_telemetry.school import marker
    from tests.support.site import running_site

    monkeypatch.setattr(marker.Marker, "__call__", staticmethod(marker.mark))  # Its process is slow to start.
    records = request.getfixturevalue("records" if "records" in request.fixturenames else "sqlite_records")
    with running_site(records) as running:
        yield running


@pytest.fixture
def station(site, tmp_path, migrated_sqlite):
    """Makes the records of a station that has joined the site."""

    def join(name="Bay 1"):
        (folder := tmp_path / name).mkdir()
        shutil.copy(migrated_sqlite, folder)
        return site.station(folder, name)

    return join


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server", "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, site):
    """A real browser's tab. The test fails if a script does, or if a page asks for anything from elsewhere."""
    context = browser.new_context(base_url=site.url, viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    trouble = []
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on("console", lambda line: "Content Security Policy" in line.text and trouble.append(line.text))
    context.on("request", lambda asked: asked.url.startswith((site.url, "data:")) or trouble.append(asked.url))
    yield context.new_page()
    context.close()
    assert not trouble

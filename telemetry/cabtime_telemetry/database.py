"""Opens the database, SQLite or PostgreSQL, and brings its tables up to date."""

import sqlite3
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, MetaData, NullPool, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError

from cabtime_core.errors import InputError

URL_VARIABLE = "CABTIME_DATABASE"
SQLITE_FILE = "cabtime.sqlite"

# The latest migration, which the declared tables match.
REVISION = max(path.name[:4] for path in (Path(__file__).parent / "migrations" / "versions").glob("0*.py"))

# How long [s] to wait for another process to finish with a SQLite file, and for PostgreSQL to answer.
BUSY_S, CONNECT_S = 30, 5


def open_database(folder: Path, url: str | None = None) -> Engine:
    engine = _postgresql(url) if url else _sqlite(folder / SQLITE_FILE)
    with FileLock(folder / "cabtime.lock"), engine.begin() as connection:
        if (found := revision_of(connection)) > REVISION:
            source = URL_VARIABLE if url else folder / SQLITE_FILE
            raise InputError(source, "", f"a newer Cabtime wrote it (revision {found})", "Upgrade Cabtime.")
        if found != REVISION:
            begin(connection)
            migrate(connection, REVISION)
    return engine


def revision_of(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or ""


def reflected(connection: Connection) -> list[Table]:
    """The tables that are really there, each after those that it refers to."""
    (metadata := MetaData()).reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def begin(connection: Connection) -> None:
    """Python's SQLite driver leaves reading and the making of tables out of a transaction, unless it is told."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")


def migrate(connection: Connection, revision: str) -> None:
    # Alembic is slow to import and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "cabtime_telemetry:migrations")
    command.upgrade(config, revision)


def _sqlite(path: Path) -> Engine:
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # What is erased does not linger in the file.

    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": BUSY_S})
    event.listen(engine, "connect", prepare)
    return engine


def _postgresql(url: str) -> Engine:
    try:
        parsed = make_url(url)
        if parsed.get_backend_name() not in ("postgres", "postgresql"):
            raise ArgumentError
        parsed = parsed.set(drivername="postgresql+psycopg")
        return create_engine(parsed, pool_pre_ping=True, connect_args={"connect_timeout": CONNECT_S})
    except (ArgumentError, ValueError):
        remedy = "Write it as postgresql://USER:PASSWORD@HOST/NAME, or leave it unset for SQLite."
        raise InputError(URL_VARIABLE, "", "is not a PostgreSQL address", remedy) from None
    except ImportError:
        remedy = "Install it with: pip install 'cabtime[postgres]'"
        raise InputError(URL_VARIABLE, "", "PostgreSQL's driver is missing", remedy) from None

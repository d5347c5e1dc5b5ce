"""Opens the database, SQLite or PostgreSQL, and brings its tables up to date."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from filelock import FileLock
from sqlalchemy import (
    URL,
    Connection,
    Engine,
    MetaData,
    NullPool,
    StaticPool,
    Table,
    create_engine,
    event,
    inspect,
    make_url,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.schema import Base

URL_VARIABLE = "CABTIME_DATABASE"
SQLITE_FILE = "cabtime.sqlite"

# The latest migration, which the declared tables match.
REVISION = max(path.name[:4] for path in (Path(__file__).parent / "migrations" / "versions").glob("0*.py"))

# How long [s] to wait for another process to finish with a SQLite file, and for PostgreSQL to answer.
BUSY_S, CONNECT_S = 15, 5


def open_database(folder: Path, url: str | None = None) -> Engine:
    """It writes nothing unless the tables are out of date. A folder that is read-only can be read even then."""
    path = folder / SQLITE_FILE
    engine, source = (_postgresql(url), URL_VARIABLE) if url else (_sqlite(path), path)
    with engine.connect() as connection:
        if _is_up_to_date(connection, source):
            return engine
    if not url and path.stat().st_size and not (os.access(folder, os.W_OK) and os.access(path, os.W_OK)):
        return _up_to_date_in_memory(path)
    with FileLock(folder / "cabtime.lock"), engine.begin() as connection:
        if not _is_up_to_date(connection, source):  # Another process may have seen to it meanwhile.
            begin(connection)
            migrate(connection, REVISION, folder)
    return engine


def _is_up_to_date(connection: Connection, source: object) -> bool:
    found = ""
    if inspect(connection).has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version")) or ""
    if found > REVISION:
        raise InputError(source, "", f"a newer Cabtime wrote it (revision {found})", "Upgrade Cabtime.")
    return found == REVISION


def insert_if_new(session: Session, table: type[Base], **values: object) -> None:
    """Another process may be adding the same row at this moment."""
    insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
    session.execute(insert(table).values(values).on_conflict_do_nothing())


def reflected(connection: Connection) -> list[Table]:
    """The tables that are really there, each after those that it refers to."""
    (metadata := MetaData()).reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != "alembic_version"]


def begin(connection: Connection) -> None:
    """Python's SQLite driver leaves reading and the making of tables out of a transaction, unless it is told."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")


def migrate(connection: Connection, revision: str, folder: Path) -> None:
    """A migration may read the logs in the data `folder`."""
    # Alembic is slow to import and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "folder": folder})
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


def _up_to_date_in_memory(path: Path) -> Engine:
    """A copy of a SQLite file that cannot be written, and which refuses to be written itself."""
    with closing(sqlite3.connect(":memory:")) as memory:
        memory.deserialize(path.read_bytes())
        with create_engine("sqlite://", creator=lambda: memory, poolclass=StaticPool).begin() as connection:
            migrate(connection, REVISION, path.parent)
        image = memory.serialize()

    def connect() -> sqlite3.Connection:
        (copy := sqlite3.connect(":memory:")).deserialize(image)
        copy.execute("PRAGMA query_only = ON")
        return copy

    return create_engine("sqlite://", creator=connect, poolclass=NullPool)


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

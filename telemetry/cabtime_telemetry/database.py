"""Opens the database, and brings its tables up to date."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, text

from cabtime_core.errors import InputError
from cabtime_telemetry.schema import REVISION


def open_database(path: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys = ON"))
    with FileLock(path.with_suffix(".lock")), engine.begin() as connection:
        if (found := _revision(connection)) > REVISION:
            raise InputError(path, "", f"a newer Cabtime wrote it (revision {found})", "Upgrade Cabtime.")
        if found != REVISION:
            _migrate(connection)
    return engine


def _revision(connection: Connection) -> str:
    if not inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM alembic_version")) or ""


def _migrate(connection: Connection) -> None:
    # Alembic is slow to import and seldom needed.
    from alembic import command
    from alembic.config import Config

    # Python's SQLite driver would otherwise commit each table by itself, and a kill could leave half of them.
    connection.exec_driver_sql("BEGIN")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "cabtime_telemetry:migrations")
    command.upgrade(config, "head")

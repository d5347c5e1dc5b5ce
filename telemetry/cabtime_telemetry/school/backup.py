"""A whole school in one zip file: every table as JSON lines, every log, and its own levels and surveys.

It is the same for SQLite and PostgreSQL, so it also moves a school from one to the other.
"""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from sqlalchemy import Connection, Date, DateTime, Table, delete, func, insert, select
from sqlalchemy.exc import StatementError

from cabtime_core.errors import InputError, writing
from cabtime_core.text import write_keeping
from cabtime_telemetry.database import REVISION, begin, migrate, reflected
from cabtime_telemetry.log_folder import FINISHED, STREAM
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import AccountRow, LoginRow, PlayerRow, RunRow

FORMAT = 1
MANIFEST = "cabtime-backup.json"
OWN_FOLDERS = "levels", "surveys"
ROWS_AT_ONCE = 2000


def back_up(records: Records, path: Path) -> int:
    """Safe while the server runs. The file appears whole or not at all. Returns how many runs it holds."""
    partial = path.parent / f"{path.name}.partial"
    try:
        with writing(path):
            with zipfile.ZipFile(
                partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                partial.chmod(0o600)
                run_ids = _write_all(records, archive)
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
    return len(run_ids)


def restore(records: Records, path: Path) -> int:
    """Into records that are still empty. Returns how many runs there are then."""
    with records.session() as session:
        if any(session.scalar(select(func.count()).select_from(table)) for table in (PlayerRow, RunRow, AccountRow)):
            remedy = "Set CABTIME_HOME to a new folder (and CABTIME_DATABASE, if you use it, to a new database)."
            raise InputError(records.folder, "", "there are records here, which a restore would overwrite", remedy)
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT or manifest["revision"] > REVISION:
                raise InputError(path, "", "a newer Cabtime wrote it", "Upgrade Cabtime.")
            if archive.testzip():
                raise zipfile.BadZipFile
            with records.explained():
                _read_files(records.folder, archive)
            with records.engine.begin() as connection:
                _read_tables(connection, archive, manifest["revision"])
                return connection.scalar(select(func.count()).select_from(RunRow)) or 0
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Check the path.") from None
    except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError, StatementError):
        raise InputError(path, "", "is not a whole Cabtime backup", "Name a file from `cabtime backup`.") from None


def _write_all(records: Records, archive: zipfile.ZipFile) -> list[str]:
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "revision": REVISION}))
    for run_id in (run_ids := _write_tables(records, archive)):
        _write_log(records, run_id, archive)
    for file in (file for folder in OWN_FOLDERS for file in (records.folder / folder).rglob("*")):
        if file.is_file():
            archive.write(file, file.relative_to(records.folder).as_posix())
    return run_ids


def _write_tables(records: Records, archive: zipfile.ZipFile) -> list[str]:
    """As they all stood at one instant. Returns the runs' ids."""
    with records.session() as session:
        isolation = "SERIALIZABLE" if records.engine.dialect.name == "sqlite" else "REPEATABLE READ"
        begin(connection := session.connection(execution_options={"isolation_level": isolation}))
        for table in reflected(connection):
            with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
                for rows in connection.execute(select(table)).mappings().partitions(ROWS_AT_ONCE):
                    file.write("".join(json.dumps(dict(row), default=_iso) + "\n" for row in rows).encode())
        return list(session.scalars(select(RunRow.id)))


def _write_log(records: Records, run_id: str, archive: zipfile.ZipFile) -> None:
    """A run that is being driven is kept as far as it has come."""
    for suffix in (STREAM, FINISHED):
        try:
            archive.write(records.path(run_id, suffix), f"runs/{run_id}{suffix}", zipfile.ZIP_STORED)
        except FileNotFoundError:
            continue


def _read_files(folder: Path, archive: zipfile.ZipFile) -> None:
    for name in archive.namelist():
        parts = PurePosixPath(name).parts
        target = folder.joinpath(*parts).resolve()
        if not name.endswith("/") and any(
            target.is_relative_to(folder.resolve() / top) for top in ("runs", *OWN_FOLDERS)
        ):
            target.parent.mkdir(parents=True, exist_ok=True)
            if not target.is_relative_to(folder.resolve() / "runs"):
                write_keeping(target, archive.read(name))
                continue
            with archive.open(name) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)


def _read_tables(connection: Connection, archive: zipfile.ZipFile, revision: str) -> None:
    """Makes the tables as they were when it was written, fills them, and brings them up to date."""
    begin(connection)
    for table in reversed(reflected(connection)):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE alembic_version")
    migrate(connection, revision)
    for table in reflected(connection):
        rows = _rows(archive, table)
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            connection.execute(insert(table), batch)
        if connection.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            connection.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))
    connection.execute(delete(LoginRow))
    migrate(connection, REVISION)


def _rows(archive: zipfile.ZipFile, table: Table) -> Iterator[dict[str, Any]]:
    parsers = {column.name: date.fromisoformat for column in table.c if isinstance(column.type, Date)}
    parsers |= {column.name: datetime.fromisoformat for column in table.c if isinstance(column.type, DateTime)}
    with archive.open(f"tables/{table.name}.jsonl") as file:
        for row in map(json.loads, file):
            yield row | {name: parse(row[name]) for name, parse in parsers.items() if row[name]}


def _iso(value: date) -> str:
    if isinstance(value, datetime):
        value = value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)
    return value.isoformat()

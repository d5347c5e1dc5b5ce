"""A whole school in one zip file: every table as JSON lines, every log, and its own levels and surveys.

It is the same for SQLite and PostgreSQL, so it also moves a school from one to the other.
"""

import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from sqlalchemy import Connection, Date, DateTime, Table, delete, func, insert, select
from sqlalchemy.exc import StatementError

from cabtime_core.errors import InputError
from cabtime_core.outputs import output, write_keeping
from cabtime_telemetry.database import REVISION, begin, migrate, reflected
from cabtime_telemetry.log_folder import FINISHED, STREAM
from cabtime_telemetry.names import stand_in_name
from cabtime_telemetry.records import Records
from cabtime_telemetry.runlog import is_whole
from cabtime_telemetry.schema import AccountRow, ErasedRow, LoginRow, PlayerRow, RunRow

FORMAT = 1
MANIFEST = "cabtime-backup.json"
OWN_FOLDERS = "levels", "surveys"
ROWS_AT_ONCE = 2000

DAMAGE = zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError


def back_up(records: Records, path: Path) -> int:
    """Safe while the server runs. It replaces an earlier backup only by one as good. Returns how many runs it holds."""
    with (
        output(path, ".zip", mode=0o600) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        closing(_earlier(path)) as earlier,
    ):
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "revision": REVISION}))
        _require_no_loss(records, earlier, path)
        for run_id in (run_ids := _write_tables(records, archive)):
            if trouble := _write_log(records, run_id, archive, earlier):
                records.notice(f"{records.path(run_id)}: {trouble}.")
        for own in (own for folder in OWN_FOLDERS for own in (records.folder / folder).rglob("*") if own.is_file()):
            archive.write(own, own.relative_to(records.folder).as_posix())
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
                _read_tables(connection, archive, manifest["revision"], records.folder)
                return connection.scalar(select(func.count()).select_from(RunRow)) or 0
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Check the path.") from None
    except (*DAMAGE, StatementError):
        raise InputError(path, "", "is not a whole Cabtime backup", "Name a file from `cabtime backup`.") from None


def _earlier(path: Path) -> zipfile.ZipFile:
    """The backup that is about to be replaced, or else an empty one."""
    with suppress(zipfile.BadZipFile):
        if path.is_file():
            if MANIFEST in (archive := zipfile.ZipFile(path)).namelist():
                return archive
            archive.close()
    return zipfile.ZipFile(io.BytesIO(), "w")


def _require_no_loss(records: Records, earlier: zipfile.ZipFile, path: Path) -> None:
    """A nightly backup must not replace a good one from the wrong folder, nor just after the database was lost."""
    if not earlier.namelist():
        return
    with records.session() as session:
        known = {*session.scalars(select(RunRow.id)), *session.scalars(select(ErasedRow.id))}
        nameless = {row.id for row in session.scalars(select(PlayerRow)) if row.name == stand_in_name(row.id)}
    with suppress(*DAMAGE):  # A damaged one is no loss.
        runs, players = (_lines(earlier, name) for name in ("runs", "players"))
        if any(run["id"] not in known and run["outcome"] for run in runs):
            cause = f"is a backup of runs that the records in {records.folder} lack"
            raise InputError(path, "", cause, "Check CABTIME_HOME, or name another file.")
        if any(one["id"] in nameless and one["name"] != stand_in_name(one["id"]) for one in players):
            cause = "is a backup with names that these records have lost"
            raise InputError(path, "", cause, "Restore it into a new folder, or name another file.")


def _write_tables(records: Records, archive: zipfile.ZipFile) -> Sequence[str]:
    """As they all stood at one instant. Returns the runs' ids."""
    with records.session() as session:
        isolation = "SERIALIZABLE" if records.engine.dialect.name == "sqlite" else "REPEATABLE READ"
        begin(connection := session.connection(execution_options={"isolation_level": isolation}))
        for table in reflected(connection):
            with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
                for rows in connection.execute(select(table)).mappings().partitions(ROWS_AT_ONCE):
                    file.write("".join(json.dumps(dict(row), default=_iso) + "\n" for row in rows).encode())
        return session.scalars(select(RunRow.id)).all()


def _write_log(records: Records, run_id: str, archive: zipfile.ZipFile, earlier: zipfile.ZipFile) -> str | None:
    """Says what is wrong with it, if anything. A run that is being driven is kept as far as it has come."""
    name, log, kept, is_driven = f"runs/{run_id}{FINISHED}", b"", b"", False
    with suppress(FileNotFoundError):
        archive.write(records.path(run_id, STREAM), f"runs/{run_id}{STREAM}", zipfile.ZIP_STORED)
        is_driven = True
    with suppress(FileNotFoundError):
        log = records.path(run_id).read_bytes()
    with suppress(*DAMAGE):
        kept = earlier.read(name)
    trouble = None
    if not (is_whole(log) if log else is_driven):
        trouble = f"the log is {'damaged' if log else 'missing'}"
        if is_whole(kept):
            log, trouble = kept, f"{trouble}. The backup still has a whole one, which you can copy back"
    if log:
        archive.writestr(name, log, zipfile.ZIP_STORED)
    return trouble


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


def _read_tables(connection: Connection, archive: zipfile.ZipFile, revision: str, folder: Path) -> None:
    """Makes the tables as they were when it was written, fills them, and brings them up to date."""
    begin(connection)
    for table in reversed(reflected(connection)):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE alembic_version")
    migrate(connection, revision, folder)
    for table in reflected(connection):
        rows = _rows(archive, table)
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            connection.execute(insert(table), batch)
        if connection.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            connection.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))
    connection.execute(delete(LoginRow))
    migrate(connection, REVISION, folder)


def _rows(archive: zipfile.ZipFile, table: Table) -> Iterator[dict[str, Any]]:
    parsers = {column.name: date.fromisoformat for column in table.c if isinstance(column.type, Date)}
    parsers |= {column.name: datetime.fromisoformat for column in table.c if isinstance(column.type, DateTime)}
    for row in _lines(archive, table.name):
        yield row | {name: parse(row[name]) for name, parse in parsers.items() if row[name]}


def _lines(archive: zipfile.ZipFile, table: str) -> Iterator[dict[str, Any]]:
    with archive.open(f"tables/{table}.jsonl") as file:
        yield from map(json.loads, file)


def _iso(value: date) -> str:
    if isinstance(value, datetime):
        value = value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)
    return value.isoformat()

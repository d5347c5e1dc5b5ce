"""Tells what is wrong with the disk or the database, and what to do about it."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy.exc import DBAPIError, OperationalError

from cabtime_core.errors import CabtimeError
from cabtime_telemetry.database import SQLITE_FILE, URL_VARIABLE

_FULL = {errno.ENOSPC, errno.EDQUOT, "FULL"}
_FORBIDDEN = {errno.EACCES, errno.EPERM, errno.EROFS, "READONLY", "CANTOPEN", "PERM"}
_LOCKED = {"BUSY", "LOCKED"}
_DAMAGED = {"CORRUPT", "NOTADB"}
# The tables are of our own revision, so a missing column or a text that is not text means damage too.
_NOT_AS_WRITTEN = {"ERROR", ""}

_ELSEWHERE = "or set CABTIME_HOME to another folder."


def explain(error: OSError | DBAPIError, folder: Path, on_postgresql: bool) -> CabtimeError:
    code: int | str | None
    if isinstance(error, OSError):
        code, reason = error.errno, error.strerror or str(error)
    else:
        # Such as the READONLY of SQLITE_READONLY_DIRECTORY.
        code = getattr(error.orig, "sqlite_errorname", "_").split("_")[1]
        reason = str(error.orig).partition("\n")[0]
        if on_postgresql:
            remedy = "Check the address, and that PostgreSQL is running."
            return CabtimeError(f"{URL_VARIABLE}: the records cannot be used ({reason}). {remedy}")
    if code in _FULL:
        return CabtimeError(f"{folder}: the disk is full. Make room on it, {_ELSEWHERE}")
    if code in _FORBIDDEN:
        return CabtimeError(f"{folder}: the records cannot be written ({reason}). Get the right to, {_ELSEWHERE}")
    if code in _LOCKED:
        return CabtimeError(f"{folder / SQLITE_FILE}: another program has locked the database. Close that program.")
    if code in _DAMAGED or (code in _NOT_AS_WRITTEN and isinstance(error, OperationalError)):
        return damaged(folder)
    return CabtimeError(f"{folder}: the records cannot be used ({reason}). Check the disk, {_ELSEWHERE}")


def damaged(folder: Path) -> CabtimeError:
    return CabtimeError(
        f"{folder / SQLITE_FILE}: the database is damaged. Restore a backup into a new folder, "
        "or move this file away, and the runs are listed again from their logs."
    )


def is_damaged(folder: Path) -> bool:
    """It reads the whole database, so ask only once something has gone wrong."""
    try:
        with closing(sqlite3.connect(f"{(folder / SQLITE_FILE).absolute().as_uri()}?mode=ro", uri=True)) as database:
            return database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",)
    except sqlite3.OperationalError:  # It is locked, or not there.
        return False
    except (sqlite3.DatabaseError, UnicodeError):
        return True

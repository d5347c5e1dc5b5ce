"""All that is held about one person: to hand over, or to erase.

It is found by following foreign keys from their row, so a new table needs nothing here.
"""

import json
import zipfile
from collections.abc import Collection, Iterable
from typing import IO

from sqlalchemy import ColumnElement, Connection, Table, delete, exists, or_, select

from cabtime_telemetry.database import reflected
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import ErasedRow, PlayerRow, RunRow

README = """\
This is all that Cabtime holds about one person.

tables/  Each file is a table of the database, in JSON, with only this person's rows. Times are in UTC.
runs/    Each file is the log of one run, in Parquet. `cabtime report FILE -o run.html` makes its debrief.
"""


def export_person(records: Records, player_id: str, file: IO[bytes]) -> None:
    """Writes a zip file."""
    with records.session() as session, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", README)
        for table, theirs in _owned(session.connection(), PlayerRow.__tablename__, player_id):
            if rows := [dict(row) for row in session.execute(select(table).where(theirs)).mappings()]:
                archive.writestr(
                    f"tables/{table.name}.json", json.dumps(rows, default=str, ensure_ascii=False, indent=1)
                )
        for run_id in session.scalars(select(RunRow.id).where(RunRow.player_id == player_id)):
            if (log := records.path(run_id)).exists():
                archive.write(log, f"runs/{log.name}", zipfile.ZIP_STORED)


def erase_person(records: Records, player_id: str) -> int:
    """Returns how many runs went with them."""
    with records.session() as session:
        run_ids = session.scalars(select(RunRow.id).where(RunRow.player_id == player_id)).all()
    _erase(records, PlayerRow.__tablename__, player_id, run_ids)
    return len(run_ids)


def erase_run(records: Records, run_id: str) -> None:
    _erase(records, RunRow.__tablename__, run_id, [run_id])


def forget_idle(records: Records, server_ids: Collection[str]) -> None:
    """At a station: drops the names of those who did nothing there."""
    with records.session() as session:
        tables = reflected(session.connection())
        (players,) = (table for table in tables if table.name == PlayerRow.__tablename__)
        links = [link for table in tables for link in table.foreign_keys if link.column.table is players]
        idle = (~exists().where(link.parent == players.c.id) for link in links)
        session.execute(delete(players).where(players.c.server_id.in_(server_ids), *idle))


def _erase(records: Records, root: str, key: str, run_ids: Iterable[str]) -> None:
    """The logs go first: if this is cut short, the rows are still there to do it again by."""
    with records.session() as session:
        for run_id in run_ids:
            for file in records.files(run_id):
                file.unlink(missing_ok=True)
        for table, theirs in reversed(_owned(session.connection(), root, key)):
            session.execute(delete(table).where(theirs))
        for id_ in {key, *run_ids}:
            session.merge(ErasedRow(id=id_))


def _owned(connection: Connection, root: str, key: str) -> list[tuple[Table, ColumnElement[bool]]]:
    """The tables that lead to one row of `root`, parents first, each with the condition for the rows that do."""
    tables = reflected(connection)
    owned = {table: table.c.id == key for table in tables if table.name == root}
    for table in tables:
        links = [link for link in table.foreign_keys if link.column.table in owned]
        if links:
            owned[table] = or_(
                *(link.parent.in_(select(link.column).where(owned[link.column.table])) for link in links)
            )
    return list(owned.items())

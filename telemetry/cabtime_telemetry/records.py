"""Everything kept in the data folder: players, runs, their logs, results and survey answers."""

import logging
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import Timeout
from sqlalchemy import ColumnElement, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from cabtime_core.errors import CabtimeError, InputError, suggest
from cabtime_core.folders import data_folder
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.conditions import PERSON
from cabtime_telemetry.database import SQLITE_FILE, URL_VARIABLE, insert_if_new, open_database
from cabtime_telemetry.entry import Entry
from cabtime_telemetry.header import Header
from cabtime_telemetry.log_folder import DAMAGED, FINISHED, STREAM, LogFolder
from cabtime_telemetry.names import name_key, stand_in_name, tidy_name
from cabtime_telemetry.parcels import Parcel
from cabtime_telemetry.results import Result, run_columns
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import ErasedRow, OutboxRow, PlayerRow, RubricRow, RunRow
from cabtime_telemetry.school.address import JOINED
from cabtime_telemetry.stream import LogWriter
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.trouble import damaged, explain, is_damaged

LATEST = "latest"

# The command line prints what is logged here; a program that uses the Python API hears nothing unless it asks.
_LOGGER = logging.getLogger("cabtime")
_LOGGER.addHandler(logging.NullHandler())


class Records:
    """Opening it puts away any run whose process died, as `interrupted`. `notices` tell of what it found amiss.

    With no `folder`, it is the user's data folder, with the database that the environment names, if any.
    """

    def __init__(self, folder: Path | None = None, url: str | None = None) -> None:
        self.folder, self._url = (folder, url) if folder else (data_folder(), os.environ.get(URL_VARIABLE))
        self.logs = self.folder / "runs"
        self.notices: list[str] = []
        self._log_folder = LogFolder(self.logs)
        self.path, self.files = self._log_folder.path, self._log_folder.files
        with self.explained():
            self.folder.mkdir(parents=True, exist_ok=True)
            self._notice_a_lost_database()
            self.engine = open_database(self.folder, self._url)
            self.logs.mkdir(exist_ok=True)
        self.put_away_the_dead()

    @property
    def joined(self) -> bool:
        """Whether this is a station of a server elsewhere."""
        return (self.folder / JOINED).exists()

    @contextmanager
    def session(self) -> Iterator[Session]:
        """One transaction. What it has loaded can still be read afterwards."""
        with self.explained(), Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def player_id(self, name: str) -> str:
        """Enrols the player if the name is new."""
        with self.session() as session:
            while not (player := player_called(session, name)):
                insert_if_new(session, PlayerRow, id=str(uuid.uuid4()), name=tidy_name(name), name_key=name_key(name))
            return player.id

    def last_player(self) -> str | None:
        with self.session() as session:
            driven = select(PlayerRow.name).join(RunRow).where(RunRow.driver == PERSON)
            return session.scalar(driven.order_by(RunRow.started_at.desc()).limit(1))

    @contextmanager
    def recording(self, header: Header, first: Sequence[Entry] = ()) -> Iterator[LogWriter]:
        """Keeps a run as it is driven. Afterwards `put_away` lists it; failing that, the next start does."""
        stream = self.path(header.run_id, STREAM)
        with self.explained(), self._log_folder.held(header.run_id), closing(LogWriter(stream, header)) as writer:
            try:
                for entry in first:
                    writer.append(entry)
                writer.flush()
                with self.session() as session:
                    self._enter(header, session, for_the_server=self.joined)
            except (OSError, CabtimeError):  # It never began.
                with suppress(OSError):
                    writer.close()
                stream.unlink()
                raise
            yield writer

    def put_away(self, run_id: str, patience_s: float = -1) -> None:
        """Compresses the run's log and stores its result. If it is cut short, it can be done again."""
        with self.explained(), self._log_folder.held(run_id, patience_s):
            with self.session() as session:
                self._list(run_id, session)
            self._log_folder.tidy(run_id)

    def put_away_the_dead(self) -> None:
        """No trouble with one of them locks out the other records."""
        with self.session() as session:
            begun = session.scalars(select(RunRow.id).where(RunRow.outcome.is_(None)))
            unfinished = {*filter(self.files, begun), *self._log_folder.loose_ends()}
        for run_id in sorted(unfinished):
            try:
                self.put_away(run_id, patience_s=0)
            except Timeout:  # It is being driven.
                continue
            except InputError as error:
                self.notice(f"A run is not listed. {error}")
            except CabtimeError as error:
                self.notice(f"A run is kept, but cannot be listed yet. {error}")
                return

    def runs(self, player: str | None = None) -> list[RunSummary]:
        """Newest first."""
        if player is None:
            return self.runs_where()
        named = select(PlayerRow.id).where(PlayerRow.name_key == name_key(tidy_name(player)))
        return self.runs_where(RunRow.player_id.in_(named))

    def runs_where(self, *conditions: ColumnElement[bool]) -> list[RunSummary]:
        query = select(RunRow).where(RunRow.outcome.is_not(None), *conditions).order_by(RunRow.started_at.desc())
        with self.session() as session:
            return [RunSummary.of(row) for row in session.scalars(query)]

    def run(self, reference: str) -> RunSummary:
        """By its id, the start of its id, or "latest"."""
        with self.session() as session:
            if (run := session.get(RunRow, reference)) and run.outcome:
                return RunSummary.of(run)
            query = select(RunRow.id).where(RunRow.outcome.is_not(None)).order_by(RunRow.started_at.desc())
            ids = session.scalars(query).all()
            if not ids:
                raise InputError(self.folder, "", "there are no runs yet", "Drive one, or name a log file.")
            matches = ids[:1] if reference == LATEST else [id_ for id_ in ids if id_.startswith(reference.lower())]
            if len(matches) > 1:
                raise InputError(self.folder, "", f"several runs start with '{reference}'", "Give more of the id.")
            if not matches:
                remedy = suggest(reference, [id_[: max(len(reference), 8)] for id_ in ids] + [LATEST])
                raise InputError(
                    self.folder, "", f"there is no run '{reference}'", f"{remedy} `cabtime runs` lists them."
                )
            return RunSummary.of(session.get_one(RunRow, matches[0]))

    def log(self, reference: str) -> RunLog:
        """A stored run's log, or the log at a path."""
        if Path(reference).suffix.lower() in (FINISHED, STREAM):
            return RunLog.read(Path(reference))
        return RunLog.read(self.path(self.run(reference).run_id))

    def marked(self, reference: str) -> tuple[RunLog, RunSummary]:
        """A run's log and its marks as they stand. The log's level has the rubric that gave those marks."""
        log = self.log(reference)
        with self.session() as session:
            row = session.get(RunRow, log.header.run_id)
            if not (row and row.outcome):  # A log from elsewhere.
                Result.of(log).fill(row := RunRow(**run_columns(log.header)))
            run, level = RunSummary.of(row), log.header.level
            if run.rubric_version != level.rubric.version and (kept := session.get(RubricRow, run.rubric_version)):
                level = level.model_copy(update={"rubric": Rubric.model_validate_json(kept.document)})
        return replace(log, header=log.header.model_copy(update={"level": level})), run

    def post(self, parcel: Parcel) -> None:
        """Stores it here and, at a station, keeps it for the server too."""
        with self.session() as session:
            parcel.store(session)
            if self.joined:
                owners = parcel.model_dump(include={"run_id", "player_id"})
                body = parcel.model_dump_json()
                session.add(OutboxRow(parcel_id=str(uuid.uuid4()), kind=parcel.kind, body=body, **owners))

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            _LOGGER.warning(text)

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns trouble with the disk or the database into a message."""
        try:
            yield
        except Timeout:
            raise
        except (OSError, DBAPIError) as error:
            raise explain(error, self.folder, bool(self._url)) from None
        except (ValueError, LookupError, TypeError):  # SQLite hands on much damage unnoticed.
            if not self._url and is_damaged(self.folder):
                raise damaged(self.folder) from None
            raise

    def _list(self, run_id: str, session: Session) -> None:
        run = session.get(RunRow, run_id)
        if session.get(ErasedRow, run_id):  # while it was driven
            for file in self.files(run_id):
                file.unlink()
        elif not (run and run.outcome) and (log := self._log_folder.finish(run_id)):
            # What was driven before the station joined stays here.
            to_send = self.joined and log.header.started_at.timestamp() >= (self.folder / JOINED).stat().st_mtime
            Result.of(log).enter(run or self._enter(log.header, session, for_the_server=to_send), session)
            if log.damaged:
                kept = f"Its run is listed as far as the damage, at {log.steps / STEPS_PER_SECOND:.1f} s."
                self.notice(f"{self.path(run_id, DAMAGED)}: the log is damaged. {kept}")

    def _enter(self, header: Header, session: Session, for_the_server: bool) -> RunRow:
        if header.player_id and not session.get(PlayerRow, header.player_id):
            name = stand_in_name(header.player_id)
            insert_if_new(session, PlayerRow, id=header.player_id, name=name, name_key=name_key(name))
        session.add(run := RunRow(**run_columns(header), player_id=header.player_id))
        session.flush()
        if for_the_server:
            session.add(OutboxRow(run_id=header.run_id))
        return run

    def _notice_a_lost_database(self) -> None:
        path = self.folder / SQLITE_FILE
        if not (self._url or (path.exists() and path.stat().st_size)) and self._log_folder.mark_all_unlisted():
            self.notice(
                f"{path}: the database is missing. A new one lists the runs from their logs, without names, classes, "
                "overrules or answers. To have those back, restore a backup into a new folder."
            )


def player_called(session: Session, name: str) -> PlayerRow | None:
    return session.scalar(select(PlayerRow).where(PlayerRow.name_key == name_key(tidy_name(name))))


def enrol(session: Session, name: str, player_id: str | None = None) -> PlayerRow:
    session.add(player := PlayerRow(id=player_id or str(uuid.uuid4()), name=tidy_name(name), name_key=name_key(name)))
    session.flush()
    return player

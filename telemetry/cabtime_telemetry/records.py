"""Everything kept in the data folder: players, runs, their logs, results and survey answers."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from cabtime_core.errors import CabtimeError, InputError, suggest
from cabtime_core.folders import data_folder
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.database import URL_VARIABLE, open_database
from cabtime_telemetry.header import Header
from cabtime_telemetry.names import name_key, tidy_name
from cabtime_telemetry.parcels import Parcel
from cabtime_telemetry.results import Result, run_columns
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import OutboxRow, PlayerRow, RubricRow, RunRow
from cabtime_telemetry.school.address import JOINED
from cabtime_telemetry.stream import LogWriter
from cabtime_telemetry.summary import PERSON, RunSummary

LATEST = "latest"


class Records:
    """Opening it puts away any run whose process died, as `interrupted`.

    With no `folder`, it is the user's data folder, with the database that the environment names, if any.
    """

    def __init__(self, folder: Path | None = None, url: str | None = None) -> None:
        self.folder, self._url = (folder, url) if folder else (data_folder(), os.environ.get(URL_VARIABLE))
        self.logs = self.folder / "runs"
        with self.explained():
            self.logs.mkdir(parents=True, exist_ok=True)
            self.engine = open_database(self.folder, self._url)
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
            return (player_called(session, name) or enrol(session, name)).id

    def last_player(self) -> str | None:
        with self.session() as session:
            driven = select(PlayerRow.name).join(RunRow).where(RunRow.driver == PERSON)
            return session.scalar(driven.order_by(RunRow.started_at.desc()).limit(1))

    @contextmanager
    def recording(self, header: Header) -> Iterator[LogWriter]:
        """Keeps a run as it is driven. Afterwards `put_away` lists it; failing that, the next start does."""
        with self.explained(), self._lock(header.run_id):
            writer = LogWriter(self.path(header.run_id, ".arrows"), header)
            try:
                writer.flush()
                with self.session() as session:
                    session.add(RunRow(**run_columns(header), player_id=header.player_id))
                    if self.joined:
                        session.flush()
                        session.add(OutboxRow(run_id=header.run_id))
                yield writer
            finally:
                writer.close()

    def put_away(self, run_id: str, patience_s: float = -1) -> None:
        """Compresses the run's log and stores its result. If it is cut short, it can be done again."""
        stream, finished = self.path(run_id, ".arrows"), self.path(run_id)
        with self.explained(), self._lock(run_id).acquire(timeout=patience_s), self.session() as session:
            if not (run := session.get(RunRow, run_id)):  # Its driver was erased meanwhile.
                stream.unlink(missing_ok=True)
            elif run.outcome is None:
                if not finished.exists():
                    RunLog.read(stream).save(finished)
                stream.unlink(missing_ok=True)
                Result.of(RunLog.read(finished)).enter(run, session)
        with suppress(OSError):
            self.path(run_id, ".lock").unlink()

    def put_away_the_dead(self) -> None:
        with self.session() as session:
            unfinished = session.scalars(select(RunRow.id).where(RunRow.outcome.is_(None))).all()
        for run_id in unfinished:
            # Its process still holds the lock, or it left no readable log; that must not lock out the other records.
            with suppress(Timeout, InputError):
                self.put_away(run_id, patience_s=0)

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
        if Path(reference).suffix.lower() in (".parquet", ".arrows"):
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

    def path(self, run_id: str, suffix: str = ".parquet") -> Path:
        return self.logs / f"{run_id}{suffix}"

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns trouble with the disk or the database into a message."""
        try:
            yield
        except Timeout:
            raise
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror or error
            source: object = self.folder
            remedy = "Check the disk and your right to write there, or set CABTIME_HOME to another folder."
            if self._url and isinstance(error, DBAPIError):
                source, remedy = URL_VARIABLE, "Check the address, and that PostgreSQL is running."
            reason = str(cause).partition("\n")[0]
            raise CabtimeError(f"{source}: the records cannot be used ({reason}). {remedy}") from None

    def _lock(self, run_id: str) -> FileLock:
        """The system lets go of it when its holder dies, which is how a dead run is told from a live one."""
        return FileLock(self.path(run_id, ".lock"))


def player_called(session: Session, name: str) -> PlayerRow | None:
    return session.scalar(select(PlayerRow).where(PlayerRow.name_key == name_key(tidy_name(name))))


def enrol(session: Session, name: str, player_id: str | None = None) -> PlayerRow:
    session.add(player := PlayerRow(id=player_id or str(uuid.uuid4()), name=tidy_name(name), name_key=name_key(name)))
    session.flush()
    return player

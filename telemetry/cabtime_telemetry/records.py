"""Everything kept in the data folder: players, runs, their logs, results and survey answers."""

import unicodedata
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from cabtime_core.errors import CabtimeError, InputError, suggest
from cabtime_core.folders import data_folder
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_telemetry import conditions
from cabtime_telemetry.database import open_database
from cabtime_telemetry.runlog import Header, LogWriter, RunLog
from cabtime_telemetry.schema import AnswerRow, EventRow, PlayerRow, ResultRow, RunRow
from cabtime_telemetry.summary import PERSON, RunSummary

LONGEST_NAME = 40
LATEST = "latest"


class Records:
    """Opening it puts away any run whose process died, as `interrupted`."""

    def __init__(self) -> None:
        self.folder = data_folder()
        self._logs = self.folder / "runs"
        with self._explained():
            self._logs.mkdir(parents=True, exist_ok=True)
            self._engine = open_database(self.folder / "cabtime.sqlite")
        with self._session() as session:
            unfinished = session.scalars(select(RunRow.id).where(RunRow.outcome.is_(None))).all()
        for run_id in unfinished:
            # Its process still holds the lock, or it left no readable log; that must not lock out the other records.
            with suppress(Timeout, InputError):
                self.put_away(run_id, patience_s=0)

    def player_id(self, name: str) -> str:
        """Enrols the player if the name is new. Letter case and spacing do not make a name another."""
        with self._session() as session:
            if not (player := _player_called(name, session)):
                session.add(player := PlayerRow(id=str(uuid.uuid4()), name=tidy_name(name)))
            return player.id

    def last_player(self) -> str | None:
        with self._session() as session:
            driven = select(PlayerRow.name).join(RunRow).where(RunRow.driver == PERSON)
            return session.scalar(driven.order_by(RunRow.started_at.desc()).limit(1))

    @contextmanager
    def recording(self, header: Header) -> Iterator[LogWriter]:
        """Keeps a run as it is driven. Afterwards `put_away` lists it; failing that, the next start does."""
        with self._explained(), self._lock(header.run_id):
            writer = LogWriter(self._path(header.run_id, ".arrows"), header)
            try:
                writer.flush()
                with self._session() as session:
                    facts = header.model_dump(include={"player_id", "driver", "seed", "started_at"})
                    session.add(
                        RunRow(id=header.run_id, level=header.level.id, machine=header.level.machine.id, **facts)
                    )
                yield writer
            finally:
                writer.close()

    def put_away(self, run_id: str, patience_s: float = -1) -> None:
        """Compresses the run's log and stores its result. If it is cut short, it can be done again."""
        stream, finished = self._path(run_id, ".arrows"), self._path(run_id, ".parquet")
        with self._explained(), self._lock(run_id).acquire(timeout=patience_s), self._session() as session:
            if (run := session.get_one(RunRow, run_id)).outcome is None:
                if not finished.exists():
                    RunLog.read(stream).save(finished)
                stream.unlink(missing_ok=True)
                _enter_result(run, RunLog.read(finished))
        with suppress(OSError):
            self._path(run_id, ".lock").unlink()

    def runs(self, player: str | None = None) -> list[RunSummary]:
        """Newest first."""
        query = select(RunRow).where(RunRow.outcome.is_not(None)).order_by(RunRow.started_at.desc())
        with self._session() as session:
            if player is not None:
                if not (found := _player_called(player, session)):
                    return []
                query = query.where(RunRow.player_id == found.id)
            return [RunSummary.of(row) for row in session.scalars(query)]

    def run(self, reference: str) -> RunSummary:
        """By its id, the start of its id, or "latest"."""
        with self._session() as session:
            query = select(RunRow.id).where(RunRow.outcome.is_not(None)).order_by(RunRow.started_at.desc())
            ids = session.scalars(query).all()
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
        return RunLog.read(self._path(self.run(reference).run_id, ".parquet"))

    def store_answers(self, run_id: str, survey: str, answers: Mapping[str, int | str]) -> None:
        with self._session() as session:
            for question, answer in answers.items():
                value = {"text" if isinstance(answer, str) else "number": answer}
                session.add(AnswerRow(run_id=run_id, survey=survey, question=question, **value))

    def _path(self, run_id: str, suffix: str) -> Path:
        return self._logs / f"{run_id}{suffix}"

    def _lock(self, run_id: str) -> FileLock:
        """The system lets go of it when its holder dies, which is how a dead run is told from a live one."""
        return FileLock(self._path(run_id, ".lock"))

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self._explained(), Session(self._engine) as session, session.begin():
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror or error
            remedy = "Check the disk and your right to write there, or set CABTIME_HOME to another folder."
            raise CabtimeError(f"{self.folder}: the records cannot be used ({cause}). {remedy}") from None


def tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        remedy = f"Use 1 to {LONGEST_NAME} printable characters."
        raise InputError("--player", "", f"{name[: 2 * LONGEST_NAME]!r} cannot be a name", remedy)
    return name


def _player_called(name: str, session: Session) -> PlayerRow | None:
    wanted = tidy_name(name).casefold()
    return next((player for player in session.scalars(select(PlayerRow)) if player.name.casefold() == wanted), None)


def _enter_result(run: RunRow, log: RunLog) -> None:
    run.outcome, run.sim_seconds, run.state_hash = log.ending.outcome, log.steps / STEPS_PER_SECOND, log.state_hash()
    run.cpu_seconds, run.wall_seconds = log.ending.cpu_s, log.ending.wall_s
    run.device, run.pauses, run.caveats = (
        conditions.device(log),
        conditions.pauses(log),
        " ".join(conditions.caveats(log)),
    )
    rubric, events = log.header.level.rubric, [EventRow(**asdict(event)) for event in log.events]
    score = sum(event.points for event in events)
    run.results.append(
        ResultRow(
            rubric=rubric.id, rubric_version=rubric.version, score=score, score_kind=rubric.score_kind, events=events
        )
    )

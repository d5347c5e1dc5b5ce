"""The files of the runs' logs. Each step leaves them so that the next start can carry on from there."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from cabtime_core.errors import InputError
from cabtime_telemetry.runlog import RunLog

STREAM, FINISHED = ".arrows", ".parquet"
LOCK = ".lock"  # The system lets go of it when its holder dies, which is how a dead run is told from a live one.
UNLISTED = ".unlisted"  # An empty file, beside a finished log that the database has yet to learn of.
DAMAGED = ".damaged"  # A stream of which only the start could be read.

_NAME = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.\w+)")


class LogFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, run_id: str, suffix: str = FINISHED) -> Path:
        return self._folder / f"{run_id}{suffix}"

    def files(self, run_id: str) -> list[Path]:
        """All that may hold something of the run."""
        kept = (self.path(run_id, suffix) for suffix in (FINISHED, STREAM, DAMAGED, UNLISTED))
        return [*filter(Path.exists, kept), *self._partials(run_id)]

    def loose_ends(self) -> set[str]:
        """The runs that are being driven, or were not put away to the end."""
        return self._with(STREAM, LOCK, UNLISTED)

    def mark_all_unlisted(self) -> int:
        for run_id in (finished := self._with(FINISHED)):
            self.path(run_id, UNLISTED).touch()
        return len(finished)

    @contextmanager
    def held(self, run_id: str, patience_s: float = -1) -> Iterator[None]:
        """Raises filelock's Timeout if another holds the run for longer than that."""
        with FileLock(self.path(run_id, LOCK), timeout=patience_s):
            yield

    def finish(self, run_id: str) -> RunLog | None:
        """The finished log, made from the stream if need be. None if nothing was ever written."""
        stream, finished = self.path(run_id, STREAM), self.path(run_id)
        if not (source := finished if finished.exists() else stream).exists():
            return None
        if source == stream and not stream.stat().st_size:
            stream.unlink()
            return None
        log = RunLog.read(source)
        if log.header.run_id != run_id:
            raise InputError(source, "", f"is the log of run {log.header.run_id}", "Name it after that run.")
        if source == stream:
            log.save(finished)
            if log.damaged:
                stream.replace(self.path(run_id, DAMAGED))
        return log

    def tidy(self, run_id: str) -> None:
        """Once the run is listed. Windows deletes no file that is open, as in a backup; the next start does then."""
        spent = [STREAM] * self.path(run_id).exists() + [UNLISTED, LOCK]
        for path in (*self._partials(run_id), *(self.path(run_id, suffix) for suffix in spent)):
            with suppress(OSError):
                path.unlink()

    def _partials(self, run_id: str) -> list[Path]:
        return [self._folder / name for name in self._names() if name.startswith(run_id) and name.endswith(".partial")]

    def _with(self, *suffixes: str) -> set[str]:
        matches = (_NAME.fullmatch(name) for name in self._names() if name.endswith(suffixes))
        return {match[1] for match in matches if match}

    def _names(self) -> list[str]:
        return os.listdir(self._folder) if self._folder.is_dir() else []  # noqa: PTH208  A school has many thousands.

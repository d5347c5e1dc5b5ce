"""What a station last heard from its server, kept for when the server is away."""

import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cabtime_core.folders import write_whole
from cabtime_telemetry.school.messages import Bulletin
from cabtime_telemetry.school.tokens import hashed
from cabtime_telemetry.summary import RunSummary

BULLETIN, LEVELS = "bulletin", "levels"
RUNS = TypeAdapter(list[RunSummary])


class Copies:
    """One that is missing or damaged reads as empty, until it is fetched again."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "from-server"

    def bulletin(self) -> Bulletin:
        with suppress(ValidationError):
            return Bulletin.model_validate_json(self.read(BULLETIN))
        return Bulletin()

    def runs(self, of: str, name: str) -> list[RunSummary]:
        with suppress(ValidationError):
            return RUNS.validate_json(self.read(f"{of} {name}"))
        return []

    def read(self, key: str) -> bytes:
        with suppress(OSError):
            return self._path(key).read_bytes()
        return b""

    def write(self, key: str, text: bytes) -> bool:
        """Returns whether that is news."""
        if text == self.read(key):
            return False
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            write_whole(self._path(key), text)
        return True

    def forget_runs(self) -> None:
        with suppress(OSError):
            for path in set(self._folder.iterdir()) - {self._path(BULLETIN), self._path(LEVELS)}:
                path.unlink()

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashed(key)[:32]}.json"

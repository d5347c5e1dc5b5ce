"""What a log says of its run besides the samples. Both of its forms hold this as JSON."""

from datetime import datetime

from pydantic import BaseModel

from cabtime_core.declaration import Declaration
from cabtime_core.errors import InputError
from cabtime_core.progress import Outcome
from cabtime_levels.level import Level

FORMAT = 2

HEADER_KEY, ENDING_KEY, CHECKSUM_KEY = b"cabtime", b"cabtime.ending", b"cabtime.crc32"


class Header(BaseModel):
    """All that it takes to simulate the run again. It names no person.

    `exam` tells that the level is an exam, or was made from one, and `mock` why the sitting was a mock from its start.
    """

    format: int = FORMAT
    build: str
    run_id: str
    player_id: str | None
    driver: str
    seed: int
    chosen_seed: bool = False
    exam: bool = False
    mock: list[str] = []
    tags: dict[str, str] = {}
    started_at: datetime
    level: Level
    declaration: Declaration


class Ending(BaseModel):
    """How the run stands, or would if it stopped here. The times leave out start-up and pauses."""

    outcome: Outcome = "interrupted"
    completed: bool = False  # every required goal was met
    cpu_s: float = 0.0
    wall_s: float = 0.0
    worst_lag_s: float = 0.0  # the most time that was lost against the clock within one spell


class _Format(BaseModel):
    format: int


def read_header(text: bytes, source: object) -> Header:
    if (found := _Format.model_validate_json(text).format) > FORMAT:
        raise InputError(source, "", f"format {found} is newer than this Cabtime reads", "Upgrade Cabtime.")
    return Header.model_validate_json(text)

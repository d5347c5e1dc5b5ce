"""Puts a run on record, with the time that it cost."""

import platform
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from importlib.metadata import version

from cabtime.run import STEPS_PER_SAMPLE, Run
from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import KEPT, RunRequest
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_telemetry.conditions import SPELL_S
from cabtime_telemetry.entry import Entry
from cabtime_telemetry.header import Header
from cabtime_telemetry.mocks import NO_SITTING, Sitting
from cabtime_telemetry.records import Records
from cabtime_telemetry.stream import LogWriter

# The packages that decide a run's numbers, to the last bit.
_NUMERICAL_BUILD = ("cabtime", "pybullet", "numba", "numpy")


def build() -> str:
    packages = ", ".join(f"{package} {version(package)}" for package in _NUMERICAL_BUILD)
    return f"{packages} on {platform.system()} {platform.machine()}"


class Recording:
    """Unless `finish` is reached, the run stays on record as interrupted."""

    def __init__(self, run: Run, run_id: str, writer: LogWriter) -> None:
        self.run_id, self._run, self._writer = run_id, run, writer
        self._clocks = time.process_time(), time.perf_counter()
        # How far [s] the run was behind the clock, at each sample of the last spell.
        self._lags_s = deque([-run.sample.time_s], maxlen=SPELL_S * STEPS_PER_SECOND // STEPS_PER_SAMPLE)
        run.listeners.append(self._append)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._writer.flush()
        yield
        self._clocks = time.process_time(), time.perf_counter()

    def finish(self) -> None:
        self._run.sample_remarks()
        self._writer.ending.outcome = self._run.referee.outcome or "abandoned"
        self._writer.ending.completed = self._run.referee.completed

    def _append(self, entry: Entry) -> None:
        (cpu, wall), self._clocks = self._clocks, (time.process_time(), time.perf_counter())
        ending = self._writer.ending
        ending.cpu_s += self._clocks[0] - cpu
        ending.wall_s += self._clocks[1] - wall
        lag_s = ending.wall_s - entry.sample.time_s
        ending.worst_lag_s = max(ending.worst_lag_s, lag_s - self._lags_s[0])
        self._lags_s.append(lag_s)
        self._writer.append(entry)


@contextmanager
def record(
    run: Run,
    records: Records,
    driver: str,
    request: RunRequest,
    past: Sequence[Entry] = (),
    sitting: Sitting = NO_SITTING,
) -> Iterator[Recording]:
    """`past` is what came before the run's latest entry."""
    header = Header(
        build=build(),
        run_id=str(uuid.uuid4()),
        player_id=None if request.player is None else records.player_id(request.player),
        driver=driver,
        seed=run.seed,
        chosen_seed=request.chosen_seed,
        exam=sitting.exam,
        mock=list(sitting.mock),
        tags=dict(request.tags),
        started_at=datetime.now(UTC),
        level=run.level,
        declaration=run.declaration,
    )
    recording = None
    try:
        with records.recording(header, [*past, run.entry]) as writer:
            yield (recording := Recording(run, header.run_id, writer))
            recording.finish()
    except CabtimeError as error:
        if not recording:
            raise
        with suppress(CabtimeError):
            records.put_away(header.run_id)
        raise CabtimeError(f"{error} {KEPT}") from None
    try:
        records.put_away(header.run_id)
    except CabtimeError as error:
        raise CabtimeError(f"{error} The run is kept whole, and will then be listed.") from None

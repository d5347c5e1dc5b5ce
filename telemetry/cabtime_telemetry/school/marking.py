"""Marks a log that a station has sent, believing none of its marks."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from cabtime_core.errors import InputError
from cabtime_core.progress import Remark
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_levels.referee import Referee
from cabtime_telemetry import mocks
from cabtime_telemetry.conditions import CAVEATS, CHANGED
from cabtime_telemetry.debrief.trace import trace
from cabtime_telemetry.results import Result, run_columns
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.school import shelf, sittings

# A small file can unpack to any size. These hold an hour of a busy yard.
MOST_VALUES, MOST_UNPACKED_BYTES = 200_000_000, 2**31
MOST_REMARKS = MOST_EVENTS = 5000
STEPS_PER_SAMPLE = 10


class Marked(NamedTuple):
    columns: dict[str, Any]
    result: Result


def mark(path: Path, run_id: str, data_folder: Path) -> Marked:
    try:
        _check_size(path)
        _check(log := RunLog.read(path), run_id)
        own = shelf.levels(data_folder).get(log.header.level.id)
        referee, level, differences = _judged(log, own)
        claimed = Result.of(log)
        exam = claimed.exam or sittings.is_exam(log.header.level, own)
        mock = _mock(log, own, differences) if exam else []
    except InputError as error:
        raise refusal(error.cause) from None
    except Exception:  # Anything at all may be wrong with it.
        raise refusal("not a whole Cabtime log") from None
    if len(referee.events) > MOST_EVENTS:
        raise refusal(f"it has over {MOST_EVENTS} marks")
    # In a study, a caveat that only one variant gets would tell the player which that is.
    caveats = set(claimed.caveats) - CHANGED | (differences - CHANGED if log.header.level.blind else differences)
    result = replace(
        claimed,
        rubric=level.rubric,
        events=referee.events,
        outcome=referee.outcome or ("interrupted" if claimed.outcome == "interrupted" else "abandoned"),
        completed=referee.completed,
        caveats=[name for name in CAVEATS if name in caveats],
        exam=exam,
        mock=mock,
    )
    return Marked(run_columns(log.header), result)


def refusal(cause: str) -> InputError:
    return InputError("The run's log", "", cause, "It stays at the station. Check that both run the same Cabtime.")


def _check_size(path: Path) -> None:
    metadata = pq.read_metadata(path)
    groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    values, size = sum(chunk.num_values for chunk in chunks), sum(chunk.total_uncompressed_size for chunk in chunks)
    # Cabtime writes no dictionaries, and one can repeat a long text without the sizes showing it.
    if values > MOST_VALUES or size > MOST_UNPACKED_BYTES or any(chunk.has_dictionary_page for chunk in chunks):
        raise refusal("it unpacks to more than the server reads")


def _check(log: RunLog, run_id: str) -> None:
    header = log.header
    if header.run_id != run_id:
        raise refusal("it is another run's")
    if not np.array_equal(log.column("step"), np.arange(log.length) * STEPS_PER_SAMPLE):
        raise refusal("samples are missing or out of order")
    if not all(np.isfinite(log.page(number).values).all() for number in range(len(log.page_starts))):
        raise refusal("a sample holds something that is not a number")
    times = log.ending.cpu_s, log.ending.wall_s, log.ending.worst_lag_s
    if not (0 <= header.seed < 2**63 and 1970 < header.started_at.year < 9999 and all(map(math.isfinite, times))):
        raise refusal("its seed or its times are impossible")
    remarks = TypeAdapter(list[Remark]).validate_python([vars(remark) for remark in log.remarks])
    if len(remarks) > MOST_REMARKS or not all(math.isfinite(remark.time_s) for remark in remarks):
        raise refusal("its remarks are impossible")
    trace(log)  # Its debrief must be one that can be drawn.


def _judged(log: RunLog, own: Level | None) -> tuple[Referee, Level, set[str]]:
    """By the school's level if that can be done. Also gives the level used, and caveats for how the log's differs."""
    theirs, seed = log.header.level, log.header.seed
    if own is None or own.kind != theirs.kind:
        return _refereed(log, theirs), theirs, {"unknown_level"} | ({"changed_level"} if own else set())
    dealt = deal(own, seed)
    if not (differences := sittings.differences(dealt, theirs)):
        return _refereed(log, dealt), dealt, differences
    try:
        level = sittings.as_chosen(own, theirs, seed).model_copy(update={"machine": theirs.machine})
        return _refereed(log, level), level, differences
    except (LookupError, InputError):  # The log lacks something that this level has, such as one of its loads.
        return _refereed(log, theirs), theirs, differences | {"unknown_level"}


def _mock(log: RunLog, own: Level | None, differences: set[str]) -> list[str]:
    """A station is believed when it says that a sitting was a mock, and never when it says that it was none."""
    header = log.header
    changes = sittings.changes(own, header.level, header.seed) if own and not header.level.blind else set()
    return mocks.in_order({*mocks.reasons(log), *changes, *differences - CHANGED})


def _refereed(log: RunLog, level: Level) -> Referee:
    referee = Referee(level)
    for sample in log.samples():
        if referee.over:
            break
        referee.judge(sample)
    return referee

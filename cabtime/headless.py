"""A run without a window."""

import math
from pathlib import Path

from cabtime.pacing import TICK, Pacer
from cabtime.recording import record
from cabtime.run import STEPS_PER_SAMPLE, Run
from cabtime_core.launcher import RunRequest
from cabtime_core.link import Verdict
from cabtime_core.progress import Event
from cabtime_core.sample import Sample
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.drivers import InputFile, built_in_driver
from cabtime_telemetry.records import Records
from cabtime_telemetry.summary import RunSummary


def drive(request: RunRequest, driver: str | Path, seconds: float | None = None, paced: bool = False) -> RunSummary:
    """Lets a built-in driver or a table of inputs drive, to the level's end or for `seconds`, and stores the run."""
    records = Records()
    samples = math.inf if seconds is None else math.ceil(round(seconds * STEPS_PER_SECOND) / STEPS_PER_SAMPLE)
    with Run(request.level, request.seed) as run:
        if isinstance(driver, Path):
            run.driver, driver = InputFile(driver, run.declaration), "inputs"
        else:
            run.driver = built_in_driver(driver, run.level)
        player_id = None if request.player is None else records.player_id(request.player)
        with record(run, records, driver, player_id) as recording:
            pacer = Pacer()
            while not run.referee.over and run.step < samples * STEPS_PER_SAMPLE:
                if paced:
                    pacer.wait()
                run.advance(TICK if paced else STEPS_PER_SAMPLE)
    return records.run(recording.run_id)


def moment(request: RunRequest, seconds: float) -> tuple[Sample, Verdict]:
    """How the demo drive stands after that time, or at its end. Nothing is stored."""
    events: list[Event] = []
    with Run(request.level, request.seed) as run:
        run.driver = built_in_driver("demo", run.level)
        run.listeners.append(lambda entry: events.extend(entry.events))
        run.advance(round(seconds * STEPS_PER_SECOND))
        return run.sample, Verdict(run.referee.progress, tuple(events))

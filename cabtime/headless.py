"""A run without a window."""

import math
from collections import deque
from contextlib import closing, suppress
from pathlib import Path

from cabtime.pacing import TICK, Pacer
from cabtime.recording import Recording, record
from cabtime.run import STEPS_PER_SAMPLE, Run
from cabtime.watched import Watched
from cabtime_core.launcher import RunRequest
from cabtime_core.link import Verdict
from cabtime_core.progress import Event
from cabtime_core.sample import Sample
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.drivers import USUAL_SKILL, InputFile, built_in_driver
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.courier import Courier, ServerAway
from cabtime_telemetry.summary import RunSummary

# A picture shows the trails that the last ten seconds have left.
LEAD_UP_SAMPLES, LEAD_UP_STEPS = 200, 50


def drive(
    request: RunRequest,
    driver: str | Path,
    seconds: float | None = None,
    paced: bool = False,
    skill: float = USUAL_SKILL,
    records: Records | None = None,
) -> RunSummary:
    """Lets a built-in driver or a table of inputs drive, to the level's end or for `seconds`, and stores the run."""
    records = records or Records()
    samples = math.inf if seconds is None else math.ceil(round(seconds * STEPS_PER_SECOND) / STEPS_PER_SAMPLE)
    with Run(request.level, request.seed) as run:
        if isinstance(driver, Path):
            run.driver, driver = InputFile(driver, run.declaration), "inputs"
        else:
            run.driver = built_in_driver(driver, run.level, run.seed, skill)
        with record(run, records, driver, request) as recording:
            if paced:
                with closing(Watched(run, records.folder, recording.run_id, driver, request.player)) as watched:
                    _keep_pace(run, samples * STEPS_PER_SAMPLE, watched, recording)
            while not run.referee.over and run.step < samples * STEPS_PER_SAMPLE:
                run.advance(STEPS_PER_SAMPLE)
    if records.joined:
        with suppress(ServerAway):  # The run is kept for the next time.
            Courier(records).deliver()
    return records.run(recording.run_id)


def _keep_pace(run: Run, last_step: float, watched: Watched, recording: Recording) -> None:
    pacer = Pacer()
    while not run.referee.over and run.step < last_step:
        watched.obey()
        if watched.held:
            with recording.paused():
                watched.wait_until(watched.released)
            pacer = Pacer()
        pacer.wait()
        run.advance(TICK)


def lead_up(request: RunRequest, seconds: float) -> tuple[list[Sample], Verdict]:
    """The demo drive's last moments before that time, or before its end, and how it then stands. Nothing is stored."""
    events: list[Event] = []
    with Run(request.level, request.seed) as run:
        run.driver = built_in_driver("demo", run.level)
        run.listeners.append(lambda entry: events.extend(entry.events))
        samples, end = deque([run.sample], maxlen=LEAD_UP_SAMPLES), round(seconds * STEPS_PER_SECOND)
        while run.step < end and not run.referee.over:
            run.advance(min(LEAD_UP_STEPS, end - run.step))
            samples.append(run.sample)
        return list(samples), Verdict(run.referee.progress, tuple(events))

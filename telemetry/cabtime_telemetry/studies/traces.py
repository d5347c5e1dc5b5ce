"""Channels of a study's runs, read from their logs to be laid over each other."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from cabtime_core.errors import InputError
from cabtime_telemetry.exports.samples import descriptions
from cabtime_telemetry.records import Records
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.studies import plots
from cabtime_telemetry.studies.report import Report
from cabtime_telemetry.studies.trials import Trial

MOST_RUNS = 12
MOST_CHANNELS = 4
USUAL_CHANNELS = {"forklift": ("speed_m_s", "fork_height_m", "lift"), "rail": ("speed_m_s", "power", "brake")}


class Plotted(NamedTuple):
    name: str
    unit: str
    meaning: str
    svg: Markup


class Overlay(NamedTuple):
    """`offered` gives the unit and meaning of every channel that could be asked for."""

    runs: int
    charts: list[Plotted]
    offered: dict[str, tuple[str, str]]


def overlay(
    records: Records, report: Report, trials: Sequence[Trial], channels: Sequence[str], moment_s: float | None = None
) -> Overlay:
    """Of the first few trials. With no `channels`, the usual ones."""
    wanted = channels[:MOST_CHANNELS] or USUAL_CHANNELS[report.design.level.kind]
    lines: dict[str, list[plots.Trace]] = {name: [] for name in wanted}
    offered: dict[str, tuple[str, str]] = {}
    runs = 0
    for trial in trials[:MOST_RUNS]:
        with suppress(InputError):  # Its log is lost.
            log = RunLog.read(records.path(trial.run_id))
            offered |= descriptions(log.header.declaration)
            for name in lines.keys() & log.header.declaration.columns:
                lines[name].append(plots.Trace(trial.step.variant, log.column("time_s"), log.column(name)))
            runs += 1
    charts = [
        Plotted(name, *offered[name], plots.traces(name, own, report.design.variants, moment_s))
        for name, own in lines.items()
        if own
    ]
    return Overlay(runs, charts, {name: about for name, about in offered.items() if name != "time_s"})

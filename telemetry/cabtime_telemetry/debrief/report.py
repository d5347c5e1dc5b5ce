"""A run's debrief as one HTML page, which prints well and loads nothing."""

from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from cabtime_core.errors import writing
from cabtime_core.language import _, retold
from cabtime_core.measures import clock, converted, signed
from cabtime_core.outputs import save
from cabtime_core.progress import Event
from cabtime_telemetry.career import stars
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.debrief.drawing import plan_svg, speed_svg
from cabtime_telemetry.debrief.plan import Label
from cabtime_telemetry.debrief.trace import Trace, trace
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.summary import RunSummary


def report(log: RunLog, run: RunSummary) -> str:
    return _templates().get_template("page.html").render(run=run, level=log.header.level, body=report_body(log, run))


def report_body(log: RunLog, run: RunSummary) -> Markup:
    """For another page to hold. Its marks are the summary's, which an instructor may have overruled."""
    level, faults, driven = log.header.level, findings.faults(run.events), trace(log)
    pins = [Label(str(number), fault.x_m, fault.y_m) for number, fault in enumerate(faults, 1)]
    body = _templates().get_template("debrief.html")
    return Markup(
        body.render(
            run=run,
            level=level,
            faults=faults,
            stars=stars(run, level),
            remarks=[remark for remark in log.remarks if remark.kind != "device"],
            map=plan_svg(level, driven.path_m, pins),
            chart=speed_svg(driven, faults),
            place=lambda event: _place(event, driven),
        )
    )


def save_report(log: RunLog, run: RunSummary, path: Path) -> None:
    page = report(log, run)
    with writing(path):
        path.parent.mkdir(exist_ok=True)
    save(path, page.encode(), ".html", ".htm")


def _place(event: Event, driven: Trace) -> str:
    if len(driven.distance_m):
        return converted(f"{np.interp(event.time_s, driven.time_s, driven.distance_m):.0f} m")
    return converted(f"x {event.x_m:z.1f} m, y {event.y_m:z.1f} m").replace("-", "−")


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.globals |= {"_": _, "findings": findings}
    templates.filters |= {"retold": retold, "clock": clock, "signed": signed}
    return templates

"""The designer's pages, and what stations ask about studies. Players appear under pseudonyms only."""

from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Form, Query, Request
from fastapi.responses import Response
from markupsafe import Markup
from sqlalchemy import func, select

from cabtime_telemetry.exports.sheets import as_csv, as_parquet
from cabtime_telemetry.records import Records
from cabtime_telemetry.studies import offers, plots, traces
from cabtime_telemetry.studies.comparison import Comparison, figure
from cabtime_telemetry.studies.register import take_ticket
from cabtime_telemetry.studies.report import SYNTHETIC, Report, report_on
from cabtime_telemetry.studies.schema import ParticipantRow, StudyRow
from cabtime_telemetry.studies.study import blind_name, settings
from cabtime_telemetry.web.access import designer_router, station_router
from cabtime_telemetry.web.visit import TEMPLATES, Missing, Visit, Visiting

pages, api = designer_router(), station_router()

_TOOLS = {"plots": plots, "figure": figure, "settings": settings, "blind_name": blind_name, "synthetic": SYNTHETIC}


@pages.get("/studies")
def every_study(visit: Visiting) -> Response:
    players = select(func.count()).where(ParticipantRow.study_id == StudyRow.id, ~ParticipantRow.withdrawn)
    listed = select(StudyRow.id, StudyRow.title, StudyRow.synthetic, StudyRow.open, players.label("players"))
    with visit.records.session() as session:
        studies = session.execute(listed.order_by(StudyRow.synthetic, StudyRow.id)).all()
    return visit.page("studies/list.html", studies=studies)


@pages.get("/studies/{study_id}")
def study(visit: Visiting, study_id: str) -> Response:
    report = _report(visit, study_id)
    return visit.page("studies/study.html", report=report, found=report.comparison(), url=_url(study_id), **_TOOLS)


@pages.post("/studies/{study_id}/open")
def open_or_close(visit: Visiting, study_id: str, wanted: Annotated[bool, Form()]) -> Response:
    with visit.records.session() as session:
        if not (row := session.get(StudyRow, study_id)) or row.synthetic:
            raise Missing("study")
        row.open = wanted
    return visit.redirect(_url(study_id), "The game now offers it." if wanted else "The game no longer offers it.")


@pages.get("/studies/{study_id}/table.{form}")
def table(visit: Visiting, study_id: str, form: Literal["csv", "parquet"]) -> Response:
    report = _report(visit, study_id)
    sheet = report.table(), report.columns
    if form == "csv":
        return visit.download(f"{study_id}.csv", as_csv(*sheet), "text/csv")
    return visit.download(f"{study_id}.parquet", as_parquet(*sheet), "application/vnd.apache.parquet")


@pages.get("/studies/{study_id}/traces")
def overlaid_traces(
    visit: Visiting,
    study_id: str,
    channel: Annotated[list[str] | None, Query()] = None,
    player: str = "",
    step: int | None = None,
    at: Annotated[float | None, Query(allow_inf_nan=False)] = None,
) -> Response:
    report = _report(visit, study_id)
    own = [trial for trial in report.trials if trial.player == player and step in (None, trial.step.number)]
    trials = own if player else report.counted
    drawn = traces.overlay(visit.records, report, trials, list(filter(None, channel or ())), at)
    chosen = {"player": player, "step": step, "at": at, "trials": trials, "slots": traces.MOST_CHANNELS}
    return visit.page("studies/traces.html", report=report, drawn=drawn, url=_url(study_id), **chosen, **_TOOLS)


@api.get("/studies")
def open_studies(request: Request) -> Response:
    with request.app.state.records.session() as session:
        return Response(offers.OFFERS.dump_json(offers.offers(session)), media_type="application/json")


@api.post("/studies/tickets")
def ticket(request: Request, study_id: str) -> int:
    with request.app.state.records.session() as session:
        if (number := take_ticket(session, study_id)) is None:
            raise Missing("study")
        return number


def as_file(found: Comparison, report: Report | None = None, records: Records | None = None) -> bytes:
    """The report as one page that needs no server. A table from elsewhere has only its comparison."""
    static = Path(__file__).parent / "static"
    sheets = [(static / name).read_text(encoding="utf-8") for name in ("style.css", "studies.css")]
    rules = "\n".join(line for sheet in sheets for line in sheet.splitlines() if not line.startswith("@font-face"))
    context: dict[str, Any] = {"found": found, "report": report, "url": "", "rules": Markup(rules), **_TOOLS}
    context["drawn"] = traces.overlay(records, report, report.counted, ()) if report and records else None
    return TEMPLATES.get_template("studies/file.html").render(context).encode()


def _report(visit: Visit, study_id: str) -> Report:
    if not (report := report_on(visit.records, study_id)):
        raise Missing("study")
    return report


def _url(study_id: str) -> str:
    return f"/studies/{quote(study_id, safe='')}"

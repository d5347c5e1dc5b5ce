"""Results and samples to download."""

from typing import Literal

from fastapi.responses import Response

from cabtime_telemetry.exports import xapi
from cabtime_telemetry.exports.results import COLUMNS, gather, result_rows
from cabtime_telemetry.exports.samples import samples_as_csv, samples_as_parquet
from cabtime_telemetry.exports.sheets import as_csv
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import RunRow
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import ClassId
from cabtime_telemetry.web.visit import Missing, Visiting

router = instructor_router()


@router.get("/exports/results.csv")
def results_as_csv(visit: Visiting, player_id: str = "", class_id: ClassId = 0) -> Response:
    rows = result_rows(gather(visit.records, player_id or None, class_id or None))
    return visit.download("results.csv", as_csv(rows, COLUMNS), "text/csv")


@router.get("/exports/results.xapi.json")
def results_as_xapi(
    visit: Visiting, player_id: str = "", class_id: ClassId = 0, home_page: str = xapi.CABTIME
) -> Response:
    statements = xapi.as_xapi(gather(visit.records, player_id or None, class_id or None), home_page)
    return visit.download("results.xapi.json", statements, "application/json")


@router.get("/exports/runs/{run_id}.{form}")
def samples(visit: Visiting, run_id: str, form: Literal["csv", "parquet"]) -> Response:
    with visit.records.session() as session:
        if not (run := session.get(RunRow, run_id)) or not run.outcome:
            raise Missing("run")
    log = RunLog.read(visit.records.path(run.id))
    if form == "csv":
        return visit.download(f"{run.id}.csv", samples_as_csv(log), "text/csv")
    return visit.download(f"{run.id}.parquet", samples_as_parquet(log), "application/vnd.apache.parquet")

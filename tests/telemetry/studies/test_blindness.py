"""Nothing that a player can ask of their own run tells which variant it was."""

import io

import pyarrow.parquet as pq
import pytest

from cabtime_levels.catalogue import load_level
from cabtime_telemetry.debrief.report import report
from cabtime_telemetry.exports import results, samples, sheets, xapi
from cabtime_telemetry.school.marking import mark
from tests.support.school import keep_run


@pytest.mark.slow
def test_the_variants_of_a_study_are_reported_listed_and_exported_alike(sqlite_records, yard_log):
    records, plain = sqlite_records, load_level("yard")
    changed = load_level("yard", "three-wheel-20", ["drive.top_speed_kmh=11"])
    tells = ("study-20", "three-wheel", "top_speed", "changed", plain.machine.title, changed.machine.title)
    for level in (plain, changed):
        run_id = keep_run(records, yard_log, "Ann", level=level.model_copy(update={"blind": True}))
        (log, run), found = records.marked(run_id), results.gather(records)
        shown = (
            report(log, run),
            run.model_dump_json(),
            sheets.as_csv(results.result_rows(found)).decode(),
            xapi.as_xapi(found).decode(),
            str(pq.read_schema(io.BytesIO(samples.samples_as_parquet(log))).metadata),
        )
        assert [tell for tell in tells for text in shown if tell in text] == []
        at_the_server = mark(records.path(run_id), run_id, records.folder)
        assert (at_the_server.result.caveats, at_the_server.columns["machine"]) == (run.caveats, "") == (["study"], "")

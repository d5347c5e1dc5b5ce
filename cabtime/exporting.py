"""The `export` command."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cabtime_core.errors import InputError, suggest

if TYPE_CHECKING:
    from cabtime_telemetry.exports.results import Results
    from cabtime_telemetry.records import Records

app = typer.Typer()

RESULTS = "results"


class Format(StrEnum):
    csv = "csv"
    parquet = "parquet"
    xapi = "xapi"


_BY_SUFFIX = {
    "": Format.csv,
    ".csv": Format.csv,
    ".parquet": Format.parquet,
    ".json": Format.xapi,
    ".xapi": Format.xapi,
}


@app.command()
def export(
    run: Annotated[
        str, typer.Argument(metavar="RUN", help="A run's id or its start, 'latest', a log file; or 'results' for all.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    form: Annotated[Format | None, typer.Option("--format", help="By default, as the file is named.")] = None,
    player: Annotated[str | None, typer.Option(help="Only this player's results.")] = None,
    class_name: Annotated[str | None, typer.Option("--class", help="Only this class's results.")] = None,
    home_page: Annotated[str | None, typer.Option(metavar="URL", help="For xAPI: your school's address.")] = None,
) -> None:
    """Write a run's samples, or everyone's results, as CSV or Parquet; or results as xAPI statements."""
    from cabtime_telemetry.exports import results, samples, sheets, xapi
    from cabtime_telemetry.records import Records

    if not form and output.suffix.lower() not in _BY_SUFFIX:
        remedy = "End it in .csv (which Excel opens), .parquet or .json, or give --format."
        raise InputError(output, "", "is not a kind of file that this can write", remedy)
    form, records = form or _BY_SUFFIX[output.suffix.lower()], Records()
    if run != RESULTS and (player or class_name):
        raise InputError(run, "", "is one run, which needs no --player or --class", f"Export '{RESULTS}' instead.")
    if form == Format.xapi:
        chosen = _results(records, player, class_name) if run == RESULTS else results.of_one_run(records, run)
        content = xapi.as_xapi(chosen, home_page or xapi.CABTIME)
    elif run == RESULTS:
        rows = results.result_rows(_results(records, player, class_name))
        content = (sheets.as_csv if form == Format.csv else sheets.as_parquet)(rows, results.COLUMNS)
    else:
        content = (samples.samples_as_csv if form == Format.csv else samples.samples_as_parquet)(records.log(run))
    sheets.save(content, output, *(suffix for suffix in _BY_SUFFIX if suffix and _BY_SUFFIX[suffix] == form))


def _results(records: "Records", player: str | None, class_name: str | None) -> "Results":
    from cabtime_telemetry.exports.results import gather
    from cabtime_telemetry.records import player_called
    from cabtime_telemetry.school.classes import all_classes, class_called

    with records.session() as session:
        person = player_called(session, player) if player else None
        if player and not person:
            raise InputError("--player", "", f"there is no player '{player}'", "`cabtime runs` shows who has driven.")
        group = class_called(session, class_name) if class_name else None
        if class_name and not group:
            names = [row.name for row in all_classes(session)]
            raise InputError("--class", "", f"there is no class '{class_name}'", suggest(class_name, names))
    return gather(records, person.id if person else None, group.id if group else None)

"""The `study` command."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cabtime_core.errors import InputError

if TYPE_CHECKING:
    from cabtime_telemetry.records import Records
    from cabtime_telemetry.studies.comparison import Comparison
    from cabtime_telemetry.studies.report import Report

app = typer.Typer()

TABLES = (".csv", ".tsv", ".txt", ".xlsx")
MOST_SYNTHETIC = 500


@app.command()
def study(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A study file or a study's name; or a CSV table of runs to compare.")
    ],
    offered: Annotated[
        bool | None, typer.Option("--open/--close", help="Offer it in the game, or stop offering it.")
    ] = None,
    synthetic: Annotated[
        int | None,
        typer.Option(min=0, max=MOST_SYNTHETIC, metavar="N", help="Report on built-in novices, once N have driven it."),
    ] = None,
    measures: Annotated[
        list[str] | None, typer.Option("--measure", metavar="COLUMN", help="Of a table: compare only these.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the report as .html, or its runs as .csv or .parquet.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")] = False,
) -> None:
    """Report which variant of a machine drivers do better with."""
    from cabtime_telemetry.records import Records
    from cabtime_telemetry.studies.foreign import compare_table

    of_table = Path(file).suffix.lower() in TABLES
    kinds = (".html",) if of_table else (".html", ".csv", ".parquet")
    if output and output.suffix.lower() not in kinds:
        raise InputError(output, "", "is not a kind of file that this can write", f"End it in {' or '.join(kinds)}.")
    if of_table and not (offered is None and synthetic is None):
        raise InputError(file, "", "is a table, which no one can drive", "Name a study file.")
    if measures and not of_table:
        raise InputError("--measure", "", "is for tables", "A study's measures are listed in its file.")
    records = None if of_table else Records()
    report = _report(records, file, offered, synthetic) if records else None
    found = report.comparison() if report else compare_table(Path(file), measures or ())
    if output:
        _write(output, found, report, records)
    if as_json:
        print(json.dumps(report.as_json() if report else asdict(found), indent=2))
    else:
        from cabtime_telemetry.studies.text import as_text

        print(as_text(found, report))


def _report(records: "Records", file: str, offered: bool | None, synthetic: int | None) -> "Report":
    from cabtime_telemetry.studies.register import cohort_id, enter
    from cabtime_telemetry.studies.report import Report, report_on
    from cabtime_telemetry.studies.study import LIBRARY, load_design

    if records.joined:  # It holds only its own players' runs, and they must not learn what they drove.
        raise InputError(file, "", "this station takes its studies from its server", "Run the command there.")
    # A study in the records needs its files no more.
    is_file = Path(file).is_file() or file in LIBRARY.names("study")
    stored = None if is_file else report_on(records, file) or report_on(records, cohort_id(file))
    design = stored.design if stored else load_design(file)
    name = design.study.id
    if offered or synthetic:
        from cabtime import cohort

        cohort.try_out(design, file)
        if offered:
            with records.session() as session:
                enter(session, design).open = True
        if synthetic:
            cohort.drive_cohort(records, design, synthetic)
    if offered is False:
        _close(records, name)
    people, novices = report_on(records, name), None
    if synthetic is not None or not (people or offered is False):
        novices = report_on(records, cohort_id(name))
    report = novices or (people if synthetic is None else None) or Report(name, design, design.fingerprint)
    if report.design != design:
        advice = "They froze at its first player" if report.frozen else "Use --open or --synthetic to take them up"
        print(
            f"cabtime: {file}: the study's files have changed, and this reports the old ones. {advice}.",
            file=sys.stderr,
        )
    return report if synthetic is None else replace(report, synthetic=True)


def _close(records: "Records", name: str) -> None:
    from sqlalchemy import update

    from cabtime_telemetry.studies.schema import StudyRow

    with records.session() as session:
        session.execute(update(StudyRow).filter_by(id=name).values(open=False))


def _write(output: Path, found: "Comparison", report: "Report | None", records: "Records | None") -> None:
    from cabtime_telemetry.exports import sheets

    if report and (kind := output.suffix.lower()) != ".html":
        content = (sheets.as_csv if kind == ".csv" else sheets.as_parquet)(report.table(), report.columns)
    else:
        from cabtime_telemetry.web.studies import as_file

        content = as_file(found, report, records)
    sheets.save(content, output, output.suffix.lower())
    print(f"Wrote {output}.", file=sys.stderr)

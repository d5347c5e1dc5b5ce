"""`cabtime sweep`. It imports what it needs as it runs, so that `--help` is quick."""

import json
import signal
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from cabtime_core.errors import CabtimeError, InputError

app = typer.Typer()

MOST_JOBS = 1000
MOST_ROWS_PRINTED = 30


class Again(StrEnum):
    failed = "failed"
    all = "all"


@app.command()
def sweep(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A sweep file, or an example such as wheelbase.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="For the table and the page; NAME-results by default."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, max=MOST_JOBS, help="Cases at once; one a core by default.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    again: Annotated[Again | None, typer.Option(help="Run these cases again, though they have been run.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")] = False,
) -> None:
    """Run a level or a rig for each combination of some values, and write a table and a page of plots."""
    from cabtime.sweep import pools
    from cabtime.sweep.plan import load_plan
    from cabtime.sweep.running import OUTPUTS, run_sweep, tell

    if scheduler is not None and (jobs or not scheduler.strip()):
        cause = "cannot be used with --jobs" if jobs else "is empty"
        raise InputError("--scheduler", "", cause, "Give a scheduler's address; its workers set how many cases run.")
    if output and output.suffix.lower().lstrip(".") in OUTPUTS:
        raise InputError("--output", str(output), "is a file's name", "Name a folder: it gets the tables and the page.")
    plan = load_plan(file)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    pool = pools.cluster(scheduler, tell) if scheduler else pools.local(jobs or pools.cores())
    done = run_sweep(plan, output or Path(f"{plan.name}-results"), pool, again)
    print(json.dumps(done, indent=2)) if as_json else _print(done)
    if done["failed"] == done["cases"]:
        raise CabtimeError(f"No case gave a result. The first one's problem: {done['rows'][0]['problem']}")


def _print(done: dict[str, Any]) -> None:
    from cabtime.printing import print_figures
    from cabtime.sweep.plots import cell_text

    if speeds := done["stable_speeds"][:MOST_ROWS_PRINTED]:
        print_figures(speeds, cell_text)
    for row in [row for row in done["rows"] if row["status"] != "ok"][:MOST_ROWS_PRINTED]:
        print(f"Case {row['case']}: {row['status']}. {row['problem']}")
    print(f"{done['cases']} cases, {done['failed']} without a result. Wrote {', '.join(done['files'].values())}")

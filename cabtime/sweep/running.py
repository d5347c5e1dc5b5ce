"""Runs those of a plan's cases that have no result yet, and writes what they all show."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from cabtime.sweep.journal import Journal, open_journal
from cabtime.sweep.page import page
from cabtime.sweep.plan import Case, Plan
from cabtime.sweep.table import Table
from cabtime.sweep.worker import Result, attempt, build
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.folders import write_whole
from cabtime_telemetry.exports.sheets import as_csv, as_parquet

# Cases handed out and not yet back: enough for a large cluster, and few enough for its scheduler's memory.
MOST_OUT = 1000
# Where there is no terminal, progress is told in this many lines.
PROGRESS_LINES = 10
OUTPUTS = "csv", "parquet", "html"

_console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def tell(message: str) -> None:
    _console.print(message)


def run_sweep(plan: Plan, folder: Path, pool: AbstractContextManager[Executor], again: str | None) -> dict[str, Any]:
    """Returns what `--json` prints. `again` is "failed" or "all". The pool is opened only if it is needed."""
    files = {kind: folder / f"{plan.name}.{kind}" for kind in OUTPUTS}
    journal_file = folder / f"{plan.name}.journal"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file in files.values():
            if file.exists() and not journal_file.exists():
                raise InputError(file, "", "is in the way, and no sweep's journal is beside it", "Name another folder.")
        with open_journal(journal_file, fresh=again == "all") as journal:
            if due := _due(plan, journal, again):
                with pool as executor:
                    for file in files.values():  # An old table must not pass for the new one.
                        file.unlink(missing_ok=True)
                    _run(plan, due, executor, journal)
            table = Table(plan, [journal.results[case.key] for case in plan.cases])
            write_whole(files["csv"], as_csv(table.rows))
            write_whole(files["parquet"], as_parquet(table.rows, table.columns))
            write_whole(files["html"], page(table).encode())
    except OSError as error:
        remedy = "Close it if a spreadsheet has it open, make room there, or name another folder with --output."
        raise InputError(
            error.filename2 or error.filename or folder, "", f"cannot be written ({error.strerror})", remedy
        ) from None
    counts = {"cases": len(plan.cases), "ran": len(due), "failed": len(table.failed)}
    paths = {kind: str(file) for kind, file in files.items()}
    return {"sweep": plan.name, **counts, "files": paths, "stable_speeds": table.stable_speeds, "rows": table.rows}


def _due(plan: Plan, journal: Journal, again: str | None) -> list[Case]:
    cases, known = {case.key: case for case in plan.cases}, journal.results
    due = [case for key, case in cases.items() if key not in known or (again and known[key].status != "ok")]
    if due and (stale := len(known.keys() - cases.keys())):
        tell(f"The sweep, or a file that it names, has changed: {stale} stored results are not for these cases.")
    if due and journal.outdated:
        tell(f"{journal.outdated} stored results are from another version of Cabtime or its libraries, and not used.")
    if len(due) < len(cases):
        tell(f"{len(cases) - len(due)} of {len(cases)} cases are done already.")
    return due


def _run(plan: Plan, due: list[Case], executor: Executor, journal: Journal) -> None:
    waiting, left = iter(due), len(due)
    out: dict[Future[Result], Case] = {}
    try:
        with _progress(plan.name, len(due)) as count_one:
            while left:
                for case in islice(waiting, MOST_OUT - len(out)):
                    out[_submit(executor, case, plan.sweep.timeout_s)] = case
                # Windows hears no Ctrl-C during a wait without end.
                for future in wait(out, timeout=1, return_when=FIRST_COMPLETED).done:
                    journal.add(out.pop(future).key, _result_of(future))
                    left -= 1
                    count_one()
    except (KeyboardInterrupt, CabtimeError) as error:
        kept = f"with {left} of {len(plan.cases)} cases left. The same command takes it up from there"
        raise CabtimeError(f"{error} The sweep has stopped, {kept}.".strip()) from None


def _submit(executor: Executor, case: Case, timeout_s: float) -> Future[Result]:
    try:
        return executor.submit(attempt, case.job, case.seed, timeout_s, build())
    except Exception as error:  # Dask raises a bare one when its scheduler has gone.
        raise CabtimeError(f"A case could not be handed out ({error}).") from None


def _result_of(future: Future[Result]) -> Result:
    """A case's own trouble comes back as its result. What is raised is the pool's, and would befall every case."""
    try:
        return future.result()
    except CabtimeError:
        raise
    except CancelledError:
        raise CabtimeError("The scheduler has gone, or has cancelled the cases.") from None
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask need not be installed.
            return Result("crashed", "Each Dask worker that took it died.", {})
        remedy = "On a cluster, the scheduler and every worker need this version of Cabtime."
        raise CabtimeError(f"A case could not be started ({type(error).__name__}: {error}). {remedy}") from None


@contextmanager
def _progress(name: str, total: int) -> Iterator[Callable[[], None]]:
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=_console, disable=not _console.is_terminal, speed_estimate_period=600)
    task = bar.add_task(name, total=total)

    def count_one() -> None:
        bar.advance(task)
        done = int(bar.tasks[0].completed)
        if bar.disable and done * PROGRESS_LINES // total > (done - 1) * PROGRESS_LINES // total:
            tell(f"{done} of {total}")

    tell(f"{name}: running {total} {'case' if total == 1 else 'cases'}")
    if bar.disable:
        yield count_one
    else:
        with bar:
            yield count_one

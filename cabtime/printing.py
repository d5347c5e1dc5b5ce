"""Runs, levels and figures as tables for a terminal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

if TYPE_CHECKING:
    from cabtime_telemetry.summary import RunSummary

SHORT_ID = 8


def print_run(run: "RunSummary") -> None:
    from cabtime_telemetry.debrief.findings import caveat, score

    print(", ".join(filter(None, (run.level, run.machine, f"driven by {_driver(run)}"))))
    _print_table(("Time", "Points", "Event"), ((f"{e.time_s:.1f} s", f"{e.points:+g}", e.text) for e in run.events))
    result = f"{score(run.score, run.score_kind)} in {run.sim_seconds:.1f} s"
    would_pass = ", good enough for a pass" if run.verdict == "mock" else ""
    print(f"{run.verdict.capitalize()}: {result}{would_pass}. Run {run.run_id}")
    if run.mock:
        print(caveat(run))


def print_runs(runs: Sequence["RunSummary"]) -> None:
    rows = (
        (
            run.run_id[:SHORT_ID],
            f"{run.started_at.astimezone():%Y-%m-%d %H:%M}",
            run.level,
            _driver(run),
            _verdict(run),
            f"{run.score:g}",
        )
        for run in runs
    )
    _print_table(("Run", "Started", "Level", "Driver", "Outcome", "Score"), rows) if runs else print("No runs yet.")


def print_levels(levels: Iterable[dict[str, Any]]) -> None:
    _print_table(("Level", "Kind", "Title"), ((level["id"], level["kind"], level["title"]) for level in levels))


def print_figures(rows: Sequence[Mapping[str, Any]], text: Callable[[Any], str]) -> None:
    """The keys are spelt as words, so that a heading too wide for the terminal breaks between them."""
    headings = [Column(Text(key.replace("_", " ")), justify="right", overflow="fold") for key in rows[0]]
    _print_table(headings, ([text(value) for value in row.values()] for row in rows))


def _verdict(run: "RunSummary") -> str:
    if run.verdict == "mock":
        return "mock" if run.synthetic else f"mock: {', '.join(run.mock)}"
    return run.verdict + (" (accepted mock)" if run.accepted else " (mock)" if run.mock else "")


def _driver(run: "RunSummary") -> str:
    if run.synthetic:
        return f"{run.driver} (synthetic)" + (f" for {run.player}" if run.player else "")
    return run.player or run.driver


def _print_table(headings: Sequence[str | Column], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headings, box=None)
    for row in rows:
        table.add_row(*map(Text, row))  # As Text, a name with brackets is not taken for markup.
    if table.rows:
        Console().print(table)

"""`cabtime check`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cabtime_core.errors import InputError

BAD_INPUT = 2


def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    plan: Annotated[
        Path | None, typer.Option(metavar="SVG", help="Draw the level from above, with a number on each problem.")
    ] = None,
    rubric_trial: Annotated[
        bool, typer.Option("--rubric-trial", help="Drive the level with known bad habits, and tell which would pass.")
    ] = False,
    habits: Annotated[
        list[str] | None, typer.Option("--habit", metavar="NAME", help="In a trial, only this one. It may be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")] = False,
) -> None:
    """Find the mistakes in any file but a table. In a yard, it also finds what overlaps or cannot be reached."""
    from cabtime.checking import check_file
    from cabtime.rubric_report import tell_unwatched, try_rubric

    if plan and len(files) > 1:
        raise InputError("--plan", "", "draws one level", "Name one file.")
    if habits and not rubric_trial:
        raise InputError("--habit", "", "is for a trial", "Add --rubric-trial.")
    findings = [check_file(file) for file in files]
    summaries = [finding.summary for finding in findings]
    for finding, summary in zip(findings, summaries, strict=True):
        for number, problem in enumerate(finding.problems, 1):
            print(f"cabtime: {f'({number}) ' if plan and finding.level else ''}{problem}", file=sys.stderr)
        if not (finding.problems or as_json):
            print(f"{finding.file}: a {finding.kind}, with no mistakes found")
        if finding.rubric and not as_json:
            tell_unwatched(finding.rubric)
        if rubric_trial and not finding.problems:
            summary["habits"] = try_rubric(finding, habits or [], quietly=as_json)
    if as_json:
        print(json.dumps(summaries, indent=2))
    if plan and (findings[0].level or not findings[0].problems):
        from cabtime.checked_plan import draw_plan

        draw_plan(findings[0], plan)
    if any(finding.problems for finding in findings):
        raise typer.Exit(BAD_INPUT)

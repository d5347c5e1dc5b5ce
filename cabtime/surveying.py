"""The `survey` commands."""

import json
import math
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cabtime_core.errors import InputError

app = typer.Typer(help="Score questionnaires, and ask them on a phone.", no_args_is_help=True, rich_markup_mode=None)

SurveyName = Annotated[
    str, typer.Argument(metavar="SURVEY", help="A built-in one, such as sus, tlx or ssq; or a file.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]


@app.command()
def score(
    survey: SurveyName,
    table: Annotated[Path, typer.Argument(metavar="CSV", help="A row a person, and a column a question.")],
    first: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The first question's heading or number; the rest follow it.")
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Also score each group in this column.")] = None,
    ends: Annotated[
        tuple[float, float] | None,
        typer.Option("--range", metavar="LOW HIGH", help="The ends of the scale, if it was coded with other numbers."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score answers that were collected elsewhere."""
    from cabtime_telemetry.surveys.scoring import score_table
    from cabtime_telemetry.surveys.survey import load_survey

    if ends and not (math.isfinite(ends[1] - ends[0]) and ends[0] != ends[1]):
        raise InputError("--range", "", "needs two different numbers", "Write it like --range 1 21.")
    scored = score_table(load_survey(survey), table, first, by, ends)
    for note in scored.notes:
        print(f"cabtime: {table}: {note}", file=sys.stderr)
    summary = scored.as_json()
    if as_json:
        print(json.dumps(summary, indent=2))
        return
    for one in scored.survey.scores:
        print(f"{one.title}: {_in_words(summary, one.name)}")
        for group, own in summary["groups"].items():
            print(f"  {group}: {_in_words(own, one.name)}")


@app.command()
def link(
    survey: SurveyName,
    run: Annotated[str | None, typer.Option(help="The run that a survey asks about.")] = None,
    player: Annotated[str | None, typer.Option(help="Who sits a quiz.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a one-time link, with its QR code, to answer on a phone. It needs a server."""
    import segno

    from cabtime_telemetry.records import Records, player_called
    from cabtime_telemetry.school.address import server_address
    from cabtime_telemetry.surveys.links import make_link, reaches_phones
    from cabtime_telemetry.surveys.survey import load_survey, offered_surveys

    asked, records = offered_surveys().get(survey) or load_survey(survey), Records()
    if not (address := server_address(records.folder)):
        raise InputError(records.folder, "", "has no server for a phone to reach", "Start `cabtime serve` first.")
    with records.session() as session:
        person = player_called(session, player) if player else None
    if player and not person:
        raise InputError("--player", "", f"there is no player '{player}'", "Add them to a class first.")
    run_id = records.run(run).run_id if run else None
    url = make_link(records, address.public_url, asked, run_id, person.id if person else None)
    if not reaches_phones(url):
        print("cabtime: the server answers only on this computer, so a phone cannot open the link.", file=sys.stderr)
    if not as_json:
        segno.make(url).terminal(compact=True)
    print(json.dumps({"url": url}) if as_json else url)


def _in_words(summary: dict[str, Any], name: str) -> str:
    mean, spread = summary["scores"][name]["mean"], summary["scores"][name]["sd"]
    return f"mean {mean:.2f}" + ("" if spread is None else f", SD {spread:.2f}") + f", n = {summary['n']}"

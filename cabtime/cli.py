"""The command line. Each command imports what it needs as it runs, so that `--help` is quick."""

import atexit
import gc
import json
import sys
from collections.abc import Callable
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cabtime import console, exporting, school, studying, surveying
from cabtime.check import check
from cabtime.lab.commands import app as lab
from cabtime.lab.forklift.commands import app as forklift_lab
from cabtime.new import app as new
from cabtime.sweep import command as sweeping
from cabtime_core.errors import CabtimeError, InputError

if TYPE_CHECKING:
    from cabtime_core.launcher import RunRequest

BAD_INPUT, FAILURE = 2, 1

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
lab.add_typer(forklift_lab)
app.add_typer(lab, name="lab")
app.add_typer(new, name="new")
app.add_typer(surveying.app, name="survey")

LevelName = Annotated[str, typer.Argument(metavar="LEVEL", help="A built-in level's name, or a level file.")]
RunName = Annotated[str, typer.Argument(metavar="RUN", help="A run's id or its start, 'latest', or a log file.")]
Seed = Annotated[
    int | None,
    typer.Option(
        min=0, max=2**32 - 1, help="Decides all that is random. A person gets a fresh one, and other drivers 0."
    ),
]
Machine = Annotated[str | None, typer.Option(help="A built-in machine or a machine file, in place of the level's.")]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Changes a key of the machine file or, after 'level.', of the level."
    ),
]
Player = Annotated[str | None, typer.Option(help="Whose run it is.")]
InHeadset = Annotated[bool, typer.Option("--vr", help="Play in an OpenXR headset.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


class Quality(StrEnum):
    low = "low"
    medium = "medium"
    high = "high"


@app.callback(invoke_without_command=True)
def menu(context: typer.Context, vr: InHeadset = False) -> None:
    """A training simulator for forklift operators and train drivers. With no command, it opens the menu."""
    if context.invoked_subcommand is None:
        _play(lambda: None, vr)


@app.command()
def play(
    level: LevelName,
    seed: Seed = None,
    machine: Machine = None,
    settings: Settings = None,
    player: Player = None,
    vr: InHeadset = False,
) -> None:
    """Drive a level in the window."""
    _play(lambda: _request(level, seed, machine, settings, player), vr)


@app.command()
def run(
    level: LevelName,
    driver: Annotated[str | None, typer.Option(help="A built-in driver: demo (the default), novice or idle.")] = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A table of controls by time_s, to drive instead.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="End the run after this much simulated time.")] = None,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Keep to the clock instead of running flat out.")
    ] = False,
    skill: Annotated[float, typer.Option(min=0, max=1, help="The novice's, from clumsy to sure.")] = 0.5,
    seed: Seed = None,
    machine: Machine = None,
    settings: Settings = None,
    player: Player = None,
    as_json: AsJson = False,
) -> None:
    """Drive a level without a window, and store the run as synthetic."""
    from cabtime import headless, printing
    from cabtime_telemetry.debrief.findings import told
    from cabtime_telemetry.records import Records

    if driver and inputs:
        raise InputError("--inputs", "", "cannot drive together with --driver", "Leave one of them out.")
    if not 0 <= skill <= 1:  # Typer's range lets NaN by.
        raise InputError("--skill", "", f"{skill:g} is out of range", "Give 0 to 1.")
    _check_seconds("--seconds", seconds)
    request, records = _request(level, seed, machine, settings, player), Records()
    summary = headless.drive(request, inputs or driver or "demo", seconds, realtime, skill, records)
    for remark in records.log(summary.run_id).remarks if summary.outcome == "abandoned" else ():
        print(told(remark), file=sys.stderr)
    _print_json(summary.model_dump(mode="json")) if as_json else printing.print_run(summary)


@app.command()
def runs(player: Player = None, as_json: AsJson = False) -> None:
    """List the stored runs, newest first."""
    from cabtime import printing
    from cabtime_telemetry.records import Records

    summaries = Records().runs(player)
    if as_json:
        _print_json([summary.model_dump(mode="json") for summary in summaries])
    else:
        printing.print_runs(summaries)


@app.command()
def levels(as_json: AsJson = False) -> None:
    """List the levels: those built in, and your own from the data folder."""
    from cabtime import printing
    from cabtime_core.folders import data_folder
    from cabtime_levels.catalogue import LIBRARY, built_in_levels
    from cabtime_levels.own import own_levels

    own = own_levels(data_folder() / "levels")
    for problem in own.left_out:
        print(f"cabtime: {problem}", file=sys.stderr)
    found = {LIBRARY.find("level", level.id): level for level in built_in_levels() if not own.path_of(level.id)}
    found |= own.levels
    keys = {"id", "kind", "title", "exam"}
    listed = [level.model_dump(include=keys) | {"path": str(path)} for path, level in found.items()]
    _print_json(listed) if as_json else printing.print_levels(listed)


@app.command()
def replay(run: RunName, vr: InHeadset = False) -> None:
    """Watch a stored run in the window: scrub, slow down, change the view, jump to a fault."""
    _play(lambda: run, vr)


@app.command()
def report(run: RunName, output: Output) -> None:
    """Write a run's debrief as one HTML page, to print or to keep."""
    from cabtime_game.settings import SettingsFile
    from cabtime_telemetry.debrief.report import save_report
    from cabtime_telemetry.records import Records

    SettingsFile()  # for the language and the units
    log, summary = Records().marked(run)
    save_report(log, summary, output)


@app.command()
def verify(run: RunName, as_json: AsJson = False) -> None:
    """Simulate a stored run again from its inputs, and compare every sample and event."""
    from cabtime import verification
    from cabtime_telemetry.records import Records

    result = verification.verify(Records().log(run))
    _print_json(result.model_dump()) if as_json else print(result)


app.command()(check)


@app.command()
def translate(
    language: Annotated[str, typer.Argument(help="Its code, such as de or pt_BR.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Your own levels, rubrics and surveys, to include.")
    ] = None,
) -> None:
    """Start a translation of the game, as a gettext file in the data folder, or bring one up to date."""
    from cabtime.translating import write_translation

    path, left = write_translation(language, files or ())
    print(f"{path}: {left} texts to translate. Then choose the language in the game's settings.")


@app.command()
def shot(
    level: LevelName,
    output: Output,
    at: Annotated[float, typer.Option(metavar="SECONDS", help="How far into the demo drive.")] = 0.0,
    view: Annotated[
        str, typer.Option(help="cab or chase; also fork on a forklift, and wheel or shunt on a train.")
    ] = "cab",
    quality: Quality = Quality.high,
    size: Annotated[tuple[int, int], typer.Option(min=64, max=8192, metavar="WIDTH HEIGHT")] = (1280, 720),
    hud: Annotated[bool, typer.Option(help="Whether to draw the instruments.")] = True,
    seed: Seed = None,
    machine: Machine = None,
    settings: Settings = None,
) -> None:
    """Save a picture of the demo drive, as PNG or JPEG. It needs no display."""
    from cabtime import headless
    from cabtime_game.shot import SUFFIXES, Framing, shoot

    if output.suffix.lower() not in ("", *SUFFIXES):
        raise InputError(output, "", "is not a kind of file that this can write", "End it in .png or .jpg.")
    _check_seconds("--at", at)
    request = _request(level, seed, machine, settings)
    shoot(request, *headless.lead_up(request, at), Framing(view, size, quality.value, hud), output)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Report on graphics, OpenXR, sound, input devices and the data folder."""
    from cabtime.doctor import examine

    findings = examine()
    _print_json(findings) if as_json else print("\n".join(f"{name:9}{finding}" for name, finding in findings.items()))


for commands in (exporting, school, studying, sweeping):
    app.add_typer(commands.app)


def main() -> None:
    # Otherwise Python takes its libraries apart object by object as it exits, which takes most of a second.
    atexit.register(gc.freeze)
    console.prepare()
    try:
        with console.system_errors_explained():
            try:
                app()
            finally:
                console.flush()
    except CabtimeError as error:
        print(f"cabtime: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILURE)


def _request(
    level: str, seed: int | None, machine: str | None, settings: list[str] | None, player: str | None = None
) -> "RunRequest":
    from cabtime_core.folders import data_folder
    from cabtime_core.launcher import RunRequest
    from cabtime_levels.own import own_or_other

    loaded = own_or_other(data_folder() / "levels", level, machine, settings or ())
    return RunRequest(loaded, seed or 0, player, chosen_seed=seed is not None)


def _play(request: Callable[[], "RunRequest | str | None"], vr: bool) -> None:
    from cabtime.live import Launcher

    # The dynamics start loading before anything else does.
    with closing(Launcher()) as launcher:
        requested = request()
        from cabtime_game.game import Game

        Game(launcher, requested, vr).play()


def _check_seconds(option: str, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds < 1e9:
        raise InputError(option, "", f"{seconds:g} is not a time", "Give a number of seconds from 0 up.")


def _print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))

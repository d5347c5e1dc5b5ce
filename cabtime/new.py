"""`cabtime new`: writes files for the user to edit."""

import json
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cabtime_core.errors import InputError, suggest
from cabtime_core.outputs import write_keeping

TEMPLATES = Path(__file__).parent / "templates"

app = typer.Typer(help="Write a new file to edit.", no_args_is_help=True)


class LevelKind(StrEnum):
    forklift = "forklift"
    rail = "rail"


@app.command()
def level(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The same as --output.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("my-level.toml"),
    kind: LevelKind = LevelKind.forklift,
) -> None:
    """Write a small level that runs, with a comment on each key."""
    _write(path := file or output, (TEMPLATES / f"{kind}.toml").read_bytes())
    print(f"Wrote {path}. Drive it with: cabtime play {_typed(path)}")


@app.command()
def schema(
    kind: Annotated[str, typer.Argument(help="Such as level, machine, track, rubric or survey.")] = "level",
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE")] = None,
) -> None:
    """Write a JSON Schema, with which an editor completes and checks that kind of file."""
    from cabtime.checking import KINDS
    from cabtime.file_schema import json_schema

    if kind not in KINDS:
        raise InputError("new schema", "", f"there is no kind of file '{kind}'", suggest(kind, KINDS))
    path = output or Path(f"{kind.replace(' ', '-')}.schema.json")
    _write(path, json.dumps(json_schema(KINDS[kind], kind), indent=1).encode())
    print(f"Wrote {path}. Begin a file with the line: #:schema {path}")


@app.command()
def machine(
    datasheet: Annotated[
        Path, typer.Option("--from-datasheet", metavar="CSV", help="VDI 2198 figures, one truck a row: CSV or .xlsx.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The machine file to write.")],
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Which row, by its `model` column.")] = None,
) -> None:
    """Write a forklift's machine file from its data sheet. What the sheet lacks is estimated, and marked so."""
    from cabtime_assets.twin.sheet import REAR_TRACKS, read_sheet
    from cabtime_assets.twin.sizing import machine_file
    from cabtime_core.forklift import Forklift
    from cabtime_core.toml_files import parse_toml
    from cabtime_levels.catalogue import LIBRARY

    text = machine_file(sheet := read_sheet(datasheet, model))
    truck = LIBRARY.check(Forklift, parse_toml(text, datasheet), datasheet)
    if output.exists() and output.samefile(datasheet):
        raise InputError(output, "", "is the data sheet itself", "Name another file, such as truck.toml.")
    _write(output, text.encode())
    print(f"Wrote {output}: {truck.title}. Drive it with: cabtime play proving-ground --machine {_typed(output)}")
    if sheet.unused:
        print(f"Columns that were not used: {', '.join(sheet.unused)}.")
    if sheet.missing:
        print(f"Estimated, since the sheet does not give them: {', '.join(sheet.missing)}.")
    if REAR_TRACKS[0] in sheet.missing:
        print("The rear wheels are a guess. Give track_rear_twin_mm for three wheels, or track_rear_mm for four.")


def _typed(path: Path) -> str:
    """As any system's shell takes it."""
    return f'"{path}"' if re.search(r"[^\w./\\:-]", str(path)) else str(path)


def _write(path: Path, content: bytes) -> None:
    if kept := write_keeping(path, content):
        print(f"Kept the earlier {path} as {kept}.")

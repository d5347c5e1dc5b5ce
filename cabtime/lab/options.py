"""The arguments that rigs share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cabtime.lab.report import check_plot
from cabtime_core.errors import InputError


def within(low: float, high: float, meaning: str) -> Any:
    """An option whose number must lie in a range."""

    def check(parameter: typer.CallbackParam, value: float | None) -> float | None:
        if value is not None and not low <= value <= high:
            raise InputError(parameter.opts[0], "", f"{value:g} is out of range", f"Give {low:g} to {high:g}.")
        return value

    return typer.Option(help=f"{meaning}; {low:g} to {high:g}.", callback=check)


Machine = Annotated[str, typer.Argument(help="A built-in machine's name, or a machine file.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change one of the machine's values.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a plot: PNG, SVG or PDF.", callback=check_plot)]
Friction = Annotated[float, within(0.01, 1, "Between wheel and rail")]

"""What a rig found, and how it is shown: as text, as JSON, and as a plot."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cabtime_core.errors import InputError

PLOT_FORMATS = (".png", ".svg", ".pdf")
# Text shows no more rows than this, evenly picked; JSON has them all.
MOST_ROWS_SHOWN = 50


@dataclass(frozen=True)
class Chart:
    """`series` holds x and y by name."""

    x_label: str
    y_label: str
    series: Mapping[str, tuple[Any, Any]]
    dots: bool = False


@dataclass(frozen=True)
class Report:
    """`figures` is the JSON value: plain numbers and words, and perhaps `rows`, a list of tables with the same keys."""

    title: str
    figures: dict[str, Any]
    charts: Sequence[Chart] = field(repr=False)

    def show(self, as_json: bool, plot: Path | None) -> None:
        if plot:
            self._plot(plot)
        if as_json:
            print(json.dumps(self.figures, allow_nan=False))
        else:
            self._print()

    def _print(self) -> None:
        from cabtime.printing import print_figures

        print(self.title)
        for name, value in self.figures.items():
            if name != "rows":
                print(f"{name}: {_text(value)}")
        if rows := self.figures.get("rows"):
            print_figures(shown := rows[:: -(-len(rows) // MOST_ROWS_SHOWN)], _text)
            if len(shown) < len(rows):
                print(f"{len(shown)} of {len(rows)} rows; --json gives all")

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        from cabtime_core.outputs import output

        figure = Figure(figsize=(8, 1 + 3.2 * len(self.charts)), layout="constrained")
        figure.suptitle(self.title, parse_math=False)
        for axes, chart in zip(figure.subplots(len(self.charts), squeeze=False).flat, self.charts, strict=True):
            for name, (x, y) in chart.series.items():
                axes.plot(x, y, "o" if chart.dots else "-", label=name, markersize=3)
            axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
            axes.grid(alpha=0.3)
            if len(chart.series) > 1:
                axes.legend()
        with output(path, *PLOT_FORMATS) as file:
            figure.savefig(file, format=path.suffix[1:].lower())


def check_plot(path: Path | None) -> Path | None:
    """Refuses a plot's file before the rig has spent its time."""
    if path and path.suffix.lower() not in PLOT_FORMATS:
        raise InputError("--plot", str(path), "is not a picture's name", f"End it in {', '.join(PLOT_FORMATS)}.")
    if path and not path.parent.is_dir():
        raise InputError("--plot", str(path), "its folder does not exist", "Make the folder first.")
    return path


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    return "none" if value is None else str(value)

"""A sweep's plots, as SVG."""

import io
import math
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from cabtime.sweep.table import Row, grouped

MOST_PANELS, MOST_LINES, PANELS_A_ROW = 12, 12, 3
MARKERS = "osD^vP"
# The lines are spread over this share of the x axis, so that none hides another.
DODGE = 0.02

# The middle, the low end and the high end of what some rows give, if they give anything.
Spread = Callable[[list[Row]], tuple[float, float, float] | None]

_STYLE: Any = {"svg.hashsalt": "cabtime", "svg.fonttype": "none", "text.parse_math": False, "font.size": 10}


def plot(rows: Sequence[Row], keys: Sequence[str], label: str, spread: Spread) -> tuple[bytes, str]:
    """The picture, and what it leaves out. The first key runs along x, the second makes lines, and the rest panels."""
    x_key, line_keys, panel_keys = keys[0], keys[1:2], keys[2:]
    panels, lines = list(grouped(rows, panel_keys).items()), list(grouped(rows, line_keys))
    shown_panels, shown_lines = _some(panels, MOST_PANELS), _some(lines, MOST_LINES)
    xs = [x for (x,) in grouped(rows, [x_key])]
    named = isinstance(xs[0], str | bool)
    places = {x: float(index if named else x) for index, x in enumerate(xs)}
    dodge = DODGE * (max(places.values()) - min(places.values())) / len(shown_lines)
    columns = min(len(shown_panels), PANELS_A_ROW)
    depth = math.ceil(len(shown_panels) / columns)
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(10, 0.9 + 2.9 * depth), layout="constrained")
        grid = figure.subplots(depth, columns, squeeze=False, sharey=True).flatten()
        for axes, (values, panel) in zip(grid, shown_panels, strict=False):
            by_line = grouped(panel, line_keys)
            for index, line in enumerate(shown_lines):
                shift = (index - (len(shown_lines) - 1) / 2) * dodge
                points = sorted(
                    (places[x] + shift, *(spread(at) or (math.nan,) * 3))
                    for (x,), at in grouped(by_line[line], [x_key]).items()
                )
                x, y, low, high = zip(*points, strict=True)
                colour = matplotlib.colormaps["viridis"](0.05 + 0.8 * index / max(len(shown_lines) - 1, 1))
                style = MARKERS[index % len(MARKERS)] + ("" if named else "-")
                axes.plot(x, y, style, color=colour, markersize=4)
                axes.vlines(x, low, high, color=colour, alpha=0.4, linewidth=1)
            if named or len(xs) <= MOST_LINES // columns + 1:
                axes.set_xticks(list(places.values()), [cell_text(x) for x in xs])
            title = "\n".join(f"{key} = {cell_text(value)}" for key, value in zip(panel_keys, values, strict=True))
            axes.set_title(title, fontsize="medium")
            axes.grid(alpha=0.25)
            axes.spines[["top", "right"]].set_visible(False)
        for axes in grid[len(shown_panels) :]:
            axes.remove()
        figure.supxlabel(x_key, fontsize="medium")
        figure.supylabel(label, fontsize="medium")
        if line_keys:
            handles = grid[0].get_lines()
            names = [" ".join(map(cell_text, line)) for line in shown_lines]
            figure.legend(handles, names, title=line_keys[0], loc="outside upper center", ncols=6, frameon=False)
        figure.savefig(picture := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    counts = ("lines", shown_lines, lines), ("panels", shown_panels, panels)
    cuts = [f"It shows {len(some)} of {len(every)} {what}." for what, some, every in counts if len(some) < len(every)]
    return picture.getvalue(), " ".join(cuts)


def cell_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else f"{value:.5g}" if isinstance(value, float) else str(value)


def _some(items: list[Any], most: int) -> list[Any]:
    """Evenly picked, with the first and the last."""
    return items if len(items) <= most else [items[round(at * (len(items) - 1) / (most - 1))] for at in range(most)]

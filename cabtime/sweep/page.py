"""A sweep's page: one file that loads nothing."""

import base64
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import jinja2

from cabtime.sweep.plots import Spread, cell_text, plot
from cabtime.sweep.table import ACCIDENTS, STABLE_SPEED, UNSTABLE_SPEED, Row, Table
from cabtime.sweep.worker import build

MOST_ROWS_SHOWN = 300
Z_95 = 1.959964


class Picture(NamedTuple):
    title: str
    caption: str
    svg_base64: str


def page(table: Table) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["cell"] = cell_text
    template = environment.from_string(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    # A figure that is the same in every case needs no plot.
    found = {name: {row[name] for row in table.rows if row["status"] == "ok"} for name in table.figures}
    alike = {name: values.pop() for name, values in found.items() if len(values) == 1}
    shown = {"pictures": list(_pictures(table, alike)), "alike": alike, "most": MOST_ROWS_SHOWN}
    return template.render(table=table, sweep=table.plan.sweep, build=build(), **shown)


def wilson(hits: float, trials: int) -> tuple[float, float]:
    """The 95% interval of a probability."""
    middle, half = hits + Z_95**2 / 2, Z_95 * math.sqrt(hits * (trials - hits) / trials + Z_95**2 / 4)
    return (middle - half) / (trials + Z_95**2), (middle + half) / (trials + Z_95**2)


def _pictures(table: Table, alike: Row) -> Iterator[Picture]:
    # A key with one value tells nothing apart.
    varied = [key for key in table.varied if len(table.plan.sweep.vary[key]) > 1]
    others = [key for key in varied if key != table.speed]
    keys = [key for key in varied if key == table.speed] + others or ["seed"]
    seeds = len(table.plan.sweep.seeds) if varied else 1
    if table.stable_speeds and others:
        caption = "Each line up from a point ends at the first speed with an accident. The limit lies along it."
        caption += " A point without one may be stable faster than was tried."
        yield _picture("Stable speed", caption, table.stable_speeds, others, STABLE_SPEED, _stable_speed)
    for name in sorted(table.figures, key=lambda name: name != table.accident):
        kinds = set() if name in alike else {type(row[name]) for row in table.rows} - {type(None)}
        if kinds == {bool}:
            label = ACCIDENTS.get(name, name)
            caption = f"The share of {seeds} seeds, with its 95% interval (Wilson's)." if seeds > 1 else "1 is yes."
            title = label.replace("tip_over", "tip-over").replace("_", " ").capitalize()
            yield _picture(title, caption, table.rows, keys, label, partial(_share, name, seeds > 1))
        elif kinds and kinds <= {int, float}:
            caption = f"The mean of up to {seeds} seeds, with the least and the greatest." if seeds > 1 else ""
            yield _picture(name, caption, table.rows, keys, name, partial(_mean, name))


def _picture(title: str, caption: str, rows: list[Row], keys: list[str], label: str, spread: Spread) -> Picture:
    svg, left_out = plot(rows, keys, label, spread)
    return Picture(title, f"{caption} {left_out}".strip(), base64.b64encode(svg).decode())


def _stable_speed(rows: list[Row]) -> tuple[float, float, float] | None:
    stable, unstable = rows[0][STABLE_SPEED], rows[0][UNSTABLE_SPEED]
    return None if stable is None else (stable, stable, unstable or stable)


def _share(name: str, by_chance: bool, rows: list[Row]) -> tuple[float, float, float] | None:
    if not (known := [row[name] for row in rows if row[name] is not None]):
        return None
    share = fmean(known)
    return share, *(wilson(sum(known), len(known)) if by_chance else (share, share))


def _mean(name: str, rows: list[Row]) -> tuple[float, float, float] | None:
    known = [row[name] for row in rows if row[name] is not None]
    return (fmean(known), min(known), max(known)) if known else None

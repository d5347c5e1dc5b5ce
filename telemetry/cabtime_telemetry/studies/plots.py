"""A report's pictures."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from cabtime_core.units import Floats
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.drawing import plan_svg
from cabtime_telemetry.debrief.plan import Label, plan
from cabtime_telemetry.studies.charts import COLOURS, DASHES, FAINT, INK, MUTED, Axis, Chart, Point
from cabtime_telemetry.studies.comparison import Result, figure
from cabtime_telemetry.studies.reading import Spot
from cabtime_telemetry.studies.report import Report
from cabtime_telemetry.studies.statistics import Difference
from cabtime_telemetry.studies.study import WARM_UP
from cabtime_telemetry.studies.trials import Trial

SMALL, WIDE = (350, 210), (1140, 230)  # pixels
SCATTER = 0.3  # of the room between two variants, over which their players are spread
HEAT_CELLS = 36  # along a map's longer side
HEAT = "#c62828"
TRACE_POINTS = 300


class HeatMap(NamedTuple):
    svg: Markup
    total: float
    peak: float  # in one cell
    cell_m: float


class Trace(NamedTuple):
    variant: str
    times: Floats
    values: Floats


def style(variant: str, variants: Sequence[str]) -> tuple[str, str]:
    """Its colour and dashes."""
    if variant == WARM_UP:
        return MUTED, "none"
    index = list(variants).index(variant) % len(COLOURS)
    return COLOURS[index], DASHES[index]


def distribution(result: Result, titles: Mapping[str, str]) -> Markup:
    """A dot for each player's mean, a thread through each player, and a bar at the mean of them all."""
    players = sorted({player for spread in result.variants.values() for player in spread.values})
    shifts = {player: SCATTER * ((index + 0.5) / len(players) - 0.5) for index, player in enumerate(players)}
    spreads = [(x, name, result.variants[name]) for x, name in enumerate(titles) if name in result.variants]
    names = [_short(title, 48 // len(titles)) for title in titles.values()]
    up = Axis.holding(value for *_, spread in spreads for value in spread.values.values())
    chart = Chart(f"{result.title}, player by player", SMALL, Axis.of_names(names), up)
    for player, shift in shifts.items():
        chart.line([(x + shift, one.values[player]) for x, _, one in spreads if player in one.values], FAINT, 0.8)
    for x, name, spread in spreads:
        for player, value in spread.values.items():
            chart.dot((x + shifts[player], value), style(name, list(titles))[0], tip=f"{player}: {figure(value)}")
        chart.line([(x - 0.25, spread.mean), (x + 0.25, spread.mean)], INK, 2.5)
    return chart.svg()


def interval(found: Difference) -> Markup:
    """A difference and its interval, against a line at no difference."""
    assert found.difference is not None
    ends = [found.difference if end is None else end for end in (found.low, found.high)]
    across = Axis.holding([0, *ends])
    chart = Chart("The difference and its interval", (SMALL[0], 56), across, Axis(-1, 1, {0: ""}))
    chart.line([(0, -1.3), (0, 1.3)], MUTED, 1, "3 2")
    chart.line([(end, 0) for end in ends], INK, 2.5)
    chart.dot((found.difference, 0), INK, 5)
    return chart.svg()


def learning_curve(report: Report, measure: str) -> Markup | None:
    """Each player from run to run, whichever variant it was, and their mean."""
    curves: dict[str, list[Point]] = defaultdict(list)
    steps: dict[float, list[float]] = defaultdict(list)
    runs = [trial for trial in report.trials if not trial.excluded and measure in trial.reading.values]
    for trial in runs:
        curves[trial.player].append((trial.step.number, trial.reading.values[measure]))
        steps[trial.step.number].append(trial.reading.values[measure])
    if len(steps) < 2:
        return None
    count = len(report.design.steps(0))
    names = ["Warm-up", *(str(step) if step % math.ceil(count / 6) == 0 else "" for step in range(1, count))]
    up = Axis.holding(value for values in steps.values() for value in values)
    chart = Chart(f"{measure}, run by run", SMALL, Axis.of_names(names), up)
    for curve in curves.values():
        chart.line(curve, FAINT, 0.8)
    for trial in runs:
        value, (colour, _) = trial.reading.values[measure], style(trial.step.variant, report.design.variants)
        chart.dot((trial.step.number, value), colour, 3, f"{trial.player}: {figure(value)}")
    chart.line([(step, fmean(values)) for step, values in sorted(steps.items())], INK, 2.5)
    return chart.svg()


def heat_maps(report: Report, what: str) -> dict[str, HeatMap]:
    """Of the trials' "faults", "collisions" or "hesitations", by variant, all on one scale of colour."""
    cell = max(plan(report.design.level).bounds()[2:]) / HEAT_CELLS
    heats: dict[str, Counter[tuple[int, int]]] = {variant: Counter() for variant in report.titles}
    for trial in report.counted:
        for spot in getattr(trial.reading, what):
            heats[trial.step.variant][math.floor(spot.x_m / cell), math.floor(spot.y_m / cell)] += spot.weight
    peak = max((weight for heat in heats.values() for weight in heat.values()), default=0)
    square = '<rect x="{:.2f}" y="{:.2f}" width="{size:.2f}" height="{size:.2f}" fill="{}" opacity="{:.2f}"/>'
    maps = {}
    for variant, heat in heats.items():
        paths = _paths([trial for trial in report.counted if trial.step.variant == variant])
        cells = (square.format(x * cell, y * cell, HEAT, 0.2 + 0.75 * heat[x, y] / peak, size=cell) for x, y in heat)
        drawn = plan_svg(report.design.levels[variant], overlay=paths + "".join(cells))
        maps[variant] = HeatMap(drawn, heat.total(), peak, cell)
    return maps


def pinned(level: Level, spots: Sequence[tuple[Trial, Spot]]) -> Markup:
    """The spots, numbered from 1, with the ways that led to them."""
    pins = [Label(str(number), spot.x_m, spot.y_m) for number, (_, spot) in enumerate(spots, 1)]
    return plan_svg(level, pins=pins, overlay=_paths([trial for trial, _ in spots]))


def traces(title: str, lines: Sequence[Trace], variants: Sequence[str], moment_s: float | None = None) -> Markup:
    """One channel of several runs against time [s]."""
    thinned = [_thinned(line) for line in lines]
    across = Axis.holding([0, *(line.times[-1] for line in thinned)], 12)
    up = Axis.holding(end for line in thinned for end in (line.values.min(), line.values.max()))
    chart = Chart(title, WIDE, across, up, left=64)
    for line in thinned:
        colour, dashes = style(line.variant, variants)
        chart.line(zip(line.times, line.values, strict=True), colour, 1.4, dashes, 1 if len(lines) < 5 else 0.6)
    if moment_s is not None:
        chart.line([(moment_s, up.low), (moment_s, up.high)], HEAT, 1.5)
    return chart.svg()


def _thinned(line: Trace) -> Trace:
    """Keeps the lowest and highest of each stretch, so that no peak is lost."""
    stride = math.ceil(len(line.values) / TRACE_POINTS)
    stretches = np.pad(line.values, (0, -len(line.values) % stride), mode="edge").reshape(-1, stride)
    starts = np.arange(len(stretches)) * stride
    kept = np.unique([*(starts + stretches.argmin(axis=1)), *(starts + stretches.argmax(axis=1)), len(line.times) - 1])
    return Trace(line.variant, line.times[kept], line.values[kept])


def _paths(trials: Sequence[Trial]) -> str:
    shape = '<polyline points="{}" fill="none" stroke="{}" opacity="0.35" vector-effect="non-scaling-stroke"/>'
    return "".join(shape.format(" ".join(f"{x},{y}" for x, y in trial.reading.path), MUTED) for trial in trials)


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"

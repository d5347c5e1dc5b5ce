"""The plan and the speed chart as SVG."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from cabtime_core.language import _
from cabtime_core.measures import clock, measure
from cabtime_core.progress import Event
from cabtime_core.units import Floats
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.plan import LINES, Label, plan
from cabtime_telemetry.debrief.trace import Trace, ticks, time_ticks

COLOURS = {
    "ground": "#eef1f4",
    "patch": "#d5e3ee",
    "raised": "#d8dde3",
    "paint": "#c9c08f",
    "solid": "#7c8a97",
    "racking": "#f0a066",
    "load": "#a5754a",
    "goal": "#c98a00",
    "route": "#1668b3",
    "track": "#b4bdc6",
}
FAULT, INK, GRID = "#c62828", "#1c252e", "#d8dde3"

# The size of a drawing in pixels, at which its marks and lettering have their proper size.
WIDTH, PLAN_HEIGHT, CHART_HEIGHT = 760, 440, 210
PIN_RADIUS, MOST_STACKED = 9.5, 4
AXIS = 40, 22, 24  # pixels to the left of the chart, below it, and above it


def plan_svg(level: Level, path: Floats | None = None, pins: Sequence[Label] = (), overlay: str = "") -> Markup:
    """With a path driven, and pins that bear a number. `overlay` is SVG, drawn in the world's metres with y north."""
    drawn = plan(level) if path is None else plan(level).around(path)
    west, south, width, height = drawn.bounds(path)
    scale = min(WIDTH / width, PLAN_HEIGHT / height)

    def spot(label: Label) -> tuple[float, float]:
        return (label.x - west) * scale, (south + height - label.y) * scale

    world = [
        _line(points, COLOURS[role], 5 if role == "track" else 1.5) if role in LINES else _area(points, COLOURS[role])
        for role, points in drawn.shapes
    ]
    if path is not None:
        world.append(_line(path, COLOURS["route"], 2))
    placing = f"scale({scale:.8g} {-scale:.8g}) translate({-west:.2f} {-south - height:.2f})"
    parts = [Markup('<g class="world" transform="{}">{}</g>').format(placing, Markup().join([*world, Markup(overlay)]))]
    for label in drawn.labels:
        x, y = spot(label)
        parts += [_dot(x, y, 4, INK), _text(label.text, min(max(x, 40), width * scale - 40), y + 20)]
    parts += _pins([label.text for label in pins], [spot(label) for label in pins], height * scale)
    return _svg(width * scale, height * scale, _("Map"), parts)


def speed_svg(trace: Trace, faults: Sequence[Event]) -> Markup:
    (left, below, above), (factor, unit) = AXIS, measure(1, "km/h")
    top, end = 1.1 * trace.top_kmh, max(trace.time_s.max(initial=0), 1)
    across, up, base = (WIDTH - left - 16) / end, (CHART_HEIGHT - below - above) / top, CHART_HEIGHT - below

    def placed(points: Floats) -> Floats:
        return points * (across, -up) + (left, base)

    parts = [_text(unit, left - 6, above - 10, "end")]
    for speed in ticks(top * factor):
        rule = placed(np.array([(0, speed / factor), (end, speed / factor)]))
        parts += [_line(rule, GRID, 1), _text(f"{speed:g}", left - 6, rule[0, 1] + 4, "end")]
    parts += [_text(clock(time), left + time * across, base + 16) for time in time_ticks(end)]
    parts += [_line(placed(line), FAULT, 1.5, dashes="6 4") for line in trace.limit_lines()]
    parts.append(_line(placed(np.column_stack([trace.time_s, trace.speed_kmh])), COLOURS["route"], 1.8))
    numbers = [str(number) for number in range(1, len(faults) + 1)]
    parts += _pins(numbers, [(left + fault.time_s * across, 11) for fault in faults], CHART_HEIGHT)
    return _svg(WIDTH, CHART_HEIGHT, _("Speed against the limit"), parts)


def _svg(width: float, height: float, title: str, parts: Sequence[Markup]) -> Markup:
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" role="img" '
        'aria-label="{2}" font-family="sans-serif" font-size="12" stroke-linejoin="round">{3}</svg>'
    ).format(width, height, title, Markup().join(parts))


def _points(points: Floats) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())


def _area(points: Floats, colour: str) -> Markup:
    return Markup(
        '<polygon points="{0}" fill="{1}" stroke="{1}" stroke-width="0.7" vector-effect="non-scaling-stroke"/>'
    ).format(_points(points), colour)


def _line(points: Floats, colour: str, width: float, dashes: str = "none") -> Markup:
    return Markup(
        '<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" '
        'vector-effect="non-scaling-stroke"/>'
    ).format(_points(points), colour, width, dashes)


def _dot(x: float, y: float, radius: float, colour: str) -> Markup:
    return Markup('<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="#fff"/>').format(x, y, radius, colour)


def _text(text: str, x: float, y: float, anchor: str = "middle", colour: str = INK) -> Markup:
    return Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>').format(x, y, anchor, colour, text)


def _pins(texts: Sequence[str], spots: Sequence[tuple[float, float]], height: float) -> Iterator[Markup]:
    """One that would hide another steps up or down, toward the middle of the drawing."""
    taken: list[tuple[float, float]] = []
    for text, (x, y) in zip(texts, spots, strict=True):
        places = [(x, y + math.copysign(2 * PIN_RADIUS * row, height / 2 - y)) for row in range(MOST_STACKED)]
        free = (place for place in places if all(math.dist(place, other) > 1.5 * PIN_RADIUS for other in taken))
        taken.append(place := next(free, places[-1]))
        yield _dot(*place, PIN_RADIUS, FAULT) + _text(text, x, place[1] + 4, colour="#fff")

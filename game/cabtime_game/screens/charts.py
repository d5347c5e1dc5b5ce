"""A run's path on the plan of its level, and its speed against the limit."""

import math
from collections.abc import Sequence

import numpy as np

from cabtime_core.language import retold
from cabtime_core.measures import clock, measure
from cabtime_core.progress import Event
from cabtime_core.units import Floats
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.widgets import Rect
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.plan import LINES, plan
from cabtime_telemetry.debrief.trace import Trace, ticks, time_ticks

COLOURS = {
    "ground": theme.rgba("#1a232b"),
    "patch": theme.rgba("#26425a"),
    "raised": theme.rgba("#33404c"),
    "paint": theme.rgba("#5d5a42"),
    "solid": theme.rgba("#7c8a97"),
    "racking": theme.rgba("#b85a1a"),
    "load": theme.rgba("#a5754a"),
    "goal": theme.AMBER,
    "track": theme.LINE,
}
MOST_SHAPES, MOST_PINS = 1500, 60
PIN_PITCH, PIN_ROWS = 22, 4


def draw_map(canvas: Canvas, rect: Rect, level: Level, trace: Trace, faults: Sequence[Event]) -> None:
    drawn = plan(level).around(trace.path_m)
    west, south, width, height = drawn.bounds(trace.path_m)
    scale = min(rect.width / width, rect.height / height)

    def placed(points: Floats | Sequence[float]) -> Floats:
        return np.subtract(points, (west + width / 2, south + height / 2)) * (scale, -scale) + rect.centre

    for role, points in drawn.shapes[:MOST_SHAPES]:
        if role in LINES:
            _line(canvas, placed(points), 5 if role == "track" else 1.2, COLOURS[role])
        else:
            canvas.polygon(placed(points), COLOURS[role])
    _line(canvas, placed(trace.path_m), 2, theme.BLUE)
    for text, *place in drawn.labels:
        x, y = placed(place)
        canvas.disc(x, y, 4, theme.PAPER)
        canvas.text(retold(text), x, y + 20, 13, theme.MUTED, align="centre")
    _pins(canvas, [placed((fault.x_m, fault.y_m)) for fault in faults])


def draw_speed(canvas: Canvas, rect: Rect, trace: Trace, faults: Sequence[Event]) -> None:
    factor, unit = measure(1, "km/h")
    top, end = 1.1 * trace.top_kmh, max(trace.time_s.max(initial=0), 1)
    left, base = rect.x + 36, rect.y + rect.height - 20

    def placed(points: Floats | Sequence[tuple[float, float]]) -> Floats:
        return np.add((left, base), np.multiply(points, ((rect.width - 48) / end, -(rect.height - 44) / top)))

    canvas.text(unit, left - 6, rect.y + 12, 13, theme.MUTED, align="right")
    for speed in ticks(top * factor, 5):
        canvas.line(rule := placed([(0, speed / factor), (end, speed / factor)]), 1, theme.WELL)
        canvas.text(f"{speed:g}", left - 6, rule[0, 1] + 4, 13, theme.MUTED, align="right")
    for time in time_ticks(end):
        canvas.text(clock(time), placed([(time, 0)])[0, 0], base + 17, 13, theme.MUTED, align="centre")
    for line in trace.limit_lines():
        _line(canvas, placed(line), 1.5, theme.RED)
    _line(canvas, placed(np.column_stack([trace.time_s, trace.speed_kmh])), 1.8, theme.BLUE)
    _pins(canvas, [(placed([(fault.time_s, 0)])[0, 0], rect.y + 10) for fault in faults])


def _line(canvas: Canvas, points: Floats, width: float, colour: theme.Rgba) -> None:
    """Leaves out the points that lie within a pixel of the one before, whose corners would be spikes."""
    kept = list(points[:1])
    for point in points:
        if np.abs(point - kept[-1]).max() >= 1:
            kept.append(point)
    if len(kept) > 1:
        canvas.line(kept, width, colour)


def _pins(canvas: Canvas, places: Sequence[Floats | tuple[float, float]]) -> None:
    """One that would cover another hangs below its place, on a thread."""
    pins: list[tuple[float, float]] = []
    for x, y in places[:MOST_PINS]:
        drops = ((x, y + PIN_PITCH * row) for row in range(PIN_ROWS))
        pins.append(
            next((spot for spot in drops if all(math.dist(spot, pin) >= PIN_PITCH - 1 for pin in pins)), (x, y))
        )
        _line(canvas, np.array([(x, y), pins[-1]]), 1.2, theme.RED)
    for number, (x, y) in enumerate(pins, 1):
        canvas.disc(x, y, 10, theme.RED)
        canvas.text(str(number), x, y + 4.5, 13, theme.INK, bold=True, align="centre")

"""Plain charts as SVG. They need no script, and no file but themselves."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

# Okabe and Ito's colours, which the colour-blind can tell apart; each has a pattern of dashes to go with it.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("none", "7 3", "2 3", "10 3 2 3", "4 4", "12 4")
INK, MUTED, FAINT, GRID = "#10161c", "#586673", "#b4bdc6", "#e4e9ed"

Point = tuple[float, float]


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Mapping[float, str]

    @classmethod
    def holding(cls, values: Iterable[float], most: int = 5) -> "Axis":
        """With round numbers at its ends."""
        values = list(values) or [0.0]
        low, high = min(values), max(values)
        if high - low <= 1e-9 * abs(high):
            reach = abs(high) / 10 or 1
            low, high = low - reach if low else 0, high + reach
        decade = 10 ** math.floor(math.log10((high - low) / most))
        step = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade * most >= high - low)
        marks = [count * step for count in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]
        return cls(marks[0], marks[-1], {mark: f"{mark:g}".replace("-", "−") for mark in marks})

    @classmethod
    def of_names(cls, names: Sequence[str]) -> "Axis":
        """The names stand at 0, 1, 2…"""
        return cls(-0.5, len(names) - 0.5, dict(enumerate(names)))


class Chart:
    """Sizes are in pixels, and points in the axes' own units. `left` is the room for the upright axis's labels."""

    TOP, RIGHT, BOTTOM = 10, 16, 26

    def __init__(self, title: str, size: tuple[int, int], across: Axis, up: Axis, left: int = 48) -> None:
        self._title, self._size, self._across, self._up, self._left = title, size, across, up, left
        self._parts: list[Markup] = []
        for y, label in up.ticks.items():
            self.line([(across.low, y), (across.high, y)], GRID, 1)
            self._text(label, left - 7, self._place((0, y))[1] + 4, "end")
        for x, label in across.ticks.items():
            self._text(label, self._place((x, 0))[0], size[1] - 7, "middle")

    def line(
        self, points: Iterable[Point], colour: str, width: float = 1.5, dashes: str = "none", opacity: float = 1
    ) -> None:
        placed = " ".join(f"{x:.1f},{y:.1f}" for x, y in map(self._place, points))
        shape = '<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" opacity="{}"/>'
        self._parts.append(Markup(shape).format(placed, colour, width, dashes, opacity))

    def dot(self, point: Point, colour: str, radius: float = 3.5, tip: str = "") -> None:
        shape = '<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" stroke="#fff"><title>{}</title></circle>'
        self._parts.append(Markup(shape).format(*self._place(point), radius, colour, tip))

    def svg(self) -> Markup:
        return Markup(
            '<svg viewBox="0 0 {} {}" role="img" aria-label="{}" font-size="12.5" stroke-linejoin="round">{}</svg>'
        ).format(*self._size, self._title, Markup().join(self._parts))

    def _place(self, point: Point) -> Point:
        axes = self._across, self._up
        right, up = ((value - axis.low) / (axis.high - axis.low) for value, axis in zip(point, axes, strict=True))
        width, height = self._size[0] - self._left - self.RIGHT, self._size[1] - self.TOP - self.BOTTOM
        return self._left + right * width, self.TOP + (1 - up) * height

    def _text(self, text: str, x: float, y: float, anchor: str) -> None:
        shape = '<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>'
        self._parts.append(Markup(shape).format(x, y, anchor, MUTED, text))

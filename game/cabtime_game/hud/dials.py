"""The instruments that machines have in common."""

import math
from typing import NamedTuple

from cabtime_core.measures import measure
from cabtime_core.units import KMH
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas, arc
from cabtime_game.ui.theme import Rgba

SWEEP = math.radians(125)  # either side of the top


class Dashboard(NamedTuple):
    """What never changes is drawn on the `face`, to be frozen into a few draw calls. The rest lies over it."""

    face: Canvas
    moving: Canvas

    @classmethod
    def on(cls, canvas: Canvas) -> "Dashboard":
        return cls(canvas.layer(), canvas.layer())

    def at(self, x: float, y: float) -> "Dashboard":
        return Dashboard(self.face.layer(x, y), self.moving.layer(x, y))


def caption(canvas: Canvas, text: str, x: float, y: float) -> None:
    canvas.text(text.upper(), x, y, 11.5, theme.MUTED, bold=True, align="centre")


class Speedometer:
    RADIUS = 50

    def __init__(self, board: Dashboard, x: float, y: float, top_speed_kmh: float) -> None:
        self._per_kmh, unit = measure(1, "km/h")
        top = top_speed_kmh * self._per_kmh
        division = next(step for step in (4, 10, 20, 50, 100, math.inf) if top / step <= 6)
        self._full_scale = division * math.ceil(top / division + 0.01)
        face, moving = board.at(x, y)
        face.line(arc(0, 0, self.RADIUS, -SWEEP, SWEEP), 5, theme.LINE)
        for mark in range(0, int(self._full_scale) + 1, int(division)):
            angle = self._angle(mark)
            face.line([(r * math.sin(angle), -r * math.cos(angle)) for r in (42, 48)], 1.6, theme.MUTED)
        self._limit = moving.layer()
        self._limit.polygon([(-6, -62), (6, -62), (0, -51)], theme.RED)
        self._limit.show(False)
        self._needle = moving.layer()
        self._needle.line([(0, -32), (0, -54)], 4, theme.AMBER)
        self._figure = moving.text("", 0, 10, 32, bold=True, align="centre")
        face.text(unit, 0, 30, 13, theme.MUTED, align="centre")

    def show(self, speed: float, limit_kmh: float | None = None) -> None:
        shown = abs(speed) / KMH * self._per_kmh
        self._needle.turn(self._angle(shown))
        self._figure.set(f"{shown:.1f}" if self._full_scale < 50 else f"{shown:.0f}")
        if limit_kmh is not None:
            self._limit.show(True)
            self._limit.turn(self._angle(limit_kmh * self._per_kmh))

    def _angle(self, shown: float) -> float:
        return SWEEP * (2 * min(shown / self._full_scale, 1) - 1)


class Bar:
    """Fills upward from `y`."""

    def __init__(self, board: Dashboard, name: str, x: float, y: float, height: float, colour: Rgba) -> None:
        board.face.box(x - 7, y - height, 14, height, theme.LINE, 3)
        self._fill = board.moving.layer(x, y)
        self._fill.box(-7, -height, 14, height, colour, 3)
        caption(board.face, name, x, y + 17)

    def show(self, share: float) -> None:
        self._fill.show(share > 0.005)
        self._fill.node.set_sz(max(min(share, 1), 0.005))


class Lamp:
    """Filled while it is on, and dark otherwise."""

    def __init__(self, board: Dashboard, text: str, x: float, y: float, width: float, colour: Rgba) -> None:
        self._lit = board.moving.layer()
        for canvas, ground, ink in (board.face, theme.WELL, theme.LINE), (self._lit, colour, theme.INK):
            canvas.box(x, y, width, 26, ground, 6)
            canvas.text(text, x + width / 2, y + 19, 16, ink, bold=True, align="centre")

    def show(self, on: bool) -> None:
        self._lit.show(on)


class DirectionLamps:
    def __init__(self, board: Dashboard, x: float, y: float) -> None:
        faces = (1, "F", theme.GREEN), (0, "N", theme.PAPER), (-1, "R", theme.RED)
        self._lamps = {way: Lamp(board, text, x, y + (1 - way) * 32, 44, colour) for way, text, colour in faces}

    def show(self, direction: float) -> None:
        for way, lamp in self._lamps.items():
            lamp.show(way == direction)

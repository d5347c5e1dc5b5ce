"""The lit panels of the driver's desk: a row of lamps over the dials, and figures under them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from panda3d.core import NodePath

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_game.hud.dials import Dashboard
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.theme import Rgba

# Sizes are in pixels of the cab view at 1280 × 720, whose lens has this focal length.
FOCAL_PX = 576
WIDTH, LAMP_HEIGHT, FIGURES_HEIGHT, HANDLES_HEIGHT = 540, 22, 46, 28
MOST_LAMP_WIDTH = 84


class Reading(NamedTuple):
    """`left` is the tangent of the angle at which its dial or handle is seen."""

    title: str
    left: float
    text: Callable[[Sample], str]


class Lamps:
    """One that is out can still be read."""

    def __init__(self, mount: NodePath, lamps: Sequence[tuple[str, Rgba, Callable[[Sample], object]]]) -> None:
        face, moving = _dashboard(mount)
        pitch, self._lamps = min(WIDTH / len(lamps), MOST_LAMP_WIDTH), []
        face.box(-WIDTH / 2, 0, WIDTH, LAMP_HEIGHT, theme.INK, 3)
        for number, (name, colour, is_lit) in enumerate(lamps):
            x, lit = (number - len(lamps) / 2) * pitch, moving.layer()
            for canvas, ground in (face, theme.WELL), (lit, colour):
                canvas.box(x + 1, 1, pitch - 2, LAMP_HEIGHT - 2, ground, 3)
            for canvas, ink in (face, theme.MUTED), (lit, theme.INK):
                label = canvas.text(_(name), x + pitch / 2, 16, 14, ink, bold=True, align="centre")
                label.node.set_sx(14 * min((pitch - 5) / label.width, 1))
            self._lamps.append((lit, is_lit))
        face.freeze()

    def show(self, sample: Sample) -> None:
        for lamp, is_lit in self._lamps:
            lamp.show(bool(is_lit(sample)))


class Figures:
    """What each dial reads, and below that where each handle stands."""

    def __init__(self, mount: NodePath, dials: Sequence[Reading], handles: Sequence[Reading]) -> None:
        face, moving = _dashboard(mount)
        face.box(-WIDTH / 2, 0, WIDTH, FIGURES_HEIGHT + HANDLES_HEIGHT, theme.INK, 6)
        face.line([(8 - WIDTH / 2, FIGURES_HEIGHT), (WIDTH / 2 - 8, FIGURES_HEIGHT)], 1, theme.LINE)
        self._labels = []
        for title, left, text in dials:
            x = -left * FOCAL_PX
            face.text(title, x, 41, 14, theme.AMBER, bold=True, align="centre", fit=100)
            self._labels.append((moving.text("", x, 26, 24 if left else 30, bold=True, align="centre"), text))
        pitch = WIDTH / len(handles)
        for number, (title, _left, text) in enumerate(sorted(handles, key=lambda handle: -handle.left)):
            x, y = (number - len(handles) / 2 + 0.7) * pitch, FIGURES_HEIGHT + 21
            face.text(title, x, y, 15, theme.MUTED, bold=True, align="right", fit=0.68 * pitch)
            self._labels.append((moving.text("", x + 7, y, 20, bold=True), text))
        face.freeze()

    def show(self, sample: Sample) -> None:
        for label, text in self._labels:
            label.set(text(sample))


def _dashboard(mount: NodePath) -> Dashboard:
    """It faces −x, and hangs from the middle of its upper edge."""
    canvas = Canvas(mount)
    canvas.node.set_h(-90)
    canvas.node.set_bin("unsorted", 0)
    canvas.node.set_transparency(True)
    canvas.node.set_depth_write(False)
    canvas.node.set_two_sided(True)
    return Dashboard.on(canvas)

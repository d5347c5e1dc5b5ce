"""Pictures with writing on them: signs, boards, labels and dials."""

import math
from collections.abc import Sequence
from functools import cache

import font_source_sans_pro
from panda3d.core import Texture
from PIL import Image, ImageDraw, ImageFont

from cabtime_game.scene.patterns import picture_texture

INK, PAPER, AMBER, GREEN, RED, BLUE = "#10161c", "#f4f6f8", "#ffb81c", "#3ecf8e", "#ff5c5c", "#4db8ff"
DIAL_SWEEP_DEG = 260.0
STRIPE_M = 100  # a board before a signal has a stripe for each of these that is left
FIGURE_HEIGHT = 0.64  # of the font's size


class Canvas:
    """Sizes are in pixels from the top left. With no `ground`, the picture is see-through."""

    def __init__(self, width: int, height: int, ground: str | None = None) -> None:
        self.width, self.height = width, height
        self._image = Image.new("RGBA", (width, height), ground or f"{INK}00")
        self.pen = ImageDraw.Draw(self._image)

    def write(
        self, text: str, x: float, y: float, size: float, colour: str, anchor: str = "mm", room: float | None = None
    ) -> float:
        """Shrinks to fit `room`, or else the canvas. Returns the height of its figures."""
        text = " ".join(text.split())
        size *= min(1.0, (room or 0.9 * self.width) / max(_font(round(size)).getlength(text), 1))
        self.pen.text((x, y), text, colour, _font(max(round(size), 4)), anchor)
        return FIGURE_HEIGHT * size

    def plate(self, ground: str, edge: str, radius: float, line: int) -> None:
        self.pen.rounded_rectangle((2, 2, self.width - 3, self.height - 3), radius, ground, edge, line)

    def texture(self) -> Texture:
        return picture_texture(self._image)


def notice(text: str, aspect: float, ground: str = INK, colour: str = PAPER) -> Texture:
    """One line, on a plain board that is `aspect` times as wide as it is high."""
    canvas = Canvas(round(128 * aspect), 128, ground)
    canvas.write(text, canvas.width / 2, 62, 88, colour)
    return canvas.texture()


def tag(text: str, colour: str = AMBER, ground: str = INK) -> Texture:
    """A floating label with round ends."""
    canvas = Canvas(min(max(round(_font(84).getlength(text)) + 80, 128), 1024), 128)
    canvas.plate(ground, colour, 62, 7)
    canvas.write(text, canvas.width / 2, 62, 84, colour)
    return canvas.texture()


def tick() -> Texture:
    canvas = Canvas(128, 128)
    canvas.plate(INK, GREEN, 62, 7)
    canvas.pen.line(((34, 66), (56, 88), (95, 42)), GREEN, 14, "curve")
    return canvas.texture()


def table(title: str, rows: Sequence[tuple[str, str]], size: tuple[int, int]) -> Texture:
    """A heading over rows of a name and a value."""
    canvas = Canvas(*size, INK)
    margin, band = canvas.width * 0.05, canvas.height * 0.18
    canvas.pen.rectangle((0, 0, canvas.width, band), AMBER)
    canvas.write(title, margin, band / 2, band * 0.62, INK, "lm")
    pitch = (canvas.height - band - margin) / max(len(rows), 4)
    for index, (name, value) in enumerate(rows):
        y = band + margin / 2 + (index + 0.5) * pitch
        canvas.write(name, margin, y, pitch * 0.62, PAPER, "lm", 0.62 * canvas.width)
        canvas.write(value, canvas.width - margin, y, pitch * 0.68, AMBER, "rm", 0.26 * canvas.width)
    return canvas.texture()


def dial(marks: Sequence[str], unit: str) -> Texture:
    """Evenly spaced marks, clockwise over `DIAL_SWEEP_DEG`."""
    canvas = Canvas(256, 256, "#15171a")
    canvas.pen.ellipse((3, 3, 252, 252), "#07090b", "#8a9096", 5)
    steps = 2 * (len(marks) - 1)
    for step in range(steps + 1):
        angle = math.radians((step / steps - 0.5) * DIAL_SWEEP_DEG)
        outer, inner, number = [(128 + r * math.sin(angle), 128 - r * math.cos(angle)) for r in (116, 103, 80)]
        canvas.pen.line((outer, inner), PAPER, 2 if step % 2 else 5)
        if step % 2 == 0:
            canvas.write(marks[step // 2], *number, 32, PAPER)
    canvas.write(unit, 128, 212, 30, AMBER, room=120)
    return canvas.texture()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansProBold"], size)

"""The one visual design. Colour never carries a meaning alone: a sign, a shape or a word goes with it."""

from functools import cache
from importlib.resources import files
from typing import TypeAlias

from panda3d.core import DynamicTextFont, Filename, SamplerState

Rgba: TypeAlias = tuple[float, float, float, float]


def rgba(code: str, alpha: float = 1.0) -> Rgba:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255, alpha


INK = rgba("#10161c")
SHEET = rgba("#10161c", 0.96)
GLASS = rgba("#10161c", 0.92)
WELL = rgba("#26313b")
LINE = rgba("#4a5865")
MUTED = rgba("#a5b1bc")
PAPER = rgba("#f4f6f8")
AMBER = rgba("#ffb81c")
GREEN = rgba("#3ecf8e")
RED = rgba("#ff5c5c")
BLUE = rgba("#4db8ff")

# Everything is laid out for a window of this size, and scaled to the real one.
DESIGN_WIDTH, DESIGN_HEIGHT = 1280, 720


@cache
def font(bold: bool) -> DynamicTextFont:
    path = files("font_source_sans_pro") / "files" / f"SourceSansPro-{'Semibold' if bold else 'Regular'}.ttf"
    face = DynamicTextFont(Filename.from_os_specific(str(path)))
    face.pixels_per_unit = 72
    face.page_size = 1024, 1024
    face.texture_margin = 6
    face.minfilter = SamplerState.FT_linear_mipmap_linear
    face.anisotropic_degree = 1
    return face

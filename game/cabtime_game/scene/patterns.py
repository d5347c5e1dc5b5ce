"""The tiling textures. They are the layers of one array, so that unlike things can be drawn in one call."""

from functools import cache
from typing import Literal, NamedTuple

from panda3d.core import SamplerState, Texture
from PIL import Image

import cabtime_assets

Cover = Literal["solid", "cutout", "sheer"]

TEXELS = 512
ANISOTROPY = 8


class Pattern(NamedTuple):
    tile_m: float
    cover: Cover = "solid"


PATTERNS = {
    "plain": Pattern(1.0),
    "clouds": Pattern(1.0),  # the shaders know it as layer 1
    "grime": Pattern(1.5),
    "asphalt": Pattern(4.0),
    "concrete": Pattern(2.5),
    "slabs": Pattern(4.0),
    "corrugated": Pattern(2.8),
    "cladding": Pattern(4.0),
    "slats": Pattern(1.6),
    "wood": Pattern(1.0),
    "brick": Pattern(0.93),
    "grass": Pattern(7.0),
    "ballast": Pattern(2.4),
    "hazard": Pattern(0.7),
    "treadplate": Pattern(0.3),
    "chain": Pattern(0.12),
    "facade": Pattern(12.0),
    "cartons": Pattern(1.2),
    "saloon": Pattern(3.5),
    "barcode": Pattern(0.2),
    "ripples": Pattern(14.0),
    "worn": Pattern(2.0, "sheer"),
    "chainlink": Pattern(0.7, "sheer"),
    "blot": Pattern(1.0, "sheer"),
    "broadleaf": Pattern(1.0, "cutout"),
    "weeds": Pattern(1.0, "cutout"),
    "conifer": Pattern(1.0, "cutout"),
}
LAYERS = {name: layer for layer, name in enumerate(PATTERNS)}


@cache
def pattern_array(suffix: Literal["", "-relief"], fine: bool, anisotropic: bool) -> Texture:
    texture = Texture(f"patterns{suffix}")
    texture.setup_2d_texture_array(TEXELS, TEXELS, len(PATTERNS), Texture.T_unsigned_byte, Texture.F_rgba8)
    pictures = [Image.open(cabtime_assets.FOLDER / "textures" / f"{name}{suffix}.webp") for name in PATTERNS]
    texture.set_ram_image(b"".join(_texels(picture) for picture in pictures))
    texture.minfilter = SamplerState.FT_linear_mipmap_linear if fine else SamplerState.FT_linear_mipmap_nearest
    texture.anisotropic_degree = ANISOTROPY if fine and anisotropic else 1
    return texture


def picture_texture(picture: Image.Image, mipmaps: bool = True) -> Texture:
    texture = Texture("picture")
    texture.setup_2d_texture(*picture.size, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(_texels(picture))
    texture.minfilter = SamplerState.FT_linear_mipmap_linear if mipmaps else SamplerState.FT_linear
    texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
    return texture


def _texels(picture: Image.Image) -> bytes:
    """As Panda keeps them: blue first, and the bottom row first."""
    return picture.convert("RGBA").tobytes("raw", "BGRA", 0, -1)

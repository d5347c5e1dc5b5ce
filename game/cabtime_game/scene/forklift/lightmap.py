"""Bakes the yard's light into one picture, as seen from above: see `lightmap` in surface.frag."""

import math

import numpy as np
from panda3d.core import Texture
from PIL import Image, ImageDraw, ImageFilter

from cabtime_core.fixtures import Trailer
from cabtime_core.geometry import Pose, Triple
from cabtime_core.units import Floats
from cabtime_core.yard import WALL_THICKNESS, Prop, Warehouse, Yard
from cabtime_game.scene.forklift.props import lantern
from cabtime_game.scene.forklift.warehouse import dock_doors, hall_lamps
from cabtime_game.scene.patterns import picture_texture

TEXELS = 1024
COARSE = 192  # lamplight changes slowly, so it is worked out on a smaller grid
MARGIN_M = 14.0
INDOOR_DAYLIGHT = 0.3
BRIGHTEST = 2.0  # the lamplight that the shader reads from a full texel

# The light straight below each kind of lamp.
STREET_LAMP, DOCK_LAMP, HALL_LAMP, TRAILER_LAMP = 1.0, 0.8, 0.42, 0.3
YARD_GLOW = 0.015


class Lightmap:
    def __init__(self, yard: Yard) -> None:
        self._yard = yard
        self._halls = [prop for prop in yard.props if isinstance(prop, Warehouse)]
        self._size = np.add(yard.size_m, 2 * MARGIN_M)
        across = (np.arange(COARSE) + 0.5) / COARSE - 0.5
        self._x, self._y = np.meshgrid(across * self._size[0], -across * self._size[1])

    @property
    def frame(self) -> tuple[float, float, float, float]:
        """The scale and the offset from metres to the picture."""
        return 1 / self._size[0], 1 / self._size[1], 0.5, 0.5

    def bake(self, night: float, random: np.random.Generator) -> Texture:
        indoors = Image.new("L", (TEXELS, TEXELS))
        for roof in self._yard.shelters:
            inset = WALL_THICKNESS / 2 if isinstance(roof, Warehouse) else 0.0
            ImageDraw.Draw(indoors).polygon(self._outline(roof.pose, (0, 0, 0), roof.size_m, -inset), 255)
        lamps = Image.composite(_enlarged(self._hall_light()), _enlarged(self._street_light(night)), indoors)
        daylight = indoors.point(lambda inside: round(255 - inside * (1 - INDOOR_DAYLIGHT)))
        puddles = _enlarged(np.clip((_mottle(random, 40) + 0.5 * _mottle(random, 110) - 0.25) * 2.5, 0, 1))
        return picture_texture(Image.merge("RGBA", (daylight, self._shade(random), lamps, puddles)), mipmaps=False)

    def _outline(self, pose: Pose, centre: Triple, size: Triple, grown: float) -> list[tuple[float, float]]:
        x, y = size[0] / 2 + grown, size[1] / 2 + grown
        corners = [
            pose.to_world((centre[0] + dx, centre[1] + dy, 0)) for dx, dy in ((x, y), (-x, y), (-x, -y), (x, -y))
        ]
        return [
            ((0.5 + at[0] / self._size[0]) * TEXELS - 0.5, (0.5 - at[1] / self._size[1]) * TEXELS - 0.5)
            for at in corners
        ]

    def _shade(self, random: np.random.Generator) -> Image.Image:
        """Darkens the ground where things hide the sky from it, and with stains."""
        covered = Image.new("L", (TEXELS, TEXELS))
        for prop in self._yard.props:
            for solid in prop.solids():
                if solid.centre[2] - solid.size[2] / 2 < 0.5:
                    depth = 90 if prop.kind in ("fence", "railing", "cone") else 255
                    ImageDraw.Draw(covered).polygon(self._outline(prop.pose, *solid, 0.04), depth)
        per_metre = TEXELS / float(self._size.max())
        near, far = [
            np.asarray(covered.filter(ImageFilter.GaussianBlur(m * per_metre)), np.float32) for m in (0.2, 1.0)
        ]
        stains = 0.9 + 0.06 * _mottle(random, 14) + 0.05 * _mottle(random, 48) + 0.04 * _mottle(random, 130)
        stains = np.where(self._inside_fence(), stains, 0.95)
        open_sky = np.asarray(_enlarged(stains)) * (1 - near / 420) * (1 - far / 480)
        return Image.fromarray(open_sky.astype(np.uint8))

    def _inside_fence(self) -> Floats:
        """1 on the paving, and 0 by the picture's edge, whose texels are drawn out over all the land beyond."""
        spare = np.minimum(self._size[0] / 2 - np.abs(self._x), self._size[1] / 2 - np.abs(self._y))
        return np.clip(spare / MARGIN_M * 1.2 - 0.2, 0, 1)

    def _pool(self, lamp: Triple, strength: float) -> Floats:
        """A point source over level ground: the cube of the cosine."""
        height = max(lamp[2], 1.0)
        return strength * (1 + ((self._x - lamp[0]) ** 2 + (self._y - lamp[1]) ** 2) / height**2) ** -1.5

    def _street_light(self, night: float) -> Floats:
        light = np.full_like(self._x, YARD_GLOW)
        if night:
            for prop in self._yard.props:
                if isinstance(prop, Prop) and prop.kind == "lamp":
                    x, y, z = lantern(self._yard, prop)
                    ahead = math.radians(prop.heading_deg)
                    light += self._pool(
                        (x + 0.3 * z * math.cos(ahead), y + 0.3 * z * math.sin(ahead), 0.7 * z), STREET_LAMP
                    )
            for hall in self._halls:
                places = [(x, hall.size[1] / 2 + 1.5) for x in dock_doors(hall)] + [(hall.size[0] / 2 + 1, 0)]
                for x, y in places:
                    light += sum(
                        self._pool(hall.pose.to_world((x * side, y * side, 4.0)), DOCK_LAMP) for side in (-1, 1)
                    )
        return np.sqrt(light * night * self._inside_fence() / BRIGHTEST)

    def _hall_light(self) -> Floats:
        light = np.full_like(self._x, 0.2)
        for hall in self._halls:
            for x, y, z in hall_lamps(hall):
                light += self._pool(hall.pose.to_world((x, y, 0.6 * z)), HALL_LAMP)
        for trailer in (roof for roof in self._yard.shelters if isinstance(roof, Trailer)):
            for share in (-0.3, 0.0, 0.3):
                light += self._pool(trailer.pose.to_world((share * trailer.size_m[0], 0, 2.0)), TRAILER_LAMP)
        return np.sqrt(light / BRIGHTEST)


def _mottle(random: np.random.Generator, cells: int) -> Floats:
    """Smooth noise from about −1 to 1."""
    seeds = Image.fromarray(random.uniform(-1, 1, (cells, cells)).astype(np.float32))
    return np.asarray(seeds.resize((COARSE, COARSE), Image.Resampling.BICUBIC), float)


def _enlarged(values: Floats) -> Image.Image:
    return Image.fromarray((np.clip(values, 0, 1) * 255).astype(np.uint8)).resize(
        (TEXELS, TEXELS), Image.Resampling.BILINEAR
    )

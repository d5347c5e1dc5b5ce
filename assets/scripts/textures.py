"""Makes the tiling textures. Each is a colour picture and a relief picture (slope across, slope up, roughness)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial import cKDTree

import cabtime_assets

SIZE = 512
V, U = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE  # V runs down the picture
ONES = np.ones((SIZE, SIZE))
random = np.random.default_rng(7)


class Texture(NamedTuple):
    """`height` is in texels. `alpha` cuts a shape out, or marks what is lit at night."""

    colour: np.ndarray
    height: np.ndarray = ONES
    alpha: np.ndarray = ONES
    roughness: np.ndarray = ONES


def noise(coarsest: float, finest: float, stretch: float = 1.0, slope: float = 1.0) -> np.ndarray:
    """Of unit deviation, between two frequencies [per tile], drawn out downwards by `stretch`."""
    steps = np.fft.fftfreq(SIZE, 1 / SIZE)
    frequency = np.hypot(steps[None], steps[:, None] * stretch)
    gain = (frequency >= coarsest) * np.exp(-((frequency / finest) ** 2)) / np.maximum(frequency, 1) ** slope
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(SIZE, SIZE))) * gain).real
    return field / field.std()


def ramp(value: np.ndarray, low: float, high: float) -> np.ndarray:
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def tint(shade: np.ndarray, colour: tuple[float, float, float] = (1, 1, 1)) -> np.ndarray:
    return shade[..., None] * colour


def mix(under: np.ndarray, over: object, share: np.ndarray) -> np.ndarray:
    return under + (np.asarray(over) - under) * share[..., None]


def from_edge(along: np.ndarray, count: float) -> np.ndarray:
    """Texels to the nearest of `count` evenly spaced lines."""
    return np.abs((along * count + 0.5) % 1 - 0.5) * SIZE / count


def stones(count: int) -> tuple[np.ndarray, np.ndarray]:
    """A shade for each of `count` cells, and the texels to its edge."""
    distances, nearest = cKDTree(random.random((count, 2)), boxsize=1).query(np.dstack([U, V]), 2)
    return random.normal(size=count)[nearest[..., 0]], (distances[..., 1] - distances[..., 0]) * SIZE


def plain() -> Texture:
    return Texture(tint(ONES))


def grime() -> Texture:
    dirt = ramp(noise(2, 120), 0, 3)
    return Texture(tint(0.98 - 0.09 * dirt + 0.006 * noise(60, 250)), roughness=1 + 0.5 * dirt)


def asphalt() -> Texture:
    grit = noise(70, 300, slope=0.3)
    cracks = (1 - ramp(stones(7)[1] + 2.5 * noise(8, 80), 0, 1.4)) * ramp(noise(1, 4), 0.8, 1.6)
    shade = 0.34 + 0.024 * grit + 0.007 * noise(3, 50) + 0.1 * ramp(grit, 1.8, 3) - 0.07 * cracks
    return Texture(tint(shade, (0.985, 1, 1.015)), 0.16 * grit)


def concrete() -> Texture:
    pores = ramp(noise(80, 200), 2.2, 3)
    shade = 0.7 + 0.022 * noise(2, 200, slope=0.8) + 0.012 * noise(4, 60, 8) - 0.12 * pores
    return Texture(tint(shade, (1, 0.99, 0.96)), 0.08 * noise(40, 200) - pores)


def slabs() -> Texture:
    joint = 1 - ramp(np.minimum(from_edge(U, 1), from_edge(V, 1)), 0.4, 1.8)
    wear = noise(2, 150)
    shade = 0.72 + 0.016 * wear + 0.01 * noise(90, 300) - 0.3 * joint
    return Texture(tint(shade), -joint, roughness=1 + 0.16 * wear)


def _sheeting(wave: np.ndarray, depth: float, rust: float) -> Texture:
    # The ribs are also painted in, for the preset that has no relief.
    lit = np.roll(wave, 1, 1) - np.roll(wave, -1, 1)
    shade = 0.84 + 0.08 * wave + 0.09 * lit / np.abs(lit).max() + 0.022 * noise(2, 90, 10)
    spots = ramp(noise(3, 160, 4) + 0.5 * noise(1, 5), 2.1, 3.2) * rust
    return Texture(mix(tint(shade), (0.62, 0.42, 0.28), spots), depth * wave, roughness=1 + spots)


def corrugated() -> Texture:
    return _sheeting(ramp(from_edge(U, 10), 7, 19), 6, 0.8)


def cladding() -> Texture:
    return _sheeting(ramp(from_edge(U, 12), 3, 8), 2, 0)


def slats() -> Texture:
    return Texture(*[np.swapaxes(layer, 0, 1) for layer in _sheeting(ramp(from_edge(U, 8), 0, 9), 2, 0)])


def wood() -> Texture:
    grain = noise(6, 200, 22, 0.6).T
    return Texture(tint(0.84 + 0.05 * grain + 0.04 * noise(1, 8), (1, 0.98, 0.95)), 0.2 * grain)


def brick() -> Texture:
    row = (V * 14).astype(int)
    along = (U + row % 2 / 8) % 1
    face = ramp(np.minimum(from_edge(along, 4), from_edge(V, 14)) + 0.4 * noise(20, 120), 1, 3.2)
    fired = random.normal(size=(14, 4))[row, (along * 4).astype(int)]
    clay = tint(0.66 + 0.05 * fired + 0.03 * noise(10, 250, slope=0.5), (0.95, 0.56, 0.43))
    return Texture(mix(clay, (0.3, 0.24, 0.21), 1 - face), 2 * face)


def grass() -> Texture:
    blades = noise(50, 300, slope=0.3)
    lush = tint(1 + 0.1 * blades + 0.05 * noise(6, 50), (0.31, 0.385, 0.19))
    return Texture(mix(lush, (0.48, 0.47, 0.27), 0.5 * ramp(noise(3, 90, slope=0.8), -0.3, 2.2)), 0.25 * blades)


def ballast() -> Texture:
    shade, edge = stones(2200)
    colour = tint((0.52 + 0.08 * shade + 0.02 * noise(60, 250)) * (0.5 + 0.5 * ramp(edge, 0, 3.5)), (1, 0.98, 0.94))
    return Texture(mix(colour, (0.4, 0.31, 0.24), 0.35 * ramp(noise(2, 20), -0.5, 2)), 2.2 * ramp(edge, 0, 7))


def hazard() -> Texture:
    stripes = mix(tint(ONES, (0.95, 0.74, 0.07)), (0.1, 0.1, 0.1), ramp(from_edge(U + V, 2), 63, 65))
    return Texture(stripes * grime().colour)


def treadplate() -> Texture:
    studs = ramp(np.minimum(from_edge(U + V, 8), from_edge(U - V, 8)), 10, 18)
    return Texture(tint(0.72 + 0.25 * studs), 3 * studs)


def chain() -> Texture:
    links = ramp(from_edge(V + (U * 6).astype(int) % 2 / 8, 4), 4, 30) * ramp(from_edge(U, 6), 2, 12)
    return Texture(tint(0.25 + 0.7 * links), 8 * links)


def facade() -> Texture:
    """Four storeys of four windows."""
    reach = np.minimum(from_edge(U, 4) - 24, from_edge(V, 4) - 33)
    frame, pane = ramp(reach, -1, 0), ramp(reach, 2, 3) * ramp(from_edge(U + 1 / 8, 4), 1, 2)
    room = random.random((4, 4))[(V * 4).astype(int), (U * 4).astype(int)]
    wall = tint(0.86 + 0.02 * noise(2, 100, 6) - 0.12 * (1 - ramp(from_edge(V, 4), 1, 3)))
    glass = tint(0.2 + 0.16 * room + 0.14 * (1 - V * 4 % 1), (0.8, 0.98, 1.2))
    return Texture(
        mix(mix(wall, (1, 1, 1), frame), glass, pane), -2 * frame, pane * ramp(room, 0.45, 1), 1 - 0.85 * pane
    )


def cartons() -> Texture:
    """Three cartons across and three up."""
    across, up = U * 3 % 1, V * 3 % 1
    seam = ramp(np.minimum(from_edge(U, 3), from_edge(V, 3)), 0, 5)
    shade = 1 + 0.04 * random.normal(size=(3, 3))[(V * 3).astype(int), (U * 3).astype(int)]
    card = tint(
        shade * (0.45 + 0.55 * seam) * (1 - 0.18 * ((np.abs(across - 0.5) < 0.07) & (up < 0.3))), (0.73, 0.58, 0.38)
    )
    return Texture(mix(card, 0.92, (np.abs(across - 0.72) < 0.13) & (np.abs(up - 0.68) < 0.1) & (shade > 1)), 2 * seam)


def saloon() -> Texture:
    """A look into a car: strip lights, poles and the backs of seats. The picture is 3.5 m high from rail level."""
    z = 3.5 * (1 - V)
    seats = ramp(np.hypot(np.maximum(from_edge(U, 7) - 20, 0), np.maximum(z - 2.3, 0) * SIZE / 3.5), 11, 13)
    far_side = 1 - 0.6 * ramp(np.minimum(from_edge(U + 0.1, 3) - 14, 36 - np.abs(z - 2.6) * SIZE / 3.5), 0, 3)
    lit = (
        (0.55 * far_side + 0.45 * ramp(z, 2.88, 3.02))
        * (0.15 + 0.85 * seats)
        * (0.3 + 0.7 * ramp(from_edge(U + 0.2, 4), 1, 3))
    )
    return Texture(tint(0.45 + 0.55 * lit), alpha=lit)


def barcode() -> Texture:
    bars = (random.random(64) > 0.5)[(U * 64).astype(int)] & (np.abs(U - 0.5) < 0.42) & (np.abs(V - 0.5) < 0.3)
    return Texture(tint(0.95 - 0.85 * bars))


def ripples() -> Texture:
    waves = noise(6, 50, 0.4)
    return Texture(tint(0.85 + 0.05 * waves), 0.3 * waves)


def worn() -> Texture:
    return Texture(tint(ONES), alpha=0.9 - 0.6 * ramp(noise(3, 250, slope=0.55), 0.5, 2.2))


def chainlink() -> Texture:
    return Texture(tint(ONES), alpha=1 - ramp(np.minimum(from_edge(U + V, 8), from_edge(U - V, 8)), 2, 4))


def blot() -> Texture:
    """A soft-edged square, for the shade under a thing."""
    return Texture(tint(ONES), alpha=ramp(from_edge(U, 1), 4, 190) * ramp(from_edge(V, 1), 4, 190))


def clouds() -> Texture:
    """Red is the density; green is how much of the sun gets through."""
    density = noise(2, 70, slope=1.55)
    lit = np.roll(density, 5, 0) - density
    return Texture(np.dstack([0.5 + 0.17 * density, 0.55 + 0.3 * lit - 0.12 * density, 0.5 + 0.17 * noise(2, 40)]))


def _foliage(clumps: list[tuple[float, float, float]], green: tuple[float, float, float], droop: float) -> Texture:
    """Leaves scattered over clumps (x, y, radius), each lighter on top, before a trunk and its boughs."""
    picture = Image.new("RGBA", (SIZE, SIZE), (*[int(150 * share) for share in green], 0))
    pen = ImageDraw.Draw(picture)
    pen.polygon([(246, SIZE), (266, SIZE), (257, 120)], fill=(66, 54, 44, 255))
    for x, y, _ in clumps[::3]:
        pen.line([(256, min(y + 70 * (1 - droop), 420)), (x, y)], fill=(60, 50, 42, 255), width=3)
    for x, y, radius in clumps:
        depth = random.uniform(0.8, 1.1) * (1.12 - 0.4 * y / SIZE)
        for dx, dy in np.clip(random.normal(0, 0.45, (int(radius * 7), 2)), -1, 1):
            light = 205 * depth * (1 - 0.3 * dy) * random.uniform(0.82, 1.18)
            left, top = x + dx * radius, y + dy * radius * 0.7 + droop * abs(dx) * radius * 0.5
            pen.ellipse(
                [left, top, left + random.uniform(3, 6), top + random.uniform(2, 5)],
                fill=(*[int(light * share) for share in green], 255),
            )
    pixels = np.asarray(picture) / 255
    return Texture(pixels[..., :3], alpha=pixels[..., 3])


def broadleaf() -> Texture:
    angles, reaches = random.uniform(0, 2 * np.pi, 120), np.sqrt(random.random(120))
    xs, ys = 254 + 200 * reaches * np.cos(angles), 228 + 182 * reaches * np.sin(angles)
    return _foliage(list(zip(xs, ys, random.uniform(22, 42, 120), strict=True)), (0.42, 0.53, 0.25), 0)


def conifer() -> Texture:
    ys = 20 + 420 * np.sqrt(np.sort(random.random(230)))[::-1]
    return _foliage([(254 + random.uniform(-0.47, 0.47) * (y - 18), y, 8 + y / 16) for y in ys], (0.27, 0.43, 0.27), 1)


def weeds() -> Texture:
    picture = Image.new("RGBA", (SIZE, SIZE), (76, 88, 48, 0))
    pen = ImageDraw.Draw(picture)
    for root, length, lean, dry in random.uniform((-1, 0.3, -0.5, 0), (1, 1, 0.5, 1), (420, 4)):
        rise = np.linspace(0, 1, 6)
        x = 256 + 150 * root + (70 * root + 60 * lean) * rise**2
        y = SIZE - 490 * length * (1 - 0.6 * root**2) * rise
        colour = np.array((72 + 60 * dry**3, 88 + 34 * dry**3, 46 + 30 * dry**3)) * (0.65 + 0.45 * length)
        pen.line(list(zip(x, y, strict=True)), (*colour.astype(int).tolist(), 255), 3)
    pixels = np.asarray(picture) / 255
    return Texture(pixels[..., :3], alpha=pixels[..., 3])


def save(make: Callable[[], Texture]) -> None:
    texture, folder = make(), cabtime_assets.FOLDER / "textures"
    across, down = [(np.roll(texture.height, -1, axis) - np.roll(texture.height, 1, axis)) / 2 for axis in (1, 0)]
    relief = np.dstack([0.5 - across / 2, 0.5 + down / 2, texture.roughness / 2])
    for suffix, pixels in (("", np.dstack([texture.colour, texture.alpha])), ("-relief", relief)):
        picture = Image.fromarray((np.clip(pixels, 0, 1) * 255).round().astype(np.uint8))
        picture.save(folder / f"{make.__name__}{suffix}.webp", quality=85, alpha_quality=70, exact=True)


if __name__ == "__main__":
    surfaces = plain, grime, asphalt, concrete, slabs, corrugated, cladding, slats, wood, brick, grass, ballast
    details = (
        hazard,
        treadplate,
        chain,
        facade,
        cartons,
        saloon,
        barcode,
        worn,
        chainlink,
        blot,
        clouds,
        broadleaf,
        conifer,
    )
    for maker in (*surfaces, *details, ripples, weeds):
        save(maker)

"""The ground as a tyre feels it.

The floor and the top of every slab are rectangles. A tyre is an ellipsoid, as wide as it is; stretching space along its
axle makes it a sphere, which touches a rectangle at the rectangle's nearest point. So a wheel meets a kerb's edge
ahead of its hub and climbs it, or is fended off by it from the side. Where it touches several, the deepest prevail.

Roughness is a random height field in which any straight line has ISO 8608's spectrum, G(n) = G₀ (n / n₀)⁻².
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from cabtime_core.geometry import Pose, Triple
from cabtime_core.ground import SURFACES, Roughness
from cabtime_core.units import Floats
from cabtime_core.yard import Yard
from cabtime_sim.compiled import VECTOR, record
from cabtime_sim.kernel import kernel
from cabtime_sim.vectors import add, clamp, cross, dot, length, scale, sub

# The ground reaches this far [m] past the yard, for a level without a fence.
GROUND_MARGIN = 1000.0

# Contacts blend by this power of their depth. Lower makes a bump of every joint; higher is too stiff for the step.
BLEND = 8

# Class A's spectral density [m³] at the reference frequency [cycles/m].
CLASS_A_DENSITY, REFERENCE_FREQUENCY = 16e-6, 0.1
# A tyre's footprint smooths out shorter waves [m]; longer ones would part the wheels from the floor as it is drawn.
SHORTEST_WAVE, LONGEST_WAVE = 0.25, 5.0
FIELD_CELLS, CELL = 512, 0.05  # the field repeats after this many cells of this size [m]
# A patch's roughness grows over this distance [m] from its edge, where there would otherwise be a step.
FADE = 0.5

FACE = record("reach", centre=VECTOR, half_length=VECTOR, half_width=VECTOR)
PATCH = record("x y cos sin half_length half_width friction rolling roughness")


class Terrain(NamedTuple):
    """The first face is the floor, and the first patch covers it. `field` is class A roughness [m].

    The friction of `skies` is the most that the weather leaves: the first is the open air's, and the rest are roofs.
    """

    faces: Any
    patches: Any
    skies: Any
    field: Floats


def floor_size(yard: Yard) -> tuple[float, float]:
    return yard.size_m[0] + 2 * GROUND_MARGIN, yard.size_m[1] + 2 * GROUND_MARGIN


def build_terrain(yard: Yard, seed: int) -> Terrain:
    faces = [_face(Pose(), floor_size(yard)), *(_face(slab.top, slab.top_size) for slab in yard.raised)]
    everywhere = _outline(Pose(), (math.inf, math.inf))
    patches = [(*everywhere, yard.friction, 0.0, _amplitude(yard.roughness))]
    for patch in yard.patches:
        surface, amplitude = SURFACES[patch.surface], _amplitude(patch.roughness or yard.roughness)
        friction = patch.friction or surface.friction
        patches.append((*_outline(patch.pose, patch.size_m), friction, surface.rolling_resistance, amplitude))
    roofs = (_outline(roof.pose, roof.size_m) for roof in yard.shelters)
    skies = np.array([(*outline, math.inf, 0.0, 0.0) for outline in (everywhere, *roofs)], PATCH)
    table = np.array(patches, PATCH)
    field = rough_field(seed) if table["roughness"].any() else np.zeros((1, 1))
    return Terrain(np.array(faces, FACE), table, skies, field)


def set_rain(terrain: Terrain, raining: bool) -> None:
    terrain.skies["friction"][0] = SURFACES["wet"].friction if raining else math.inf


def rough_field(seed: int) -> Floats:
    """White noise, filtered to the plane's spectrum G₀ n₀² / (4 k³), whose section along any line is G(n)."""
    along, across = np.fft.fftfreq(FIELD_CELLS, CELL), np.fft.rfftfreq(FIELD_CELLS, CELL)
    frequency = np.hypot(along[:, None], across)
    kept = (frequency >= 1 / LONGEST_WAVE) & (frequency <= 1 / SHORTEST_WAVE)
    density = kept * CLASS_A_DENSITY * REFERENCE_FREQUENCY**2 / (4 * np.where(kept, frequency, 1.0) ** 3)
    noise = np.random.default_rng(seed).standard_normal((FIELD_CELLS, FIELD_CELLS))
    return np.ascontiguousarray(np.fft.irfft2(np.fft.rfft2(noise) * np.sqrt(density) / CELL))


def _face(top: Pose, size: tuple[float, float]) -> tuple[Any, ...]:
    axes = Pose(0, 0, 0, *top.quaternion)
    return math.hypot(*size) / 2, top.position, axes.to_world((size[0] / 2, 0, 0)), axes.to_world((0, size[1] / 2, 0))


def _outline(pose: Pose, size: Sequence[float]) -> tuple[float, ...]:
    return pose.x, pose.y, math.cos(pose.heading), math.sin(pose.heading), size[0] / 2, size[1] / 2


def _amplitude(roughness: Roughness | None) -> float:
    return 2.0 ** get_args(Roughness).index(roughness) if roughness else 0.0


@kernel
def surface_at(patches: Any, x: float, y: float) -> tuple[float, float, float]:
    """The friction, the added rolling resistance, and the roughness as a multiple of class A's."""
    friction = rolling = roughness = 0.0
    for patch in patches:
        along = (x - patch.x) * patch.cos + (y - patch.y) * patch.sin
        across = (y - patch.y) * patch.cos - (x - patch.x) * patch.sin
        inside = min(patch.half_length - abs(along), patch.half_width - abs(across))
        if inside >= 0:
            friction, rolling = patch.friction, patch.rolling
            roughness += (patch.roughness - roughness) * min(inside / FADE, 1.0)
    return friction, rolling, roughness


@kernel
def bump_at(field: Floats, x: float, y: float) -> Triple:
    """The field's slopes along x and y, and its height."""
    cells, i, j = len(field), math.floor(x / CELL), math.floor(y / CELL)
    u, v = x / CELL - i, y / CELL - j
    a, b = field[i % cells, j % cells], field[(i + 1) % cells, j % cells]
    c, d = field[i % cells, (j + 1) % cells], field[(i + 1) % cells, (j + 1) % cells]
    twist = a - b - c + d
    return (b - a + twist * v) / CELL, (c - a + twist * u) / CELL, a + (b - a) * u + (c - a) * v + twist * u * v


@kernel
def touch(faces: Any, hub: Triple, axis: Triple, radius: float, width: float) -> tuple[float, Triple, Triple]:
    """How deep [m] a tyre is in the ground, the ground's normal, and the arm from the hub to the contact."""
    stretch = max(2 * radius / width, 1.0) - 1
    total, normal, arm = 0.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    for face in faces:
        centre = sub(_triple(face.centre), hub)
        along, across = _triple(face.half_length), _triple(face.half_width)
        # A hub below a face is beside its slab or under it, and there the truck's body does the touching.
        if length(centre) > face.reach + radius or dot(centre, cross(along, across)) >= 0:
            continue
        u, v = _nearest(
            _stretched(centre, axis, stretch), _stretched(along, axis, stretch), _stretched(across, axis, stretch)
        )
        point = add(centre, add(scale(along, u), scale(across, v)))
        spoke = _stretched(point, axis, stretch)
        distance = length(spoke)
        if distance < radius:
            inward = _stretched(spoke, axis, stretch)
            weight = ((radius - distance) * distance / length(inward)) ** BLEND
            total += weight
            normal, arm = add(normal, scale(inward, -weight / length(inward))), add(arm, scale(point, weight))
    if total == 0:
        return 0.0, (0.0, 0.0, 1.0), arm
    return total ** (1 / BLEND), scale(normal, 1 / total), scale(arm, 1 / total)


@kernel
def _triple(array: Floats) -> Triple:
    return array[0], array[1], array[2]


@kernel
def _stretched(vector: Triple, axis: Triple, by: float) -> Triple:
    return add(vector, scale(axis, by * dot(vector, axis)))


@kernel
def _nearest(centre: Triple, a: Triple, b: Triple) -> tuple[float, float]:
    """The u and v, each from −1 to 1, that bring centre + u a + v b nearest to the origin."""
    aa, ab, bb, ca, cb = dot(a, a), dot(a, b), dot(b, b), dot(centre, a), dot(centre, b)
    u = clamp((ab * cb - bb * ca) / (aa * bb - ab * ab), -1.0, 1.0)
    v = -(cb + ab * u) / bb
    if abs(v) <= 1:
        return u, v
    v = clamp(v, -1.0, 1.0)
    return clamp(-(ca + ab * v) / aa, -1.0, 1.0), v

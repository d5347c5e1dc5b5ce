"""Operations on an outline: rows of (y, z) in order along a wheel's or a rail's cross-section."""

import math

import numpy as np

from cabtime_core.units import Floats


def rotated(outline: Floats, angle: float) -> Floats:
    """Turned about the origin, from y towards z."""
    cosine, sine = math.cos(angle), math.sin(angle)
    return outline @ np.array([[cosine, sine], [-sine, cosine]])


def lengths_along(outline: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(outline, axis=0).T))])


def resampled(outline: Floats, spacing: float) -> Floats:
    """A smooth curve through the points. Akima's spline does not ring beside a corner or a stray point."""
    from scipy.interpolate import Akima1DInterpolator

    along = lengths_along(outline)
    distinct = np.diff(along, prepend=-np.inf) > spacing / 100
    along = along[distinct]
    return Akima1DInterpolator(along, outline[distinct])(np.linspace(0, along[-1], round(along[-1] / spacing) + 1))


def seen_from_above(outline: Floats) -> Floats:
    """The part that is a function of y: outwards from the highest point, without what turns back under it."""
    top = int(outline[:, 1].argmax())
    sides = []
    for side, sign in ((outline[top::-1], -1), (outline[top:], 1)):
        reach = np.maximum.accumulate(sign * side[:, 0])
        sides.append(side[np.diff(reach, prepend=-np.inf) > 0])
    return np.vstack([sides[0][:0:-1], sides[1]])


def inner_face(head: Floats, depth: float) -> float | None:
    """The y at which a rail head's side of lower y stands `depth` below its top, if it reaches so far down."""
    side = head[int(head[:, 1].argmax()) :: -1]
    below = side[0, 1] - side[:, 1]
    if below.max() < depth:
        return None
    at = int(np.argmax(below >= depth))
    return float(np.interp(depth, below[at - 1 : at + 1], side[at - 1 : at + 1, 0]))

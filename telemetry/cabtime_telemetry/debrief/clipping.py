"""Cuts a plan's shapes to a rectangle, one side at a time (Sutherland and Hodgman, 1974)."""

from itertools import pairwise

import numpy as np

from cabtime_core.units import Floats


def clipped(points: Floats, filled: bool, low: Floats, high: Floats) -> list[Floats]:
    """What is left between two corners: of a convex area one piece at most, and of a line any number."""
    pieces = [points]
    for axis in (0, 1):
        for edge, inward in ((low[axis], 1), (high[axis], -1)):
            pieces = [part for piece in pieces for part in _inside(piece, (piece[:, axis] - edge) * inward, filled)]
    return pieces


def _inside(points: Floats, depths: Floats, filled: bool) -> list[Floats]:
    """`depths` tell how far inside one side each point is."""
    if (depths >= 0).all():
        return [points]
    pieces: list[list[Floats]] = [[points[0]] if depths[0] >= 0 and not filled else []]
    for a, b in pairwise([*range(len(points)), *[0] * filled]):
        if (depths[a] >= 0) != (depths[b] >= 0):
            pieces[-1].append(points[a] + (points[b] - points[a]) * depths[a] / (depths[a] - depths[b]))
        if depths[b] >= 0:
            pieces[-1].append(points[b])
        elif not filled:
            pieces.append([])
    return [np.array(piece) for piece in pieces if len(piece) > 1 + filled]

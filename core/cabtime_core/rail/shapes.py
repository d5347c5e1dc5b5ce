"""The outlines of standard wheels and rail heads, as rows of (y, z) in millimetres, in order of rising y.

For both, y points away from the middle of the track. A wheel's z is its radius less the nominal one, and its y is zero
on the tape circle, so the flange stands at negative y and positive z. A rail's z is up.
"""

import math

import numpy as np
from numpy.polynomial.polynomial import polyval

from cabtime_core.units import Floats

TAPE_CIRCLE_MM = 70.0  # from the flange's back
POINT_SPACING_MM = 0.1

# EN 13674-1: the arcs' radii from the crown outwards, the head's width where each but the last ends, the side's slope.
RAIL_HEADS = {
    "60e1": ((300, 80, 13), (20.456, 52.053), 20),
    "60e2": ((200, 70, 16, 8), (23.778, 48.913, 70.774), 20),
    "54e1": ((300, 80, 13), (20.024, 49.727), 20),
    "49e1": ((300, 80, 13), (15.267, 46.835), 17.2),
}
HEAD_DEPTH_MM = 36.0

# S1002 after H. Netter (DLR). Each zone starts at its y, and is a polynomial or an arc (centre y, centre z, ± radius).
_S1002_ARCS = {
    -70.0: (-49.5, 9.519259302, 20.5),
    -62.764705882: (-55.0, 16.0, 12.0),
    -49.662510381: (-58.558326413, 8.83492413, 20.0),
    -38.426669071: (-26.210665, 16.446, -13.0),
}
_S1002_POLYNOMIALS = {
    -39.764473993: (-93.576667419, -2.747477419),
    -35.0: (
        *(-4320.221063, -1038.384026, -106.5501873, -6.051367875),
        *(-0.2054332446, -0.004169739389, -4.687195829e-05, -2.25275554e-07),
    ),
    -26.0: (
        *(0, -0.03358537058, 0.001565681624, -2.810427944e-05, 5.844240864e-08),
        *(-1.562379023e-08, 5.309217349e-15, -5.957839843e-12, 2.646656573e-13),
    ),
    32.15796: (1.36432364, -0.066666667),
}
_S1002_EDGE_MM = 60.0

# The coned wheel is 135 mm wide. Its root is sharper than a rail's corner, so that tread and flange touch separately.
CONE_EDGE_MM = 65.0
FLANGE_HEIGHT_MM = 30.0
FLANGE_THICKNESS_MM = 32.5  # 10 mm above the tape circle
FLANGE_ROOT_MM = 6.0
FLANGE_TIP_MM = 10.0


def s1002() -> Floats:
    y = _spaced(-TAPE_CIRCLE_MM, _S1002_EDGE_MM)
    z = np.zeros_like(y)
    for start in sorted(_S1002_ARCS | _S1002_POLYNOMIALS):
        zone = y >= start
        if start in _S1002_ARCS:
            centre_y, centre_z, radius = _S1002_ARCS[start]
            z[zone] = centre_z + np.sign(radius) * np.sqrt(np.maximum(radius**2 - (y[zone] - centre_y) ** 2, 0))
        else:
            z[zone] = polyval(y[zone], _S1002_POLYNOMIALS[start])
    return np.column_stack([y, z])


def cone(conicity: float, flange_angle: float) -> Floats:
    """A straight tread and a straight flange face at `flange_angle` [rad], with rounded root and tip."""
    face_y, steepness = FLANGE_THICKNESS_MM - TAPE_CIRCLE_MM, math.tan(flange_angle)
    root_y = (10 + steepness * face_y) / (steepness - conicity)
    corners = np.array(
        [
            (-TAPE_CIRCLE_MM, 0),
            (-TAPE_CIRCLE_MM, FLANGE_HEIGHT_MM),
            (face_y - (FLANGE_HEIGHT_MM - 10) / steepness, FLANGE_HEIGHT_MM),
            (root_y, -conicity * root_y),
            (CONE_EDGE_MM, -conicity * CONE_EDGE_MM),
        ]
    )
    radii = FLANGE_TIP_MM, FLANGE_TIP_MM, FLANGE_ROOT_MM
    pieces = [corners[:1], *(_fillet(corners[at : at + 3], radius) for at, radius in enumerate(radii)), corners[-1:]]
    sparse = np.vstack(pieces)
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(sparse, axis=0).T))])
    return np.column_stack([np.interp(_spaced(0, along[-1]), along, column) for column in sparse.T])


def rail_head(name: str) -> Floats:
    """Upright, with the crown at the origin."""
    radii, widths, side_slope = RAIL_HEADS[name]
    side_angle = math.atan(side_slope)
    half, angle = np.zeros((1, 2)), 0.0
    for radius, width in zip(radii, (*widths, None), strict=True):
        centre = half[-1] - radius * np.array([math.sin(angle), math.cos(angle)])
        end = side_angle if width is None else math.asin((width / 2 - centre[0]) / radius)
        angles = _spaced(angle * radius, end * radius)[1:] / radius
        half, angle = np.vstack([half, centre + radius * np.column_stack([np.sin(angles), np.cos(angles)])]), end
    drop = _spaced(0, HEAD_DEPTH_MM + half[-1, 1])[1:]
    half = np.vstack([half, half[-1] + np.column_stack([drop / side_slope, -drop])])
    return np.vstack([half[:0:-1] * (-1, 1), half])


def _spaced(start: float, end: float) -> Floats:
    return np.linspace(start, end, max(2, round(abs(end - start) / POINT_SPACING_MM) + 1))


def _fillet(corners: Floats, radius: float) -> Floats:
    """The arc that rounds the middle one of three corners."""
    before, after = (math.atan2(z, y) for y, z in np.diff(corners, axis=0))
    side = math.copysign(radius, after - before)
    start = corners[1] - radius * math.tan(abs(after - before) / 2) * np.array([math.cos(before), math.sin(before)])
    headings = _spaced(before * radius * 10, after * radius * 10) / (radius * 10)
    return start + side * np.column_stack([np.sin(headings) - math.sin(before), math.cos(before) - np.cos(headings)])

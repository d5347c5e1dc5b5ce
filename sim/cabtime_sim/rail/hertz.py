"""Hertz's contact of two steel bodies whose gap is A·x² + B·y² (Johnson, Contact Mechanics, section 4.2).

With e the eccentricity of the ellipse, L its longer semi-axis, and K and E the complete elliptic integrals:

    steep / flat = (E / (1 − e²) − K) / (K − E)
    approach     = L² · flat · e² · K / (K − E)
    force        = approach · 2π · E* · L / (3 K)
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ellipe, ellipk

from cabtime_core.units import Floats

SHEAR_MODULUS = 82e9  # Pa
POISSON = 0.28


class Ellipse(NamedTuple):
    """At an approach δ [m], the force is `stiffness`·δ^1.5 and the product of the semi-axes is `spread`·δ."""

    aspect: Floats
    spread: Floats
    stiffness: Floats

    def semi_axes(self, force: float) -> tuple[Floats, Floats]:
        """Along x, and along y. `aspect` is their ratio."""
        product = self.spread * (force / self.stiffness) ** (2 / 3)
        return np.sqrt(product * self.aspect), np.sqrt(product / self.aspect)


def ellipse(along: ArrayLike, across: ArrayLike, shear: float = SHEAR_MODULUS, poisson: float = POISSON) -> Ellipse:
    """For the gap's coefficients A and B [1/m]."""
    ratios = np.geomspace(1 - 1e-6, 1e-3, 2000)
    squared = 1 - ratios**2
    first, second = ellipk(squared), ellipe(squared)
    curvature_ratios = (second / ratios**2 - first) / (first - second)

    flat, steep = np.minimum(along, across), np.maximum(along, across)
    ratio, reach, integral = (
        np.interp(np.log(steep / flat), np.log(curvature_ratios), column)
        for column in (ratios, (first - second) / (squared * first), first)
    )
    long_squared = reach / flat
    stiffness = 2 * math.pi * shear / (1 - poisson) * np.sqrt(long_squared) / (3 * integral)
    return Ellipse(np.where(np.less(along, across), 1 / ratio, ratio), long_squared * ratio, stiffness)

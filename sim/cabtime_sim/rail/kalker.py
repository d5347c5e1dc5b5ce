"""The coefficients of Kalker's linear theory of rolling contact (Three-Dimensional Elastic Bodies, 1990)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import make_interp_spline

from cabtime_core.units import Floats

# a/b, C11, C22, C23, C33. His table's reciprocals, interpolated quadratically to steel's Poisson ratio of 0.28.
_TABLE = np.array(
    [
        (0.1, 3.44, 2.52, 0.496, 8.58),
        (0.2, 3.5, 2.63, 0.622, 4.4),
        (0.3, 3.56, 2.76, 0.731, 3.03),
        (0.4, 3.65, 2.89, 0.838, 2.36),
        (0.5, 3.73, 3.03, 0.943, 1.96),
        (0.6, 3.83, 3.16, 1.04, 1.7),
        (0.7, 3.92, 3.3, 1.16, 1.51),
        (0.8, 4.02, 3.44, 1.27, 1.37),
        (0.9, 4.12, 3.57, 1.38, 1.27),
        (1, 4.23, 3.7, 1.49, 1.19),
        (1 / 0.9, 4.33, 3.85, 1.61, 1.1),
        (1 / 0.8, 4.46, 4.03, 1.77, 1.03),
        (1 / 0.7, 4.64, 4.26, 1.98, 0.952),
        (1 / 0.6, 4.88, 4.56, 2.26, 0.876),
        (1 / 0.5, 5.2, 4.97, 2.66, 0.799),
        (1 / 0.4, 5.67, 5.57, 3.29, 0.723),
        (1 / 0.3, 6.45, 6.52, 4.39, 0.644),
        (1 / 0.2, 7.89, 8.31, 6.76, 0.564),
        (1 / 0.1, 11.8, 13.1, 14.9, 0.476),
    ]
)


def coefficients(aspect: ArrayLike) -> Floats:
    """C11, C22, C23 and C33 along the last axis, for semi-axes a/b; a is along the rolling direction."""
    logarithms = np.log(_TABLE)
    return np.exp(make_interp_spline(logarithms[:, 0], logarithms[:, 1:], k=1)(np.log(aspect)))

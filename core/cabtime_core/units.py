"""Constants, and the factors that turn a file's units into SI."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

GRAVITY = 9.81  # m/s²

MM = 1e-3
KMH = 1 / 3.6
KN = 1e3
KW = 1e3
KWH = 3.6e6
RPM = np.pi / 30
MPA = 1e6
LITRE = 1e-3
LITRE_PER_MIN = LITRE / 60

# Every model is stable at this step [s], and every stored run counts its time in it.
STEP = 1e-3
STEPS_PER_SECOND = 1000

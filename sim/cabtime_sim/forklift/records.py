"""Record arrays, in which compiled code keeps parameters and state under their names."""

from typing import Any

import numpy as np


def record(floats: str, integers: str = "", arrays: str = "", length: int = 3) -> np.dtype[Any]:
    """Each argument lists field names, with spaces between. The arrays hold `length` floats."""
    fields: list[Any] = [(name, float) for name in floats.split()] + [(name, np.int64) for name in integers.split()]
    return np.dtype(fields + [(name, float, (length,)) for name in arrays.split()])

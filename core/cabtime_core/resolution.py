"""How finely a sample is taken.

A sample is rounded before anyone sees it, so the referee judges exactly what is stored, and a log is spared the digits
that are only noise. The physics itself is not rounded, and nor are the controls.
"""

import numpy as np

from cabtime_core.declaration import POSE_COLUMNS, Declaration
from cabtime_core.sample import Contact
from cabtime_core.units import Floats

# Decimal places, by unit. Lengths, angles, poses and whatever else there is have the usual number.
USUAL_PLACES = 6
PLACES = {"m/s": 5, "rad/s": 5, "m/s²": 4, "kg": 4, "A": 2, "°C": 2, "N": 1, "W": 1, "Pa": 0, "J": 0, "m³/s": 10}
CONTACT_PLACES = 3

# The most units of its last place that a value can hold and come back from exactly.
LARGEST_COUNT = 2.0**50


def places(declaration: Declaration) -> list[int]:
    """Of each channel and each pose's columns, in order."""
    channels = [PLACES.get(channel.unit, USUAL_PLACES) for channel in declaration.channels]
    return channels + [USUAL_PLACES] * len(POSE_COLUMNS) * len(declaration.parts)


class Rounding:
    def __init__(self, declaration: Declaration) -> None:
        self.scales = np.array([float(10**count) for count in places(declaration)])

    def __call__(self, observed: Floats) -> Floats | None:
        """None if a value is not a number, or is beyond all reason."""
        counts = np.rint(observed * self.scales)
        if not np.maximum.reduce(abs(counts)) < LARGEST_COUNT:
            return None
        counts += 0.0  # A log has no minus zero.
        return counts / self.scales


def rounded(contact: Contact) -> Contact:
    body, other, force, x, y, z = contact
    place = round(x, CONTACT_PLACES), round(y, CONTACT_PLACES), round(z, CONTACT_PLACES)
    return Contact(body, other, round(force, PLACES["N"]), *place)

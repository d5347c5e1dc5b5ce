"""What the chase camera must stay in front of."""

from collections.abc import Sequence

import numpy as np

from cabtime_core.yard import Yard
from cabtime_game.scene.mesh import axes_of

CLEARANCE_M = 0.25
SEEN_THROUGH = ("fence", "lamp", "bollard", "cone", "railing", "sign")


class Obstacles:
    def __init__(self, yard: Yard) -> None:
        solids = [
            (yard.footing(prop), box) for prop in yard.props if prop.kind not in SEEN_THROUGH for box in prop.solids()
        ]
        solids += [(slab.top, slab.bulk()) for slab in yard.raised]
        self._centres = np.reshape([pose.to_world(box.centre) for pose, box in solids], (-1, 3))
        self._halves = np.reshape([box.size for _, box in solids], (-1, 3)) / 2 + CLEARANCE_M
        self._axes = np.array([axes_of(pose) for pose, _ in solids]).reshape(-1, 3, 3)

    def free_distance(self, start: Sequence[float], direction: Sequence[float], most: float) -> float:
        """How far a ray runs, up to `most` [m], before it comes near a solid. The slab method."""
        offsets = np.einsum("bij,bj->bi", self._axes, self._centres - tuple(start))
        along = self._axes @ tuple(direction)
        along[along == 0] = 1e-12
        middle, reach = offsets / along, self._halves / np.abs(along)
        enters, leaves = (middle - reach).max(axis=1), (middle + reach).min(axis=1)
        return float(enters.min(initial=most, where=(enters < leaves) & (enters > 0)))

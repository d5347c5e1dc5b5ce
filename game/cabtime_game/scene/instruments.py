"""Dials whose needles move."""

from collections.abc import Sequence

from panda3d.core import NodePath

from cabtime_game.scene import signs
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.shapes import panel, quads
from cabtime_game.scene.stage import Stage

# The tag that names the control which a drawn wheel, lever or button works.
WORKS = "works"

HOODED = 0.3  # the daylight that reaches a dial
NEEDLE = quads(((0.01, 0, -0.1), (0.01, 0.03, 0), (0.01, 0, 0.43), (0.01, -0.03, 0)), Finish("#ff3b2a", glow=0.3))


class Dial:
    """Faces −x from `place`, leaning back by `lean_deg`."""

    def __init__(
        self,
        stage: Stage,
        parent: NodePath,
        place: Sequence[float],
        lean_deg: float,
        diameter: float,
        marks: Sequence[str],
        unit: str,
    ) -> None:
        face = panel(1, 1, Finish(roughness=0.6, glow=0.15)).sheltered(HOODED)
        mount = stage.add(face, "machine", parent, signs.dial(marks, unit), f"dial {unit}")
        mount.set_pos_hpr_scale(tuple(place), (180, 0, -lean_deg), diameter)
        self.needle = stage.add(NEEDLE.sheltered(HOODED), "machine", mount, name="needle")

    def show(self, share: float) -> None:
        """From 0 at the first mark to 1 at the last."""
        self.needle.set_p((0.5 - min(max(share, 0.0), 1.0)) * signs.DIAL_SWEEP_DEG)

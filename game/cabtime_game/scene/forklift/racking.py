"""Open racking, whose frames show their dents and whose bays come down."""

from itertools import pairwise

import numpy as np
from panda3d.core import NodePath

from cabtime_core.racking import COLLAPSE_DENT, POST, Racking
from cabtime_core.sample import Sample
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.shapes import about, block, box, panel, rod
from cabtime_game.scene.stage import Stage, put

UPRIGHT = Finish("#1d4f9c", "grime", 0.4)
BEAM = Finish("#ee6a12", "grime", 0.4)
BRACE = Finish("#a9afb5", "grime", 0.45, 0.5)
LABEL = panel(0.2, 0.075, Finish("#ffffff", "barcode")).turned(90)
BRACE_RISE_M = 0.7
KINK_HEIGHT_M = 0.5
SMALLEST_DENT_M = 0.005


class DrawnRacking:
    def __init__(self, stage: Stage, row: Racking) -> None:
        self._stage, self._row = stage, row
        self._dents = [0.0] * len(row.frames)
        self._node = self._draw()

    def show(self, sample: Sample) -> bool:
        """Tells whether it has changed."""
        dents = [min(sample[f"{name}_dent_m"], COLLAPSE_DENT) for name in self._row.frames]
        steps = [dent if dent == COLLAPSE_DENT else dent - dent % SMALLEST_DENT_M for dent in dents]
        if steps == self._dents:
            return False
        self._dents = steps
        self._node.remove_node()
        self._node = self._draw()
        return True

    def _draw(self) -> NodePath:
        row = self._row
        pieces = [self._frame(dent).moved(x=x) for x, dent in zip(row.frames.values(), self._dents, strict=True)]
        for bay, dents in enumerate(pairwise(self._dents)):
            for index, beam in enumerate(row.beams(bay)):
                x, y, z = beam.centre
                mesh = block(beam, BEAM) + LABEL.moved(y=beam.size[1] / 2 + 0.002).both_ends().moved(x, y, z)
                if max(dents) == COLLAPSE_DENT:
                    mesh = (
                        mesh.moved(-x, -y, -z).turned(90, "x").turned(7 * (index % 3 - 1)).moved(x, y * index / 4, 0.03)
                    )
                pieces.append(mesh)
        node = self._stage.add(join(pieces), "scenery", name=f"racking {row.name}")
        put(node, row.pose)
        return node

    def _frame(self, dent: float) -> Mesh:
        """A dent shows as a kink near the foot. A buckled frame lies on the floor."""
        height, y = self._row.height_m, (self._row.depth_m - POST) / 2
        levels = 0, KINK_HEIGHT_M / 2, KINK_HEIGHT_M, 1.5 * KINK_HEIGHT_M, height
        posts = join(box(about(POST), about(POST, y), span, UPRIGHT) for span in pairwise(levels)).both_sides()
        posts.vertices[np.isclose(posts.points[:, 2], KINK_HEIGHT_M), 0] += dent
        rises = np.linspace(0.2, height - 0.2, max(round(height / BRACE_RISE_M), 2))
        zigzag = [(0, y * (-1) ** step, z) for step, z in enumerate(rises)]
        frame = posts + join(rod(low, high, 0.018, BRACE, 4) for low, high in pairwise(zigzag))
        return frame.turned(-90, "y").turned(80).moved(z=POST / 2) if dent == COLLAPSE_DENT else frame

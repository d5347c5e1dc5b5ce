"""The player's best run, driven again beside this one.

A forklift's ghost is a see-through truck. A train's is only a line of text, since a train drawn ahead on one's own
track must never be something to ignore.
"""

import numpy as np
from panda3d.core import NodePath

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_game.hud.gauge import Gauge
from cabtime_game.scene import Scene
from cabtime_game.scene.stage import put
from cabtime_game.ui import theme
from cabtime_telemetry.playback import Playback

PARTS = "chassis", "mast", "stage", "carriage"
TINT, ALPHA = (0.45, 0.85, 1.6), 0.3

# It fades out between these distances [m] from the player's truck, so that it never hides the work.
GONE, WHOLE = 2.5, 5.0


class Ghost:
    def __init__(self, best: Playback) -> None:
        self._best = best
        self._nodes: dict[str, NodePath] = {}
        self.gauges = [Gauge(260, 30, (0.5, 0.13))] if best.level.kind == "rail" else []
        self._gaps = [gauge.canvas.text("", 130, 21, 16, theme.BLUE, align="centre") for gauge in self.gauges]

    def haunt(self, scene: Scene) -> None:
        if not self.gauges:
            self._nodes = {part: scene.stage.phantom(scene.root.find(part)) for part in PARTS}

    def show(self, sample: Sample) -> None:
        best = self._best.at(sample.time_s)
        for gap in self._gaps:
            lead = round(best["distance_m"] - sample["distance_m"])
            text = _("Your best run is {gap} m ahead") if lead >= 0 else _("Your best run is {gap} m behind")
            gap.set(text.format(gap=abs(lead)))
        apart = np.linalg.norm(np.subtract(best.machine.position, sample.machine.position))
        for part, node in self._nodes.items():
            put(node, best.pose(part))
            node.set_color_scale(*TINT, np.interp(apart, (GONE, WHOLE), (0, ALPHA)))

    def leave(self) -> None:
        for node in self._nodes.values():
            node.remove_node()

"""One piece of the HUD."""

from dataclasses import dataclass

from cabtime_core.link import Verdict
from cabtime_core.sample import Sample
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas


@dataclass(frozen=True)
class Situation:
    """`prompt` is what the driver most needs telling, and `mode` a setting of the controls that is on."""

    sample: Sample
    verdict: Verdict
    prompt: str = ""
    mode: str = ""


class Gauge:
    """`anchor` places it on a screen: across and down, each from 0 to 1."""

    def __init__(self, width: float, height: float, anchor: tuple[float, float], backed: bool = True) -> None:
        self.width, self.height, self.anchor = width, height, anchor
        self.canvas = Canvas()
        if backed:
            self.canvas.box(0, 0, width, height, theme.GLASS, 12)

    def shrink(self, share: float) -> None:
        self.canvas.node.set_scale(share)
        self.width, self.height = self.width * share, self.height * share

    def show(self, situation: Situation) -> None:
        """Brings it up to date."""

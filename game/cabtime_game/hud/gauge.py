"""One piece of the HUD."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from cabtime_core.link import Verdict
from cabtime_core.sample import Sample
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas


@dataclass(frozen=True)
class Situation:
    """`prompt` is what the driver most needs telling, and `mode` a setting of the controls that is on.

    `pace` is the share of real time at which the run goes.
    """

    sample: Sample
    verdict: Verdict
    prompt: str = ""
    mode: str = ""
    pace: float = 1.0


class Gauge:
    """`anchor` places it on a screen: across and down, each from 0 to 1."""

    def __init__(self, width: float, height: float, anchor: tuple[float, float], backed: bool = True) -> None:
        self.width, self.height, self.anchor = width, height, anchor
        self.canvas = Canvas()
        self._is_wanted: Callable[[], bool] | None = None
        if backed:
            self.canvas.box(0, 0, width, height, theme.GLASS, 12)

    def shrink(self, share: float) -> None:
        self.canvas.node.set_scale(share)
        self.width, self.height = self.width * share, self.height * share

    def only_while(self, is_wanted: Callable[[], bool]) -> Self:
        self._is_wanted = is_wanted
        self.canvas.show(is_wanted())
        return self

    def update(self, situation: Situation) -> None:
        """Costs nothing while it is not wanted."""
        if self._is_wanted:
            self.canvas.show(wanted := self._is_wanted())
            if not wanted:
                return
        self.show(situation)

    def show(self, situation: Situation) -> None:
        """Draws what has changed."""

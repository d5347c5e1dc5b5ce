"""What fills the window besides the menus: an attempt at a level, or a replay."""

from typing import NamedTuple, Protocol

from cabtime_core.sample import Sample


class Sight(NamedTuple):
    """What was last drawn, and from which of the scene's views."""

    sample: Sample
    view: str


class Activity(Protocol):
    def update(self, seconds: float) -> Sight | None:
        """Draws a frame, unless there is nothing to draw yet."""

    def signal(self, signal: str) -> None:
        """A controller's button for the game, rather than for the machine."""

    def pause(self, reason: str = "") -> None: ...

    def leave(self) -> None:
        """Takes what is its own out of the scene."""

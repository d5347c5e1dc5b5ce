"""One frame of a run, for everything that makes it heard or felt."""

from dataclasses import dataclass

from cabtime_core.geometry import Pose
from cabtime_core.progress import Event
from cabtime_core.sample import Contact, Sample


@dataclass(frozen=True)
class Moment:
    """`events` and `impacts` are those since the frame before. `listener` is the player's head in the world."""

    sample: Sample
    events: tuple[Event, ...]
    impacts: tuple[Contact, ...]
    listener: Pose
    in_cab: bool

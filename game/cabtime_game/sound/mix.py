"""What should be heard now: all that passes from the game to the player."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Voice(NamedTuple):
    """A timbre, played at `rate` times its own pitch, with a gain for each ear."""

    timbre: str
    rate: float
    left: float
    right: float


@dataclass
class Mix:
    """A loop that is no longer listed fades out. A strike plays once, after its delay [s].

    `echo` is the share of the sound that the surroundings send back.
    """

    loops: dict[str, Voice] = field(default_factory=dict)
    strikes: list[tuple[float, Voice]] = field(default_factory=list)
    echo: float = 0.0

"""How the game starts a run, without knowing what simulates it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

from cabtime_core.declaration import Declaration
from cabtime_core.errors import CabtimeError
from cabtime_core.link import Link
from cabtime_core.progress import RemarkKind

KEPT = "Whatever was driven is kept as an interrupted run."


class DynamicsDied(CabtimeError):
    def __str__(self) -> str:
        return f"The simulation's process has died. {KEPT}"


class Retry(NamedTuple):
    """A run that begins as a stored one did, and is the driver's from `step` on."""

    run_id: str
    step: int


@dataclass(frozen=True)
class RunRequest:
    """`level` is a loaded level, with its machine and rubric."""

    level: Any
    seed: int = 0
    player: str | None = None
    chosen_seed: bool = False
    shown: bool = False  # the demo drives, and nothing is stored
    retry: Retry | None = None
    tags: Mapping[str, str] = field(default_factory=dict)  # kept in the log's header


@dataclass(frozen=True)
class Connection:
    declaration: Declaration
    link: Link


class Outlook(NamedTuple):
    """What stands against a sitting of an exam that would begin now. For any other run it is empty.

    `mock` has the reasons why it will be one. `speed` is the computer's, as measured, over that which the level needs.
    """

    mock: Sequence[str] = ()
    speed: float = 1.0

    @property
    def too_slow(self) -> bool:
        return self.speed < 1


class LiveRun(Protocol):
    """A run in another process. It starts paused, and no call waits for it."""

    connection: Connection | None
    """Set once the machine is built."""

    outlook: Outlook | None
    """Set some time after `look_ahead`."""

    ended: bool

    run_id: str | None
    """Set once the run has ended and is stored. One that was given up before it began has none."""

    def poll(self) -> None:
        """Brings the attributes up to date. Raises CabtimeError if the run has failed, or DynamicsDied."""

    def look_ahead(self) -> None:
        """Asks for a fresh `outlook`, before the start."""

    def set_paused(self, paused: bool) -> None: ...

    def remark(self, kind: RemarkKind, text: str = "") -> None:
        """Logs something that the driver did besides driving."""

    def abandon(self) -> None:
        """Asks for the run to end here."""

    def close(self) -> None:
        """Ends the run if need be, and waits until it is stored."""


Launcher: TypeAlias = Callable[[RunRequest], LiveRun]

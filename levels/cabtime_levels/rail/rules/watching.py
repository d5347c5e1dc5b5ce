"""What the train's rules and goals are built from."""

from typing import TypeAlias

from cabtime_core.sample import Sample
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.rail.stopping import Stopping
from cabtime_levels.rules import Judging
from cabtime_levels.watcher import Watcher

Examiner: TypeAlias = Judging[RailLevel]

# A speed that hovers at the margin, or a handle thrown twice in one stop, is one fault within this time [s].
LAPSE_GAP = 5.0
# A train that is to stop is given so many comfortable stopping distances, and this far [m] more.
AMPLE_STOPS, AMPLE_M = 2.0, 50.0


class Counted:
    """Speaks each time that a channel which counts something goes up."""

    def __init__(self, channel: str, describe: Watcher) -> None:
        self._channel, self._describe = channel, describe
        self._count: float | None = None

    def __call__(self, sample: Sample) -> str | None:
        before, self._count = self._count, sample[self._channel]
        return self._describe(sample) if before is not None and self._count > before else None


class Halt:
    """A stop that falls due with this sample. `stood_at` is where the train first stood since."""

    def __init__(self, judging: Examiner, sample: Sample) -> None:
        self._due_at = sample["distance_m"]
        self._room = AMPLE_STOPS * judging.shared(Stopping).distance(sample, as_set=False) + AMPLE_M
        self.stood_at: float | None = None

    def is_over(self, sample: Sample) -> bool:
        """Whether the train has stood, or has had ample room to."""
        if self.stood_at is None and is_standing(sample):
            self.stood_at = sample["distance_m"]
        return self.stood_at is not None or abs(sample["distance_m"] - self._due_at) > self._room

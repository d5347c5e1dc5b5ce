"""What a level asks for. A goal's `kind` is also the name of the rule that rewards it."""

from collections.abc import Sequence
from dataclasses import replace

from cabtime_core.progress import Progress
from cabtime_core.spec import Spec, Text


class Goal(Spec):
    text: Text
    optional: bool = False

    def waits_for(self, earlier: "Goal") -> bool:
        """Whether this goal counts only once a required goal above it in the file is met."""
        return False


def open_goals(goals: Sequence[Goal], settled: Sequence[bool]) -> list[int]:
    """The goals that can be met now."""
    owed = [index for index, goal in enumerate(goals) if not settled[index] and not goal.optional]
    return [
        index
        for index, goal in enumerate(goals)
        if not settled[index] and not any(goal.waits_for(goals[other]) for other in owed if other < index)
    ]


def progress_with(goals: Sequence[Goal], met: Sequence[bool], score: float, misses: int = 0) -> Progress:
    """Only the current goal can be missed, so the missed ones are the first required goals that are not met."""
    unmet = [index for index, goal in enumerate(goals) if not met[index] and not goal.optional]
    progress = Progress(score, tuple(met), None, tuple(unmet[:misses]))
    current = next((index for index in open_goals(goals, progress.settled) if not goals[index].optional), None)
    return replace(progress, current=current)

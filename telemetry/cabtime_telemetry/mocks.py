"""When a pass counts.

A sitting is a run of an exam. One that was not held under exam conditions is a mock: it is marked as any other, and
keeps its `outcome`, but its verdict is never "passed" unless an instructor has accepted it.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

from cabtime_core.language import N_
from cabtime_core.progress import Outcome
from cabtime_levels.level import Level
from cabtime_telemetry import conditions
from cabtime_telemetry.conditions import CAVEATS, CHANGED, PERSON
from cabtime_telemetry.runlog import RunLog

Verdict: TypeAlias = Outcome | Literal["mock"]

SYNTHETIC = "synthetic"

# Why a sitting is a mock: the names that are stored, and what they mean. An examiner may set a fault or the weather.
REASONS = {SYNTHETIC: N_("no person drove it")} | {name: text for name, text in CAVEATS.items() if name != "instructor"}

# No one sat these, or not to be examined.
NEVER_ACCEPTED = {SYNTHETIC, "study"}


class Sitting(NamedTuple):
    """What is known before the start: whether a run is of an `exam`, and why it will be a `mock`."""

    exam: bool
    mock: Sequence[str]


NO_SITTING = Sitting(False, ())


class Run(Protocol):
    """A stored one."""

    @property
    def verdict(self) -> Verdict: ...
    @property
    def exam(self) -> bool: ...
    @property
    def caveats(self) -> list[str]: ...


def verdict(outcome: Outcome, is_mock: bool, accepted: bool = False) -> Verdict:
    """A mock that failed has still failed, so that nothing is gained by spoiling a sitting that goes badly."""
    return "mock" if outcome == "passed" and is_mock and not accepted else outcome


def counts(run: Run, level: Level | None) -> bool:
    """Whether a person's run is a pass of the level. A lesson may be slow or retried, but not changed."""
    if run.exam:
        return run.verdict == "passed"
    by_its_choices = CHANGED if level and level.choices else set()
    return run.verdict == "passed" and ({"study", "unknown_level"} | CHANGED - by_its_choices).isdisjoint(run.caveats)


def reasons(log: RunLog) -> list[str]:
    """Why the run is a mock, if it is a sitting, as far as its log tells."""
    header = log.header
    by_the_driver = sum(remark.kind == "pause" and remark.by == "driver" for remark in log.remarks)
    found = {
        SYNTHETIC: header.driver != PERSON,
        "slow_spell": header.driver == PERSON and log.ending.worst_lag_s > conditions.MOST_LAG_S,
        "paused": by_the_driver > conditions.MOST_PAUSES,
    }
    driven = set(conditions.caveats(log)) - CHANGED | {name for name in found if found[name]}
    return in_order(driven | {*header.mock, *changes(header.level)})


def changes(level: Level) -> set[str]:
    """To pick among a level's own choices is no change."""
    offered = {choice.setting(option) for choice in level.choices for option in range(len(choice.options))}
    return conditions.changed(change for change in level.changes if change not in offered and not level.blind)


def in_order(names: Collection[str]) -> list[str]:
    return [name for name in REASONS if name in names]


def with_reasons(caveats: Iterable[str], mock: Iterable[str]) -> list[str]:
    """What makes a person's sitting a mock also keeps it from being compared."""
    names = {*caveats, *mock}
    return [name for name in CAVEATS if name in names]

"""Lets drivers with known habits drive a level, to see what its rubric makes of them. Nothing is stored."""

import signal
from collections.abc import Generator, Sequence
from functools import partial
from multiprocessing import get_context
from typing import Literal, NamedTuple

from cabtime.run import Run
from cabtime.sweep.pools import cores
from cabtime_core.progress import Event
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.forklift import habits as forklift
from cabtime_levels.habits import Habit
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_levels.rail import habits as rail

# If this one cannot pass a level, it shows nothing that the others do not.
DEMO = Habit("demo", "Drives as the demo does", None, False, partial(built_in_driver, "demo"))

HABITS = {"forklift": [DEMO, *forklift.HABITS], "rail": [DEMO, *rail.HABITS]}

# A slip is followed only until it is marked, and not at all if its rule is not watched. It is then "stopped".
Ending = Literal["passed", "failed", "gave up", "stopped"]


class Trial(NamedTuple):
    """How one habit fared. `watched` is whether the rubric lists its rule."""

    name: str
    title: str
    rule: str | None
    dangerous: bool
    watched: bool
    ending: Ending
    faults: list[Event]
    seconds: float

    @property
    def marked(self) -> bool:
        return any(fault.rule == self.rule for fault in self.faults)

    @property
    def is_judged_rightly(self) -> bool:
        if self.rule is None:
            return self.ending == "passed" and not self.faults
        return self.marked and (self.ending == "failed" or not self.dangerous)


def habits_for(level: Level, seed: int = 0) -> list[Habit]:
    dealt = deal(level, seed)
    return [habit for habit in HABITS[level.kind] if habit.applies(dealt)]


def try_habit(level: Level, name: str, seed: int = 0) -> Trial:
    habit = next(habit for habit in HABITS[level.kind] if habit.name == name)
    watched, is_slip = habit.rule in level.rubric.rules, habit.rule is not None and not habit.dangerous
    trial = Trial(habit.name, habit.title, habit.rule, habit.dangerous, watched, "stopped", [], 0.0)
    if is_slip and not watched:
        return trial
    with Run(level, seed) as run:
        run.driver, referee = habit.driver(run.level), run.referee
        while not (referee.outcome or referee.over or (is_slip and trial.marked)):
            run.advance(STEPS_PER_SECOND)
            trial = trial._replace(faults=[event for event in referee.events if event.group], seconds=run.sample.time_s)
    if referee.outcome:
        return trial._replace(ending="passed" if referee.outcome == "passed" else "failed")
    return trial._replace(ending="gave up" if referee.over else "stopped")


def try_habits(level: Level, names: Sequence[str], seed: int = 0) -> Generator[Trial, None, None]:
    """In their order, on all cores. Ctrl-C is left to this process, which ends the others."""
    with get_context("spawn").Pool(min(cores(), len(names)), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(partial(try_habit, level, seed=seed), names)

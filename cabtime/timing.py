"""Times this computer on a level, before an exam begins."""

import time

from cabtime.pacing import TICK
from cabtime.run import Run
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.level import Level

# Real time [s]: long enough to meet the window's frames and whatever else is running, and hardly a wait.
TRIAL_S = 0.6

# The trial is of the level's start, where all stands still. With the log and the link to the window, the hardest 10 s
# of the forklift exam were measured at 2.9 times that, and of the train's at 1.9. The rest is a margin.
HARDEST_OVER_START = 3.5


def speed_in_hand(level: Level, seed: int) -> float:
    """The computer's speed over that which the level needs. It drives a copy, flat out, and keeps nothing."""
    with Run(level, seed) as run:
        run.advance(TICK)  # The first steps load kernels.
        first, began = run.step, time.perf_counter()
        while (spent_s := time.perf_counter() - began) < TRIAL_S and not run.referee.over:
            run.advance(TICK)
            run.observe()
        driven_s = (run.step - first) / STEPS_PER_SECOND
    return driven_s / spent_s / HARDEST_OVER_START

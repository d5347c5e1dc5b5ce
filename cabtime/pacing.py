"""Holds a run to the clock."""

import time

from cabtime_core.units import STEP

# Steps a wake-up. Sleeping after every step misses too many deadlines; more steps delay the controls.
TICK = 5

# When the computer is later than this [s], the lost time is given up: the run slows, and no step is skipped.
MOST_CATCH_UP = 0.1

# The time [s] over which `pace` is averaged.
PACE_WINDOW = 2.0


class Pacer:
    """`due` is when the last tick was due, and `pace` is recent simulated time over real time."""

    def __init__(self) -> None:
        self.due = time.perf_counter()
        self.pace = 1.0

    def wait(self) -> None:
        """Sleeps until the next tick. Deadlines are absolute, so that errors do not add up."""
        last, now = self.due, time.perf_counter()
        self.due = max(last + TICK * STEP, now - MOST_CATCH_UP)
        elapsed = self.due - last
        self.pace += min(elapsed / PACE_WINDOW, 1.0) * (TICK * STEP / elapsed - self.pace)
        if self.due > now:
            time.sleep(self.due - now)

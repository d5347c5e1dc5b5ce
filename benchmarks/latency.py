"""From a control being written to the state that shows it being published, with the real dynamics process.

    python benchmarks/latency.py

This is wall time, so the machine should be otherwise idle.
"""

import os
import random
import time
from contextlib import closing
from tempfile import TemporaryDirectory

import numpy as np

from cabtime.live import Launcher
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level

TRIALS = 500
POLL_S = 1e-4


def delays(link):
    for trial in range(1, TRIALS + 1):
        time.sleep(random.uniform(0.005, 0.015))
        link.write_controls({"steer": (steer := trial / TRIALS)})
        written = time.perf_counter()
        while not ((state := link.read_state()) and state.sample["steer"] == steer):
            time.sleep(POLL_S)
        yield time.perf_counter() - written


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["CABTIME_HOME"], closing(Launcher()) as launch:
        with closing(run := launch(RunRequest(load_level("stacking")))):
            while not run.connection:
                run.poll()
                time.sleep(0.05)
            run.set_paused(False)
            median, rare = 1e3 * np.percentile(list(delays(run.connection.link)), (50, 99))
        print(f"Median {median:.1f} ms; 99% under {rare:.1f} ms")

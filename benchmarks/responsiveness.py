"""How long the game takes to show the cab, and how long each process outlives the other.

    python benchmarks/responsiveness.py

These are wall times, so the machine should be otherwise idle. It needs Xvfb and xdotool.
"""

import os
import signal
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.window import Window, is_running, wait_for, x_server

REPEATS = 3


def start_up(display, folder, level):
    began = time.monotonic()
    with Window(display, folder, "play", level) as window:
        window.until(lambda seen: "time_s" in seen)
        return time.monotonic() - began


def survival(display, folder, victim):
    with Window(display, folder, "play", "yard") as window:
        window.start()
        pids = {"window": window.process.pid, "dynamics": window.seen["dynamics_pid"]}
        os.kill(pids[victim], signal.SIGKILL)
        killed = time.monotonic()
        wait_for(lambda: not any(map(is_running, pids.values())))
        return time.monotonic() - killed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, x_server((1280, 720)) as display:
        os.environ["CABTIME_HOME"] = home
        for title, measure, case in (
            ("Cab on screen, yard", start_up, "yard"),
            ("Cab on screen, first-stop", start_up, "first-stop"),
            ("Dynamics end after the window is killed", survival, "window"),
            ("Window ends after the dynamics are killed", survival, "dynamics"),
        ):
            # The first fills the caches.
            _, *times = (measure(display, Path(home), case) for _ in range(1 + REPEATS))
            print(f"{title}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")

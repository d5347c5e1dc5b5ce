"""Small sweeps, and a way to watch their cases and to make them go wrong."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

from cabtime_levels.catalogue import LIBRARY

# Python loads this as it starts. In a case's process it notes each case, and treats some seeds badly.
SABOTEUR = """
import os, sys, time
if "cabtime.sweep.cases" in " ".join(sys.orig_argv):
    from cabtime.sweep import cases
    perform = cases.perform
    def watched(job, subject, seed):
        with open({notes!r}, "a") as notes:
            print(seed, os.getpid(), file=notes)
        print("A library chatters.", flush=True)
        while os.path.exists({gate!r} + str(seed)):
            time.sleep(0.02)
        if seed == 101:
            raise ZeroDivisionError("on purpose")
        if seed == 102:
            os._exit(7)
        return perform(job, subject, seed)
    cases.perform = watched
"""
RAISES, DIES = 101, 102


class Watch:
    """`environment` is for the processes to watch. A case waits for as long as its seed's `gate` exists."""

    def __init__(self, folder):
        folder.mkdir()
        self._folder, self._notes = folder, folder / "notes"
        self._notes.touch()
        (folder / "sitecustomize.py").write_text(SABOTEUR.format(notes=str(self._notes), gate=str(folder / "gate")))
        self.environment = os.environ | {"PYTHONPATH": str(folder)}

    def gate(self, seed):
        return self._folder / f"gate{seed}"

    @property
    def begun(self):
        """Each case's seed and process."""
        return [tuple(map(int, line.split())) for line in self._notes.read_text().splitlines()]

    @property
    def seeds(self):
        return [seed for seed, _ in self.begun]


def own_files(folder, seeds):
    """A sweep of a user's own level, which names their own track, and of their own machine."""
    (folder / "parts").mkdir(parents=True)
    copies = {"level": ("test-track", "ours"), "track": ("test-curve", "line"), "machine": ("bogie", "truck")}
    for what, (name, ours) in copies.items():
        text = LIBRARY.find(what, name).read_text(encoding="utf-8").replace('"test-curve"', '"line.toml"')
        (folder / "parts" / f"{ours}.toml").write_text(text, encoding="utf-8")
    (folder / "trial.toml").write_text(f"""
format = 1
level = "parts/ours.toml"
machine = "parts/truck.toml"
seconds = 0.3
seeds = {seeds}
measures = ["rms_wheelset_shift_m", "final_distance_m"]
vary.level.world.start_speed_kmh = [36, 72]
""")
    return folder / "trial.toml"


@contextmanager
def started(*arguments, **options):
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], text=True, **options)
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, patience_s=600):
    end = time.monotonic() + patience_s
    while not (met := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return met

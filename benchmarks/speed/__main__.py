"""Our whole loop beside two engines that step bodies only, in the same warehouse and in one ten times as big.

    python -m benchmarks.speed [SECONDS]

They take turns, a simulated second each, so that whatever else the computer does falls on all alike.
MuJoCo is left out unless it is installed.
"""

import os
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.speed.ours import ours
from benchmarks.speed.peers import mujoco_peer, pybullet_peer
from benchmarks.speed.warehouse import ROUND_S, warehouse


def main(seconds=ROUND_S):
    small, big = warehouse(1), warehouse(10)
    entrants = {"ours": ours(small), "ours, big": ours(big), "PyBullet": pybullet_peer(small)}
    if find_spec("mujoco"):
        entrants |= {"MuJoCo": mujoco_peer(small), "MuJoCo, big": mujoco_peer(big)}
    with ExitStack() as stack:
        os.environ["CABTIME_HOME"] = stack.enter_context(TemporaryDirectory())
        running = {name: stack.enter_context(entrant) for name, entrant in entrants.items()}
        spent, furthest = dict.fromkeys(running, 0.0), {name: np.zeros(2) for name in running}
        for second in range(seconds):
            for name, entrant in running.items():
                began = time.process_time()
                entrant.drive(second)
                spent[name] += time.process_time() - began
                furthest[name] = np.maximum(furthest[name], entrant.load_place())
    for name, (ahead, up) in furthest.items():
        print(f"{name:12} loop_ratio {spent[name] / seconds:.3f}; took the load to x {ahead:.1f} m, z {up:.2f} m")
    for top, bottom in (("ours", "PyBullet"), ("ours, big", "ours"), ("ours", "MuJoCo"), ("ours, big", "MuJoCo, big")):
        if bottom in spent:
            print(f"{top} ÷ {bottom}: {spent[top] / spent[bottom]:.2f}")
    for name in ("ours", "ours, big"):
        median, rare, worst = 1e3 * np.percentile(running[name].ticks, (50, 99.9, 100))
        print(f"{name}: a 5 ms tick takes {median:.2f} ms of CPU; 99.9% under {rare:.2f}; the worst {worst:.2f}")
        print(f"{name}: the log has {running[name].log_bytes / 1e6 / (seconds / 60):.2f} MB a minute")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

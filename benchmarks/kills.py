"""Kills the real game at random moments, and checks each time that nothing is lost and nothing left behind.

    python benchmarks/kills.py [COUNT [SEED]]

It needs Linux, Xvfb and xdotool. All the runs share one data folder, which is new at the start.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tests.support.kills import KEYS, PHASES, SIZE, VICTIMS, Kill, suffer
from tests.support.window import x_server


def kills(count, seed):
    """Every machine, victim and phase in turn, in a random order and at a random moment."""
    dice = Random(seed)
    cases = [(level, victim, phase) for level in KEYS for victim in VICTIMS for phase in PHASES]
    dice.shuffle(cases)
    for number in range(count):
        level, victim, phase = cases[number % len(cases)]
        yield Kill(level, victim, phase, round(dice.uniform(0, PHASES[phase]), 3))


def main(count=50, seed=0):
    with tempfile.TemporaryDirectory() as folder, x_server(SIZE) as display:
        os.environ["CABTIME_HOME"] = str(Path(folder, "home"))
        found = []
        for kill in kills(count, seed):
            found.append(suffer(kill, display, Path(folder)))
            print(*kill, *found[-1], sep="\t", flush=True)
    lost = [each.driven_s - each.kept_s for each in found if each.outcome]
    print(f"{count} kills. {len(lost)} runs had begun; each is listed, reported and verified.")
    print(f"The most that one lost is {max(lost, default=0):.2f} s. No process and no shared memory was left.")
    for files, times in Counter(each.files for each in found).most_common():
        print(f"{times:3} left {' '.join(files) or 'no file'}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

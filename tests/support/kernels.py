"""Compiles the physics before the tests begin. Otherwise each of their workers would, at the same time.

python -m tests.support.kernels forklift|rail
"""

import sys

from cabtime.bare import bare_level, load_machine
from cabtime.run import Run

# One machine for each set of kernels.
MACHINES = {"forklift": ("study-20", "diesel-30"), "rail": ("freight", "metro-car")}

if __name__ == "__main__":
    for name in MACHINES[sys.argv[1]]:
        with Run(bare_level(load_machine(name))) as run:
            run.advance(100)

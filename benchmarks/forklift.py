"""What the demo's drive of a forklift level costs: `loop_ratio`, CPU time over simulated time, start-up left out.

    python benchmarks/forklift.py [LEVEL [MACHINE]]

The run is refereed and recorded, as any run is, in a data folder of its own that is thrown away.
"""

import os
import sys
from tempfile import TemporaryDirectory

from cabtime.headless import drive
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level


def main(level: str = "yard", machine: str | None = None) -> None:
    with TemporaryDirectory() as home:
        os.environ["CABTIME_HOME"] = home
        summary = drive(RunRequest(load_level(level, machine), 0, None), "demo")
    print(f"{summary.level}, {summary.machine}: {summary.outcome} in {summary.sim_seconds:.0f} s")
    print(f"loop_ratio {summary.loop_ratio:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

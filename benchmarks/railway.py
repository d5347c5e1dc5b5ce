"""The built-in drivers on the railway. Their runs are synthetic.

    python benchmarks/railway.py lines FILE... [--machine M]   the demo drives each real line from end to end
    python benchmarks/railway.py course [--seeds N]            the demo drives each rail level

`ratio` is CPU time over simulated time, with the referee and the driver but without a log.
"""

import argparse
import time

from cabtime.run import Run
from cabtime_levels.catalogue import built_in_levels, load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.level import Level


def drive(level: Level, seed: int = 0) -> tuple[Run, float]:
    with Run(level, seed) as run:
        run.driver, start = built_in_driver("demo", run.level), time.process_time()
        run.advance(round(level.time_limit_s * 1000))
        return run, (time.process_time() - start) / run.sample.time_s


def show(name: str, run: Run, ratio: float) -> None:
    faults = [event.text for event in run.referee.events if event.group]
    km = (run.sample["distance_m"] - run.level.world.start_m) / 1000
    goals = f"{sum(run.referee.progress.met)}/{len(run.level.goals)} goals"
    print(
        f"{name:28} {run.referee.outcome}  {goals}  {km:.2f} km  {run.sample.time_s:.0f} s  ratio {ratio:.3f}", *faults
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=("lines", "course"))
    parser.add_argument("files", nargs="*")
    parser.add_argument("--machine")
    parser.add_argument("--seeds", type=int, default=1)
    asked = parser.parse_args()
    if asked.what == "lines":
        for file in asked.files:
            show((level := load_level(file, asked.machine)).id, *drive(level))
    else:
        for level in (level for level in built_in_levels() if level.kind == "rail" and not level.choices):
            for seed in range(asked.seeds if level.cues else 1):
                show(f"{level.id}, seed {seed}", *drive(level, seed))


if __name__ == "__main__":
    main()

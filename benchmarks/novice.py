"""Whether an exam ranks the novice's skills in the right order. All its runs are synthetic, and none is stored.

    python benchmarks/novice.py [EXAM] [SEEDS]

A run of the forklift's exam takes about a minute. They are shared out among the cores.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import mean, stdev
from typing import NamedTuple

from cabtime.run import Run
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver

SKILLS = 0.2, 0.5, 0.8


class Result(NamedTuple):
    skill: float
    passed: bool
    disqualified: bool
    score: float


def sit(exam, case):
    seed, skill = case
    with Run(load_level(exam), seed) as run:
        run.driver = built_in_driver("novice", run.level, seed, skill)
        run.advance(round(run.level.time_limit_s * STEPS_PER_SECOND))
    referee = run.referee
    faults = dict(Counter(event.rule for event in referee.events if event.group))
    outcome = referee.outcome or "gave up"
    print(
        f"seed {seed}, skill {skill}: {outcome}, {referee.score:g} in {run.sample.time_s:.0f} s, {faults}", flush=True
    )
    return Result(skill, outcome == "passed", any(event.fails for event in referee.events), referee.score)


def main(exam="forklift-exam", seeds=20):
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(partial(sit, exam), product(range(1, int(seeds) + 1), SKILLS)))
    for skill in SKILLS:
        _, passed, disqualified, scores = zip(*(result for result in results if result.skill == skill), strict=True)
        print(
            f"skill {skill}: {sum(passed)} of {len(passed)} passed, {sum(disqualified)} disqualified, "
            f"score {mean(scores):.1f} ± {stdev(scores):.1f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Made-up tables of runs, for the statistics. `python -m tests.support.made_up` prints how often each gives a claim."""

from typing import NamedTuple

import numpy as np

from cabtime_telemetry.studies.order import balanced_orders
from cabtime_telemetry.studies.statistics import Observation, compare


class Kind(NamedTuple):
    players: int
    variants: int
    measures: int
    runs_each: int = 1
    lopsided: bool = False  # two thirds drive in one order
    rough: bool = False  # skewed times, counts and ratings, of which a tenth are missing


KINDS = {
    "one measure": Kind(12, 2, 1),
    "two variants, five measures": Kind(12, 2, 5),
    "three variants, four measures, three runs each": Kind(12, 3, 4, runs_each=3),
    "lopsided orders": Kind(12, 2, 3, lopsided=True),
    "skewed times, counts and ratings, with gaps": Kind(16, 2, 3, rough=True),
}


def made_up(kind, random, effect=0.0):
    """Players differ far more than runs do, each has likings of their own, and all improve with practice."""
    orders, runs = balanced_orders(kind.variants), []
    for player in range(kind.players):
        skill = random.normal(0, 3, kind.measures)
        for position, variant in enumerate(orders[player % 3 == 0 if kind.lopsided else player % len(orders)], 1):
            level = skill + random.normal(0, 0.5, kind.measures) - 1.5 * position + effect * variant
            for _ in range(kind.runs_each):
                values = level + random.normal(0, 1, kind.measures) + random.normal(0, 0.5)
                if kind.rough:
                    time, faults, rating = values
                    values = (
                        np.exp(time / 5),
                        random.poisson(np.exp(1 + faults / 6)),
                        np.clip(round(4 + rating / 3), 1, 5),
                    )
                kept = {str(n): float(v) for n, v in enumerate(values) if not kind.rough or random.random() > 0.1}
                runs.append(Observation(str(player), str(variant), position, kept))
    return runs


def claim_rate(kind, tables, effect=0.0):
    """The share of tables in which any difference at all is claimed."""
    random = np.random.default_rng(0)
    names = [list(map(str, range(count))) for count in (kind.variants, kind.measures)]
    reports = (compare(made_up(kind, random, effect), *names) for _ in range(tables))
    return sum(any(found.verdict == "differs" for found in report) for report in reports) / tables


if __name__ == "__main__":
    for name, kind in KINDS.items():
        print(f"{claim_rate(kind, tables=1000):6.1%}  {name}")

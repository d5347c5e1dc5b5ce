"""Differences between variants, with the player as the unit.

A player's runs of a variant are averaged first. Where players drive several variants, each gives one difference d
for a pair (a, b), and the practice that they gain from position to position is fitted along with it:

    d = effect + practice[position of b] − practice[position of a] + noise

With two variants this is the t test for a crossover trial (Hills and Armitage, 1979); without positions, the paired
t test. Where each player drives one variant only, it is Welch's test. The risk of a false claim is shared out among
all the comparisons made (Bonferroni), so that with 95% confidence every interval of a report holds at once.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.special import stdtr, stdtrit

RISK = 0.05

# With fewer, not even their all agreeing would be rarer than the risk: 2 × ½⁵ is 6%.
FEWEST_PLAYERS = 6
FEWEST_DEGREES_OF_FREEDOM = 3

# A spread below this share of the values is rounding.
NEGLIGIBLE = 1e-9

Verdict: TypeAlias = Literal["differs", "no clear difference", "too few to tell"]

# Of one measure: by variant, each player's mean.
Means: TypeAlias = dict[str, dict[str, float]]


class Observation(NamedTuple):
    """One run. `position` is its variant's place in that player's order, if known."""

    player: str
    variant: str
    position: int | None
    values: Mapping[str, float]


@dataclass(frozen=True)
class Difference:
    """`variant` minus `baseline`. The interval and `p` allow for every comparison of the report."""

    measure: str
    variant: str
    baseline: str
    players: int
    verdict: Verdict = "too few to tell"
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None


class _Estimate(NamedTuple):
    value: float
    error: float
    degrees_of_freedom: float


def player_means(observations: Iterable[Observation], measure: str) -> Means:
    runs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for observation in observations:
        if measure in observation.values:
            runs[observation.variant][observation.player].append(observation.values[measure])
    return {variant: {player: fmean(own) for player, own in players.items()} for variant, players in runs.items()}


def compare(observations: Sequence[Observation], variants: Sequence[str], measures: Sequence[str]) -> list[Difference]:
    """Every pair of variants, on every measure."""
    positions = {(run.player, run.variant): run.position for run in observations}
    paired = len(positions) > len({player for player, _ in positions}) or any(positions.values())
    found: list[tuple[str, str, str, int, _Estimate | None]] = []
    for measure in measures:
        means = player_means(observations, measure)
        for a, b in combinations(variants, 2):
            first, second = means.get(a, {}), means.get(b, {})
            if paired:
                both = [player for player in first if player in second]
                orders = [(positions[player, a], positions[player, b]) for player in both]
                estimate = _crossover([second[player] - first[player] for player in both], orders)
            else:
                both, estimate = [*first, *second], _welch(list(first.values()), list(second.values()))
            found.append((measure, b, a, len(both), estimate))
    tests = sum(estimate is not None for *_, estimate in found)
    return [_judged(*comparison, tests) for comparison in found]


def _crossover(differences: list[float], orders: list[tuple[int | None, int | None]]) -> _Estimate | None:
    if len(differences) < FEWEST_PLAYERS:
        return None
    places = sorted({place for order in orders for place in order if place is not None})
    design = np.array([[1, *(int(b == place) - int(a == place) for place in places)] for a, b in orders], float)
    inverse, freedom = np.linalg.pinv(design, rcond=NEGLIGIBLE), len(design) - int(np.linalg.matrix_rank(design))
    # If all drove in one order, the variants cannot be told from practice.
    if not math.isclose((inverse @ design)[0, 0], 1) or freedom < FEWEST_DEGREES_OF_FREEDOM:
        return None
    fitted = inverse @ differences
    spread = math.sqrt(np.sum((differences - design @ fitted) ** 2) / freedom)
    rounding = NEGLIGIBLE * max(map(abs, differences))
    error = spread * float(np.linalg.norm(inverse[0])) if spread > rounding else 0.0
    return _Estimate(float(fitted[0]) if abs(fitted[0]) > rounding else 0.0, error, freedom)


def _welch(first: list[float], second: list[float]) -> _Estimate | None:
    if min(len(first), len(second)) < FEWEST_PLAYERS:
        return None
    one, other = (float(np.var(group, ddof=1)) / len(group) for group in (first, second))
    shares = one**2 / (len(first) - 1) + other**2 / (len(second) - 1)
    return _Estimate(fmean(second) - fmean(first), math.sqrt(one + other), (one + other) ** 2 / (shares or 1))


def _judged(
    measure: str, variant: str, baseline: str, players: int, estimate: _Estimate | None, tests: int
) -> Difference:
    if estimate is None:
        return Difference(measure, variant, baseline, players)
    value, error, freedom = estimate
    low = high = None
    if error:
        alone = 2 * float(stdtr(freedom, -abs(value) / error))
        reach = error * float(stdtrit(freedom, 1 - RISK / tests / 2))
        low, high = value - reach, value + reach
    else:
        # All gave the very same difference, as happens with ratings. That leaves no interval, and the sign test.
        alone = 2 * 0.5**players if value else 1.0
    p = min(alone * tests, 1.0)
    verdict: Verdict = "differs" if p < RISK else "no clear difference"
    return Difference(measure, variant, baseline, players, verdict, value, low, high, p)

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from cabtime_telemetry.studies.order import balanced_orders
from cabtime_telemetry.studies.statistics import Observation, compare
from tests.support.made_up import KINDS, claim_rate

A = [31.0, 40.5, 28.2, 35.1, 44.0, 38.3, 30.9, 36.4]
B = [33.5, 41.0, 33.1, 35.0, 49.2, 39.9, 35.0, 37.7]


def table(a, b, a_first=None):
    """`a_first` says of each player whether they drove a before b."""
    places = [(None, None) if a_first is None else (1, 2) if a_first[n] else (2, 1) for n in range(len(a))]
    return [
        Observation(str(player), variant, places[player][index], {"time": value})
        for player, pair in enumerate(zip(a, b, strict=True))
        for index, (variant, value) in enumerate(zip("ab", pair, strict=True))
    ]


def only(observations):
    (found,) = compare(observations, "ab", ["time"])
    return found


def test_without_an_order_it_is_the_paired_t_test():
    found, known = only(table(A, B)), stats.ttest_rel(B, A)
    assert (found.p, found.low, found.high) == approx((known.pvalue, *known.confidence_interval()))
    assert (found.verdict, found.players) == ("differs", 8)


def test_with_two_orders_it_is_the_crossover_test():
    # Hills and Armitage: a two-sample t test of the halved differences between the periods.
    halves = np.subtract(B, A) / 2
    found, known = only(table(A, B, [True] * 5 + [False] * 3)), stats.ttest_ind(halves[:5], -halves[5:])
    assert (found.p, found.low, found.high) == approx((known.pvalue, *known.confidence_interval()))


def test_separate_groups_get_welchs_test():
    groups = [
        Observation(f"{v}{n}", v, None, {"time": t}) for v, own in (("a", A), ("b", B[:7])) for n, t in enumerate(own)
    ]
    found, known = only(groups), stats.ttest_ind(B[:7], A, equal_var=False)
    assert (found.p, found.low, found.high) == approx((known.pvalue, *known.confidence_interval()))


def test_more_runs_by_the_same_players_add_no_confidence():
    once, often = only(table(A, B)), only(table(A, B) * 20)
    assert (often.players, often.low, often.high) == approx((once.players, once.low, once.high))


def test_five_players_are_too_few_however_often_they_drive():
    found = only(table(A[:5], [100 + time for time in B[:5]]) * 20)
    assert (found.verdict, found.players, found.difference) == ("too few to tell", 5, None)


def test_one_order_for_all_cannot_tell_a_variant_from_practice():
    assert only(table(A, B, [True] * 8)).verdict == "too few to tell"


def test_intervals_widen_with_the_number_of_comparisons():
    runs = [run._replace(values=dict.fromkeys("wxyz", run.values["time"])) for run in table(A, B)]
    found = compare(runs, "ab", "wxyz")[0]
    assert (found.low, found.high) == approx(stats.ttest_rel(B, A).confidence_interval(1 - 0.05 / 4))


def test_with_no_spread_it_falls_back_on_the_sign_test():
    assert only(table([3] * 6, [4] * 6, [True, False] * 3)).p == stats.binomtest(6, 6).pvalue
    assert only(table([3] * 6, [3] * 6)).verdict == "no clear difference"
    practice_only = table([3, 4] * 3, [4, 3] * 3, [True, False] * 3)
    assert (only(practice_only).difference, only(practice_only).p) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_of_1000_tables_with_no_true_difference_about_one_in_twenty_gives_a_claim(kind):
    # 1,000 draws at 5% have a standard deviation of 0.7%. Sharing the risk out errs on the safe side.
    assert 0.025 <= claim_rate(KINDS[kind], tables=1000) <= 0.066


def test_a_true_difference_is_found():
    assert claim_rate(KINDS["two variants, five measures"], tables=50, effect=2) > 0.9


@pytest.mark.parametrize("count", range(2, 7))
def test_orders_balance_position_and_what_came_before(count):
    orders = balanced_orders(count)
    assert all(sorted(order) == list(range(count)) for order in orders)
    placed = Counter(pair for order in orders for pair in enumerate(order))
    following = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(placed), len(set(placed.values()))) == (count**2, 1)
    assert (len(following), len(set(following.values()))) == (count * (count - 1), 1)

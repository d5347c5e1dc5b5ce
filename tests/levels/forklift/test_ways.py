"""Which paths keep to the way to a gate. The paths are drawn, not driven."""

from itertools import pairwise

import pytest

from cabtime_levels.catalogue import load_level
from cabtime_levels.forklift.ways import Ways
from cabtime_levels.kinds import deal
from tests.support.rigs import open_yard


def keeps_to(level, index, *path):
    lines = Ways(level).lines(index)
    return all(any(line.crossing(*leg) == 1 for leg in pairwise(path)) for line in lines)


def gate(x, y=0, **more):
    return {"kind": "gate", "text": "Gate", "at_m": [x, y], "width_m": 3, **more}


def wall(x, y, length):
    return {"kind": "wall", "at_m": [x, y], "size_m": [length, 0.25, 1]}


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ([(-4, -3), (-4, 2), (2, 2), (2, -3)], True),
        ([(-5, -2), (-5, -1), (-3, 1), (1, 1), (3, -1), (3, -2)], True),
        ([(-3, -4), (-5, 3), (3, 3), (1, -4)], True),
        ([(-9, -7), (9, -7), (9, -3), (5, -3)], False),
        ([(-4, -3), (-4, 2), (-4, -3), (-9, -3), (-9, 7), (9, 7), (9, -3), (2, -3), (2, 0), (2, -3)], False),
    ],
    ids=["the middle", "the inside", "the outside", "round it", "halfway in at each end"],
)
def test_a_chicane_is_kept_to_by_any_line_between_its_barriers(path, kept):
    assert keeps_to(load_level("chicane"), 1, (-10, -3), *path, (7, -3)) == kept


@pytest.mark.parametrize("seed", [0, 1, 5])
def test_each_pass_of_the_tests_chicane_is_bound_to_it(seed):
    level = deal(load_level("forklift-exam"), seed)
    for index, goal in enumerate(level.goals):
        if goal.kind == "gate":
            lines = Ways(level).lines(index)
            assert len(lines) > 3 and {line.backward for line in lines if goal.reverse} <= {True}


@pytest.mark.parametrize(("ys", "kept"), [((1, -1, 1), True), ((9, -9, 9), True), ((1, 1, 1), False)])
def test_a_slalom_is_woven_however_wide(ys, kept):
    cones = [{"kind": "cone", "at_m": [x, 0]} for x in (10, 16, 22)]
    level = open_yard([gate(32, via_m=[[4, 0], [10, 1.8], [16, -1.8], [22, 1.8], [28, 0]])], props=cones)
    assert keeps_to(level, 0, (0, 0), (4, 0), *zip((10, 16, 22), ys, strict=True), (28, 0), (33, 0)) == kept


@pytest.mark.parametrize(("walls", "kept"), [([wall(15, 2, 12), wall(15, -2, 12)], False), ([wall(15, 2, 12)], True)])
def test_without_via_points_only_a_lane_binds(walls, kept):
    level = open_yard([gate(5), gate(25)], props=walls)
    assert keeps_to(level, 1, (5, 0), (25, 0))
    assert keeps_to(level, 1, (5, 0), (7, 5), (23, 5), (24, 0), (26, 0)) == kept


@pytest.mark.parametrize("props", [[], [{"kind": "container", "at_m": [15, 0]}], [wall(15, 0.5, 3), wall(15, -0.5, 3)]])
def test_via_points_over_open_ground_or_where_no_truck_could_go_bind_nobody(props):
    assert Ways(open_yard([gate(25, via_m=[[5, 0], [20, 0]])], props=props)).lines(0) == []

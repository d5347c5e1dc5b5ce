"""The planned paths, against plain geometry."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cabtime_levels.forklift.driving.paths import FORWARD, HEADING, WAY, Stance, joins
from cabtime_levels.forklift.driving.room import RoomMap, outline
from cabtime_levels.forklift.driving.routes import Router, Waypoint
from tests.support.rigs import open_yard

stances = st.builds(Stance, st.floats(-10, 10), st.floats(-10, 10), st.floats(-4, 4))


@settings(max_examples=25, deadline=None)
@given(stances, stances)
def test_every_join_arrives_by_bends_of_the_given_radius(start, end):
    for pieces in joins(start, end, [1.5], FORWARD):
        here = start
        for length, turn in pieces:
            assert not turn or abs(length) == pytest.approx(1.5 * abs(turn))
            here = here.after(length, turn)
        assert end.offset(here) == pytest.approx((0, 0, 0), abs=1e-6)


def route(end, **world):
    level = open_yard(size_m=[30, 20], **world)
    room = RoomMap(level.world, [], level.machine.mast.height_m, [(0, 0), end[:2]])
    router = Router(level.machine, room, outline(level.machine))
    traces = router.route(Waypoint(Stance(0, 0, 0), FORWARD), [Waypoint(Stance(*end), FORWARD)])
    return traces and traces[0]


@pytest.mark.parametrize(("gap", "passes"), [(1.4, True), (1.1, False)])
def test_a_truck_1140_mm_wide_takes_only_a_gap_that_it_fits(gap, passes):
    walls = [{"kind": "wall", "at_m": [5, side * (6 + gap / 2)], "size_m": [0.3, 12, 2]} for side in (-1, 1)]
    assert (route((10, 0, 0), props=walls) is not None) == passes


def test_it_climbs_a_platform_by_its_ramp_and_not_by_its_edge():
    platform = {"kind": "platform", "at_m": [9, 4], "size_m": [8, 10], "height_m": 0.5}
    ramp = {"kind": "ramp", "at_m": [2.5, 7], "size_m": [5, 3.5], "height_m": [0, 0.5]}
    assert route((10, 1.5, -math.pi / 2), slabs=[platform]) is None
    rows = route((10, 1.5, -math.pi / 2), slabs=[platform, ramp])
    _, y, heading = rows[np.argmax(rows[:, 0] > 5), : HEADING + 1]
    assert abs(y - 7) < 1.2 and math.cos(heading) > 0.8
    assert rows[-1, WAY] == FORWARD

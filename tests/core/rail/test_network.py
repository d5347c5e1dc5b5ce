import math

import pytest

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.rail.limits import Limits
from cabtime_core.rail.railway import Railway

LIBRARY = Library(cabtime_assets.SHELVES)

LOOP = {"name": "loop", "from_m": 1000, "to_m": 1600, "left_m": -4.5}
SIDING = {"name": "siding", "from_m": 700, "to_m": 1300, "left_m": -9}
ENTRY = {"name": "entry", "at_m": 1000, "branch": "loop"}
EXIT = {"name": "exit", "at_m": 1600, "branch": "loop"}
HAND = {"name": "hand", "at_m": 1300, "road": "loop", "branch": "siding", "hand": True}
SERVICE = {"name": "local", "train": "metro", "from_m": 500, "to_m": 2500}


def railway(**keys):
    track = {"format": 1, "segments": [{"kind": "straight", "length_m": 3000}]}
    table = {"track": track, "roads": [LOOP, SIDING], "switches": [ENTRY, EXIT, HAND], "rule_book": "harbour"}
    return LIBRARY.check(Railway, table | keys, "test")


def test_a_branch_eases_out_of_the_road_that_it_leaves():
    network = railway().network()
    assert network.left(1, [990, 1000, 1025, 1050, 1550, 1575, 1600]) == pytest.approx(
        [0, 0, -2.25, -4.5, -4.5, -2.25, 0]
    )
    assert network.left(2, [700, 1250, 1275, 1300]) == pytest.approx([-9, -9, -6.75, -4.5])
    assert [network.buffer_stops(road) for road in range(3)] == [[(0, -1), (3000, 1)], [], [(700, -1)]]


def test_a_crossover_joins_two_through_roads():
    second = {"name": "down", "from_m": 0, "to_m": 3000, "left_m": -4}
    cross = {"name": "cross", "from_m": 1000, "to_m": 1080, "left_m": -2}
    ends = [
        {"name": "a", "at_m": 1000, "branch": "cross", "length_m": 80},
        {"name": "b", "at_m": 1080, "road": "down", "branch": "cross", "length_m": 80},
    ]
    network = railway(roads=[second, cross], switches=ends, route=["main", "cross", "down"]).network()
    assert network.left(2, [1000, 1040, 1080]) == pytest.approx([0, -2, -4])


@pytest.mark.parametrize(
    ("at", "way", "lies", "roads", "end"),
    [
        (500, 1, [False, False, False], [0, 0, 0], 3000),
        (500, 1, [True, True, False], [0, 1, 1, 0], 3000),
        (2000, -1, [False, True, True], [0, 1, 2], 700),
        (2000, -1, [False, True, False], [0, 1, 1, 0], 0),
    ],
)
def test_a_path_goes_as_the_switches_lie(at, way, lies, roads, end):
    legs = railway().network().path(0, at, way, lies)
    assert ([leg.road for leg in legs], legs[-1].end) == (roads, end)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"switches": [ENTRY | {"branch": "lop"}]}, "switches[1].branch: there is no road to lead to 'lop'. Did you"),
        ({"switches": [ENTRY, EXIT | {"at_m": 1700}]}, "switches[2].at_m: leads nowhere: 'loop' neither starts"),
        ({"switches": [ENTRY | {"road": "siding", "length_m": 300}, HAND | {"at_m": 700}]}, "switches[2].road"),
        ({"route": ["main", "siding"]}, "route[2]: the route has a gap: no switch ahead leads from 'main' to 'siding'"),
        ({"route": ["main", "loop"], "start_m": 1200}, "route[2]: the route has a gap"),
        ({"route": ["loop"]}, "route[1]: 'loop' does not reach 80 m"),
        ({"switches": [ENTRY], "services": [SERVICE | {"route": ["main", "loop"]}]}, "ends at a buffer stop at 1600 m"),
        ({"services": [SERVICE | {"train": "metor"}]}, "services[1].train: there is no machine 'metor'"),
        ({"services": [SERVICE | {"calls": [{"at_m": 400}]}]}, "services[1].calls[1].at_m: is not on the train's way"),
        ({"roads": [LOOP, SIDING | {"left_m": -6}]}, "roads[2].left_m: runs into 'loop'"),
        ({"signals": [{"name": "a", "at_m": 500, "road": "loop"}]}, "signals[1].road: 'loop' does not reach 500 m"),
        ({"signals": [{"name": "a", "at_m": 500}], "rule_book": None}, "signals: signals need a rule book"),
        ({"rule_book": "harbor"}, "rule_book: there is no rule book 'harbor'"),
    ],
)
def test_a_broken_network_is_refused_with_the_place(keys, said):
    with pytest.raises(InputError) as refusal:
        railway(**keys)
    assert said in str(refusal.value)


def test_the_lowest_limit_under_the_train_holds_and_each_fall_has_a_warning():
    permanent = [{"from_m": 100, "limit_kmh": 100}, {"from_m": 1700, "limit_kmh": 30}]
    limits = Limits(railway(speed_limits=permanent, temporary_limits=[{"from_m": 900, "to_m": 1100, "limit_kmh": 40}]))
    fronts = 90, 899, 900, 1149, 1150, 1700
    assert [limits.lowest(front - 50, front) for front in fronts] == [math.inf, 100, 40, 40, 100, 30]
    assert limits.posts() == [
        (100, "permanent", 100),
        (300, "warning", 40),
        (900, "temporary", 40),
        (1100, "permanent", 100),
        (1100, "warning", 30),
        (1700, "permanent", 30),
    ]


def test_limits_count_on_round_a_loop():
    steps = [{"from_m": 0, "limit_kmh": 80}, {"from_m": 500, "limit_kmh": 40}, {"from_m": 900, "limit_kmh": 60}]
    loop = LIBRARY.check(Railway, {"track": "test-loop", "speed_limits": steps}, "test")
    limits, lap = Limits(loop), loop.track.length_m
    assert [limits.lowest(front - 50, front) for front in (lap + 20, lap + 60, 3 * lap + 520)] == [60, 80, 40]
    assert limits.between(lap - 10, lap + 600) == [(lap, 80), (lap + 500, 40)]

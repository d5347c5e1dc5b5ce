"""A duty's cues, and what a rail level refuses."""

import pytest

from cabtime_core.errors import InputError
from cabtime_levels.kinds import deal
from tests.support.railways import LOOP, Cab, book, signals, small_level

LEAK = {"kind": "fault", "name": "pipe_leak"}
VAN = {"name": "van", "train": "box-wagon", "front_m": 990}


def test_the_seed_draws_each_list_within_its_bounds():
    cue = LEAK | {"name": ["pipe_leak", "none"], "at_m": [1200, 1300], "vehicle": [2, 4], "until": {"at_s": [5, 6]}}
    level = small_level(cues=[cue, {"kind": "weather", "name": "rain", "chance": 0.25}])
    dealt = [deal(level, seed).cues for seed in range(200)]
    assert {cues[0].name for cues in dealt} == {("pipe_leak",), ("none",)}
    assert {cues[0].vehicle for cues in dealt} == {(2,), (3,), (4,)}
    assert all(1200 <= cues[0].at_m[0] <= 1300 and 5 <= cues[0].until.at_s[0] <= 6 for cues in dealt)
    assert len({cues[0].at_m for cues in dealt}) > 150
    assert 35 < sum(len(cues) == 2 for cues in dealt) < 65


@pytest.mark.parametrize(("optional", "counts"), [(False, {1, 2}), (True, {0, 1, 2})])
def test_a_required_stop_short_is_always_dealt_an_obstruction(optional, counts):
    level = small_level(
        goals=[{"kind": "stop_short", "optional": optional}],
        cues=[{"kind": "obstruction", "name": name, "chance": 0.4} for name in ("tree", "car")],
        obstructions=[{"name": "tree", "at_m": 2000}, {"name": "car", "at_m": 3000}],
    )
    dealt = [deal(level, seed) for seed in range(40)]
    assert {len(each.cues) for each in dealt} == counts
    assert all(deal(each, 1) == each for each in dealt)


@pytest.mark.slow
def test_cues_come_by_place_time_and_goal_and_end_when_told():
    cues = [
        LEAK | {"at_m": 1050, "vehicle": 2, "until": {"delay_s": 2}},
        {"kind": "signal", "name": "a", "order": "held", "at_s": 1, "until": {"before_m": 100}},
        {"kind": "rail", "name": "snow", "after_goal": 1, "delay_s": 3},
    ]
    goals = [{"kind": "reach", "distance_m": at} for at in (1080, 2000)]
    with Cab(goals=goals, cues=cues, speed=36, hold_speed=True, rule_book=book(), signals=signals(1200)) as cab:
        cab.hold(12)

    def lasted(control):
        times = [sample.time_s for sample in cab.samples if sample[control]]
        return pytest.approx((times[0], times[-1]), abs=0.1)

    assert [lasted(name) for name in ("fault_pipe_leak", "world_signal_a", "world_rail")] == [(5, 7), (1, 10), (11, 12)]
    assert cab.sample["world_fault_vehicle"] == 2


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"cues": [LEAK | {"name": "leak"}]}, "cues[1].name: there is no fault 'leak'. Did you mean 'pipe_leak'?"),
        ({"cues": [LEAK | {"vehicle": 5}]}, "cues[1].vehicle: there are only 4 vehicles"),
        ({"cues": [LEAK | {"at_m": [900, 100]}]}, "cues[1].at_m: the range runs backwards"),
        ({"cues": [LEAK | {"at_m": 9000}]}, "cues[1].at_m: is beyond the end of the track"),
        ({"cues": [LEAK | {"until": {"after_goal": 1}}]}, "cues[1].until.after_goal: there are only 0 goals"),
        ({"cues": [LEAK | {"before_m": 10}]}, "cues[1].before_m: a fault has no place"),
        ({"cues": [{"kind": "signal", "name": "a", "order": "held"}]}, "cues[1].name: there is no signal 'a'"),
        ({"cues": [{"kind": "rail", "name": "leafs"}]}, "Did you mean 'leaves'?"),
        ({"goals": [{"kind": "couple", "cut": "van"}]}, "goals[1].cut: there is no cut 'van'"),
        ({"goals": [{"kind": "set_switch", "switch": "in", "diverging": True}]} | LOOP, "there is no hand switch 'in'"),
        ({"goals": [{"kind": "call"}]}, "goals[1]: there is no signaller without a rule book"),
        ({"cuts": [VAN]}, "world.cuts[1]: stands where the train does"),
        ({"machine": "metro"} | LOOP, "machine: a 3D vehicle cannot run over switches"),
        ({"start_m": 50}, "world.start_m: the train's tail would stand before"),
    ],
)
def test_a_level_that_cannot_be_driven_is_refused_with_the_place(keys, said):
    with pytest.raises(InputError) as refusal:
        small_level(**keys)
    assert said in str(refusal.value)

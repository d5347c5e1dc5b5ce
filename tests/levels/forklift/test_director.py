import pytest

from cabtime_core.errors import InputError
from cabtime_levels.catalogue import load_level
from cabtime_levels.forklift.director import deal
from tests.support.rigs import Rig, open_yard

SEEDS = range(20)


@pytest.mark.parametrize("name", ["inspection", "pedestrians", "shift"])
def test_a_seed_deals_one_level_and_dealing_again_changes_nothing(name):
    level = load_level(name)
    assert deal(level, 1) == deal(level, 1) == deal(deal(level, 1), 2) != deal(level, 2)


def test_every_defect_comes_up_and_only_those_that_can_be_found():
    level = load_level("inspection")
    hands = [[fault.name for fault in deal(level, seed).faults] for seed in SEEDS]
    assert {len(set(hand)) for hand in hands} == {3, 4}
    assert {name for hand in hands for name in hand} == set(level.possible_defects)


def test_orders_share_no_load_and_no_bay_and_surprises_come_and_go():
    level = load_level("shift")
    dealt = [deal(level, seed) for seed in SEEDS]
    for each in dealt:
        fetches, places = each.goals[::2], each.goals[1::2]
        assert [goal.load for goal in fetches] == [goal.load for goal in places]
        assert len({goal.load for goal in places}) == len({goal.at_m for goal in places}) == 3
    assert {each.rain_at_s for each in dealt} == {None, 70}
    assert {len(each.world.pedestrians) for each in dealt} == {0, 1}


def test_rain_comes_on_time():
    with Rig(open_yard(settings=["level.rain_at_s=0.1"])) as rig:
        assert [rig.hold(0.08)[-1]["world_weather"] for _ in range(2)] == [0, 3]


@pytest.mark.parametrize(
    ("name", "setting", "message"),
    [
        ("inspection", "chance.defects=[3,13]", "no more than the 12"),
        ("inspection", "world.walk_round=false", "goals[1].item: is checked on foot"),
        ("shift", "chance.orders.count=5", "more than there are loads or bays"),
        ("shift", "chance.orders.loads.1=brick", "Did you mean 'bricks'?"),
        ("shift", "chance.orders.bays.1.size_m=[1,1]", "too small for the load"),
        ("pedestrians", "chance.surprises.1.pedestrians.1.name=picker", "two pedestrians are called 'picker'"),
        ("pedestrians", "world.pedestrians.1.path_m=[[1,1],[1,1]]", "path_m[2]: is the same as the point before"),
    ],
)
def test_what_some_seed_could_not_deal_is_refused_at_once(name, setting, message):
    with pytest.raises(InputError) as refusal:
        load_level(name, settings=[f"level.{setting}"])
    assert message in str(refusal.value)

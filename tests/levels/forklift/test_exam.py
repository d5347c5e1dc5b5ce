"""The test's course is sized from the truck that takes it, and dealt by the seed."""

import math

import pytest

from cabtime_levels.catalogue import load_level
from cabtime_levels.forklift.layout import flaws
from cabtime_levels.kinds import deal

TRUCKS = ["study-20", "three-wheel-20", "four-wheel-20", "diesel-30"]


@pytest.mark.parametrize("machine", TRUCKS)
def test_the_aisle_is_the_data_sheets_stacking_aisle_and_the_margin(machine):
    """VDI 2198: the tail's radius, the swing of the load's corner, and 200 mm."""
    level = load_level("forklift-exam", machine)
    truck, dealt = level.machine, deal(level, 1)
    pivot = truck.chassis.wheelbase_m / math.tan(math.radians(truck.steering.lock_deg))
    tail = max(math.hypot(x, y + pivot) for x, y in truck.chassis.tail)
    stacking_aisle = tail + math.hypot(truck.forks.heel_m[0] + 1.2, 0.6) + 0.2
    drums = dealt.world.load("drums")
    behind = min(drums.pose.to_local((*each.at_m, 0))[0] for each in dealt.world.props if each.kind == "barrier")
    assert -behind - 0.6 - 0.3 == pytest.approx(stacking_aisle + 0.15, abs=0.08)
    assert dealt.world.racking[0].beams_m[-1] == pytest.approx(min(3.3, truck.mast.lift_m - 0.2))


@pytest.mark.slow
@pytest.mark.parametrize("machine", TRUCKS)
def test_nothing_overlaps_and_all_can_be_reached(machine):
    assert flaws(deal(load_level("forklift-exam", machine), len(machine))) == []


def test_each_seed_deals_its_own_course_with_the_same_tasks():
    level = load_level("forklift-exam")
    courses = [deal(level, seed) for seed in range(8)]
    assert deal(level, 3) == courses[3] == deal(courses[3], 4)
    assert len({course.goals for course in courses}) > 5
    assert len({tuple(goal.text for goal in course.goals) for course in courses}) == 1


def test_forty_points_pass_and_a_fourth_five_point_fault_does_not():
    rubric = load_level("forklift-exam").rubric
    assert rubric.pass_mark == 40
    assert {mark.points for mark in rubric.rules.values() if not mark.fails} == {1, 3, 5}
    for mark in rubric.rules.values():
        assert mark.fails or not mark.disqualifies(2)
        assert mark.points != 5 or mark.disqualifies(4)

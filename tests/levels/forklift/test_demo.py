"""The demo in levels and trucks that it has never seen."""

import pytest

from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from tests.support.rigs import Rig, bricks, open_yard

PICK_UP = {"kind": "pick_up", "text": "Pick up", "load": "bricks"}
PLACE = {"kind": "place", "text": "Place", "load": "bricks", "size_m": [1.5, 1.5]}
HIGH_RACK = {"name": "row", "at_m": [2.44, 0], "heading_deg": 90, "bays": 1, "beams_m": [4.5]}


def demonstrated(goals, settings=(), **world):
    """Under the lessons' rules, with the reasons for which it gave up."""
    level = open_yard(goals, settings, rubric=load_level("stacking").rubric.model_dump(mode="json"), **world)
    with Rig(level) as rig:
        rig.driver, reasons = built_in_driver("demo", level), []
        rig.listeners.append(lambda entry: reasons.extend(remark.text for remark in entry.remarks))
        rig.hold(120)
    return rig, reasons


@pytest.mark.slow
def test_in_a_diesel_it_fastens_its_belt_and_stacks_one_load_on_another():
    loads = [bricks([4, 0], 800), bricks([8, 3], 800) | {"name": "base", "heading_deg": 90}]
    goals = [PICK_UP, PLACE | {"at_m": [8, 3], "heading_deg": 90, "elevation_m": 0.85}]
    rig, _ = demonstrated(goals, ["level.machine=diesel-30"], loads=loads, belt_fastened=False)
    assert (rig.referee.outcome, rig.rules) == ("passed", ["pick_up", "place"])
    assert rig.sample.pose("load_bricks").position == pytest.approx((8, 3, 0.85), abs=0.08)


@pytest.mark.slow
def test_it_finds_its_own_way_out_of_a_dead_end_and_to_a_pallets_open_end():
    walls = [
        {"kind": "wall", "at_m": [3, 0], "size_m": [8, 0.25, 2], "heading_deg": 90},
        *({"kind": "wall", "at_m": [0.5, y], "size_m": [5, 0.25, 2]} for y in (-4, 4)),
    ]
    rig, _ = demonstrated([PICK_UP], loads=[bricks([4, 0], 800)], props=walls)
    assert (rig.referee.outcome, rig.rules) == ("passed", ["pick_up"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "reason"),
    [
        ({"loads": [bricks([9, 0])], "props": [{"kind": "bollard", "at_m": [x, 0]} for x in (7, 11)]}, "no way"),
        ({"loads": [bricks([2.44, 0]) | {"elevation_m": 4.5}], "racking": [HIGH_RACK]}, "does not reach"),
    ],
)
def test_it_gives_up_with_a_word_and_leaves_the_truck_secured(world, reason):
    rig, (said,) = demonstrated([PICK_UP], **world)
    assert reason in said
    assert rig.referee.over and rig.sample.time_s < 40
    assert (rig.sample["parking_brake"], rig.sample["direction"]) == (1, 0)

import pytest

from cabtime_core.outline import Outline
from cabtime_levels.catalogue import built_in_levels
from cabtime_levels.forklift.director import deal
from cabtime_levels.forklift.layout import flaws
from tests.support.rigs import open_yard

FINISH = {"kind": "finish", "text": "Park", "at_m": [8, 0], "size_m": [3, 3]}
FETCH = {"kind": "pick_up", "text": "Fetch", "load": "box"}
RACKING = [{"name": "row", "at_m": [8, 0], "heading_deg": 90, "bays": 1, "beams_m": [1.4, 4.2]}]
DOCK = {"kind": "platform", "at_m": [8, 0], "size_m": [4, 4], "height_m": 1}


def box(x=8, y=0, name="box", **keys):
    return {"name": name, "mass_kg": 500, "at_m": [x, y], **keys}


def place(**keys):
    return {"kind": "place", "text": "Place", "load": "box", "at_m": [8, 0], **keys}


def wall(door):
    """Across the yard, at x = 4."""
    return [{"kind": "wall", "at_m": [4, y * (3 + door / 2)], "heading_deg": 90} for y in (-1, 1)]


def hall(door_height):
    return [{"kind": "warehouse", "at_m": [8, 0], "size_m": [6, 8, 5], "door_height_m": door_height}]


CASES = {
    "a gap narrower than the truck": ([FINISH], {"props": wall(1.0)}, "cannot get to [8, 0]"),
    "a gap just wider": ([FINISH], {"props": wall(1.2)}, None),
    "a door lower than the mast": ([FINISH], {"props": hall(2.6)}, "cannot get to [8, 0]"),
    "a door just higher": ([FINISH], {"props": hall(2.7)}, None),
    "a dock": ([FINISH], {"slabs": [DOCK]}, "cannot get to [8, 0]"),
    "a dock with a ramp": (
        [FINISH],
        {"slabs": [DOCK, DOCK | {"kind": "ramp", "at_m": [4, 0], "height_m": [0, 1]}]},
        None,
    ),
    "a route through a wall": ([FINISH | {"at_m": [0, 4], "via_m": [[7, 0]]}], {"props": wall(0)}, "get to [7, 0]"),
    "a pallet walled in": ([FETCH], {"props": wall(0), "loads": [box()]}, "either end of the pallet"),
    "two loads": ([], {"loads": [box(), box(9, name="other")]}, "overlaps the load 'box' by 0.20 m"),
    "two loads that touch": ([], {"loads": [box(), box(9.2, name="other")]}, None),
    "a load on a load": ([], {"loads": [box(), box(name="other", elevation_m=0.9)]}, None),
    "a load in a frame": ([], {"racking": RACKING, "loads": [box(y=1)]}, "a frame of the racking 'row'"),
    "a load in the air": ([], {"racking": RACKING, "loads": [box(elevation_m=1.6)]}, "Set elevation_m to 1.4"),
    "a load in a dock": ([], {"slabs": [DOCK], "loads": [box()]}, "inside raised ground. Set elevation_m to 1"),
    "a beam out of reach": ([place(elevation_m=4.2)], {"racking": RACKING, "loads": [box(-5)]}, "the forks rise 4 m"),
    "a beam in reach": ([place(elevation_m=1.4)], {"racking": RACKING, "loads": [box(-5)]}, None),
    "a bay that is taken": ([place()], {"loads": [box(-5), box(name="other")]}, "overlaps the load 'other'"),
    "a start in a cone": ([FINISH], {"props": [{"kind": "cone", "at_m": [-1, 0]}]}, "starts in the cone at [-1, 0]"),
    "a light load to refuse": ([FETCH | {"kind": "refuse"}], {"loads": [box()]}, "the data plate allows 1780 kg"),
    "a walk through a wall": (
        [],
        {"props": wall(0), "pedestrians": [{"name": "picker", "path_m": [[2, 2], [6, 2]]}]},
        "'picker' walks through the wall",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_flaw_is_found_once_and_its_near_miss_is_not(case):
    goals, world, message = CASES[case]
    found = [f"{flaw.cause}. {flaw.remedy}" for flaw in flaws(open_yard(goals, size_m=[24, 11], **world))]
    assert len(found) == bool(message) and all(message in each for each in found), found


def test_a_corner_that_pokes_into_a_side_overlaps_by_its_depth():
    square, diamond = Outline(0, 0, 0, 2, 2), Outline(2.3, 0, 0.785398, 2, 2)
    assert square.overlap(diamond) == diamond.overlap(square) == pytest.approx(1 + 2**0.5 - 2.3)
    assert square.overlap(diamond._replace(x=2, y=2)) < 0
    assert square.distance(4, 5) == 5


@pytest.mark.slow
def test_the_built_in_levels_have_none_as_written_or_as_dealt():
    for level in (level for level in built_in_levels() if level.kind == "forklift"):
        for each in (level, *(deal(level, seed) for seed in range(3) if level.chance or level.course)):
            assert flaws(each) == [], level.id

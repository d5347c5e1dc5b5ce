import math

import numpy as np
import pytest

from cabtime_core.faults import VISIBLE_DEFECTS
from cabtime_game.scene.forklift.grounds import board_rows
from cabtime_levels.catalogue import load_level
from cabtime_levels.forklift.tasks.inspection import CHECKLIST, sight, spots
from tests.support.rigs import Rig, open_yard

pytestmark = pytest.mark.slow

PLACE = {"kind": "place", "text": "Stack", "load": "box", "at_m": [9, 0], "elevation_m": 2.8}
WORLD = {"size_m": [40, 20], "loads": [{"name": "box", "mass_kg": 500, "at_m": [4, 3]}]}


def test_each_defect_shows_from_where_its_item_counts_as_seen(build, picture):
    with Rig(open_yard(settings=["level.machine=three-wheel-20"], walk_round=True, size_m=[20, 20])) as rig:
        scene, seen = build(rig.level), set()
        lap = rig.hold(16, seated=0, throttle=1) + rig.hold(1, lift=-1, throttle=0) + rig.hold(16, throttle=1)
    for item, spot in spots(rig.level.machine).items():
        if (defect := CHECKLIST[item].defect) in VISIBLE_DEFECTS:
            sample, views = next(sample for sample in lap if sight(spot, sample).is_clear), []
            for present in (1, 0):
                sample.values[sample.declaration.columns[f"fault_{defect}"]] = present
                scene.show(sample, rig.referee.progress)
                scene.look("cab", 0, 0)
                views.append(picture())
            # The picture is a sixteenth of the usual window.
            assert (np.abs(views[0] - views[1]).max(axis=2) > 30).sum() >= 10, defect
            seen.add(defect)
    assert seen == VISIBLE_DEFECTS.keys()


@pytest.mark.parametrize("exam", [False, True])
def test_an_exam_marks_the_slot_at_its_height_but_has_no_arrows_and_a_solid_mast(build, exam):
    with Rig(open_yard([PLACE], settings=[f"level.exam={str(exam).lower()}"], **WORLD)) as rig:
        scene = build(rig.level)
    scene.show(rig.sample, rig.referee.progress)
    scene.look("cab", 0, 0)
    assert tuple(scene.root.find("**/beacon").get_pos()) == pytest.approx((9, 0, 2.8))
    assert scene.root.find("**/arrows").is_empty() == exam
    assert scene.root.find("mast/mesh").is_hidden() != exam


def test_a_pedestrian_is_drawn_at_the_recorded_pose_in_mid_stride(build):
    with Rig(open_yard(pedestrians=[{"name": "picker", "path_m": [[5, 2], [5, 6]]}], size_m=[20, 20])) as rig:
        scene, sample = build(rig.level), rig.hold(0.3)[-1]
    scene.show(sample, rig.referee.progress)
    figure = scene.root.find("pedestrian_picker")
    assert (*figure.get_pos(), math.radians(figure.get_h())) == pytest.approx((5, 2.39, 0, math.pi / 2), abs=1e-3)
    left, right = (leg.get_r() for leg in figure.find_all_matches("walker_leg"))
    assert left == pytest.approx(-right) and abs(left) > 20


def test_the_board_keeps_the_weightiest_of_a_long_rubric():
    rubric = load_level("forklift-exam").rubric
    *rows, (rest, _) = board_rows(rubric)
    marked = sum(bool(mark.points or mark.fails) for mark in rubric.rules.values())
    assert [value for _, value in rows] == ["Fail"] * 6 and f"{marked - 6} " in rest


def test_the_yards_board_has_its_points_first():
    assert [value for _, value in board_rows(load_level("yard").rubric)[:4]] == ["+8", "+5", "+3", "−1"]

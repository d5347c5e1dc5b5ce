"""What can be judged from a forklift's seat."""

import math

import pytest
from panda3d.core import Point2, Point3
from pytest import approx

from cabtime_game.gaze import DOWN_AT_THE_FORKS, OVER_THE_SHOULDER, UP_THE_MAST
from cabtime_game.scene.forklift.mast_marks import FOOT_M, GAUGE_RANGE_DEG, MARK_M
from cabtime_game.scene.signs import DIAL_SWEEP_DEG
from cabtime_levels.forklift.aiming import in_the_pocket
from tests.support.rigs import Rig, open_yard

pytestmark = pytest.mark.slow

BEAMS = 1.3, 2.7
RACKING = [{"name": "row", "at_m": [6, 0], "heading_deg": 90, "beams_m": BEAMS}]


def is_in_the_picture(base, node, point=(0, 0, 0)):
    return base.camLens.project(base.cam.get_relative_point(node, Point3(*point)), Point2())


@pytest.mark.parametrize("machine", ["study-20", "three-wheel-20", "diesel-30"])
def test_an_arrow_meets_its_line_in_sight_as_the_forks_meet_a_pallet_on_that_beam(base, build, machine):
    with Rig(open_yard(settings=[f"level.machine={machine}"], size_m=[20, 20], racking=RACKING)) as rig:
        scene = build(rig.level)
        for beam in BEAMS:
            height = beam + in_the_pocket(rig.level.machine)
            while rig.sample["fork_height_m"] < height:
                rig.hold(0.01, lift=1)
            scene.show(rig.sample, rig.referee.progress)
            arrow, mark = (scene.root.find(f"**/{name} {beam:g} m") for name in ("arrow", "mark"))
            line = mark.get_tight_bounds(mark)[0].z + FOOT_M
            assert arrow.get_z(mark) - line == approx(rig.sample["fork_height_m"] - height, abs=0.015)
            for pitch in (0, UP_THE_MAST * (beam > 2)):
                scene.look("cab", 0, pitch)
                assert is_in_the_picture(base, arrow) and is_in_the_picture(base, arrow, (0, 0, MARK_M[1] / 2))
        rig.hold(1, lift=0, tilt=-0.5)
    scene.show(rig.sample, rig.referee.progress)
    read = -scene.root.find("**/dial tilt/needle").get_p() / DIAL_SWEEP_DEG * 2 * GAUGE_RANGE_DEG
    assert read < -0.5 and read == approx(math.degrees(rig.sample["tilt_rad"]), abs=0.4)


def test_the_driver_leans_out_past_the_side_and_twists_to_see_either_rear_corner(base, build):
    with Rig(open_yard(size_m=[20, 20])) as rig:
        scene, body = build(rig.level), rig.level.machine.chassis
    scene.show(rig.sample, rig.referee.progress)
    for side in (1, -1):
        scene.look("cab", 0, 0, lean=side)
        assert side * base.camera.get_y(scene.root) > body.width_m / 2
        corner = -body.wheelbase_m - body.rear_overhang_m, side * body.width_m / 2, body.hood_height_m
        for pitch, way in ((0, 40), (DOWN_AT_THE_FORKS, 5)):
            scene.look("cab", side * OVER_THE_SHOULDER, pitch, lean=-side)
            assert side * base.camera.get_y(scene.root) > 0.2
            assert is_in_the_picture(base, scene.root, corner) and is_in_the_picture(base, scene.root, (-way, 0, 0))

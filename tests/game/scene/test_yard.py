import math

import numpy as np
import pytest
from panda3d.core import Point2, Point3

from cabtime.run import Run
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.yard import USUAL_SIZES, Prop
from cabtime_game.scene.forklift.loads import loaded_pallet
from cabtime_game.scene.forklift.props import prop_mesh
from cabtime_game.scene.forklift.terrain import lying, slab_mesh
from cabtime_levels.catalogue import load_level

BARE = ["level.world.props=[]"]


def show_start(scene, level, **controls):
    with Run(level) as run:
        run.set_controls(controls)
        run.advance(600 if controls else 0)
        scene.show(run.sample, run.referee.progress)
        return run.sample


def test_a_longer_wheelbase_moves_the_drawn_wheels_and_tail(build, drawn):
    for wheelbase in (1.422, 2.1):
        level = load_level("yard", settings=[*BARE, f"chassis.wheelbase_m={wheelbase}"])
        scene = build(level)
        show_start(scene, level)
        chassis = scene.root.find("chassis")
        wheel = drawn(scene.root.find("wheel_rear_left"), chassis)
        assert (wheel[:, 0].min() + wheel[:, 0].max()) / 2 == pytest.approx(-wheelbase, abs=0.01)
        assert np.ptp(wheel[:, 2]) == pytest.approx(2 * level.machine.rear.tyre_radius_m, abs=0.01)
        assert drawn(chassis, chassis)[:, 0].min() == pytest.approx(-wheelbase - 0.207, abs=0.02)


def test_each_drawn_part_reaches_as_far_as_its_solids(build, drawn):
    """To 40 mm: the inner stage runs inside the outer mast's channels, though both have the same solid."""
    changes = "chassis.width_m=1.4", "chassis.guard_height_m=2.4", "mast.height_m=3.1", "forks.blade_m=[1.6,0.12,0.04]"
    level = load_level("yard", settings=[*BARE, *changes])
    scene = build(level)
    for name, solids in level.machine.solids().items():
        part = scene.root.find(name)
        points = drawn(part.find("mesh"), part)
        assert (
            points.min(axis=0) < np.min([np.subtract(c, np.divide(s, 2)) for c, s in solids], axis=0) + 0.04
        ).all(), name
        assert (points.max(axis=0) > np.max([np.add(c, np.divide(s, 2)) for c, s in solids], axis=0) - 0.04).all(), name


@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("kind", sorted(USUAL_SIZES.keys() - {"lamp"}))
def test_a_prop_fills_the_box_that_it_collides_with(kind, fine):
    size = tuple(1.3 * side for side in USUAL_SIZES[kind])
    points = prop_mesh(Prop(kind=kind, at_m=(0, 0), size_m=size), np.random.default_rng(0), fine).points
    assert np.ptp(points, axis=0) == pytest.approx(size, abs=0.08)


@pytest.mark.parametrize("goods", ["bricks", "cartons", "drums", "crate"])
def test_a_pallet_is_open_where_the_forks_go_in(goods):
    points = loaded_pallet(goods, (1.0, 1.6, 1.1)).points
    assert np.ptp(points, axis=0) == pytest.approx((1.0, 1.6, 1.1), abs=0.03)
    across = np.abs(points[points[:, 2] < 0.12, 1])
    assert not ((across > 0.051) & (across < 0.699)).any()


def test_the_driver_sees_both_fork_tips_through_the_mast(build, base, picture):
    level = load_level("yard", settings=BARE)
    scene = build(level)
    show_start(scene, level)
    scene.look("cab", 0, 0)
    pixels, forks = picture(), level.machine.forks
    for side in (-1, 1):
        tip, film = Point3(forks.blade_m[0] - 0.08, side * forks.spacing_m / 2, 0), Point2()
        assert base.camLens.project(base.cam.get_relative_point(scene.root.find("carriage"), tip), film)
        red, green, _ = pixels[int((1 - film.y) / 2 * pixels.shape[0]), int((1 + film.x) / 2 * pixels.shape[1])]
        assert red > 2 * green, "the tips are painted red"


def test_the_hand_wheel_turns_with_the_steering(build):
    level = load_level("yard", settings=BARE)
    scene = build(level)
    sample = show_start(scene, level, steer=0.2)
    assert sample["steer_angle_rad"] > 0.1
    assert scene.root.find("**/hand wheel").get_h() > math.degrees(sample["steer_angle_rad"])


def test_the_chase_camera_stays_inside_the_warehouse(build, base):
    level = load_level("yard", settings=["level.world.start={at_m=[-8,4.5],heading_deg=-30}"])
    scene = build(level)
    show_start(scene, level)
    for yaw in np.linspace(-math.pi, math.pi, 25):
        for pitch in (-1.2, 0, 0.5):
            scene.look("chase", yaw, pitch)
            x, y, z = base.camera.get_pos(scene.root)
            assert abs(y) < 7.7 and 0 < z < 7
            assert abs(x) < 11.7 or abs(y) < 2.5, "only the door lets it out"


def test_arrows_lead_through_the_via_points_to_the_current_goal(build):
    level = load_level("yard", settings=BARE)
    scene = build(level)
    sample = show_start(scene, level)
    scene.show(sample, Progress(8, (True, True) + (False,) * 7, 2))
    data = scene.root.find("**/arrows").node().get_geom(0).get_vertex_data()
    points = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(data.get_num_rows(), -1)[
        :, :2
    ]
    for place in (*level.goals[2].via_m, level.goals[2].at_m):
        assert np.linalg.norm(points - place, axis=1).min() < 1.6
    assert np.linalg.norm(points - level.goals[3].at_m, axis=1).min() > 20


def test_ramps_are_drawn_where_the_tyres_meet_them():
    yard = load_level("proving-ground").world
    ramp = yard.slabs[0]
    top = slab_mesh(ramp).points
    for along in (-0.5, 0.5):
        x, _, _ = ramp.pose.to_world((along * ramp.size_m[0], 0, 0))
        assert top[np.abs(top[:, 0] - x) < 0.02, 2].max() == pytest.approx(ramp.heights[along > 0], abs=0.005)
    arrow = lying(yard, *ramp.at_m, heading=0.7)
    for point in ((1, 0, 0), (0, 1, 0)):
        x, y, z = arrow.to_world(point)
        assert z == pytest.approx(yard.height_at(x, y), abs=1e-5)


def test_loose_goods_follow_their_own_poses_and_a_buckled_frame_drops_its_beams(build, drawn):
    level = load_level("proving-ground")
    scene = build(level)
    sample = show_start(scene, level)
    values, columns = sample.values.copy(), sample.declaration.columns
    values[columns["load_cartons:3.x_m"]] = 5.0
    values[columns["racking_north_1_dent_m"]] = 0.2

    def high_beams_in_first_bay():
        row = scene.root.find("racking north")
        x, _, z = drawn(row, row).T
        return ((np.abs(x + 2.89) < 1.2) & (z > 1)).sum()

    assert high_beams_in_first_bay() > 0
    scene.show(Sample(sample.declaration, 0, values), Progress(0, (False,), 0))
    assert scene.root.find("load_cartons:3").get_x() == 5.0
    assert high_beams_in_first_bay() == 0


@pytest.mark.slow
@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_mirror_shows_what_is_behind_from_the_first_frame(build, picture, quality):
    magenta = []
    for props in ("{kind='container',at_m=[-31,-15],size_m=[1,14,2.6],colour='#ff00ff'}", ""):
        level = load_level("yard", settings=[f"level.world.props=[{props}]"])
        scene = build(level, quality)
        show_start(scene, level)
        scene.look("cab", 0, 0)
        red, green, blue = picture().transpose(2, 0, 1)
        magenta.append(((red > green + 50) & (blue > green + 50)).sum())
    assert magenta[0] > 50 and magenta[1] == 0

import numpy as np
import pytest
from scipy.spatial import cKDTree

from cabtime.run import Run
from cabtime_core.declaration import Declaration
from cabtime_core.progress import Progress
from cabtime_core.rail.line import Line
from cabtime_core.sample import Sample
from cabtime_game.scene.census import census
from cabtime_game.scene.rail.stock import wheelset
from cabtime_game.scene.rail.vehicles import EXACT_WHEEL
from cabtime_levels.catalogue import load_level
from cabtime_sim.rail.declaration import declare
from cabtime_sim.railway.declaration import channels, controls
from tests.support.watched_game import texts


def declared(level):
    own, railway = declare(level.machine, level.world), level.world
    vehicles = len(level.machine.lineup)
    return Declaration((*own.controls, *controls(railway)), (*own.channels, *channels(railway, vehicles)), own.parts)


def standing(level, line, distance, **values):
    """The machine set down on the line, without running the physics."""
    declaration = declared(level)
    row = np.zeros(len(declaration.columns))
    for name, value in {"distance_m": distance, **values}.items():
        row[declaration.columns[name]] = value
    for part in level.machine.parts:
        pose, start = line.pose(distance - part.behind_m), declaration.columns[f"{part.name}.x_m"]
        row[start : start + 7] = *pose.to_world((0, 0, part.height_m)), *pose.quaternion
    return Sample(declaration, 0, row), Progress(0, (False,) * len(level.goals), None)


def long_line(km):
    straight, easing = f"{{kind='straight',length_m={km * 1000 - 1000}}}", "{kind='transition',length_m=100}"
    arc = "{kind='arc',length_m=800,radius_m=400,cant_mm=120,gradient_permille=20}"
    changes = f"track.segments=[{straight},{easing},{arc},{easing}]", "track.irregularities='bad'", "gates=[]"
    return load_level("test-track", settings=[f"level.world.{change}" for change in changes])


@pytest.mark.parametrize("km", [2, pytest.param(150, marks=pytest.mark.slow)])
def test_drawn_rails_lie_on_the_simulated_ones(build, drawn, km):
    """On a canted, climbing, rough curve; at 150 km, float32 alone would be 8 mm out."""
    level = long_line(km)
    line, here = Line(level.world.track), km * 1000 - 500
    scene = build(level)
    scene.show(*standing(level, line, here))
    corners = np.concatenate([drawn(node, scene.root) for node in scene.root.find_all_matches("**/near")])
    along = here + np.arange(-5, 5, 0.0005)
    origins, axes = line.frames(along)
    for side, rail in zip((1, -1), line.rails(along), strict=True):
        away, index = cKDTree(rail).query(corners + scene.scenery.origin)
        close = (away < 0.075) & (index > 0) & (index < len(along) - 1)
        section = np.einsum(
            "nij,ni->nj", axes[index[close]], corners[close] + scene.scenery.origin - rail[index[close]]
        )
        on_head = section[section[:, 2] > -0.03, 1:] * (side, 1)
        assert len(on_head) > 50
        assert cKDTree(line.head()).query(on_head)[0].max() < 0.0003
        assert np.abs(np.einsum("ni,ni->n", rail - origins, axes[..., 2])).max() > 0.001, "the track is rough"


@pytest.mark.parametrize("machine", ["wheelset", "leaf-wagon"])
def test_the_leading_wheel_is_turned_from_its_profile(machine):
    spec = load_level("test-track", machine).machine.lineup[0].wheelset
    x, y, z = wheelset(spec, *EXACT_WHEEL).points.T
    section = np.unique(
        np.column_stack((np.abs(y) - spec.half_spacing, np.hypot(x, z) - spec.radius_m)).round(7), axis=0
    )
    tread, outline = section[section[:, 1] > -0.009], spec.profile.outline()
    bearing = outline[(outline[:, 0] > -0.05) & (outline[:, 0] < 0.05)]
    assert np.abs(np.interp(bearing[:, 0], *tread.T) - bearing[:, 1]).max() < 0.0004


@pytest.mark.slow
def test_the_scene_does_not_grow_as_the_train_runs(build, base):
    level = long_line(12)
    line, scene, sizes = Line(level.world.track), build(level), []
    for distance in range(2000, 6000, 80):
        scene.show(*standing(level, line, distance))
        sizes.append(scene.root.find_all_matches("**/+GeomNode").get_num_paths())
    assert max(sizes[25:]) < 1.1 * max(sizes[:25])
    scene.look("cab", 0, 0)
    base.graphics_engine.render_frame()
    assert census(base.win).triangles > 20_000, "the line ahead was built in time"


@pytest.mark.parametrize("machine", ["wheelset", "bogie", "leaf-wagon", "metro"])
def test_every_rail_machine_is_drawn_from_every_view(build, picture, machine):
    level = load_level("test-track", machine)
    scene = build(level)
    scene.show(*standing(level, Line(level.world.track), 80))
    for view in scene.views:
        scene.look(view, 0, 0)
        assert picture().std(axis=(0, 1)).min() > 15
    scene.look("chase", 0, 0)
    before = picture()
    scene.root.find(level.machine.parts[0].name).hide()
    assert (np.abs(picture() - before).max(axis=2) > 20).mean() > 0.003


def test_handles_needles_and_arrows_follow_the_sample(build):
    level = load_level("test-track")
    line, scene = Line(level.world.track), build(level)
    static = level.machine.mass_kg * 9.81 / 8
    seen = []
    for share in (0.5, 1.0):
        forces = {"left_vertical_force_n": share * static, "left_tread_force_n": share * static}
        scene.show(*standing(level, line, 80, power=share, speed_m_s=share * 120 / 3.6, **forces))
        scene.look("wheel", 0, 0)
        arrow = max(scene.root.find_all_matches("**/arrow V"), key=lambda arrow: arrow.get_y())
        needle = scene.root.find("**/dial km*/needle").get_p()
        power = scene.root.find("**/=works=power")
        seen.append((power.get_r(), needle, arrow.find("head").get_z(arrow.parent) - arrow.get_z()))
    (handle, needle, arrow), (full_handle, full_needle, full_arrow) = seen
    assert full_handle > handle
    assert (needle, full_needle) == pytest.approx((0, -130), abs=0.01)
    assert arrow > 0.02 and full_arrow == pytest.approx(2 * arrow, rel=0.01)


def test_the_desk_lights_its_lamps_and_gives_its_dials_and_handles_in_figures(build):
    level = load_level("rail-exam")
    with Run(level) as run:
        run.set_controls({"brake": 1, "direction": -1, "parking_brake": 1})
        run.advance(12_000)
        scene = build(level)
        scene.show(run.sample, run.referee.progress)
        shown = texts(scene.root.find("**/desk"))
    assert {"3.5", "7", "R", "Parking"} <= set(shown) and "Doors" not in shown


def test_an_exam_floats_no_label_over_its_goal(build):
    for exam in (False, True):
        level = load_level("first-stop", settings=[f"level.exam={str(exam).lower()}"])
        scene, near = build(level), level.mark_m(level.goals[0]) - 50
        sample, progress = standing(level, Line(level.world.track), near)
        scene.show(sample, Progress(0, progress.met, 0))
        assert scene.root.find("goal/unlit").is_hidden() == exam


def test_the_chase_camera_follows_the_train_through_a_tunnel(build, base):
    level = load_level("first-stop")
    line, scene = Line(level.world.track), build(level)
    scene.show(*standing(level, line, 1100))
    centres = line.frames(np.arange(1000, 1200, 0.1)).origin - scene.scenery.origin
    for yaw in np.linspace(-3, 3, 9):
        scene.look("chase", yaw, -0.8)
        offset = np.array(base.camera.get_pos(scene.root)) - centres
        x, y, z = offset[np.linalg.norm(offset, axis=1).argmin()]
        assert np.hypot(np.hypot(x, y), max(z - 3, 0)) < 3.2

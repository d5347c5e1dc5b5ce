"""Long trains, other roads and signals, as the scene draws them."""

import numpy as np
import pytest

from cabtime.run import Run
from cabtime_core.rail.line import Line
from cabtime_core.sample import Sample
from cabtime_game.scene.census import census
from cabtime_game.scene.rail.route import LAND_DEPTH_M
from cabtime_levels.catalogue import load_level
from tests.game.scene.test_railway import standing

pytestmark = pytest.mark.slow


def start_of(level):
    with Run(level) as run:
        return run.sample, run.referee.progress


def changed(sample, **values):
    row = sample.values.copy()
    for name, value in values.items():
        row[sample.declaration.columns[name]] = value
    return Sample(sample.declaration, sample.step, row)


def places(scene):
    cars = scene.root.find_all_matches("fleet/car *")
    return {int(car.name.split()[1]): np.array(car.get_pos()) + scene.scenery.origin for car in cars}


def test_three_hundred_vehicles_stay_within_the_budget_from_both_ends(build, base):
    consist = "machine.consist=['diesel',{vehicle='hopper',count=299}]"
    level = load_level("heavy-freight", settings=[consist, "level.world.start_m=4400"])
    scene, (sample, progress) = build(level, "high"), start_of(level)
    for view, yaw, direction in (("cab", 0, 1), ("chase", 2.7, 1), ("shunt", 3.1, -1)):
        scene.show(changed(sample, direction=direction), progress)
        scene.look(view, yaw, 0)
        base.graphics_engine.render_frame()
        assert census(scene.stage.output).calls <= 300
    # The wagons stand 13.1 m long and 0.9 m apart, up to the last.
    tail = places(scene)
    assert np.linalg.norm(tail[298] - tail[297]) == pytest.approx(14.0, abs=0.05)
    assert len(tail) > 50


def test_wagons_stand_on_their_own_roads(build):
    level = load_level("shunting")
    scene = build(level)
    at_rest = places(scene)
    scene.show(*start_of(level))
    drawn = places(scene)
    assert [round(drawn[index][1], 2) for index in range(7)] == [-4.5] * 3 + [0] * 4
    assert drawn[0][0] == pytest.approx(635 - 15.3 / 2, abs=0.01)
    assert np.allclose([at_rest[index] for index in drawn], list(drawn.values()), atol=0.02)


def test_a_replay_that_jumps_back_draws_the_same_picture(build, picture):
    level = load_level("signals", settings=["level.world.start_m=760"])
    scene, (sample, progress) = build(level), start_of(level)
    later, _ = start_of(load_level("signals", settings=["level.world.start_m=4500"]))
    pictures = []
    for shown in (sample, changed(later, service_goods_present=0), sample):
        scene.show(shown, progress)
        scene.look("cab", 0, 0)
        picture()
        pictures.append(picture())
    assert np.abs(pictures[2] - pictures[0]).mean() < 1 < np.abs(pictures[1] - pictures[0]).mean()


def test_a_wreck_beside_the_line_lies_on_the_land(build):
    level = load_level("test-track", "leaf-wagon")
    scene = build(level)
    sample, progress = standing(level, Line(level.world.track), 80, derailed=1)
    # The physics' ground is 0.2 m below the rails.
    scene.show(changed(sample, **{"body_1.y_m": 6.0, "body_1.z_m": -0.2}), progress)
    assert scene.root.find("body_1").get_z() == pytest.approx(-LAND_DEPTH_M, abs=0.01)


def test_an_obstruction_shows_from_where_the_reaction_to_it_is_timed(build, picture):
    """Even in a picture 180 pixels high, in which the tree itself is less than one."""
    line = "level.world.track.segments=[{kind='straight',length_m=6000}]"
    level = load_level("emergency", settings=[line, "level.world.start_m=1860"])
    scene, (sample, progress) = build(level), start_of(level)
    pictures = []
    for fallen in (0, 1):
        scene.show(changed(sample, world_obstruction_tree=fallen), progress)
        scene.look("cab", 0, 0)
        picture()
        pictures.append(picture())
    assert (np.abs(pictures[1] - pictures[0]).max(axis=2) > 40).sum() >= 10

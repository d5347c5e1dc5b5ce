import pytest

from cabtime.run import Run
from cabtime_game.scene import build_scene, default_quality
from cabtime_game.scene.census import census
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.kinds import deal

MOST_CALLS = 300


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARY.names("level"))
def test_every_view_of_every_level_is_a_picture_within_the_budget(build, picture, name):
    level = deal(load_level(name), 0)
    scene = build(level, "high")
    with Run(level) as run:
        scene.show(run.sample, run.referee.progress)
    for view in scene.views:
        scene.look(view, 0, 0)
        assert picture().std(axis=(0, 1)).min() > 15
        assert 20 < census(scene.stage.output).calls <= MOST_CALLS


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yard", "first-stop"])
def test_night_is_dark_and_rain_is_grey(build, picture, name):
    light, colour = {}, {}
    for weather in ("day", "night", "rain"):
        build(load_level(name, settings=[f"level.world.weather={weather}"])).showcase(0)
        pixels = picture()
        light[weather], colour[weather] = pixels.mean(), pixels.std(axis=2).mean()
    assert 15 < light["night"] < 0.7 * light["day"]
    assert colour["rain"] < 0.8 * colour["day"]


def test_the_showcase_leaves_the_left_half_to_the_menu(build, picture):
    scene = build(load_level("yard"))
    scene.showcase(3)
    before = picture()
    scene.root.find("chassis").hide()
    columns = (abs(picture() - before).max(axis=(0, 2)) > 20).nonzero()[0]
    assert len(columns) > 20 and columns.min() > before.shape[1] / 2


def test_destroying_a_scene_leaves_nothing_behind(base):
    before = base.render.get_num_children(), base.graphics_engine.get_num_windows()
    build_scene(base, load_level("yard"), "high").destroy()
    assert (base.render.get_num_children(), base.graphics_engine.get_num_windows()) == before
    assert base.cam.node().get_num_display_regions() == 1


def test_a_software_renderer_gets_the_lowest_preset(base):
    if "llvmpipe" not in base.win.get_gsg().get_driver_renderer():
        pytest.skip("this computer has a graphics card")
    assert default_quality(base) == "low"

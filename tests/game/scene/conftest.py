import numpy as np
import pytest
from direct.showbase.ShowBase import ShowBase
from panda3d.core import GraphicsPipeSelection, loadPrcFileData, unloadPrcFile

from cabtime_game.scene import build_scene

SIZE = 320, 180


@pytest.fixture(scope="package")
def base():
    page = loadPrcFileData("test", "audio-library-name null\ntextures-power-2 none\nnotify-level-device fatal")
    base = ShowBase(windowType="none")
    pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")
    base.open_main_window(type="offscreen", pipe=pipe, size=SIZE)
    yield base
    base.destroy()
    unloadPrcFile(page)


@pytest.fixture
def build(base):
    """Builds a scene, in place of the test's last one."""
    scenes = []

    def build(level, quality="low"):
        while scenes:
            scenes.pop().destroy()
        scenes.append(build_scene(base, level, quality))
        return scenes[0]

    yield build
    while scenes:
        scenes.pop().destroy()


@pytest.fixture
def picture(base):
    """Draws a frame, and gives its rows of RGB from the top."""

    def picture():
        base.graphics_engine.render_frame()
        pixels = np.frombuffer(base.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
        return pixels.reshape(SIZE[1], SIZE[0], 3)[::-1].astype(float)

    return picture


@pytest.fixture(scope="session")
def drawn():
    """The corners of the triangles under a node, in another node's frame."""

    def drawn(node, frame):
        corners = []
        for path in node.find_all_matches("**/solid"):
            geom, matrix = path.node().get_geom(0), np.array(path.get_mat(frame))
            data = geom.get_vertex_data()
            rows = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(data.get_num_rows(), -1)
            corners.append(
                rows[np.unique(geom.get_primitive(0).get_vertex_list()), :3] @ matrix[:3, :3] + matrix[3, :3]
            )
        return np.concatenate(corners)

    return drawn

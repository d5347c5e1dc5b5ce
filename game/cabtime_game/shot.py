"""A picture of one moment of a run, drawn without a window."""

from pathlib import Path
from typing import NamedTuple

from panda3d.core import PNMImage, StringStream

from cabtime_core.errors import InputError, suggest
from cabtime_core.launcher import RunRequest
from cabtime_core.link import Verdict
from cabtime_core.outputs import save
from cabtime_core.sample import Sample
from cabtime_game.cockpit import Cockpit
from cabtime_game.desktop import Desktop, open_window
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.scene import Quality, build_scene
from cabtime_levels.kinds import deal

# Shadow maps and mirrors are drawn a frame before the view that shows them.
FRAMES = 3

SUFFIXES = ".png", ".jpg", ".jpeg"


class Framing(NamedTuple):
    view: str
    size: tuple[int, int]
    quality: Quality
    hud: bool


def shoot(request: RunRequest, samples: list[Sample], verdict: Verdict, framing: Framing, path: Path) -> None:
    level, (view, size, quality, hud) = deal(request.level, request.seed), framing
    base = open_window(size, quality, offscreen=True)
    scene = build_scene(base, level, quality, request.seed)
    if view not in scene.views:
        raise InputError("--view", "", f"this level has no view '{view}'", suggest(view, scene.views))
    if hud:
        desktop = Desktop(base)
        cockpit = Cockpit(level, Keys(KeyMap(), desktop.key_label))
        cockpit.help.toggle()
        desktop.show_gauges(cockpit.gauges)
        for sample in samples:
            cockpit.show(sample, verdict)
    for sample in samples:
        scene.show(sample, verdict.progress)
    for _ in range(FRAMES):
        scene.show(sample := samples[-1], verdict.progress)
        scene.look(
            view, sample["gaze_yaw_rad"] if view == "cab" else 0, sample["gaze_pitch_rad"] if view == "cab" else 0
        )
        base.graphicsEngine.render_frame()
    image, encoded = PNMImage(), StringStream()
    base.win.get_screenshot(image)
    image.remove_alpha()
    image.write(encoded, f"shot{path.suffix.lower() or SUFFIXES[0]}")
    save(path, encoded.data, *SUFFIXES)

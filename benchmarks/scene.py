"""What a frame of the scene and its HUD costs: draw calls, triangles and CPU time, over demo drives.

    python benchmarks/scene.py [--quality high] [--rasterise]

Mesa's no-op driver takes every OpenGL call and draws nothing, which leaves the time that a graphics card would not
take over. `--rasterise` draws for real at 960 × 540, and adds frames a second.
"""

import argparse
import os
import time
from collections.abc import Iterator

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import loadPrcFileData

from cabtime.run import Run
from cabtime_core.link import Verdict
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_game.cockpit import Cockpit
from cabtime_game.desktop import Desktop
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.scene import Scene, build_scene, configure
from cabtime_game.scene.census import census
from cabtime_game.scene.quality import PRESETS
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.level import Level

STEPS_A_FRAME = 11  # 90 Hz
FRAMES = 1200
RASTERISED_FRAMES = 30

Frame = tuple[Sample, Progress]


def cases() -> Iterator[tuple[str, Level]]:
    yield "yard", load_level("yard")
    yield "first-stop", load_level("first-stop")
    yield "signals", load_level("signals", settings=["level.world.start_m=760"])
    yield "heavy-freight", load_level("heavy-freight")
    for km in (2, 200):
        settings = [
            f"level.world.track.segments=[{{kind='straight',length_m={km * 1000}}}]",
            f"level.world.start_m={km * 500}",
            "level.world.start_speed_kmh=100",
            "level.goals=[]",
        ]
        yield f"{km} km line", load_level("test-track", "metro", settings)


def drive(level: Level) -> list[Frame]:
    frames = []
    with Run(level) as run:
        run.driver = built_in_driver("demo" if level.goals else "idle", level)
        for _ in range(FRAMES):
            run.advance(STEPS_A_FRAME)
            frames.append((run.observe(), run.referee.progress))
    return frames


def draw(base: ShowBase, scene: Scene, cockpit: Cockpit, frame: Frame, view: str) -> None:
    sample, progress = frame
    scene.show(sample, progress)
    cockpit.show(sample, Verdict(progress, ()))
    scene.look(view, 0, 0)
    base.task_mgr.step()


def measure(base: ShowBase, scene: Scene, cockpit: Cockpit, frames: list[Frame], view: str, rasterise: bool) -> str:
    draw(base, scene, cockpit, frames[0], view)
    cpu, wall, counts = [], [], []
    for index, frame in enumerate(frames):
        started = time.process_time(), time.perf_counter()
        draw(base, scene, cockpit, frame, view)
        if rasterise:
            base.win.get_screenshot()  # waits for the picture
        cpu.append(1000 * (time.process_time() - started[0]))
        wall.append(time.perf_counter() - started[1])
        if index % (len(frames) // 20) == 0:
            outputs = [output for output in base.graphics_engine.windows if output.active or "shadow" in output.name]
            counts.append((*census(scene.stage.output), sum(census(output).calls for output in outputs)))
    calls, triangles, all_calls = np.max(counts, axis=0)
    row = f"{calls:6} {all_calls:10} {triangles:10} {np.mean(cpu):8.2f} {np.percentile(cpu, 99):8.2f}"
    return row + (f" {1 / np.mean(wall):6.1f}" if rasterise else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quality", choices=PRESETS, default="high")
    parser.add_argument("--rasterise", action="store_true")
    options = parser.parse_args()
    if not options.rasterise:
        os.environ["GALLIUM_NOOP"] = "1"
    window = "load-display p3headlessgl", "window-type offscreen", "win-size 960 540"
    loadPrcFileData(
        "benchmark", "\n".join((*window, "audio-library-name null", "notify-level fatal", "print-pipe-types false"))
    )
    configure(options.quality)
    base = ShowBase()
    desktop = Desktop(base)
    print(f"{options.quality} quality on {base.win.get_gsg().get_driver_renderer()}; counts are the highest seen")
    print("level        view   build s  calls  all passes  triangles  mean ms  99% ms" + "    fps" * options.rasterise)
    for name, level in cases():
        frames = drive(level)[:: FRAMES // RASTERISED_FRAMES if options.rasterise else 1]
        started = time.process_time()
        scene = build_scene(base, level, options.quality)
        built = time.process_time() - started
        cockpit = Cockpit(level, Keys(KeyMap(), desktop.key_label))
        desktop.show_gauges(cockpit.gauges)
        for view in scene.views:
            print(
                f"{name:12} {view:6} {built:7.2f} {measure(base, scene, cockpit, frames, view, options.rasterise)}",
                flush=True,
            )
        scene.destroy()


if __name__ == "__main__":
    main()

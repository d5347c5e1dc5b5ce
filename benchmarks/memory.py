"""The game's memory, and whether it grows over an hour's driving. It reads /proc, and needs Xvfb and xdotool.

    python -m benchmarks.memory [MINUTES]

First the real game is weighed as it runs. Then one process drives the hour as fast as it can, recording it and showing
it to the scene and the HUD, so close past a row of pallets that each enters and leaves the engine on every pass.
"""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.ours import ours
from benchmarks.speed.warehouse import warehouse
from cabtime_core.link import Verdict
from cabtime_game.cockpit import Cockpit
from cabtime_game.desktop import Desktop, open_window
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.scene import build_scene
from tests.support.window import Window, is_running, x_server

PASSING_M = 1.32
FRAMES_A_SECOND, SECONDS_A_PICTURE = 10, 10


def megabytes(pid="self", what="VmRSS"):
    return int(re.search(rf"{what}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text("utf-8"))[1]) * 1024 / 1e6


def real_game(level, folder):
    with x_server((1280, 720)) as display, Window(display, folder, "play", level) as window:
        window.start()
        window.until(lambda seen: seen["time_s"] > 3)
        pid = window.process.pid
        children = [
            child
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text("utf-8").split()
        ]
        own, dynamics, total = (
            megabytes(pid),
            megabytes(window.seen["dynamics_pid"]),
            sum(map(megabytes, filter(is_running, [pid, *children]))),
        )
    print(f"{level}: window {own:.0f} MB, dynamics {dynamics:.0f} MB, with the sound {total:.0f} MB")


def long_drive(minutes):
    level, base = warehouse(1, PASSING_M), open_window((160, 90), "low", offscreen=True)
    scene, desktop = build_scene(base, level, "low"), Desktop(base)
    desktop.show_gauges((cockpit := Cockpit(level, Keys(KeyMap(), str))).gauges)
    with ours(level) as driver:
        run = driver.run

        def frame(entry):
            if entry.sample.step % (1000 // FRAMES_A_SECOND) == 0:
                scene.show(entry.sample, run.referee.progress)
                scene.look("cab", 0, 0)
                cockpit.show(entry.sample, Verdict(run.referee.progress, tuple(run.referee.events[-8:])))

        run.listeners.append(frame)
        for second in range(60 * minutes):
            driver.drive(second)
            driver.ticks.clear()
            if second % SECONDS_A_PICTURE == 0:
                base.task_mgr.step()
            if (minute := (second + 1) / 60) == 1 or minute % 10 == 0:
                print(f"After {minute:.0f} min: {megabytes():.0f} MB", flush=True)
    print(
        f"The peak, with the log put away: {megabytes(what='VmHWM'):.0f} MB. The log: {driver.log_bytes / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["CABTIME_HOME"]:
        for name in ("stacking", "heavy-freight"):
            real_game(name, Path(os.environ["CABTIME_HOME"]))
        long_drive(int(sys.argv[1]) if sys.argv[1:] else 60)

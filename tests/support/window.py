"""The game in a real window on a private X server, worked by real key and mouse events."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

from tests.support.watched_game import DRAWN_EVERY

# Only a guard against hanging: nothing is asserted about how long anything takes.
PATIENCE = 240

ROOT, WATCHED = Path(__file__).parents[2], "tests.support.watched_game"


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@contextmanager
def x_server(size):
    read_end, write_end = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write_end),
        "-screen",
        "0",
        f"{size[0]}x{size[1]}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[write_end], stderr=subprocess.DEVNULL) as server:
        os.close(write_end)
        try:
            with os.fdopen(read_end) as pipe:
                yield f":{pipe.readline().strip()}"
        finally:
            server.terminate()


class Window:
    def __init__(self, display, folder, *arguments, module=WATCHED, launcher=(), environment=(), cwd=ROOT):
        self.display, self._report, self._errors = display, folder / "report.json", folder / "stderr.txt"
        self._report.unlink(missing_ok=True)
        paths = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))
        self._environment = os.environ | {"DISPLAY": display, "PYTHONPATH": paths} | dict(environment)
        command = [*launcher, sys.executable, "-m", module, self._report, *arguments]
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                command,
                env=self._environment,
                cwd=cwd,
                stdin=subprocess.PIPE,
                stdout=errors,
                stderr=errors,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    @property
    def seen(self):
        return json.loads(self._report.read_text()) if self._report.exists() else {}

    @property
    def errors(self):
        return self._errors.read_text(errors="replace")

    def until(self, condition):
        def met():
            assert self.process.poll() is None, f"the game ended: {self.errors[-1500:]}"
            return (seen := self.seen) and condition(seen) and seen

        return wait_for(met)

    def panel(self, name):
        return self.until(lambda seen: seen["panel"] == name)

    def frames(self, count):
        start = self.seen["frame"]
        return self.until(lambda seen: seen["frame"] >= start + count)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)

    def press(self, *keys):
        self.xdotool("key", *keys)
        self.frames(2)

    def type(self, text):
        self.xdotool("type", text)
        self.frames(2)

    def hold(self, key, until):
        self.xdotool("keydown", key)
        self.until(until)
        self.xdotool("keyup", key)

    def click(self, label, across=0.5):
        left, top, right, bottom = self.until(lambda seen: label in seen["widgets"])["widgets"][label]
        self.xdotool("mousemove", round(left + across * (right - left)), round((top + bottom) / 2))
        self.frames(2)
        self.xdotool("click", 1)
        if not label.startswith("Quit"):
            self.frames(2)

    def start(self):
        """Presses Start at the briefing, past an exam's sheets and any warning of a mock, and waits for the clock."""
        while self.until(lambda seen: seen["panel"] in ("marking", "route", "briefing"))["panel"] != "briefing":
            self.click("Continue")
        self.click("Start")
        if self.until(lambda seen: seen.get("time_s") or seen["panel"] == "mock")["panel"] == "mock":
            self.click("Start anyway")
        self.until(lambda seen: seen.get("time_s"))

    def get_ready(self):
        """A forklift's driver taps a look to each side, selects forward and a walking pace, and lets the brake off."""
        self.xdotool("key", "q", "e", "f", "t")
        self.until(lambda seen: seen["gaze_yaw_rad"] < -0.5)
        self.until(lambda seen: seen["gaze_yaw_rad"] > -0.1)
        self.press("space")

    def picture(self):
        if self.seen:
            self.frames(DRAWN_EVERY + 2)
        return ImageGrab.grab(xdisplay=self.display)

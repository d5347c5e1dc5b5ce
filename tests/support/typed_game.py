"""The watched game, with a synthetic forklift driver at the X server's keyboard.

    python -m tests.support.typed_game REPORT.json [ARGUMENTS...]

Its presses go to the X server, and come back to the window as anybody's do. Software takes a tenth of a second
or more to draw a frame, for which no key can be let go. So at most one a second is drawn, and fewer on the move.
With CABTIME_TEST_PICTURES set to a folder, those are kept there.
"""

import ctypes
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from cabtime_levels.forklift.tasks.drills import is_still
from tests.support.keyboardist import BINDINGS, FRAME, Fingers
from tests.support.watched_game import draw, report, run_with

PICTURES = "CABTIME_TEST_PICTURES"
DRAWN_EVERY_S, DRAWN_MOVING_EVERY_S = 1.0, 3.0

_KEYSYMS = {"page_up": "Prior", "page_down": "Next", "[": "bracketleft", "]": "bracketright"} | {
    f"arrow_{way}": way.title() for way in ("up", "down", "left", "right")
}


class XKeyboard:
    def __init__(self):
        self._x, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x.XOpenDisplay.restype = ctypes.c_void_p
        self._x.XKeysymToKeycode.restype = ctypes.c_ubyte
        self._display, self._down = ctypes.c_void_p(self._x.XOpenDisplay(None)), set()

    def hold(self, keys):
        for key in sorted(keys ^ self._down):
            symbol = ctypes.c_ulong(self._x.XStringToKeysym(_KEYSYMS.get(key, key).encode()))
            code = self._x.XKeysymToKeycode(self._display, symbol)
            self._test.XTestFakeKeyEvent(self._display, code, key in keys, ctypes.c_ulong(0))
        if keys != self._down:
            self._x.XSync(self._display, False)
        self._down = keys


class Typist:
    def __init__(self, game, path):
        self._game, self._path, self._base = game, path, game.station.base
        self._keyboard, self._fingers, self._drawn_at = XKeyboard(), None, 0.0
        self._saving = ThreadPoolExecutor(1)
        # Panda3D draws, and takes the window's events, in a task of sort 50.
        self._base.taskMgr.add(self._type, "type", sort=49)
        self._base.taskMgr.add(self._watch, "watch", sort=100)

    @property
    def _drive(self):
        station = self._game.station
        return None if station.desktop.panel else getattr(station.activity, "drive", None)

    def _type(self, task):
        keys, every = set(), DRAWN_EVERY_S
        if drive := self._drive:
            self._fingers = self._fingers or Fingers(self._game.station.backdrop)
            keys = self._fingers.keys(drive.sample, drive.verdict.progress, drive.controls)
            if any(drive.controls[name] for name in ("throttle", "lift", "tilt")) or not is_still(drive.sample):
                every = math.inf if self._fingers.is_at_a_stack else DRAWN_MOVING_EVERY_S
        self._keyboard.hold(keys)
        draw(self._base, not keys - {BINDINGS["brake"]} and time.monotonic() - self._drawn_at > every)
        return task.cont

    def _watch(self, task):
        base, clock = self._base, self._base.clock
        if base.win.is_active():
            self._drawn_at = time.monotonic()
            if (drive := self._drive) and (folder := os.environ.get(PICTURES)):
                pixels = bytes(base.win.get_screenshot().get_ram_image())
                picture = Image.frombuffer("RGB", tuple(base.win.size), pixels, "raw", "BGRX", 0, -1)
                self._saving.submit(picture.save, Path(folder, f"{drive.sample.time_s:06.1f}.jpg"), quality=88)
            base.graphics_engine.flip_frame()
            report(self._game, self._path)
        base.win.set_active(True)
        time.sleep(max(clock.frame_time + FRAME - clock.real_time, 0))
        return task.cont


if __name__ == "__main__":
    run_with(Typist)

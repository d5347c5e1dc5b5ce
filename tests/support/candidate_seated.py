"""Runs the real command line with the synthetic candidate at the keyboard. Its keys go through the X server.

    python -m tests.support.candidate_seated REPORT.json [ARGUMENTS...]

The hard moments are saved as pictures beside the report. Few other frames are drawn, to spare a software renderer.
"""

import subprocess
import sys
import time
from pathlib import Path

from PIL import ImageGrab

from cabtime.cli import main
from cabtime_core.rail.limits import Limits
from cabtime_game.game import Game
from cabtime_game.keyboard.keys import KeyMap
from tests.support.candidate import Candidate
from tests.support.watched_game import report

FRAME_S, DRAWN_EVERY, REPORTED_EVERY = 1 / 15, 150, 15
X_NAMES = {"arrow_left": "Left", "arrow_right": "Right"}


def hard_moments(level, sample):
    """The names of those that have come."""
    world, front = level.world, sample["train_front_m"]
    sighting = world.rule_book.signalling
    for signal in world.signals:
        if 0 < sighting.sighting_m - (signal.at_m - front) < 15:
            yield f"aspect-{sighting.aspects[round(sample[f'aspect_{signal.name}'])].title.lower()}"
        if not sample[f"aspect_{signal.name}"]:
            yield from (f"red-{at:03}-m" for at in (180, 60) if 0 < at - (signal.at_m - front) < 15)
    for post in Limits(world).posts():
        if 0 < sighting.sighting_m - (post.at_m - front) < 15:
            yield f"board-{post.kind}-{post.limit_kmh:g}"
    for number, station in enumerate(world.stations[1:], 2):
        yield from (f"stop-{number}-{at:04}-m" for at in (1380, 400, 60, 12) if 0 < at - (station.stop_m - front) < 15)
        if abs(station.stop_m - front) < 10 and sample["doors_open"] == 1:
            yield f"stop-{number}-at-the-mark"
    if sample["report"] and sample["authority"]:
        yield "brake-test"


class Seat:
    def __init__(self, game, path):
        self._game, self._base, self._path = game, game.station.base, path
        self._candidate, self._saved, self._wanted = None, set(), set()
        self._keys = {action: X_NAMES.get(key, key) for action, key in KeyMap().model_dump().items()}
        # Panda3D draws in a task of sort 50.
        self._base.taskMgr.add(self._drive, "candidate", sort=49)
        self._base.taskMgr.add(self._watch, "pictures", sort=100)

    def _drive(self, task):
        station, frame = self._game.station, self._base.clock.frame_count
        drive, self._wanted = getattr(station.activity, "drive", None), set()
        if drive and not station.desktop.panel:
            self._level = station.activity._level
            self._candidate = self._candidate or Candidate(self._level)
            if actions := self._candidate(drive.sample, drive.verdict.progress):
                subprocess.run(["xdotool", "key", *(self._keys[action] for action in actions)], check=True)
            self._wanted = set(hard_moments(self._level, drive.sample)) - self._saved
        every = REPORTED_EVERY if station.desktop.panel else DRAWN_EVERY
        self._base.win.set_active(bool(self._wanted) or frame % every == 0)
        return task.cont

    def _watch(self, task):
        clock = self._base.clock
        self._base.win.set_active(True)
        self._base.graphics_engine.flip_frame()
        for name in self._wanted:
            ImageGrab.grab().save(self._path.with_name(f"{name}.png"), compress_level=1)
        self._saved |= self._wanted
        if self._game.station.desktop.panel or clock.frame_count % REPORTED_EVERY == 0:
            report(self._game, self._path)
        time.sleep(max(clock.frame_time + FRAME_S - clock.real_time, 0))
        return task.cont


if __name__ == "__main__":
    path, play = Path(sys.argv.pop(1)), Game.play

    def seated_play(game):
        Seat(game, path)
        play(game)

    Game.play = seated_play
    main()

"""A run as the player has it: each frame, their controls go to the dynamics and its state comes to the scene."""

import time

from cabtime_core.launcher import Connection
from cabtime_game.cockpit import Cockpit
from cabtime_game.gaze import Gaze
from cabtime_game.interpolation import Interpolator
from cabtime_game.keyboard.keys import Keys
from cabtime_game.scene import Scene
from cabtime_game.settings import Settings
from cabtime_levels.level import Level

# After a stall longer than this [s], keys do not throw the controls across their whole travel.
LONGEST_FRAME = 0.25


class Drive:
    def __init__(self, level: Level, connection: Connection, scene: Scene, keys: Keys, settings: Settings) -> None:
        self._link, self._scene, self._settings = connection.link, scene, settings
        self.keys, self.gaze, self.cockpit = keys, Gaze(scene.views), Cockpit(level, keys)
        self.controls = connection.declaration.initial_controls()
        state, verdict = self._link.read_state(), self._link.read_verdict()
        assert state and verdict, "both are published before the run is reported ready"
        self.verdict, self.sample, self._states = verdict, state.sample, Interpolator(state)

    def steer(self, seconds: float) -> None:
        """Passes on what the player has done since the last frame."""
        seconds = min(seconds, LONGEST_FRAME)
        self.cockpit.scheme.update(self.controls, self.sample, seconds)
        self.gaze.update(self.keys, seconds)
        if self.keys.toggled("help"):
            self.cockpit.help.toggle()
        self.keys.end_frame()
        self.controls |= {"gaze_yaw_rad": self.gaze.yaw, "gaze_pitch_rad": self.gaze.pitch}
        self._link.write_controls(self.controls)

    def show(self) -> None:
        if state := self._link.read_state():
            self._states.add(state)
        self.verdict = self._link.read_verdict() or self.verdict
        self.sample = self._states.at(time.perf_counter())
        self._scene.show(self.sample, self.verdict.progress)
        self._scene.look(self.gaze.view, self.gaze.yaw, self.gaze.pitch, self._settings.cab_shake)
        self.cockpit.show(self.sample, self.verdict, self._states.latest.pace)

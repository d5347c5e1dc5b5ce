"""A run as the player has it: each frame, their controls go to the dynamics and its state comes to the scene."""

import math
import time

from panda3d.core import Quat

from cabtime_core.geometry import Pose
from cabtime_core.launcher import Connection
from cabtime_game.cockpit import Cockpit
from cabtime_game.gaze import Gaze
from cabtime_game.interpolation import LAG, Interpolator
from cabtime_game.keyboard.keys import Keys
from cabtime_game.moment import Moment
from cabtime_game.peripherals import Peripherals
from cabtime_game.scene import Scene
from cabtime_game.settings import SettingsFile
from cabtime_levels.level import Level

# After a stall longer than this [s], keys do not throw the controls across their whole travel.
LONGEST_FRAME = 0.25

# A Panda3D camera looks along its y axis, and a Pose along its x axis.
_LOOKING_ALONG_X = Quat(math.sqrt(0.5), 0, 0, math.sqrt(0.5))


class Drive:
    def __init__(
        self,
        level: Level,
        connection: Connection,
        scene: Scene,
        keys: Keys,
        peripherals: Peripherals,
        settings: SettingsFile,
    ) -> None:
        self._kind, self._link, self._scene = level.kind, connection.link, scene
        self._peripherals, self._settings = peripherals, settings
        self.keys, self.gaze, self.cockpit = keys, Gaze(scene.views), Cockpit(level, keys)
        self._drawn_machine = scene.root.find(f"**/{connection.declaration.parts[0]}")
        self.controls = connection.declaration.initial_controls()
        state, verdict = self._link.read_state(), self._link.read_verdict()
        assert state and verdict, "both are published before the run is reported ready"
        self.sample, self._states = state.sample, Interpolator(state)
        self.verdict = self._felt = verdict

    def steer(self, seconds: float) -> None:
        """Passes on what the player has done since the last frame."""
        seconds = min(seconds, LONGEST_FRAME)
        self.cockpit.scheme.update(self.controls, self.sample, seconds)
        self._peripherals.steer(self._kind, self.controls, seconds)
        self.gaze.update(self.keys, seconds)
        if self.keys.toggled("help"):
            self.cockpit.help.toggle()
        self.keys.end_frame()
        yaw, pitch = self._peripherals.gaze(self.gaze.yaw, self.gaze.pitch)
        self.controls |= {"gaze_yaw_rad": yaw, "gaze_pitch_rad": pitch}
        self._link.write_controls(self.controls)

    def show(self) -> None:
        if state := self._link.read_state():
            self._states.add(state)
        self.verdict = self._link.read_verdict() or self.verdict
        self.sample = self._states.at(self._peripherals.display_time or time.perf_counter() - LAG)
        self._scene.show(self.sample, self.verdict.progress)
        # In a headset the player turns their own head.
        yaw, pitch = (
            (0, 0) if self._peripherals.headset else (self.controls["gaze_yaw_rad"], self.controls["gaze_pitch_rad"])
        )
        self._scene.look(self.gaze.view, yaw, pitch, self._settings.values.cab_shake)
        self.cockpit.show(self.sample, self.verdict, self._states.latest.pace)

    def feel(self) -> None:
        """Makes the frame heard and felt."""
        felt, self._felt = self._felt, self.verdict
        events = tuple(event for event in self.verdict.recent if event not in felt.recent)
        impacts = tuple(contact for step, contact in self.verdict.impacts if (step, contact) not in felt.impacts)
        self._peripherals.feel(Moment(self.sample, events, impacts, self._listener(), self.gaze.view == "cab"))

    def _listener(self) -> Pose:
        """The head in the world. It is found from the machine, since a long line's scene has an origin that moves."""
        head, root = self._peripherals.head, self._scene.root
        offset = head.get_pos(root) - self._drawn_machine.get_pos(root)
        x, y, z = (a + b for a, b in zip(self.sample.machine.position, offset, strict=True))
        qw, qx, qy, qz = _LOOKING_ALONG_X * head.get_quat(root)
        return Pose(x, y, z, qx, qy, qz, qw)

"""A run as the player has it: each frame, their controls go to the dynamics and its state comes to the scene."""

import math
import time

from panda3d.core import Quat

from cabtime_core.geometry import Pose
from cabtime_core.launcher import Connection
from cabtime_core.progress import Remark
from cabtime_game.cockpit import Cockpit
from cabtime_game.gaze import FROM_THE_SEAT, Gaze
from cabtime_game.interpolation import LAG, Interpolator
from cabtime_game.moment import Moment
from cabtime_game.scene import Scene
from cabtime_game.station import Station
from cabtime_levels.level import Level

# After a stall longer than this [s], keys do not throw the controls across their whole travel.
LONGEST_FRAME = 0.25

# A Panda3D camera looks along its y axis, and a Pose along its x axis.
_LOOKING_ALONG_X = Quat(math.sqrt(0.5), 0, 0, math.sqrt(0.5))


class Drive:
    """If it is `shown`, the demo driver has the controls. An exam is driven from the seat."""

    def __init__(self, level: Level, connection: Connection, scene: Scene, station: Station, shown: bool) -> None:
        self._level, self._link, self._shown = level, connection.link, shown
        self._peripherals, self._settings = station.peripherals, station.settings
        self.keys, self.gaze = station.keys(level.kind), Gaze(FROM_THE_SEAT if level.exam else scene.views, level)
        self.cockpit = Cockpit(level, self.keys, "shown" if shown else "driving", bool(self._peripherals.headset))
        state, verdict = self._link.read_state(), self._link.read_verdict()
        assert state and verdict, "both are published before the run is reported ready"
        self.sample, self._states = state.sample, Interpolator(state)
        self.verdict = self._felt = self._remarked = verdict
        # A retry begins with the controls where they were.
        self.controls = {control.name: self.sample[control.name] for control in connection.declaration.controls}
        self.cockpit.scheme.take_over(self.controls)
        self._link.write_controls(self.controls)
        self.move_to(scene)

    def move_to(self, scene: Scene) -> None:
        self._scene, self._drawn_machine = scene, scene.root.find(f"**/{self.sample.declaration.parts[0]}")

    def watch(self, seconds: float) -> None:
        """Leaves the player nothing but the choice of view."""
        if self.keys.presses("view"):
            self.gaze.next_view()
        self.keys.end_frame()
        self.gaze.follow(self.sample, seconds)

    def steer(self, seconds: float) -> None:
        """Passes on what the player has done since the last frame."""
        seconds = min(seconds, LONGEST_FRAME)
        self.cockpit.scheme.update(self.controls, self.sample, seconds)
        self._peripherals.steer(self._level.kind, self.controls, seconds, self.cockpit.scheme.press)
        devices = self._peripherals.devices
        for action in devices.looks:
            self.gaze.press(action)
        self.gaze.update(self.keys, self._states.latest.sample, seconds, devices.gaze)
        if self.keys.toggled("help"):
            self.cockpit.help.toggle()
        self.keys.end_frame()
        headset = self._peripherals.headset
        yaw, pitch = headset.rig.gaze if headset else (self.gaze.yaw, self.gaze.pitch)
        self.controls |= {"gaze_yaw_rad": yaw, "gaze_pitch_rad": pitch}
        self._link.write_controls(self.controls)

    def show(self) -> None:
        if state := self._link.read_state():
            self._states.add(state)
        self.verdict = self._link.read_verdict() or self.verdict
        self.sample = self._states.at(self._peripherals.display_time or time.perf_counter() - LAG)
        self._scene.show(self.sample, self.verdict.progress)
        gaze, headset = self.gaze, self._peripherals.headset
        if headset and self._level.exam:
            headset.confine()
        # In a headset, the player moves their own head.
        yaw, pitch, lean = (0.0, 0.0, 0.0) if headset else (gaze.yaw, gaze.pitch, gaze.lean)
        self._scene.look(gaze.view, yaw, pitch, self._settings.values.cab_shake, lean)
        self.cockpit.show(self.sample, self.verdict, self._states.latest.pace)

    def take_remarks(self) -> list[Remark]:
        """Those since the last call."""
        known, self._remarked = self._remarked, self.verdict
        return [remark for remark in self.verdict.remarks if remark not in known.remarks]

    def feel(self) -> None:
        """Makes the frame heard and felt."""
        felt, self._felt = self._felt, self.verdict
        fresh = (event for event in self.verdict.recent if event not in felt.recent)
        events = tuple(event for event in fresh if not (event.group and self._level.exam))
        impacts = tuple(contact for step, contact in self.verdict.impacts if (step, contact) not in felt.impacts)
        self._peripherals.feel(Moment(self.sample, events, impacts, self._listener(), self.gaze.view == "cab"))

    def _listener(self) -> Pose:
        """The head in the world. It is found from the machine, since a long line's scene has an origin that moves."""
        head, root = self._peripherals.head, self._scene.root
        offset = head.get_pos(root) - self._drawn_machine.get_pos(root)
        x, y, z = (a + b for a, b in zip(self.sample.machine.position, offset, strict=True))
        qw, qx, qy, qz = _LOOKING_ALONG_X * head.get_quat(root)
        return Pose(x, y, z, qx, qy, qz, qw)

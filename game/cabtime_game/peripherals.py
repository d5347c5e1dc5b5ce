"""Everything that the player holds, wears or hears, beyond the window's keyboard and mouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from panda3d.core import NodePath

from cabtime_core.sample import Sample
from cabtime_game.desktop import Desktop
from cabtime_game.devices import Devices
from cabtime_game.headset import legend
from cabtime_game.headset.availability import load_openxr
from cabtime_game.keyboard.scheme import Press
from cabtime_game.moment import Moment
from cabtime_game.outsim import OutSim
from cabtime_game.scene import Quality, Scene
from cabtime_game.settings import SettingsFile
from cabtime_game.sound.sound import Sound
from cabtime_levels.level import Level

if TYPE_CHECKING:
    from cabtime_game.headset.headset import Headset


class Peripherals:
    """While a headset is on, any method may raise HeadsetError; `take_off_headset` then returns to the desktop."""

    def __init__(self, desktop: Desktop, settings: SettingsFile) -> None:
        self._desktop, self._settings = desktop, settings
        values = settings.values
        self.devices, self.sound = Devices(values.devices), Sound(values.volumes)
        self._outsim = OutSim(values.outsim) if values.outsim else None
        self.headset: Headset | None = None

    def put_on_headset(self, quality: Quality) -> None:
        load_openxr()
        from cabtime_game.headset.headset import Headset

        self.headset = Headset(self._desktop, self._settings.values.headset, quality)

    def take_off_headset(self) -> None:
        headset, self.headset = self.headset, None
        if headset:
            headset.close()

    @property
    def head(self) -> NodePath:
        return self.headset.rig.head if self.headset else self._desktop.base.camera

    @property
    def display_time(self) -> float | None:
        """When this frame will be seen, if a headset's runtime has predicted it."""
        return self.headset.frame.clock if self.headset and self.headset.frame else None

    @property
    def device(self) -> str:
        """What the player is driving with, for the record."""
        held = [device.name for device in self.devices.in_hand]
        return " + ".join(["headset"] * bool(self.headset) + held) or "keyboard"

    def label(self, kind: str, action: str) -> str | None:
        """What does an action, unless the player is on the keyboard."""
        return self.devices.label(kind, action) or (legend.label(kind, action) if self.headset else None)

    def poll(self) -> list[str]:
        """Begins a frame. Returns the panel commands and other signals that the player has given."""
        self.sound.volumes = self._settings.values.volumes
        signals: list[str] = [*self.devices.poll()]
        if self.headset:
            signals += self.headset.begin_frame(self._settings.values.headset)
        return signals

    def begin_run(self, level: Level, scene: Scene) -> None:
        self.sound.start(level)
        if self.headset:
            self.headset.begin_run(level, scene)

    def steer(self, kind: str, controls: dict[str, float], seconds: float, press: Press) -> None:
        if self.headset:
            self.headset.steer(controls, seconds, press)
        self.devices.steer(kind, controls, seconds, press)

    def feel(self, moment: Moment) -> None:
        self.sound.play(moment)
        self.devices.feel(moment)
        if self._outsim:
            self._outsim.send(moment)
        if self.headset:
            self.headset.feel(moment)

    def rest(self) -> None:
        """Stops sound and forces, for a pause or the end of a run."""
        self.sound.hush()
        self.devices.rest()
        if self._outsim:
            self._outsim.rest()

    @contextmanager
    def drawing(self, scene: Scene, sample: Sample | None, view: str, seconds: float) -> Iterator[None]:
        headset = self.headset
        if headset:
            headset.compose(scene, sample, view, self._settings.values.headset, seconds)
        yield
        if headset and headset is self.headset:
            headset.end_frame()

    def close(self) -> None:
        self.take_off_headset()
        self.sound.close()
        self.devices.close()
        if self._outsim:
            self._outsim.close()

"""One attempt at a level in the window, from its briefing to its end."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

from cabtime_core.launcher import LiveRun
from cabtime_game.drive import Drive
from cabtime_game.headset import legend
from cabtime_game.hud.status import KeyHelp
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.scene import Scene
from cabtime_game.screens import briefing, dialogs, options
from cabtime_game.screens.parts import Action
from cabtime_game.station import Station
from cabtime_levels.level import Level

# What the player wants once the run is over.
Sequel: TypeAlias = Literal["results", "restart", "menu", "quit"]


class _PromptedKeys(Keys):
    """Names each action by the device that the player is using."""

    def __init__(
        self, bindings: KeyMap, key_label: Callable[[str], str], device_label: Callable[[str], str | None]
    ) -> None:
        super().__init__(bindings, key_label)
        self._device_label = device_label

    def label(self, action: str) -> str:
        return self._device_label(action) or super().label(action)


class Attempt:
    """`finished` is called once the run has ended and is stored."""

    def __init__(
        self,
        level: Level,
        run: LiveRun,
        scene: Scene,
        station: Station,
        finished: Callable[[Sequel, str | None], object],
    ) -> None:
        self._level, self._run, self.scene, self._station, self._finished = level, run, scene, station, finished
        self.drive: Drive | None = None
        self._sequel: Sequel = "results"
        self._start_wanted = self._driving = False
        station.show(briefing.briefing(level, self._status, self._start, lambda: finished("menu", None)))
        station.peripherals.begin_run(level, scene)

    def update(self, seconds: float) -> None:
        self._run.poll()
        if drive := self.drive or self._take_seat():
            if self._start_wanted:
                self._resume()
            if self._driving:
                drive.steer(seconds)
            drive.show()
            if self._driving:
                drive.feel()
        if self._run.ended:
            self._finished(self._sequel, self._run.run_id)

    def signal(self, signal: str) -> None:
        if not (self._driving and self.drive):
            return
        if signal == "pause":
            self.pause()
        elif signal == "view":
            self.drive.gaze.next_view()
        elif signal == "look_back":
            self.drive.gaze.look_back()
        elif signal == "unplugged":
            self.drive.steer(0)  # This makes the machine safe.
            self.pause("A controller was unplugged")

    def pause(self, reason: str = "") -> None:
        if self._driving and self.drive:
            self._driving = False
            self._run.set_paused(True)
            self.drive.keys.release_all()
            self._station.peripherals.rest()
            self._show_pause(reason)

    def _show_pause(self, reason: str) -> None:
        buttons: dict[str, Action] = {
            "Resume": self._resume,
            "Restart": partial(self._end, "restart"),
            "End the run": partial(self._end, "results"),
            "Settings": partial(options.options, self._station, partial(self._show_pause, reason)),
            "Quit Cabtime": partial(self._end, "quit"),
        }
        self._station.show(dialogs.pause(reason or self._level.title, buttons))

    def _take_seat(self) -> Drive | None:
        if self._run.connection:
            desktop, peripherals, settings = self._station.desktop, self._station.peripherals, self._station.settings
            keys = _PromptedKeys(settings.values.keys, desktop.key_label, partial(peripherals.label, self._level.kind))
            self.drive = Drive(self._level, self._run.connection, self.scene, keys, peripherals, settings)
            cockpit = self.drive.cockpit
            shown_help = KeyHelp(legend.HELP[self._level.kind]) if peripherals.headset else cockpit.help
            desktop.show_gauges([shown_help if gauge is cockpit.help else gauge for gauge in cockpit.gauges])
            desktop.on_key, desktop.on_drag, desktop.on_escape = keys.change, self.drive.gaze.drag, self.pause
        return self.drive

    def _status(self) -> str:
        return "" if self.drive else "Preparing the machine…"

    def _start(self) -> None:
        self._start_wanted = True

    def _resume(self) -> None:
        self._start_wanted, self._driving = False, True
        self._station.show(None)
        self._run.set_paused(False)

    def _end(self, sequel: Sequel) -> None:
        self._sequel = sequel
        self._station.show(None)
        self._run.abandon()

"""One attempt at a level in the window, from its briefing to its end."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from cabtime_core.launcher import LiveRun
from cabtime_game.desktop import Desktop
from cabtime_game.drive import Drive
from cabtime_game.keyboard.keys import Keys
from cabtime_game.scene import Scene
from cabtime_game.screens import briefing, dialogs
from cabtime_game.settings import Settings
from cabtime_levels.level import Level

# What the player wants once the run is over.
Sequel: TypeAlias = Literal["results", "restart", "menu", "quit"]


class Attempt:
    """`finished` is called once the run has ended and is stored."""

    def __init__(
        self,
        level: Level,
        run: LiveRun,
        scene: Scene,
        desktop: Desktop,
        settings: Settings,
        finished: Callable[[Sequel, str | None], object],
    ) -> None:
        self._level, self.run, self._scene, self._desktop, self._settings = level, run, scene, desktop, settings
        self._finished = finished
        self.drive: Drive | None = None
        self._sequel: Sequel = "results"
        self._start_wanted = self._driving = False
        desktop.show_panel(briefing.briefing(level, self._status, self._start, lambda: finished("menu", None)))

    def update(self, seconds: float, clock: float) -> None:
        self.run.poll()
        if self.run.ended:
            self._finished(self._sequel, self.run.run_id)
            return
        if self.run.connection and not self.drive:
            keys = Keys(self._settings.keys, self._desktop.key_label)
            self.drive = Drive(self._level, self.run.connection, self._scene, keys, self._settings)
            self._desktop.show_gauges(self.drive.cockpit.gauges)
            self._desktop.on_key, self._desktop.on_drag = keys.change, self.drive.gaze.drag
            self._desktop.on_escape = self.pause
        if not self.drive:
            self._scene.showcase(clock)
            return
        if self._start_wanted:
            self._resume()
        if self._driving:
            self.drive.steer(seconds)
        self.drive.show()

    def pause(self, reason: str = "") -> None:
        if not (self._driving and self.drive):
            return
        self._driving = False
        self.run.set_paused(True)
        self.drive.keys.release_all()
        buttons = {
            "Resume": self._resume,
            "Restart": lambda: self._end("restart"),
            "End the run": lambda: self._end("results"),
            "Quit Cabtime": lambda: self._end("quit"),
        }
        self._desktop.show_panel(dialogs.pause(reason or self._level.title, buttons))

    def _status(self) -> str:
        return "" if self.drive else "Preparing the machine…"

    def _start(self) -> None:
        self._start_wanted = True

    def _resume(self) -> None:
        self._start_wanted, self._driving = False, True
        self._desktop.show_panel(None)
        self.run.set_paused(False)

    def _end(self, sequel: Sequel) -> None:
        self._sequel = sequel
        self._desktop.show_panel(None)
        self.run.abandon()

"""One attempt at a level in the window, from its briefing to its end. A showing by the demo driver is one too."""

from collections.abc import Callable
from functools import partial
from typing import Literal, TypeAlias

from cabtime_core.language import _
from cabtime_core.launcher import LiveRun, Outlook, RunRequest
from cabtime_core.progress import Remark
from cabtime_core.weather import weather_now
from cabtime_game.activity import Sight
from cabtime_game.drive import Drive
from cabtime_game.ghost import Ghost
from cabtime_game.screens import briefing, dialogs, mock, options
from cabtime_game.screens.parts import Action
from cabtime_game.screens.route_card import route_card
from cabtime_game.station import Station
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_telemetry.conditions import MOST_PAUSES
from cabtime_telemetry.debrief.findings import told

# What the player wants once the run is over.
Sequel: TypeAlias = Literal["results", "restart", "retry", "show", "back", "quit"]


class Attempt:
    """`finished` is called once the run has ended and is stored."""

    def __init__(
        self,
        request: RunRequest,
        run: LiveRun,
        station: Station,
        ghost: Ghost | None,
        finished: Callable[[Sequel, str | None], object],
    ) -> None:
        self._request, self._run, self._station, self._ghost, self._finished = request, run, station, ghost, finished
        self._level: Level = deal(request.level, request.seed)
        self._weather = self._level.world.weather
        self.drive: Drive | None = None
        self._sequel: Sequel = "restart" if request.shown else "results"
        self._start_wanted, self._driving, self._device = request.shown, False, ""
        self._looking_ahead, self._pauses = False, 0
        self._set_scene()
        if request.shown:
            station.show(dialogs.waiting(_("Watch the demo driver"), self._status, self._back))
        elif request.retry:
            station.show(dialogs.waiting(_("Back to the last goal"), self._status, self._back, self._start))
        else:
            show_me = partial(finished, "show", None) if self._has_aids and self._level.goals else None
            briefing.brief(station.show, self._level, self._status, self._start, self._back, show_me)

    def update(self, seconds: float) -> Sight | None:
        self._run.poll()
        if drive := self.drive or self._take_seat():
            if self._start_wanted:
                self._resume() if self._request.shown else self._look_ahead()
            elif self._looking_ahead and self._run.outlook:
                self._looking_ahead = False
                self._warn_or_resume(self._run.outlook)
            if self._driving:
                drive.watch(seconds) if self._request.shown else self._steer(drive, seconds)
            self._follow_weather(drive)
            drive.show()
            if self._ghost:
                self._ghost.show(drive.sample)
            if self._driving:
                drive.feel()
            for remark in drive.take_remarks():
                self._heed(remark)
        if self._run.ended:
            self._finished(self._sequel, self._run.run_id)
            return None
        return Sight(drive.sample, drive.gaze.view) if drive else None

    def signal(self, signal: str) -> None:
        if not (self._driving and self.drive):
            return
        if signal == "pause":
            self.pause()
        elif signal == "view":
            self.drive.gaze.next_view()
        elif signal == "look_back":
            self.drive.gaze.look_back()
        elif signal == "mark_moment":
            self._run.remark("moment")
        elif signal == "unplugged":
            self.drive.steer(0)  # This makes the machine safe.
            self.pause(_("A controller was unplugged"))

    def pause(self, reason: str = "") -> None:
        if self._driving:
            self._pauses += 1
            self._run.remark("pause")
            self._hold(reason)

    def leave(self) -> None:
        if self._ghost:
            self._ghost.leave()

    @property
    def _has_aids(self) -> bool:
        return not (self._level.exam or self._level.blind)

    def _steer(self, drive: Drive, seconds: float) -> None:
        if drive.keys.presses("mark_moment"):
            self.signal("mark_moment")
        drive.steer(seconds)
        if (device := self._station.peripherals.device) != self._device:
            self._device = device
            self._run.remark("device", device)

    def _heed(self, remark: Remark) -> None:
        panel = self._station.desktop.panel
        if remark.kind == "pause" and remark.by == "instructor":
            self._hold(_("By the instructor"))
        elif remark.kind == "message" and panel and panel.name == "pause":
            self._show_pause("", told(remark))

    def _hold(self, reason: str) -> None:
        if self._driving and self.drive:
            self._driving = False
            self._run.set_paused(True)
            self.drive.keys.release_all()
            self._station.peripherals.rest()
            self._show_pause(reason)

    def _show_pause(self, reason: str, message: str = "") -> None:
        assert self.drive
        buttons: dict[str, Action] = {_("Resume"): self._resume}
        if self._request.shown:
            buttons[_("Let me drive")] = partial(self._end, "restart")
        else:
            if self._has_aids and any(self.drive.verdict.progress.met):
                buttons[_("Retry from the last goal")] = partial(self._end, "retry")
            if self._has_aids and self._level.goals:
                buttons[_("Show me")] = partial(self._end, "show")
            buttons |= {_("Restart"): partial(self._end, "restart"), _("End the run"): partial(self._end, "results")}
        again = partial(self._show_pause, reason)
        if self._level.exam and self._level.kind == "rail":
            buttons[_("Route card")] = partial(route_card, self._station.show, self._level, {_("Back"): again})
        buttons[_("Settings")] = partial(options.options, self._station, again)
        buttons[_("Quit Cabtime")] = partial(self._end, "quit")
        self._station.show(dialogs.pause(reason, self._level, buttons, message, self._exam_rule()))

    def _exam_rule(self) -> str:
        if not self._level.exam or self._level.blind:
            return ""
        rule = _("Your pauses: {count}. With more than {most}, this sitting is a mock.")
        if self._pauses > MOST_PAUSES:
            rule = _("Your pauses: {count}. That is more than {most}, so this sitting is a mock.")
        return rule.format(count=self._pauses, most=MOST_PAUSES) + " " + _("One that you end stays on your record.")

    def _look_ahead(self) -> None:
        """The computer is timed from the seat, so that it has the same to draw as it will in the exam."""
        self._start_wanted, self._looking_ahead = False, True
        if self._level.exam:
            self._station.show(dialogs.notice(_("Before you start"), _("Timing this computer…"), None))
        self._run.look_ahead()

    def _warn_or_resume(self, outlook: Outlook) -> None:
        if not (outlook.mock or outlook.too_slow):
            self._resume()
            return
        settings = partial(options.options, self._station, self._time_again)
        self._station.show(mock.warning(outlook, self._back, settings, self._time_again, self._resume))

    def _time_again(self) -> None:
        """With the scene at the quality that is now set."""
        assert self.drive
        self._set_scene()
        self.drive.move_to(self.scene)
        self._look_ahead()

    def _take_seat(self) -> Drive | None:
        if self._run.connection:
            self.drive = Drive(self._level, self._run.connection, self.scene, self._station, self._request.shown)
            desktop = self._station.desktop
            desktop.show_gauges([*self.drive.cockpit.gauges, *(self._ghost.gauges if self._ghost else ())])
            desktop.on_key, desktop.on_drag = self.drive.keys.change, self.drive.gaze.drag
            desktop.on_escape = self.pause
        return self.drive

    def _set_scene(self) -> None:
        self.scene = self._station.scene(self._level, self._request.seed, self._weather)
        self._station.peripherals.begin_run(self._level, self.scene)
        if self._ghost:
            self._ghost.haunt(self.scene)

    def _follow_weather(self, drive: Drive) -> None:
        """The light is compiled into the scene, so the machine waits while another is built."""
        if (weather := weather_now(self._level.world.weather, drive.sample["world_weather"])) != self._weather:
            self._weather = weather
            self._run.set_paused(True)
            self._set_scene()
            drive.move_to(self.scene)
            self._run.set_paused(not self._driving)

    def _status(self) -> str:
        if self.drive:
            return ""
        return _("Driving your run again, quickly…") if self._request.retry else _("Preparing the machine…")

    def _start(self) -> None:
        self._start_wanted = not self._looking_ahead

    def _back(self) -> None:
        self._finished("restart" if self._request.shown or self._request.retry else "back", None)

    def _resume(self) -> None:
        self._start_wanted, self._driving = False, True
        self._station.show(None)
        self._run.set_paused(False)

    def _end(self, sequel: Sequel) -> None:
        self._sequel = sequel
        self._station.show(None)
        self._run.abandon()

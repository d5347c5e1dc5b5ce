"""The game from start to quit: its frames, its headset, and what it does when something fails."""

import signal
from dataclasses import replace
from functools import partial
from typing import cast, get_args

from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task

from cabtime_core.errors import CabtimeError
from cabtime_core.language import _
from cabtime_core.launcher import DynamicsDied, Launcher, RunRequest
from cabtime_game import last_words
from cabtime_game.desktop import has_display
from cabtime_game.headset.availability import HeadsetError, find_headset
from cabtime_game.lessons import seeded
from cabtime_game.lobby import Lobby
from cabtime_game.review import replay
from cabtime_game.screens import dialogs
from cabtime_game.screens.parts import Action
from cabtime_game.settings import SettingsFile
from cabtime_game.station import Station
from cabtime_game.trainee import Trainee
from cabtime_game.ui.panel import Command
from cabtime_telemetry.records import Records

# How long [s] the window stays to say that the dynamics have died.
DEATH_NOTICE = 0.7

# A player is shown no more than these. The terminal has them all.
MOST_NOTICES = 3


class _Events:
    """Handles keys and clicks in Panda3D's place, which would print a traceback for an error that has a message."""

    def __init__(self, base: ShowBase) -> None:
        self._base = base
        self._errors: list[CabtimeError] = []
        base.task_mgr.remove("eventManager")
        base.task_mgr.add(self._handle, "events")

    def raise_any_error(self) -> None:
        if self._errors:
            raise self._errors.pop()

    def _handle(self, task: Task) -> int:
        try:
            self._base.eventMgr.doEvents()
        except CabtimeError as error:
            self._errors.append(error)
        return task.cont


class Game:
    """Opens at the menu; or at the briefing of a request; or in the replay of a run, named as on the command line."""

    def __init__(self, launch: Launcher, opening: RunRequest | str | None = None, vr: bool = False) -> None:
        settings, request = SettingsFile(), opening if isinstance(opening, RunRequest) else None
        try:
            self._trainee = trainee = Trainee(records := Records(), request.player if request else None)
        except CabtimeError as error:
            last_words.say_in_a_new_window(settings.values, error)
            raise
        replayed = records.marked(opening) if isinstance(opening, str) else None
        if replayed and not replayed[0].steps:
            raise CabtimeError("That run ended before it began, so there is nothing to replay.")
        if vr:
            find_headset()
        elif not has_display():
            raise CabtimeError("There is no display for a window. `cabtime run` and `cabtime report` need none.")
        request = request and seeded(replace(request, player=trainee.player))
        self._running, self._headset_wanted = True, vr
        self._unsaved: str | None = None

        # The dynamics start up while the window does.
        at_once = not (settings.problem or records.notices)
        running = launch(request) if request and not request.level.choices and at_once else None
        try:
            self.station = Station(settings, vr)
            self._events = _Events(self.station.base)
            self.station.desktop.on_focus_lost = self._window_lost_focus
            self._lobby = Lobby(self.station, trainee, launch, partial(setattr, self, "_headset_wanted"), self._quit)
            begin: Action = self._lobby.menu
            if request:
                begin = partial(self._lobby.lessons.begin, request, running)
            elif replayed:
                begin = partial(replay, self.station, *replayed, self._quit)
            self._tell_what_is_amiss(records.notices, begin)
        except BaseException:
            if running:
                running.close()
            raise

    def play(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: self._quit())  # So that the run is stored, and a wheel goes slack.
        try:
            while self._running:
                self._guarded_frame()
        except DynamicsDied as death:
            self.station.peripherals.take_off_headset()
            self.station.peripherals.rest()
            last_words.say(self.station.desktop, death, DEATH_NOTICE)
            raise
        finally:
            self._lobby.lessons.leave()
            self.station.peripherals.close()
            self._trainee.desk.close()

    def _tell_what_is_amiss(self, notices: list[str], then: Action) -> None:
        def tell(text: str, onward: Action) -> None:
            self.station.show(dialogs.notice(_("About the records"), text, onward))

        for notice in reversed(notices[:MOST_NOTICES]):
            then = partial(tell, notice, then)
        if problem := self.station.settings.problem:
            self.station.complain(_("The settings could not be read"), problem, then)
        else:
            then()

    def _guarded_frame(self) -> None:
        try:
            self._frame()
        except DynamicsDied:
            raise
        except HeadsetError as error:
            self._return_to_desktop(error)
        except CabtimeError as error:
            self._lobby.lessons.leave()
            self.station.complain(_("That did not work"), str(error), self._lobby.menu)

    def _frame(self) -> None:
        station, peripherals, clock = self.station, self.station.peripherals, self.station.base.clock
        if self._headset_wanted != bool(peripherals.headset):
            peripherals.put_on_headset(station.quality) if self._headset_wanted else peripherals.take_off_headset()
            self._lobby.menu()
        station.update()
        self._lobby.update()
        if station.settings.unsaved != self._unsaved:
            self._unsaved = station.settings.unsaved
            if self._unsaved:
                station.desktop.mention(self._unsaved)
        for given in peripherals.poll():
            if station.desktop.panel and given in get_args(Command):
                station.desktop.panel.command(cast(Command, given))
            elif station.activity:
                station.activity.signal(given)
        if station.activity and peripherals.headset and not peripherals.headset.attended:
            station.activity.pause(_("The headset is off"))
        sight = station.activity.update(clock.dt) if station.activity else None
        scene = station.current_scene()
        if not sight:
            scene.showcase(0 if peripherals.headset else clock.frame_time)  # A drifting view sickens in a headset.
        with peripherals.drawing(scene, sight.sample if sight else None, sight.view if sight else "", clock.dt):
            station.base.task_mgr.step()
        self._events.raise_any_error()

    def _window_lost_focus(self) -> None:
        if self.station.activity and not self.station.peripherals.headset:
            self.station.activity.pause(_("The window lost the focus"))

    def _return_to_desktop(self, error: HeadsetError) -> None:
        self._headset_wanted = False
        self.station.peripherals.take_off_headset()
        if not has_display():
            raise error
        if self.station.activity:
            self.station.activity.pause()
        panel = self.station.desktop.panel
        then = self._lobby.menu if panel and panel.name == "menu" else partial(self.station.show, panel)
        self.station.complain(_("No headset"), f"{error} " + _("Cabtime goes on in this window."), then)

    def _quit(self) -> None:
        self._running = False

"""The game from start to quit: which screen follows which."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast, get_args

from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import DynamicsDied, Launcher, LiveRun, RunRequest
from cabtime_game.attempt import Attempt, Sequel
from cabtime_game.desktop import has_display
from cabtime_game.headset.availability import HeadsetError, find_headset
from cabtime_game.screens import briefing, dialogs, menu, options, results, survey
from cabtime_game.screens.parts import Action
from cabtime_game.settings import SettingsFile
from cabtime_game.station import Station
from cabtime_game.ui.panel import Command
from cabtime_levels.catalogue import FIRST_LEVEL, adjusted, built_in_levels, load_level
from cabtime_telemetry.records import Records, tidy_name
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.survey import AFTER_A_HEADSET, AFTER_A_RUN, load_survey

GUEST = "Guest"

# How long [s] the window stays to say that the dynamics have died.
LAST_WORDS = 0.7


class Game:
    """Opens at the menu, or at the briefing of a `request`."""

    def __init__(self, launch: Launcher, request: RunRequest | None = None, vr: bool = False) -> None:
        if vr:
            find_headset()
        elif not has_display():
            raise CabtimeError("There is no display for a window. `cabtime run LEVEL` drives without one.")
        self._launch, self._records, settings = launch, Records(), SettingsFile()
        self._name = (request.player if request else None) or self._records.last_player() or ""
        self._request = replace(request or RunRequest(load_level(FIRST_LEVEL)), player=tidy_name(self._player))
        self.attempt: Attempt | None = None
        self._running, self._headset_wanted = True, vr

        # The dynamics start up while the window does.
        straight_in = request and not request.level.choices and not settings.problem
        self._run: LiveRun | None = launch(self._request) if straight_in else None
        try:
            self.station = Station(settings, vr)
            self.station.desktop.on_focus_lost = self._window_lost_focus
            begin = partial(self._set_up, self._request) if request else self._menu
            if settings.problem:
                self.station.complain("The settings could not be read", settings.problem, begin)
            else:
                begin()
        except BaseException:
            self._leave_run()
            raise

    def play(self) -> None:
        try:
            while self._running:
                self._guarded_frame()
        except DynamicsDied as death:
            self.station.peripherals.take_off_headset()
            self.station.peripherals.rest()
            self.station.show(dialogs.notice("Cabtime has to close", str(death), None))
            deadline = time.monotonic() + LAST_WORDS
            while time.monotonic() < deadline:
                self.station.base.graphics_engine.render_frame()
            raise
        finally:
            self.station.peripherals.close()
            self._leave_run()

    def _guarded_frame(self) -> None:
        try:
            self._frame()
        except DynamicsDied:
            raise
        except HeadsetError as error:
            self._return_to_desktop(error)
        except CabtimeError as error:
            self._leave_run()
            self._request = RunRequest(load_level(FIRST_LEVEL))
            self.station.complain("That did not work", str(error), self._menu)

    def _frame(self) -> None:
        station, peripherals, clock = self.station, self.station.peripherals, self.station.base.clock
        if self._headset_wanted != bool(peripherals.headset):
            peripherals.put_on_headset(station.quality) if self._headset_wanted else peripherals.take_off_headset()
            self._menu()
        station.update()
        for signal in peripherals.poll():
            if station.desktop.panel and signal in get_args(Command):
                station.desktop.panel.command(cast(Command, signal))
            elif self.attempt:
                self.attempt.signal(signal)
        if self.attempt and peripherals.headset and not peripherals.headset.attended:
            self.attempt.pause("The headset is off")
        if self.attempt:
            self.attempt.update(clock.dt)
        scene = self.attempt.scene if self.attempt else station.scene(self._request.level, self._request.seed)
        drive = self.attempt.drive if self.attempt else None
        if not drive:
            scene.showcase(0 if peripherals.headset else clock.frame_time)  # A drifting view sickens in a headset.
        with peripherals.drawing(scene, drive.sample if drive else None, drive.gaze.view if drive else "", clock.dt):
            station.base.task_mgr.step()

    def _window_lost_focus(self) -> None:
        if self.attempt and not self.station.peripherals.headset:
            self.attempt.pause("The window lost the focus")

    def _return_to_desktop(self, error: HeadsetError) -> None:
        self._headset_wanted = False
        self.station.peripherals.take_off_headset()
        if not has_display():
            raise error
        if self.attempt:
            self.attempt.pause()
        panel = self.station.desktop.panel
        then = self._menu if panel and panel.name == "menu" else partial(self.station.show, panel)
        self.station.complain("No headset", f"{error} Cabtime goes on in this window.", then)

    @property
    def _player(self) -> str:
        return self._name.strip() or GUEST

    def _menu(self) -> None:
        worn = bool(self.station.peripherals.headset)
        buttons: dict[str, Action] = {
            "Drive": self._levels,
            "My runs": self._history,
            "Leave the headset" if worn else "Use a headset": partial(setattr, self, "_headset_wanted", not worn),
            "Settings": partial(options.options, self.station, self._menu),
            "Quit": self._quit,
        }
        self.station.show(menu.main_menu(self._name, partial(setattr, self, "_name"), buttons))

    def _levels(self) -> None:
        runs = self._records.runs(self._player)
        menu.level_select(
            self.station.show, built_in_levels(), runs, lambda level: self._set_up(RunRequest(level)), self._menu
        )

    def _history(self) -> None:
        def review(run: RunSummary) -> None:
            results.results(self.station.show, run, self._records.log(run.run_id).header.level, {"Back": self._history})

        results.history(self.station.show, self._player, self._records.runs(self._player), review, self._menu)

    def _set_up(self, request: RunRequest) -> None:
        def chosen(settings: list[str]) -> None:
            self._brief(replace(request, level=adjusted(request.level, settings)))

        if request.level.choices:
            self.station.show(briefing.setup(request.level, chosen, self._levels))
        else:
            self._brief(request)

    def _brief(self, request: RunRequest) -> None:
        self._request = replace(request, player=self._player)
        self._run = self._run or self._launch(self._request)
        scene = self.station.scene(request.level, request.seed)
        self.attempt = Attempt(request.level, self._run, scene, self.station, self._finished)

    def _finished(self, sequel: Sequel, run_id: str | None) -> None:
        self.station.peripherals.rest()
        self._leave_run()
        if sequel == "quit":
            self._quit()
        elif sequel == "restart":
            self._brief(self._request)
        elif run_id:
            surveys = [AFTER_A_RUN, AFTER_A_HEADSET] if self.station.peripherals.headset else [AFTER_A_RUN]
            buttons = {
                "Drive again": partial(self._set_up, self._request),
                "Continue": partial(self._ask, run_id, surveys),
            }
            results.results(self.station.show, self._records.run(run_id), self._request.level, buttons)
        else:
            self._levels()

    def _ask(self, run_id: str, surveys: Sequence[str]) -> None:
        def done(answers: survey.Answers) -> None:
            self._records.store_answers(run_id, surveys[0], answers)
            self._ask(run_id, surveys[1:])

        if surveys:
            survey.questions(self.station.show, load_survey(surveys[0]), {}, done)
        else:
            self._menu()

    def _leave_run(self) -> None:
        run, self._run, self.attempt = self._run, None, None
        if run:
            run.close()

    def _quit(self) -> None:
        self._running = False

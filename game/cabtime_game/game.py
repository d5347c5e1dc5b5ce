"""The game from start to quit: which screen follows which."""

import sys
import time
from dataclasses import replace
from functools import partial

from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import DynamicsDied, Launcher, LiveRun, RunRequest
from cabtime_game.attempt import Attempt, Sequel
from cabtime_game.desktop import Desktop, open_window
from cabtime_game.screens import briefing, dialogs, menu, options, results, survey
from cabtime_game.screens.parts import Action
from cabtime_game.settings import SettingsFile
from cabtime_game.stage import Stage
from cabtime_levels.catalogue import FIRST_LEVEL, adjusted, built_in_levels, load_level
from cabtime_telemetry.records import Records, tidy_name
from cabtime_telemetry.summary import RunSummary
from cabtime_telemetry.survey import AFTER_A_RUN, load_survey

GUEST = "Guest"

# How long [s] the window stays to say that the dynamics have died.
LAST_WORDS = 0.7


class Game:
    """Opens at the menu, or at the briefing of a `request`."""

    def __init__(self, launch: Launcher, request: RunRequest | None = None) -> None:
        self._launch, self._records, self._settings = launch, Records(), SettingsFile()
        self._name = (request.player if request else None) or self._records.last_player() or ""
        self._request = replace(request or RunRequest(load_level(FIRST_LEVEL)), player=self._player)
        tidy_name(self._player)  # A bad name is refused now, not when the run is stored.
        self.attempt: Attempt | None = None
        self._running = True

        # The dynamics start up while the window does.
        straight_in = request and not request.level.choices and not self._settings.problem
        self._run: LiveRun | None = launch(self._request) if straight_in else None
        try:
            quality = self._settings.values.quality
            self.base = open_window(self._settings.values.window_px, None if quality == "auto" else quality)
            self.desktop, self._stage = Desktop(self.base), Stage(self.base, self._settings)
            self.desktop.on_focus_lost = partial(self._interrupt, "The window lost the focus")
            begin = partial(self._set_up, self._request) if request else self._menu
            if straight_in:
                self._brief(self._request)
            elif self._settings.problem:
                self._complain("The settings could not be read", self._settings.problem, begin)
            else:
                begin()
        except BaseException:
            self._leave_run()
            raise

    def play(self) -> None:
        try:
            while self._running:
                self._frame()
        except DynamicsDied as death:
            self.desktop.show_panel(dialogs.notice("Cabtime has to close", str(death), None))
            deadline = time.monotonic() + LAST_WORDS
            while time.monotonic() < deadline:
                self.base.graphicsEngine.render_frame()
            raise
        finally:
            self._leave_run()

    def _frame(self) -> None:
        try:
            self.desktop.update()
            if self.attempt:
                self.attempt.update(self.base.clock.dt, self.base.clock.frame_time)
            else:
                self._stage.scene(self._request.level, self._request.seed).showcase(self.base.clock.frame_time)
            self.base.taskMgr.step()
        except DynamicsDied:
            raise
        except CabtimeError as error:
            self._leave_run()
            self._request = RunRequest(load_level(FIRST_LEVEL))
            self._complain("That did not work", str(error), self._menu)

    def _interrupt(self, reason: str) -> None:
        if self.attempt:
            self.attempt.pause(reason)

    @property
    def _player(self) -> str:
        return self._name.strip() or GUEST

    def _menu(self) -> None:
        buttons = {
            "Drive": self._levels,
            "My runs": self._history,
            "Settings": lambda: self.desktop.show_panel(options.options(self._settings, self._menu)),
            "Quit": self._quit,
        }
        self.desktop.show_panel(menu.main_menu(self._name, partial(setattr, self, "_name"), buttons))

    def _levels(self) -> None:
        runs = self._records.runs(self._player)
        menu.level_select(
            self.desktop.show_panel, built_in_levels(), runs, lambda level: self._set_up(RunRequest(level)), self._menu
        )

    def _history(self) -> None:
        def review(run: RunSummary) -> None:
            level = self._records.log(run.run_id).header.level
            results.results(self.desktop.show_panel, run, level, {"Back": self._history})

        results.history(self.desktop.show_panel, self._player, self._records.runs(self._player), review, self._menu)

    def _set_up(self, request: RunRequest) -> None:
        def chosen(settings: list[str]) -> None:
            self._brief(replace(request, level=adjusted(request.level, settings)))

        if request.level.choices:
            self.desktop.show_panel(briefing.setup(request.level, chosen, self._levels))
        else:
            self._brief(request)

    def _brief(self, request: RunRequest) -> None:
        self._request = replace(request, player=self._player)
        self._run = self._run or self._launch(self._request)
        scene = self._stage.scene(request.level, request.seed)
        self.attempt = Attempt(request.level, self._run, scene, self.desktop, self._settings.values, self._finished)

    def _finished(self, sequel: Sequel, run_id: str | None) -> None:
        self._leave_run()
        if sequel == "quit":
            self._quit()
        elif sequel == "restart":
            self._brief(self._request)
        elif run_id:
            buttons = {"Drive again": partial(self._set_up, self._request), "Continue": partial(self._survey, run_id)}
            results.results(self.desktop.show_panel, self._records.run(run_id), self._request.level, buttons)
        else:
            self._levels()

    def _survey(self, run_id: str) -> None:
        def done(answers: dict[str, int | str]) -> None:
            self._records.store_answers(run_id, AFTER_A_RUN, answers)
            self._menu()

        self.desktop.show_panel(survey.questions(load_survey(AFTER_A_RUN), done))

    def _complain(self, title: str, problem: str, then: Action) -> None:
        print(problem, file=sys.stderr)
        self.desktop.show_panel(dialogs.notice(title, problem, then))

    def _leave_run(self) -> None:
        run, self._run, self.attempt = self._run, None, None
        if run:
            run.close()

    def _quit(self) -> None:
        self._running = False

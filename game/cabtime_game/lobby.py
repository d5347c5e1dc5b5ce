"""The menus: which screen leads to which."""

from collections.abc import Callable
from functools import partial

from cabtime_core.errors import InputError
from cabtime_core.language import _, retold
from cabtime_core.launcher import Launcher, RunRequest
from cabtime_game import asking, studying
from cabtime_game.lessons import Lessons
from cabtime_game.review import Review
from cabtime_game.screens import course, dialogs, history, menu, options, roster
from cabtime_game.screens.parts import Action
from cabtime_game.station import Station
from cabtime_game.trainee import Trainee
from cabtime_telemetry.summary import RunSummary


class Lobby:
    def __init__(
        self, station: Station, trainee: Trainee, launch: Launcher, wear: Callable[[bool], object], quit: Action
    ) -> None:
        self._station, self._trainee, self._wear, self._quit = station, trainee, wear, quit
        self.lessons = Lessons(station, trainee, launch, self._levels, quit)
        self._news, self._server_away = trainee.desk.news, False

    def update(self) -> None:
        """Shows what the school's server has sent since the last frame."""
        desk, panel = self._trainee.desk, self._station.desktop.panel
        if desk.news != self._news:
            self._news = desk.news
            screens = {"menu": self.menu, "levels": self._levels, "history": self._history}
            if panel and panel.name in screens:
                screens[panel.name]()
        if panel and bool(desk.problem) != self._server_away:
            self._server_away = bool(desk.problem)
            if desk.problem:
                self._station.desktop.mention(_("The server is away. Runs are kept here, and sent when it is back."))

    def menu(self) -> None:
        station, trainee = self._station, self._trainee
        worn = bool(station.peripherals.headset)
        buttons: dict[str, Action] = {_("Drive"): self._levels, _("My runs"): self._history}
        buttons[_("Theory quiz")] = lambda: asking.quizzes(station.show, trainee.records, trainee.player, self.menu)
        if studying.is_offered(trainee.records):
            buttons[_("Take part in a study")] = self._studies
        buttons[_("Leave the headset") if worn else _("Use a headset")] = partial(self._wear, not worn)
        buttons |= {_("Settings"): partial(options.options, station, self.menu), _("Quit"): self._quit}
        enrolled = trainee.desk.roster()
        pick = partial(roster.roster, station.show, enrolled, self._swap, self.menu) if enrolled else None
        station.show(menu.main_menu(trainee.name, partial(setattr, trainee, "name"), pick, buttons))

    def _swap(self, name: str) -> None:
        self._trainee.name = name
        self._levels()

    def _levels(self) -> None:
        offers = self._trainee.offers(self._station.settings.values.all_levels_open)
        kind = next((offer.level.kind for offer in offers if offer.assigned), self._station.backdrop.kind)
        course.course(
            self._station.show,
            self._trainee.player,
            offers,
            lambda level: self.lessons.begin(RunRequest(level)),
            self.menu,
            kind,
        )

    def _history(self) -> None:
        trainee = self._trainee
        titles = {name: retold(level.title) for name, level in trainee.levels().items()}
        buttons = {_("Badges"): self._badges, _("Back"): self.menu}
        history.history(self._station.show, trainee.player, trainee.runs(), titles, self._review, buttons)

    def _badges(self) -> None:
        badges = self._trainee.career().badges()
        self._station.show(history.badges(_("Badges"), self._trainee.player, "", badges, {_("Back"): self._history}))

    def _review(self, run: RunSummary) -> None:
        trainee = self._trainee
        try:
            log = trainee.records.log(run.run_id) if trainee.desk.has_log(run) else None
        except InputError as error:
            log = None
            self._station.desktop.mention(str(error))
        if level := log.header.level if log else trainee.levels().get(run.level):
            Review(self._station, level, run, log).debrief(trainee.leaderboard(level), {_("Back"): self._history})
        else:
            told = _("It was driven at another station, on a level that this one lacks. Your instructor can show it.")
            self._station.show(dialogs.notice(_("That run is not here"), told, self._history))

    def _studies(self) -> None:
        station, trainee = self._station, self._trainee

        def in_headset() -> bool:
            return bool(station.peripherals.headset)

        studying.choose(station.show, trainee.records, trainee.player, self.lessons.drive, in_headset, self.menu)

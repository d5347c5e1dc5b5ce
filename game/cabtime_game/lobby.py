"""The menus: which screen leads to which."""

from collections.abc import Callable
from functools import partial

from cabtime_core.language import _, retold
from cabtime_core.launcher import Launcher, RunRequest
from cabtime_core.measures import clock
from cabtime_game import asking, studying
from cabtime_game.lessons import Lessons
from cabtime_game.review import Review
from cabtime_game.screens import course, history, menu, options
from cabtime_game.screens.parts import Action
from cabtime_game.station import Station
from cabtime_game.trainee import Trainee
from cabtime_levels.level import Level
from cabtime_telemetry.career import Career
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.summary import RunSummary


class Lobby:
    def __init__(
        self, station: Station, trainee: Trainee, launch: Launcher, wear: Callable[[bool], object], quit: Action
    ) -> None:
        self._station, self._trainee, self._wear, self._quit = station, trainee, wear, quit
        self.lessons = Lessons(station, trainee, launch, self._levels, quit)

    def menu(self) -> None:
        station, records = self._station, self._trainee.records
        worn = bool(station.peripherals.headset)
        buttons: dict[str, Action] = {_("Drive"): self._levels, _("My runs"): self._history}
        buttons[_("Theory quiz")] = lambda: asking.quizzes(station.show, records, self._trainee.player, self.menu)
        if studying.is_offered(records):
            buttons[_("Take part in a study")] = self._studies
        buttons[_("Leave the headset") if worn else _("Use a headset")] = partial(self._wear, not worn)
        buttons |= {_("Settings"): partial(options.options, station, self.menu), _("Quit"): self._quit}
        station.show(menu.main_menu(self._trainee.name, partial(setattr, self._trainee, "name"), None, buttons))

    def _levels(self) -> None:
        career = self._trainee.career()
        offers = [self._offer(level, career) for level in career.levels.values()]
        kind = self._station.backdrop.kind
        course.course(self._station.show, offers, lambda level: self.lessons.begin(RunRequest(level)), self.menu, kind)

    def _offer(self, level: Level, career: Career) -> course.Offer:
        detail, lock = retold(level.machine.title), ""
        if best := career.best(level):
            detail = _("Best: {score} in {time}").format(score=findings.score(best), time=clock(best.sim_seconds))
        if missing := career.missing(level):
            lock = _("First pass: {level}").format(level=retold(missing[0].title))
        return course.Offer(level, career.stars[level.id], detail, lock)

    def _history(self) -> None:
        trainee = self._trainee
        titles = {level.id: retold(level.title) for level in trainee.levels()}
        buttons = {_("Badges"): self._badges, _("Back"): self.menu}
        history.history(self._station.show, trainee.player, trainee.runs(), titles, self._review, buttons)

    def _badges(self) -> None:
        badges = self._trainee.career().badges()
        self._station.show(history.badges(_("Badges"), self._trainee.player, "", badges, {_("Back"): self._history}))

    def _review(self, run: RunSummary) -> None:
        log = self._trainee.records.log(run.run_id)
        Review(self._station, log, run).debrief(self._trainee.leaderboard(log.header.level), {_("Back"): self._history})

    def _studies(self) -> None:
        station, trainee = self._station, self._trainee

        def in_headset() -> bool:
            return bool(station.peripherals.headset)

        studying.choose(station.show, trainee.records, trainee.player, self.lessons.drive, in_headset, self.menu)

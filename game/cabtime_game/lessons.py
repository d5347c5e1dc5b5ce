"""Driving a level, from its choices to its debrief and survey."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cabtime_core.errors import InputError
from cabtime_core.language import _, retold
from cabtime_core.launcher import Launcher, LiveRun, RunRequest
from cabtime_game import asking
from cabtime_game.attempt import Attempt, Sequel
from cabtime_game.ghost import Ghost
from cabtime_game.review import Review, last_goal
from cabtime_game.screens import briefing, history
from cabtime_game.screens.parts import Action
from cabtime_game.station import Station
from cabtime_game.trainee import Trainee
from cabtime_levels.catalogue import adjusted
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_telemetry.career import WEEK, Career
from cabtime_telemetry.playback import Playback

# Is given the stored run's id, or None if the player backed out.
Then = Callable[[str | None], object]


class Lessons:
    """Afterwards the player is back at `levels`, unless they `quit`."""

    def __init__(self, station: Station, trainee: Trainee, launch: Launcher, levels: Action, quit: Action) -> None:
        self._station, self._trainee, self._launch, self._levels, self._quit = station, trainee, launch, levels, quit
        self._run: LiveRun | None = None

    def begin(self, request: RunRequest, running: LiveRun | None = None) -> None:
        """`running` has been launched for this very request already."""

        def chosen(settings: list[str]) -> None:
            self.drive(seeded(replace(request, level=adjusted(request.level, settings))), then)

        then = partial(self._debrief, request, self._trainee.career())
        if request.level.choices:
            self._station.show(briefing.setup(request.level, chosen, self._levels))
        else:
            self.drive(request if running else seeded(request), then, running)

    def drive(self, request: RunRequest, then: Then, running: LiveRun | None = None) -> None:
        self._request = request = replace(request, player=self._trainee.player)
        self._trainee.desk.set_driving(True)
        self._run = running or self._launch(request)
        finished = partial(self._finished, request, then)
        self._station.engage(Attempt(request, self._run, self._station, self._ghost(request), finished))

    def leave(self) -> None:
        """Ends any run, and waits until it is stored."""
        run, self._run = self._run, None
        self._station.engage(None)
        if run:
            run.close()
            self._trainee.desk.set_driving(False)

    def _finished(self, request: RunRequest, then: Then, sequel: Sequel, run_id: str | None) -> None:
        self.leave()
        afresh = replace(request, shown=False, retry=None)
        if sequel == "quit":
            self._quit()
        elif sequel == "show":
            self.drive(replace(afresh, shown=True), then)
        elif sequel == "retry" and run_id:
            self.drive(replace(afresh, retry=last_goal(self._trainee.records.log(run_id))), then)
        elif sequel in ("restart", "retry"):
            self.drive(seeded(afresh) if request.level.exam else afresh, then)
        else:
            then(run_id)

    def _ghost(self, request: RunRequest) -> Ghost | None:
        """Of the player's best run, if that had the same course."""
        level, records = deal(request.level, request.seed), self._trainee.records
        if level.exam or level.blind or level.changes or request.shown or not self._station.settings.values.ghost:
            return None
        best = self._trainee.career().best(level)
        if not (best and self._trainee.desk.has_log(best)):
            return None
        try:
            log = records.log(best.run_id)
            playback = Playback(log, best)
            playback.at(0)
        except InputError:  # A damaged log costs the ghost, and not the level.
            return None
        return Ghost(playback) if log.header.level.goals == level.goals else None

    def _debrief(self, request: RunRequest, before: Career, run_id: str | None) -> None:
        if not run_id:
            self._levels()
            return
        level, records, career = request.level, self._trainee.records, self._trainee.career()
        log, run = records.marked(run_id)
        buttons: dict[str, Action] = {}
        if run.outcome != "passed" and not level.exam and (retry := last_goal(log)):
            then = partial(self._debrief, request, before)
            buttons[_("Retry last goal")] = partial(self.drive, replace(self._request, retry=retry), then)
        buttons[_("Drive again")] = partial(self.begin, request)
        in_headset = bool(self._station.peripherals.headset)
        onward = partial(self._close_the_week, career) if WEEK in career.earned - before.earned else self._levels
        buttons[_("Continue")] = partial(asking.after_run, self._station.show, records, run_id, in_headset, onward)
        news = _news(before, career, level, run_id)
        Review(self._station, log.header.level, run, log).debrief(self._trainee.leaderboard(level), buttons, news)

    def _close_the_week(self, career: Career) -> None:
        story = _(
            "You loaded it, and you hauled it. The depot would have you back on Monday. "
            "Every level stays open, for the stars that you have left on it."
        )
        buttons = {_("The end"): self._levels}
        self._station.show(
            history.badges(_("Your week is done"), self._trainee.player, story, career.badges(), buttons)
        )


def seeded(request: RunRequest) -> RunRequest:
    """With a fresh seed, unless one was chosen."""
    return request if request.chosen_seed else replace(request, seed=secrets.randbits(32))


def _news(before: Career, after: Career, level: Level, run_id: str) -> list[str]:
    news = [_("Badge: {badge}").format(badge=_(title)) for title in sorted(after.earned - before.earned)]
    if before.best(level) and (best := after.best(level)) and best.run_id == run_id:
        news.append(_("Your best run yet"))
    opened = (other for other in after.levels.values() if before.missing(other) and not after.missing(other))
    return news + [_("Now open: {level}").format(level=retold(other.title)) for other in opened]

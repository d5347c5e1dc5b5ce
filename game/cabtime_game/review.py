"""Looking back at a stored run: its debrief, its replay and its printed report."""

from collections.abc import Mapping, Sequence
from functools import partial

from cabtime_core.folders import data_folder
from cabtime_core.language import _
from cabtime_core.launcher import Retry
from cabtime_game.replay import Replay
from cabtime_game.screens.parts import Action
from cabtime_game.screens.results import Debrief, results
from cabtime_game.station import Station
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.report import save_report
from cabtime_telemetry.debrief.trace import trace
from cabtime_telemetry.playback import Playback
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.summary import RunSummary


class Review:
    """A run from another station has no `log` here."""

    def __init__(self, station: Station, level: Level, run: RunSummary, log: RunLog | None) -> None:
        self._station, self._level, self._run, self._log = station, level, run, log

    def debrief(self, board: Sequence[RunSummary], buttons: Mapping[str, Action], news: Sequence[str] = ()) -> None:
        log = self._log
        debrief = Debrief(self._run, self._level, trace(log) if log else None, board, news)

        def show() -> None:
            own: dict[str, Action] = {}
            if log and log.steps:
                own[_("Replay")] = partial(replay, self._station, log, self._run, show)
                own[_("Save report")] = partial(self._save, log)
            results(self._station.show, debrief, {**own, **buttons})

        show()

    def _save(self, log: RunLog) -> None:
        path = (
            data_folder() / "reports" / f"{self._run.started_at.astimezone():%Y-%m-%d-%H%M}-{self._run.run_id[:8]}.html"
        )
        save_report(log, self._run, path)
        self._station.desktop.mention(_("Saved. Open it in a browser to print it: {path}").format(path=path))


def replay(station: Station, log: RunLog, run: RunSummary, then: Action) -> None:
    def close() -> None:
        station.engage(None)
        then()

    station.engage(Replay(Playback(log, run), station, close))


def last_goal(log: RunLog) -> Retry | None:
    """Where to take a run up again: at the last goal that it met before its end."""
    steps = [met.step for met in log.goals_met if not (log.ending.completed and met.step == log.steps)]
    return Retry(log.header.run_id, max(steps)) if steps else None

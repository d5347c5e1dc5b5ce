"""Looking back at a stored run: its debrief, its replay and its printed report."""

from collections.abc import Mapping, Sequence

from cabtime_core.folders import data_folder
from cabtime_core.language import _
from cabtime_core.launcher import Retry
from cabtime_game.replay import Replay
from cabtime_game.screens.parts import Action
from cabtime_game.screens.results import Debrief, results
from cabtime_game.station import Station
from cabtime_telemetry.debrief.report import save_report
from cabtime_telemetry.debrief.trace import trace
from cabtime_telemetry.playback import Playback
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.summary import RunSummary


class Review:
    def __init__(self, station: Station, log: RunLog, run: RunSummary) -> None:
        self._station, self._log, self._run = station, log, run

    def debrief(self, board: Sequence[RunSummary], buttons: Mapping[str, Action], news: Sequence[str] = ()) -> None:
        debrief = Debrief(self._run, self._log.header.level, trace(self._log), board, news)

        def show() -> None:
            own: dict[str, Action] = {_("Replay"): lambda: self.replay(show)} if self._log.steps else {}
            results(self._station.show, debrief, {**own, _("Save report"): self._save, **buttons})

        show()

    def replay(self, then: Action) -> None:
        def close() -> None:
            self._station.engage(None)
            then()

        self._station.engage(Replay(Playback(self._log, self._run), self._station, close))

    def _save(self) -> None:
        folder, run = data_folder() / "reports", self._run
        path = folder / f"{run.started_at.astimezone():%Y-%m-%d-%H%M}-{run.run_id[:8]}.html"
        save_report(self._log, run, path)
        self._station.desktop.mention(_("Saved. Open it in a browser to print it: {path}").format(path=path))


def last_goal(log: RunLog) -> Retry | None:
    """Where to take a run up again: at the last goal that it met before its end."""
    steps = [met.step for met in log.goals_met if not (log.ending.completed and met.step == log.steps)]
    return Retry(log.header.run_id, max(steps)) if steps else None

"""What the game asks of the school. No call here waits for the network."""

import threading
import time
from collections.abc import Callable

from cabtime_core.errors import CabtimeError
from cabtime_telemetry.names import name_key
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import classes
from cabtime_telemetry.school.copies import Copies
from cabtime_telemetry.school.courier import Courier
from cabtime_telemetry.school.leaders import leading_runs
from cabtime_telemetry.school.messages import Trainee
from cabtime_telemetry.summary import RunSummary

# How often [s] a station asks for the roster and looks for runs to deliver, and asks again for results that it has.
ROUND_S, RESULTS_S = 5.0, 30.0


def roster_here(records: Records) -> list[Trainee]:
    """By name, and at a station as last heard. It is empty where no instructor has made a class."""
    if records.joined:
        return Copies(records.folder).bulletin().roster
    with records.session() as session:
        return classes.roster(session)


class Desk:
    """On one computer it reads the records. At a station it reads what the server last said, and asks again behind.

    `news` goes up whenever that brings something, and a screen should then ask anew. `problem` says why the server is
    away, if it is. While a station's desk is open, it delivers the runs.
    """

    def __init__(self, records: Records) -> None:
        self._records, self._copies = records, Copies(records.folder)
        self.news, self.problem = 0, ""
        self._courier = Courier(records) if records.joined else None
        self._wanted: dict[str, str] = {}
        self._results_due = 0.0
        self._closed = self._quiet = False
        self._fetch_now, self._deliver_now = threading.Event(), threading.Event()
        if self._courier:
            self._courier.forgive()
            # Two threads, so that the next trainee's progress does not wait for the last one's upload.
            for errand, wake in ((self._fetch, self._fetch_now), (self._deliver, self._deliver_now)):
                threading.Thread(target=self._keep_doing, args=(errand, wake), daemon=True).start()

    def roster(self) -> list[Trainee]:
        return roster_here(self._records)

    def trainee(self, name: str) -> Trainee | None:
        """None for someone who is not on the roster."""
        return next((trainee for trainee in self.roster() if name_key(trainee.name) == name_key(name)), None)

    def runs(self, name: str) -> list[RunSummary]:
        """From every station, newest first."""
        return self._with_the_servers(self._records.runs(name), "trainee", name_key(name))

    def level_runs(self, level_id: str) -> list[RunSummary]:
        """The passes that lead its leaderboard, from every station."""
        own = leading_runs(self._records, level_id)
        return self._with_the_servers(own, "level", level_id)

    def has_log(self, run: RunSummary) -> bool:
        """A run from another station has no log here, and so no replay, map or ghost."""
        return self._records.path(run.run_id).exists()

    def set_driving(self, driving: bool) -> None:
        """No news is fetched during a run. Afterwards the run is delivered at once."""
        self._quiet = driving
        if not driving:
            self._deliver_now.set()
            self._refresh()

    def close(self) -> None:
        """Does not wait. What is undelivered goes next time."""
        self._closed = True
        self.set_driving(False)

    def _with_the_servers(self, own: list[RunSummary], of: str, name: str) -> list[RunSummary]:
        if not self._courier:
            return own
        if self._wanted.get(of) != name:
            self._wanted = self._wanted | {of: name}
            self._refresh()
        merged = {run.run_id: run for run in (*self._copies.runs(of, name), *own)}
        return sorted(merged.values(), key=lambda run: run.started_at, reverse=True)

    def _refresh(self) -> None:
        self._results_due = 0.0
        self._fetch_now.set()

    def _keep_doing(self, errand: Callable[[Courier], bool], wake: threading.Event) -> None:
        assert self._courier
        while not self._closed:
            wake.clear()
            try:
                if errand(self._courier):
                    self.news += 1
            except CabtimeError as error:
                self.problem = str(error)
            wake.wait(ROUND_S)

    def _fetch(self, courier: Courier) -> bool:
        if self._quiet:
            return False
        news = [courier.fetch_bulletin()]
        if any(news) or self.problem or time.monotonic() >= self._results_due:
            self._results_due = time.monotonic() + RESULTS_S
            news += [courier.fetch_runs(*wanted) for wanted in self._wanted.items()]
        self.problem = ""
        return any(news)

    def _deliver(self, courier: Courier) -> bool:
        self._records.put_away_the_dead()
        return courier.deliver() > 0

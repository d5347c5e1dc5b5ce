"""The server's view of the runs under way. It is held in memory: stations fill it again after a restart."""

import math
import time
from collections import deque
from dataclasses import dataclass, field

from cabtime_core.errors import InputError, suggest
from cabtime_core.weather import WEATHERS
from cabtime_telemetry.school.intake import NotYours
from cabtime_telemetry.school.live import LONGEST_MESSAGE, Frame, Introduction, Order, Orders
from cabtime_telemetry.school.stations import Station

# After so long [s] without a frame a run is shown as silent, and then it is forgotten.
SILENT_S, FORGOTTEN_S = 5, 120

# For so long [s] after its page was asked for, a run is asked to report more often.
WATCHED_S = 3

MOST_RUNS_A_STATION = 32
MOST_ORDERS = 50
TRAIL_POINTS, TRAIL_STEP_M = 400, 0.3


@dataclass
class LiveRun:
    run_id: str
    station: Station
    introduction: Introduction
    frame: Frame | None = None
    ended: bool = False
    heard_at: float = field(default_factory=time.monotonic)
    watched_at: float = -math.inf
    trail: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=TRAIL_POINTS))
    orders: list[Order] = field(default_factory=list)

    @property
    def silent(self) -> bool:
        return time.monotonic() - self.heard_at > SILENT_S

    def reading(self, name: str) -> float | None:
        """A control or a channel, if the machine has it."""
        at = self.introduction.declaration.columns.get(name)
        return self.frame.values[at] if self.frame and at is not None and at < len(self.frame.values) else None

    def hear(self, frame: Frame) -> Orders:
        """Returns the orders that the station has yet to obey. They are repeated until it says that it has."""
        self.frame, self.heard_at = frame, time.monotonic()
        if not self.trail or math.dist(self.trail[-1], frame.machine[:2]) > TRAIL_STEP_M:
            self.trail.append(frame.machine[:2])
        self.orders = [order for order in self.orders if order.number > frame.obeyed]
        return Orders(orders=self.orders, watched=self.heard_at - self.watched_at < WATCHED_S)

    def order(self, order: Order) -> None:
        if self.ended or self.silent or len(self.orders) >= MOST_ORDERS:
            raise InputError(self.station.name, "", "the run has ended, or does not answer", "Nothing was sent.")
        known = WEATHERS if order.kind == "weather" else tuple(self.introduction.declaration.faults)
        if order.kind in ("weather", "fault", "mend") and order.text not in known:
            raise InputError("Order", "", f"there is no '{order.text[:40]}' here", suggest(order.text[:40], known))
        if order.kind == "message" and not 0 < len(order.text) <= LONGEST_MESSAGE:
            raise InputError("Message", "", f"it has {len(order.text)} characters", f"Write 1 to {LONGEST_MESSAGE}.")
        self.orders.append(order)

    def next_number(self) -> int:
        """It carries on from the station's count, so that it holds across a restart of the server."""
        return 1 + max([self.frame.obeyed if self.frame else 0, *(order.number for order in self.orders)])


class Board:
    """Only the server's event loop changes it."""

    def __init__(self) -> None:
        self._runs: dict[str, LiveRun] = {}

    def introduce(self, run_id: str, station: Station, introduction: Introduction) -> None:
        self.of_station(run_id, station)
        kept = [run for run in self._runs.values() if time.monotonic() - run.heard_at < FORGOTTEN_S]
        crowding = {run.run_id for run in [run for run in kept if run.station == station][: 1 - MOST_RUNS_A_STATION]}
        runs = {run.run_id: run for run in kept if run.run_id not in crowding}
        self._runs = runs | {run_id: LiveRun(run_id, station, introduction)}

    def of_station(self, run_id: str, station: Station) -> LiveRun | None:
        if (run := self._runs.get(run_id)) and run.station != station:
            raise NotYours
        return run

    def find(self, run_id: str) -> LiveRun | None:
        run = self._runs.get(run_id)
        return run if run and run.frame and time.monotonic() - run.heard_at < FORGOTTEN_S else None

    def under_way(self) -> list[LiveRun]:
        """By station, with numbered names in order."""
        runs = [run for run in self._runs.values() if self.find(run.run_id) and not run.ended]
        return sorted(runs, key=lambda run: (len(run.station.name), run.station.name))

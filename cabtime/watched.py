"""A run that an instructor can watch and step into, whenever a server is there."""

import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from cabtime.run import Run
from cabtime_core.declaration import FAULT, WEATHER_CONTROL
from cabtime_core.geometry import Pose
from cabtime_core.progress import Remark, RemarkKind
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_core.weather import WEATHERS
from cabtime_telemetry.school.live import RECENT, Frame, Introduction, Order, Spot
from cabtime_telemetry.school.reporter import Reporter

INSTRUCTOR = "instructor"

# While a run stands still, it looks for orders this often [s].
IDLE_S = 0.1


class Watched:
    """The loop's only part is `obey`. Frames are made in the reporter's thread, from samples that never change.

    `held` tells that the instructor has asked for a pause. A window learns that from the remark, and pauses itself.
    """

    def __init__(self, run: Run, folder: Path, run_id: str, driver: str, player: str | None) -> None:
        self._paused = self.held = False
        self.on_remark: Callable[[Remark], None] = lambda _: None
        self._run, self._last_order_step = run, -1
        self._unsampled: dict[str, float] = {}
        self._remarks: deque[Remark] = deque(maxlen=RECENT)
        yard = run.level.world if run.level.kind == "forklift" else None
        self._loads = [load.part for load in yard.loads] if yard else []
        self._people = [person.part for person in yard.pedestrians] if yard else []
        introduction = Introduction(player=player, driver=driver, level=run.level, declaration=run.declaration)
        self._reporter = Reporter(folder, run_id, introduction, self._look)

    def obey(self) -> None:
        """Carries out the orders that have come, through the run's controls and remarks, so that the log has them."""
        while self._reporter.orders:
            self._carry_out(self._reporter.orders.popleft())

    def wait_until(self, over: Callable[[float], bool]) -> None:
        """Obeys during a pause. `over` waits for its end for up to so many seconds, and tells whether that came."""
        self._paused = True
        while not over(IDLE_S):
            self.obey()
        self._paused = self.held = False

    def released(self, seconds: float) -> bool:
        """Ends the pause of a run with no one at the controls: when the instructor says so, or the server is gone."""
        time.sleep(seconds)
        return not (self.held and self._reporter.connected)

    def close(self) -> None:
        self._reporter.close()

    def _carry_out(self, order: Order) -> None:
        run, name = self._run, order.text
        if self._last_order_step < run.sample.step:
            self._unsampled = {}
        if order.kind == "message":
            self._remark("message", name)
        elif order.kind == "resume":
            self.held = False
        elif order.kind == "pause" and not self._paused:
            self.held = True
            self._remark("pause")
        elif order.kind == "weather" and name in WEATHERS:
            self._set(WEATHER_CONTROL.name, WEATHERS.index(name) + 1)
            self._remark("weather", name)
        elif order.kind in ("fault", "mend") and name in run.declaration.faults:
            self._set(FAULT + name, float(order.kind == "fault"))
            self._remark("fault", f"{name.replace('_', ' ')} {'set' if order.kind == 'fault' else 'mended'}")

    def _set(self, control: str, value: float) -> None:
        self._run.set_controls({control: value})
        self._unsampled = self._unsampled | {control: value}

    def _remark(self, kind: RemarkKind, text: str = "") -> None:
        self._run.remark(kind, text, INSTRUCTOR)
        self._last_order_step = self._run.step
        self._remarks.append(remark := Remark(self._run.step / STEPS_PER_SECOND, kind, text, INSTRUCTOR))
        self.on_remark(remark)

    def _look(self, obeyed: int) -> Frame:
        run = self._run
        sample, progress, events = run.sample, run.referee.progress, run.referee.events[:]
        # During a pause no sample comes to show what the instructor has set.
        values = sample.values[: run.declaration.first_pose].tolist()
        for name, value in self._unsampled.items() if self._last_order_step >= sample.step else ():
            values[run.declaration.columns[name]] = value
        return Frame(
            time_s=sample.time_s,
            paused=self._paused,
            values=values,
            machine=_spot(sample.machine),
            loads=[_spot(sample.pose(part)) for part in self._loads],
            people=[_spot(sample.pose(part)) for part in self._people],
            score=progress.score,
            faults=sum(bool(event.group) for event in events),
            goals_met=sum(progress.met),
            goal=progress.current,
            events=events[-RECENT:],
            remarks=list(self._remarks),
            obeyed=obeyed,
        )


def _spot(pose: Pose) -> Spot:
    return pose.x, pose.y, pose.heading

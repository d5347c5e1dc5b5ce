"""The dynamics process's loop without its sleep: link, hydraulics, tyres, PyBullet, referee and recorder."""

import gc
import time
from contextlib import contextmanager

import numpy as np

from benchmarks.speed.warehouse import orders
from cabtime.pacing import TICK
from cabtime.recording import record
from cabtime.run import Run
from cabtime_core.launcher import RunRequest
from cabtime_core.link import Link, State
from cabtime_core.units import KMH, STEPS_PER_SECOND
from cabtime_telemetry.records import Records


class Ours:
    def __init__(self, run, link):
        self.run, self._link, self.ticks, self.log_bytes = run, link, [], 0
        self._top_speed = run.level.machine.drive.top_speed_kmh * KMH

    def drive(self, second):
        run, link, (speed, height) = self.run, self._link, orders(second)
        pedals = {
            "parking_brake": 0.0,
            "direction": -1.0 if speed < 0 else 1.0,
            "throttle": abs(speed) / self._top_speed,
        }
        for tick in range(STEPS_PER_SECOND // TICK):
            if tick % 3 == 0:  # The window's frames, in which the driver works the lever and keeps to the aisle.
                place, gap = run.sample.machine, height - run.sample["fork_height_m"]
                steer = -0.2 * place.y - np.sign(speed) * place.heading
                link.write_controls(pedals | {"lift": round(max(-0.7, min(2 * gap, 0.7)), 2), "steer": round(steer, 3)})
            began = time.thread_time()
            run.set_controls(link.read_controls())
            run.advance(TICK)
            link.write_state(State(run.observe(), 0.0, 1.0))
            self.ticks.append(time.thread_time() - began)

    def load_place(self):
        pose = self.run.sample.pose("load_carried")
        return pose.x, pose.z


@contextmanager
def ours(level):
    records = Records()
    with Run(level) as run, record(run, records, "benchmark", RunRequest(level)) as recording:
        gc.freeze()
        yield (entrant := Ours(run, Link(run.declaration)))
    entrant.log_bytes = records.path(recording.run_id).stat().st_size

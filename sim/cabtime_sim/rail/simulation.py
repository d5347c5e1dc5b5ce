"""A train on its railway. `train/` works all its vehicles along the line; `spatial.py` carries those that are 3D."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from cabtime_core.declaration import POSE_COLUMNS
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import BUFFER_STOP_NAME, Railway
from cabtime_core.rail.train import Train
from cabtime_core.sample import MACHINE, Contact
from cabtime_core.units import Floats
from cabtime_sim.compiled import compile_for
from cabtime_sim.rail.declaration import WHEEL_CHANNELS, declare
from cabtime_sim.rail.gauging import WIDE_CLEARANCE
from cabtime_sim.rail.train.model import HANDLES, PEAKS
from cabtime_sim.rail.train.readings import CHANNELS, READINGS, measure
from cabtime_sim.rail.train.start import build_train
from cabtime_sim.rail.train.step import advance


class RailSimulation:
    """`vehicles` has a record for each of the train's and then of the railway's cuts; see `train.vehicles.VEHICLE`.

    Between steps, a railway may set their `left`, `yaw`, `rail`, `stop_ahead` and `stop_behind`.
    """

    def __init__(self, train: Train, railway: Railway, seed: int = 0, shifts: ArrayLike | None = None) -> None:
        self.declaration, self.line = declare(train, railway), Line(railway.track)
        self.model = build_train(train, railway, self.line)
        self.vehicles, state = self.model.vehicles, self.model.state
        self._stop_force, self._peaks = state["stop_force"], state[list(PEAKS)]
        self.spatial = None
        if any(train.is_3d):
            # PyBullet and the contact's kernels take time to load.
            from cabtime_sim.rail.spatial import Spatial

            self.spatial = Spatial(train, railway, self.line, self.model, seed, shifts)
        self._lay_out_values()
        self._handles = self.model.cab.view(np.float64)
        self.set_controls(self.declaration.initial_controls())
        self._advance = compile_for(advance, self.model, 1)
        self._measure = compile_for(measure, self.model, self._readings, self._along, self._poses)
        self.observe()

    def set_controls(self, controls: Mapping[str, float]) -> None:
        self._handles[:] = [controls.get(name, 0.0) for name in HANDLES]

    def advance(self, steps: int) -> None:
        if self.spatial:
            self.spatial.advance(steps)
        else:
            self._advance(self.model, steps)

    def observe(self) -> Floats:
        self._measure(self.model, self._readings, self._along, self._poses)
        if self.spatial:
            self._wheels[:] = self.spatial.observe()
            self._poses[-self.spatial.model.poses.size :] = self.spatial.model.poses.ravel()
        return self._values.copy()

    def take_contacts(self) -> tuple[Contact, ...]:
        contacts = self.spatial.take_contacts() if self.spatial else ()
        if force := self._stop_force.item():
            stop = self.line.pose(self.model.state["stop_distance"].item())
            contacts += (Contact(MACHINE, BUFFER_STOP_NAME, force, *stop.position),)
        self._peaks[0] = 0.0
        return contacts

    def close(self) -> None:
        if self.spatial:
            self.spatial.close()

    def _lay_out_values(self) -> None:
        """One array holds a sample, and each source writes into its own piece of it."""
        names = [channel.name for channel in self.declaration.channels]
        self._values = np.zeros(len(names) + len(self.declaration.parts) * len(POSE_COLUMNS))
        ends = len(CHANNELS), len(CHANNELS) + len(WHEEL_CHANNELS), len(names)
        readings, self._wheels, self._along, self._poses = np.split(self._values, ends)
        self._readings = readings.view(READINGS)
        self._values[names.index("gauge_clearance_m")] = WIDE_CLEARANCE

"""A train's 3D vehicles: the kernel steps wheelsets, bogies and springs, and PyBullet the bodies and wrecks."""

import numpy as np
from numpy.typing import ArrayLike

from cabtime_core.rail.derailment import NONE
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train
from cabtime_core.sample import Contact
from cabtime_core.units import MM, Floats
from cabtime_sim.compiled import compile_for
from cabtime_sim.rail.bodies import Bodies
from cabtime_sim.rail.declaration import WHEEL_CHANNELS
from cabtime_sim.rail.gauging import WIDE_CLEARANCE
from cabtime_sim.rail.start import build_model
from cabtime_sim.rail.step import follow, look, step
from cabtime_sim.rail.train.model import TrainModel
from cabtime_sim.rail.train.step import advance

# No wheelset is ever set down exactly in the middle. Without this [m], none would hunt on perfect track.
START_SCATTER = 0.1 * MM


class Spatial:
    """`seed` scatters the wheelsets across the track at the start, unless `shifts` [m, to the left] places them."""

    def __init__(
        self, train: Train, railway: Railway, line: Line, whole: TrainModel, seed: int, shifts: ArrayLike | None
    ) -> None:
        self._whole, self._names = whole, [part.name for part in train.parts_in_3d]
        axles = sum(part.kind == "wheelset" for part in train.parts_in_3d)
        if shifts is None:
            shifts = np.random.default_rng(seed).uniform(-START_SCATTER, START_SCATTER, axles)
        self.model = build_model(train, railway, line, whole.vehicles, np.full(axles, shifts, dtype=float))
        self._bodies = Bodies(train, line, self.model)
        self._channels = np.zeros(len(WHEEL_CHANNELS))
        self._advance, self._step = compile_for(advance, whole, 1), compile_for(step, self.model)
        self._follow, self._look = compile_for(follow, self.model), compile_for(look, self.model, self._channels)
        self._follow(self.model)
        self.observe()

    def push(self, part: str, force: ArrayLike, torque: ArrayLike = (0, 0, 0)) -> None:
        """Holds a force [N] at a part's centre of mass and a torque [N·m], in the world's axes, as a test rig would."""
        pushed = self.model.parts[self._names.index(part)]
        pushed.push, pushed.twist = force, torque

    def advance(self, steps: int) -> None:
        """Steps the whole train."""
        for _ in range(steps):
            self._advance(self._whole, 1)
            derailed = self._step(self.model)
            self._bodies.step()
            self._follow(self.model)
            if derailed:
                self._hand_over()

    def observe(self) -> Floats:
        """The wheels' channels. It also brings `model.poses` up to date."""
        self._look(self.model, self._channels)
        return self._channels

    def take_contacts(self) -> tuple[Contact, ...]:
        self.model.readings[0] = 0.0, 0.0, WIDE_CLEARANCE
        return self._bodies.engine.take_contacts()

    def close(self) -> None:
        self._bodies.engine.close()

    def _hand_over(self) -> None:
        """Gives the vehicles that have just derailed to PyBullet."""
        model, state = self.model, self._whole.state[0]
        for index, car in enumerate(model.cars):
            axles = model.axles["car"] == index
            if car.derailed != NONE and model.parts[model.axles["part"][axles][0]].carrier < 0:
                model.vehicles[car.vehicle].derailed = car.derailed
                state.derailment = state.derailment or car.derailed
                self._bodies.wreck(index)
                model.wheels[axles], model.patches["force"][axles] = 0, 0

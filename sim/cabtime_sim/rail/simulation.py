"""A train on its railway: the kernel steps wheelsets, bogies and springs, and PyBullet the bodies and wrecks."""

from collections.abc import Mapping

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
from cabtime_sim.rail.channels import declare, measure
from cabtime_sim.rail.gauging import WIDE_CLEARANCE
from cabtime_sim.rail.start import build_model
from cabtime_sim.rail.step import look, step

# No wheelset is ever set down exactly in the middle. Without this [m], none would hunt on perfect track.
START_SCATTER = 0.1 * MM

HANDLES = ("power", "brake", "emergency_brake", "direction", "hold_speed_m_s")


class RailSimulation:
    """`seed` scatters the wheelsets across the track at the start, unless `shifts` [m, to the left] places them."""

    def __init__(self, train: Train, railway: Railway, seed: int = 0, shifts: ArrayLike | None = None) -> None:
        self.declaration, self.line = declare(train, railway), Line(railway.track)
        axles = sum(part.kind == "wheelset" for part in train.parts)
        if shifts is None:
            shifts = np.random.default_rng(seed).uniform(-START_SCATTER, START_SCATTER, axles)
        self.model = build_model(train, railway, self.line, np.full(axles, shifts, dtype=float))
        self._bodies = Bodies(train, self.line, self.model)
        self._front = train.parts[0].behind_m
        self._mode = NONE
        self.set_controls(self.declaration.initial_controls())
        compile_for(step, self.model)
        look(self.model)

    def set_controls(self, controls: Mapping[str, float]) -> None:
        for name in HANDLES:
            self.model.cab[name] = controls[name]
        # A derailment parts the train's brake line.
        if self._mode != NONE:
            self.model.cab["emergency_brake"] = 1.0

    def push(self, part: str, force: ArrayLike, torque: ArrayLike = (0, 0, 0)) -> None:
        """Holds a force [N] at a part's centre of mass and a torque [N·m], in the world's axes, as a test rig would."""
        pushed = self.model.parts[self.declaration.parts.index(part)]
        pushed.push, pushed.twist = force, torque

    def advance(self, steps: int) -> None:
        for _ in range(steps):
            derailed = step(self.model)
            self._bodies.step()
            if derailed:
                self._hand_over()

    def observe(self) -> Floats:
        distance, speed = look(self.model)
        train = speed, distance + self._front, self.model.readings[0].acceleration, self._mode != NONE, self._mode
        return np.concatenate([train, measure(self.model), self.model.poses.ravel()])

    def take_contacts(self) -> tuple[Contact, ...]:
        readings = self.model.readings[0]
        readings.l_over_v, readings.unloading, readings.clearance = 0.0, 0.0, WIDE_CLEARANCE
        return self._bodies.engine.take_contacts()

    def close(self) -> None:
        self._bodies.engine.close()

    def _hand_over(self) -> None:
        """Gives the vehicles that have just derailed to PyBullet."""
        model = self.model
        look(model)
        for place, car in enumerate(model.cars):
            axles = model.axles["car"] == place
            if car.derailed != NONE and model.parts[model.axles["part"][axles][0]].carrier < 0:
                self._mode = self._mode or int(car.derailed)
                self._bodies.wreck(place)
                model.wheels[axles], model.patches["force"][axles] = 0, 0
        model.cab["emergency_brake"] = 1.0

"""One run of a level: machine, referee and driver in step. Every way of driving goes through this.

with Run(load_level("yard")) as run:
    run.driver = built_in_driver("demo", run.level)
    run.advance(20_000)
    print(run.sample["speed_m_s"], run.referee.progress)
"""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Self

import numpy as np

from cabtime_core.errors import CabtimeError
from cabtime_core.progress import Remark, RemarkKind
from cabtime_core.resolution import Rounding, rounded
from cabtime_core.sample import Sample
from cabtime_core.units import STEPS_PER_SECOND, Floats
from cabtime_levels.kinds import KINDS, deal
from cabtime_levels.level import Level
from cabtime_levels.referee import Referee
from cabtime_levels.script import Driver, GiveUp
from cabtime_sim.simulation import Simulation
from cabtime_telemetry.entry import Entry, GoalMet, Input

STEPS_PER_SAMPLE = 10

# No machine of the kind goes this fast [m/s] unless its equations have run away.
RUNAWAY = {"forklift": 60.0, "rail": 300.0}


def simulate(level: Level, seed: int) -> Simulation:
    # Each machine's kernels take time to load, so only the one in use is imported.
    if level.kind == "forklift":
        from cabtime_sim.forklift.simulation import ForkliftSimulation

        return ForkliftSimulation(level.machine, level.world, seed)
    from cabtime_sim.railway.simulation import RailwaySimulation

    return RailwaySimulation(level.machine, level.world, seed)


class Run:
    """`level` is as it was dealt. `entry` is the latest sample with the inputs that led to it and its events."""

    def __init__(self, level: Level, seed: int = 0) -> None:
        self.level, self.seed = level, seed = deal(level, seed), seed
        self._simulation = simulate(level, seed)
        self.declaration = self._simulation.declaration
        self._rounded = Rounding(self.declaration)
        self._speed = self.declaration.columns["speed_m_s"] - len(self.declaration.controls)
        self._runaway = RUNAWAY[level.kind]
        self.referee = Referee(level)
        self.driver: Driver | None = None
        self.director: Driver | None = KINDS[level.kind].director(level, seed)
        self.listeners: list[Callable[[Entry], None]] = []
        self.step = 0
        self._limits = {control.name: control.limit for control in self.declaration.controls}
        self._controls = self.declaration.initial_controls()
        self._inputs: list[Input] = []
        self._remarks: list[Remark] = []
        self.entry = self._take_sample()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._simulation.close()

    @property
    def sample(self) -> Sample:
        return self.entry.sample

    def set_controls(self, controls: Mapping[str, float]) -> None:
        """Moves some controls, from this step on. An instructor sets a fault by its control, `fault_<name>`."""
        limited = {name: self._limits[name](value) for name, value in controls.items()}
        if changed := {name: value for name, value in limited.items() if value != self._controls[name]}:
            self._controls |= changed
            self._inputs += (Input(self.step, name, value) for name, value in changed.items())
            self._simulation.set_controls(self._controls)

    def remark(self, kind: RemarkKind, text: str = "", by: str = "driver") -> None:
        """Logs something with the next sample. It changes neither the machine nor the marks."""
        self._remarks.append(Remark(self.step / STEPS_PER_SECOND, kind, text, by))

    def sample_remarks(self) -> None:
        """Goes on to the next sample if a remark waits for one, so that a run that ends here does not lose it."""
        if self._remarks:
            self.advance(self.sample.step + STEPS_PER_SAMPLE - self.step)

    def advance(self, steps: int) -> None:
        """Takes that many steps, or fewer if the referee ends the run."""
        end = self.step + steps
        while self.step < end and not self.referee.over:
            if self.step == self.sample.step:
                self._let_hands_move()
            due = self.sample.step + STEPS_PER_SAMPLE
            reached = min(due, end)
            steps, self.step = reached - self.step, reached
            try:
                self._simulation.advance(steps)
            except (ArithmeticError, ValueError) as error:  # A library has met a NaN before a sample could.
                raise self._diverged() from error
            if reached == due:
                self.entry = self._take_sample()
                for listener in self.listeners:
                    listener(self.entry)

    def repeat(self, inputs: deque[Input], until: int) -> None:
        """Runs on to that step, taking the logged `inputs` before it off their queue."""
        while inputs and inputs[0].step < until:
            change = inputs.popleft()
            self.advance(change.step - self.step)
            self.set_controls({change.control: change.value})
        self.advance(until - self.step)

    def observe(self) -> Sample:
        """The state at this very step, which may lie between two samples."""
        return self.sample if self.step == self.sample.step else Sample(self.declaration, self.step, self._values())

    def _let_hands_move(self) -> None:
        try:
            for hand in (self.director, self.driver):
                if hand and (changes := hand(self.sample, self.referee.progress)):
                    self.set_controls(changes)
        except GiveUp as reason:
            self.remark("gave_up", str(reason))
            self.referee.end_after(self.sample)

    def _values(self) -> Floats:
        observed = self._rounded(self._simulation.observe())
        if observed is None or abs(observed.item(self._speed)) > self._runaway:
            raise self._diverged()
        return np.concatenate([list(self._controls.values()), observed])

    def _diverged(self) -> CabtimeError:
        return CabtimeError(
            f"The simulation of '{self.level.machine.id}' diverged at {self.step / STEPS_PER_SECOND:g} s. "
            "Check the machine for a part that is far too light, or a spring or a damper that is far too stiff."
        )

    def _take_sample(self) -> Entry:
        sample = Sample(
            self.declaration, self.step, self._values(), tuple(map(rounded, self._simulation.take_contacts()))
        )
        inputs, remarks, self._inputs, self._remarks = self._inputs, self._remarks, [], []
        before, events = self.referee.progress.met, self.referee.judge(sample)
        changes = zip(before, self.referee.progress.met, strict=True) if events else ()
        met = [GoalMet(self.step, goal) for goal, (was, now) in enumerate(changes) if now != was]
        return Entry(sample, inputs, events, remarks, met)

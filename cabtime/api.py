"""The Python API. Its names and their meanings are permanent; docs/python.md is their manual."""

import os
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from cabtime import arguments
from cabtime.bare import bare_level, load_machine
from cabtime.history import History, channels_of
from cabtime.parameters import parameters_of, with_parameters
from cabtime.run import STEPS_PER_SAMPLE, Run
from cabtime_core.declaration import FAULT, Channel, Control
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.progress import Event, Progress
from cabtime_core.sample import Sample
from cabtime_core.units import MM, STEP, STEPS_PER_SECOND
from cabtime_levels import script
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.exercise import LONGEST_RUN
from cabtime_levels.level import Level

if TYPE_CHECKING:
    import pyarrow

Driver: TypeAlias = Callable[["Simulation"], Mapping[str, float] | None]

# Things are at rest once no part has moved by more than this [m] for so many samples.
STILL, STILL_SAMPLES = 0.1 * MM, 100
# Who drove, in the records.
RECORDED_DRIVER = "python"


class Simulation:
    """One run of a level, or of a machine by itself. It moves only when it is told to step.

    `level` and `machine` are built-in names or paths; give either, or both. `parameters` changes values by the keys
    that the property of that name lists. `keep` names the channels for `table`, which otherwise has all. With
    `record`, the run is stored among the user's runs.
    """

    # So that assigning to a name such as `driver` is an error, and not silently without effect.
    __slots__ = (
        *("_run", "_controls", "_channels", "_faults", "_parameters", "_history", "_moved", "_seen", "_stepping"),
        *("_driver", "_built_in", "_run_id", "_close", "__weakref__"),
    )

    def __init__(
        self,
        level: str | os.PathLike[str] | None = None,
        *,
        machine: str | os.PathLike[str] | None = None,
        parameters: Mapping[str, Any] | None = None,
        seed: int = 0,
        driver: Driver | str | None = None,
        keep: Iterable[str] | None = None,
        record: bool = False,
    ) -> None:
        changes = arguments.mapping(parameters, "parameters", '{"drive.top_speed_kmh": 12}')
        loaded = with_parameters(_load(level, machine), changes, "parameters")
        with ExitStack() as stack:
            self._run = run = stack.enter_context(Run(loaded, arguments.whole_seed(seed)))
            controls = {each.name: each for each in run.declaration.controls if not each.name.startswith(FAULT)}
            self._controls = arguments.named("control", "controls", controls)
            self._channels = arguments.named("channel", "channels", channels_of(run.declaration))
            self._faults = arguments.named("fault", "faults", run.declaration.faults)
            self._parameters: Mapping[str, Any] | None = None
            kept = self._channels if keep is None else [keep] if isinstance(keep, str) else keep
            self._history = History(run, [self._channels[name] for name in kept])
            self._moved: dict[str, float] = {}  # since `_seen` was observed
            self._seen, self._stepping = run.sample, False
            self.set_driver(driver)
            self._run_id = _record(run, stack) if record else None
            self._close = weakref.finalize(self, stack.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        level = self._run.level
        return f"<Simulation of {level.machine.id!r} in {level.id!r} at {self.time_s:g} s>"

    def __reduce__(self) -> str:
        raise TypeError("A Simulation cannot be copied or pickled. Make another with the same arguments.")

    @property
    def channels(self) -> Mapping[str, Channel]:
        """All that `read` takes: the controls, what is measured, and the parts' poses."""
        return self._channels

    @property
    def controls(self) -> Mapping[str, Control]:
        return self._controls

    @property
    def faults(self) -> Mapping[str, str]:
        """What `set_fault` takes, each with its meaning."""
        return self._faults

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The values in force, by key."""
        if self._parameters is None:
            self._parameters = arguments.named("parameter", "parameters", parameters_of(self._run.level))
        return self._parameters

    @property
    def time_s(self) -> float:
        return self._run.step / STEPS_PER_SECOND

    @property
    def over(self) -> bool:
        """Whether the level has ended, after which no step can be taken."""
        return self._run.referee.over

    @property
    def outcome(self) -> Literal["passed", "failed", "abandoned"] | None:
        """None until the run is over. It is `abandoned` if a built-in driver gave up."""
        outcome = self._run.referee.outcome
        return None if not self.over else outcome if outcome == "passed" or outcome == "failed" else "abandoned"

    @property
    def score(self) -> float:
        return self._run.referee.score

    @property
    def events(self) -> tuple[Event, ...]:
        """All that the referee has marked so far."""
        return tuple(self._run.referee.events)

    @property
    def run_id(self) -> str | None:
        """Its id among the stored runs, if it is recorded."""
        return self._run_id

    def read(self, channel: str) -> float:
        """Its value now, in the unit that `channels` gives."""
        name = self._channels[channel].name
        sample = self._observe()
        return self._moved[name] if name in self._moved else sample[name]

    def set_controls(self, controls: Mapping[str, float] | None = None, /, **more: float) -> None:
        """Moves the controls that are named; they stay there. If one value is refused, none is moved."""
        self._move(self._checked(arguments.mapping(controls, "set_controls", "{'brake': 1}") | more, "set_controls"))

    def set_fault(self, name: str, present: bool = True) -> None:
        switch = Control(name, self._faults[name], notches=2)
        self._move({FAULT + name: arguments.position(switch, present, "set_fault")})

    def set_driver(self, driver: Driver | str | None) -> None:
        """A function that is called at each sample and returns controls to move; a built-in driver's name; or None."""
        self._driver: Driver | None
        self._built_in: script.Driver | None
        if isinstance(driver, str):
            try:
                self._driver, self._built_in = None, built_in_driver(driver, self._run.level, self._run.seed)
            except InputError as error:
                raise InputError("driver", "", error.cause, error.remedy) from None
        elif driver is None or callable(driver):
            self._driver, self._built_in = driver, None
        else:
            raise InputError("driver", "", f"{driver!r:.60} cannot drive", "Give a function, a name or None.")

    def step(self, seconds: float = STEPS_PER_SAMPLE * STEP) -> list[Event]:
        """Runs on for that time, to the nearest millisecond, or to the level's end. Returns the new events."""
        if (steps := _steps(seconds, "step")) < 1:
            raise InputError("step", "", f"{seconds:g} s is less than one step", f"Give {STEP:g} or more.")
        return self._advance(steps)

    def step_to(self, time_s: float) -> list[Event]:
        """As `step`, to a time since the start."""
        if (steps := _steps(time_s, "step_to") - self._run.step) < 0:
            raise InputError("step_to", "", f"{time_s:g} s is in the past", f"Give {self.time_s:g} or more.")
        return self._advance(steps)

    def run(self, until: Callable[[Self], object] | None = None, *, within_s: float | None = None) -> list[Event]:
        """Runs to the level's end, or to the first sample at which `until` is true. Returns the new events.

        It raises CabtimeError if neither has come `within_s`.
        """
        if not (until is None or callable(until)):
            raise InputError("run", "until", f"{until!r:.60} is not a function", "For a time, use step_to.")
        first, end = len(self.events), self._run.step + _steps(LONGEST_RUN if within_s is None else within_s, "run")
        self._require_running()
        while not self.over and not (until and until(self)):
            if self._run.step >= end:
                raise CabtimeError(f"What was waited for has not come within {within_s:g} s.")
            self._advance(min(STEPS_PER_SAMPLE - self._run.step % STEPS_PER_SAMPLE, end - self._run.step))
        return list(self.events[first:])

    def settle(self, within_s: float = 30.0) -> list[Event]:
        """Runs until the machine and its loads have been at rest for a second. Otherwise it is as `run`."""
        declaration, level = self._run.declaration, self._run.level
        people = {person.part for person in level.world.pedestrians} if level.kind == "forklift" else set()
        parts = [part for part in declaration.parts if part not in people]
        places = [declaration.columns[f"{part}.{axis}_m"] for part in parts for axis in "xyz"]
        anchor = self._observe()

        def at_rest(_: Self) -> bool:
            nonlocal anchor
            if np.abs((now := self._observe()).values[places] - anchor.values[places]).max() > STILL:
                anchor = now
            return now.step - anchor.step >= STILL_SAMPLES * STEPS_PER_SAMPLE

        return self.run(at_rest, within_s=within_s)

    def table(self) -> "pyarrow.Table":
        """A row for each sample so far: `time_s`, the kept channels, and `score`. Each field tells its unit."""
        return self._history.table()

    def close(self) -> None:
        """Frees the physics engine, and stores the run if it is recorded. All can still be read."""
        if self._stepping:
            raise CabtimeError("A driver cannot close the simulation that it drives. End it with run(until=...).")
        if self._close.alive:
            try:
                with suppress(CabtimeError):  # A step has raised it already: the machine has diverged.
                    self._observe()
            finally:
                self._close()

    def _observe(self) -> Sample:
        if self._seen.step != self._run.step:
            self._seen, self._moved = self._run.observe(), {}
        return self._seen

    def _checked(self, controls: Mapping[str, object], source: str) -> dict[str, float]:
        for name in controls:
            if name.removeprefix(FAULT) in self._faults:
                raise InputError(source, name, "is a fault", f"Use set_fault({name.removeprefix(FAULT)!r}).")
        return {name: arguments.position(self._controls[name], value, source) for name, value in controls.items()}

    def _move(self, controls: Mapping[str, float]) -> None:
        self._require_running()
        self._observe()
        self._run.set_controls(controls)
        self._moved |= controls

    def _require_running(self) -> None:
        if not self._close.alive:
            raise CabtimeError("The simulation is closed. It can still be read, but not driven.")
        if self.over:
            raise CabtimeError(f"The run is over: {self.outcome} at {self.time_s:g} s. Check `over` before going on.")

    def _advance(self, steps: int) -> list[Event]:
        self._require_running()
        if self._stepping:
            raise CabtimeError("A driver cannot step the simulation that it drives. Return the controls to move.")
        first = len(self._run.referee.events)
        # The run must not hold on to this object between steps, or one that is never closed would never be freed.
        self._stepping, self._run.driver = True, self._ask_driver
        try:
            self._run.advance(steps)
        finally:
            self._stepping, self._run.driver = False, None
        return self._run.referee.events[first:]

    def _ask_driver(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        if self._built_in:
            return self._built_in(sample, progress)
        if self._driver is None:
            return {}
        return self._checked(arguments.mapping(self._driver(self), "driver", "{'brake': 1}"), "driver")


def _load(level: object, machine: object) -> Level:
    machine = None if machine is None else arguments.reference(machine, "machine")
    if level is not None:
        return load_level(arguments.reference(level, "level"), machine)
    if machine is None:
        raise InputError("Simulation", "", "has nothing to simulate", "Name a level, a machine, or both.")
    return bare_level(load_machine(machine))


def _steps(seconds: object, source: str) -> int:
    """No level lasts longer than LONGEST_RUN, so more than that comes to the same."""
    return round(min(max(arguments.number(seconds, source, ""), -1.0), LONGEST_RUN) * STEPS_PER_SECOND)


def _record(run: Run, stack: ExitStack) -> str:
    from cabtime.recording import record
    from cabtime_core.launcher import RunRequest
    from cabtime_telemetry.records import Records

    request = RunRequest(run.level, run.seed, None, chosen_seed=True)
    return stack.enter_context(record(run, Records(), RECORDED_DRIVER, request)).run_id

"""What the forklift rigs share: a truck with its settings, on open ground, with a test load on its forks."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np

from cabtime.lab import machines
from cabtime.lab.machines import LIBRARY
from cabtime.run import STEPS_PER_SAMPLE
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.geometry import Pose
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.stability import TRAVEL_LIFT
from cabtime_core.units import GRAVITY, STEP, Floats
from cabtime_core.yard import PALLET_DECK, PALLET_HEIGHT, PALLET_RUNNER, Yard
from cabtime_levels.forklift.pedals import Pedals
from cabtime_sim.forklift.simulation import ForkliftSimulation

SAMPLE = STEPS_PER_SAMPLE * STEP

LOAD = "test"
UNASSISTED = "options.curve_speed_reduction=false", "options.height_speed_reduction=false"
HEEL_GAP = 0.001  # m

# No movement of the mast takes longer [s].
PATIENCE = 60.0


def load_truck(reference: str, settings: Iterable[str] | None = None) -> Forklift:
    return machines.load(Forklift, reference, settings)


def rated_load(truck: Forklift, mass: float, at: Point = (0, 0), heading_deg: float = 0.0) -> dict[str, Any]:
    """A pallet against the fork heel, with its centre of mass at the load centre, both ahead and above the blades.

    `at` and `heading_deg` are the truck's.
    """
    forks, centre, under_deck = truck.forks, truck.load_centre_m, PALLET_HEIGHT - PALLET_DECK
    width = max(2 * centre, forks.spacing_m + forks.blade_m[1] + 3 * PALLET_RUNNER)
    start = Pose.on_ground(at, math.radians(heading_deg))
    return {
        "name": LOAD,
        "mass_kg": mass,
        "size_m": (2 * centre, width, 2 * centre + under_deck),
        "centre_m": (0, 0, centre + under_deck),
        "at_m": start.to_world((forks.heel_m[0] + HEEL_GAP + centre, 0, 0))[:2],
        "heading_deg": heading_deg,
        "elevation_m": max(forks.heel_m[1] - under_deck, 0.0),
    }


class Bench:
    """A truck at the origin. `world` holds keys of the yard, and `samples` all that has been seen."""

    def __init__(self, truck: Forklift, seed: int = 0, **world: Any) -> None:
        self.truck, self._pedals = truck, Pedals(truck)
        self.yard: Yard = LIBRARY.check(Yard, {"size_m": (200, 200), "start": {"at_m": (0, 0)}} | world, truck.id)
        self.simulation = ForkliftSimulation(truck, self.yard, seed)
        self._controls = self.simulation.declaration.initial_controls()
        self.samples: list[Sample] = []
        self._look()

    @classmethod
    def carrying(cls, truck: Forklift, mass: float, tilt_back: bool = True, **world: Any) -> Self:
        """Ready to travel with a test load of that mass [kg], or with none."""
        bench = cls(truck, 0, **{"loads": [rated_load(truck, mass)] if mass else []} | world)
        bench.lift_to(TRAVEL_LIFT)
        if tilt_back:
            bench.tilt_back()
        return bench

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.simulation.close()

    @property
    def now(self) -> Sample:
        return self.samples[-1]

    def step(self, **controls: float) -> Sample:
        """Moves the controls and runs on to the next sample."""
        if any(self._controls[name] != value for name, value in controls.items()):
            self._controls |= controls
            self.simulation.set_controls(self._controls)
        self.simulation.advance(STEPS_PER_SAMPLE)
        return self._look()

    def hold(self, seconds: float, until: Callable[[Sample], bool] | None = None, **controls: float) -> list[Sample]:
        """Runs for that time, or `until` a sample is as wanted."""
        first = len(self.samples)
        for _ in range(round(seconds / SAMPLE)):
            sample = self.step(**controls)
            if until and until(sample):
                break
        return self.samples[first:]

    def cruise(
        self, speed: float, seconds: float, until: Callable[[Sample], bool] | None = None, **controls: float
    ) -> list[Sample]:
        """As `hold`, working the pedals for a speed [m/s]."""
        first, controls = len(self.samples), {"parking_brake": 0.0, "direction": 1.0} | controls
        for _ in range(round(seconds / SAMPLE)):
            sample = self.step(**controls | self._pedals.toward(speed, self.now))
            if until and until(sample):
                break
        return self.samples[first:]

    def flat_out(self) -> list[Sample]:
        """Full throttle, until a second has added next to nothing to the speed."""
        first, second = len(self.samples), round(1 / SAMPLE)

        def steady(sample: Sample) -> bool:
            return (
                len(self.samples) > first + 2 * second
                and sample["speed_m_s"] - self.samples[-second]["speed_m_s"] < 0.01
            )

        return self.hold(PATIENCE, steady, parking_brake=0, direction=1, brake=0, throttle=1)

    def lift_to(self, height: float) -> None:
        """Raises the forks by that much [m], easing off at the end. Full throttle drives an engine's pump."""
        height, start = min(height, self.truck.mast.lift_m), self.now.time_s
        while (short := height - self.now["lift_m"]) > 0.002:
            self._refuse_after(
                start, f"cannot lift {sum(load.mass_kg for load in self.yard.loads):g} kg to {height:g} m"
            )
            self.step(lift=min(0.1 + 3 * short, 2 * (self.now.time_s - start), 1.0), throttle=1)
        self.hold(0.5, lift=0, throttle=0)

    def tilt_back(self) -> None:
        stop, start = -math.radians(self.truck.mast.tilt_back_deg), self.now.time_s
        while (short := self.now["tilt_rad"] - stop) > 0.0005:
            self._refuse_after(start, "cannot tilt its mast back")
            self.step(tilt=-min(0.15 + 25 * short, 2 * (self.now.time_s - start), 1.0), throttle=1)
        self.hold(0.5, tilt=0, throttle=0)

    def _refuse_after(self, start: float, cause: str) -> None:
        if self.now.time_s > start + PATIENCE:
            raise InputError(self.truck.id, "", cause, "Check its hydraulics, battery and capacity.")

    def _look(self) -> Sample:
        simulation, step = self.simulation, len(self.samples) * STEPS_PER_SAMPLE
        values = np.concatenate([list(self._controls.values()), simulation.observe()])
        if not np.isfinite(values).all():
            raise CabtimeError(f"The simulation of '{self.truck.id}' diverged at step {step}.")
        self.samples.append(Sample(simulation.declaration, step, values, simulation.take_contacts()))
        return self.now


def series(samples: Iterable[Sample], channel: str) -> Floats:
    return np.array([sample[channel] for sample in samples])


def times(samples: list[Sample]) -> Floats:
    """From the moment before the first."""
    return SAMPLE * np.arange(1, len(samples) + 1, dtype=float)


def axle_loads_kg(samples: list[Sample]) -> tuple[float, float]:
    """Front and rear, averaged."""
    loads = [float(series(samples, f"{wheel}_load_n").mean()) / GRAVITY for wheel in WHEELS]
    return loads[0] + loads[1], loads[2] + loads[3]

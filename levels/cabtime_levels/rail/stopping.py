"""Where a train would stop. The arrow on the strip, the coach and the referee all reckon with this."""

from collections import Counter
from itertools import accumulate

import numpy as np

from cabtime_core.rail.brakes import FULL_CYLINDER, NOMINAL_SPEED, SHOES
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY, KN
from cabtime_levels.rail.grip import grips_ahead
from cabtime_levels.rail.level import RailLevel

# Braking is planned with this share of the full service brake, and of the rail's grip, which leaves some in hand.
COMFORTABLE_BRAKING, USABLE_GRIP = 0.55, 0.6
# The first step of an air brake's handle already gives this share of its force.
FIRST_STEP = 0.27
WEAKEST, RESISTANCE = 0.02, 0.015  # m/s²: the least braking that is reckoned with, and about what rolling gives
# Over the distance of a stop, the mean speed is this share of the first.
MEAN_SPEED = 2 / 3
NEARLY = 0.95


def heading(sample: Sample) -> int:
    """1 or −1: the way that the train moves, or else the way that the reverser would take it."""
    speed = sample["speed_m_s"]
    return -1 if (speed if abs(speed) > 0.2 else sample["direction"]) < 0 else 1


def leading_end(sample: Sample) -> float:
    return sample["train_front_m" if heading(sample) > 0 else "train_rear_m"]


class Stopping:
    """`gradients` are (from_m, rise in ‰)."""

    def __init__(self, level: RailLevel) -> None:
        self._train, self._world, self._track = level.machine, level.world, level.world.track
        segments = self._track.segments
        self._ends = np.array([0.0, *accumulate(each.length_m for each in segments)])
        self._heights = np.array([0.0, *accumulate(each.length_m * each.gradient_permille / 1e3 for each in segments)])
        self.gradients = [(at, each.gradient_permille) for at, each in zip(self._ends.tolist(), segments, strict=False)]
        self._mean_mass = self._train.mass_kg / len(self._train.lineup)
        self._independent_n = KN * sum(brake.service_kn for brake in self._train.air_brakes if brake.independent)
        self._first_step = 0.0 if self._train.electro_pneumatic else FIRST_STEP
        self._full, kn = max(self._train.service_deceleration, WEAKEST), Counter[str]()
        for brake in self._train.air_brakes:
            kn[brake.shoes] += round(brake.service_kn)
        self._shoes = [(SHOES[name], force / max(self._train.service_kn, 1.0)) for name, force in kn.items()]
        # The share of the cylinders' full pressure that their return springs take.
        self._spring = (
            sum(brake.spring_pa for brake in self._train.air_brakes) / len(self._train.lineup) / FULL_CYLINDER
        )
        self._emergency = self._train.service_deceleration * self._train.emergency_kn / max(self._train.service_kn, 1.0)

    def is_braking(self, sample: Sample) -> bool:
        return bool(sample["brake"] or sample["independent_brake"] or sample["applied_emergency_brake"])

    def distance(self, sample: Sample, down_to: float = 0.0, *, as_set: bool = True) -> float:
        """To a stand or to a speed [m/s]: with the brakes `as_set` if any is on, or else with a comfortable one."""
        comfortable = COMFORTABLE_BRAKING * self._train.service_deceleration
        wanted = self._set_to(sample) if as_set and self.is_braking(sample) else comfortable
        return self._distance(sample, wanted, USABLE_GRIP, down_to)

    def with_share(self, sample: Sample, share: float) -> float:
        """To a stand, with that share of the full service brake, or of the rail's grip if that is less."""
        return self._distance(sample, share * self._train.service_deceleration, share)

    def is_building(self, sample: Sample) -> bool:
        """Whether the brakes have yet to give what the handles ask for."""
        return self._given(sample) < NEARLY * self._set_to(sample)

    def latest(self, sample: Sample, down_to: float) -> float:
        """As `distance` with a comfortable brake, but helped by the dynamic brake, and firmer by half of any fall."""
        more = sample["dynamic_brake_effort_n"] * bool(sample["dynamic_brake"]) / self._mass(sample)
        more -= min(GRAVITY * self.slope(sample, self.distance(sample, down_to, as_set=False)), 0.0) / 2
        wanted = COMFORTABLE_BRAKING * self._full + more
        return self._distance(sample, wanted, USABLE_GRIP, down_to)

    def shortest(self, sample: Sample) -> float:
        """To a stand, with the emergency brake."""
        return self._distance(sample, self._emergency, 1.0)

    def _distance(self, sample: Sample, wanted: float, usable: float, down_to: float = 0.0) -> float:
        """`wanted` is the deceleration [m/s²] that the brakes are to give, within a `usable` share of the grip."""
        speed = abs(sample["speed_m_s"])
        if speed <= down_to:
            return 0.0
        wanted, grip = self._on_the_rail(sample, wanted, usable, (speed**2 - down_to**2) / 2)
        # The brakes take a while to reach what is asked of them, or to fall back to it: the longer, the further it is.
        lacking = max(wanted - self._given(sample), -wanted)
        unbraked_s = self._train.brake_delay_s * lacking / wanted * min(abs(lacking) / self._full, 1.0)
        by_shoes = max(wanted - sample["dynamic_brake_effort_n"] / self._mass(sample), 0.0)
        wanted += by_shoes * (self._bite(max(MEAN_SPEED * speed, (speed + down_to) / 2)) - 1) + RESISTANCE
        wanted = min(wanted, grip)
        climbing = GRAVITY * self.slope(sample, min((speed**2 - down_to**2) / (2 * wanted), 2000.0))
        braked = (speed**2 - down_to**2) / (2 * max(wanted + climbing, WEAKEST))
        return max(braked + speed * unbraked_s * wanted / max(wanted + climbing, wanted / 2), braked / 2)

    def _on_the_rail(self, sample: Sample, wanted: float, usable: float, energy: float) -> tuple[float, float]:
        """The mean deceleration and the mean grip [m/s²], as far as it takes to shed this `energy` [J/kg]."""
        left, run_m, borne = energy, 0.0, 0.0
        for length_m, grip in grips_ahead(self._world, sample, heading(sample)):
            given = max(min(wanted, usable * grip), WEAKEST)
            if left <= given * length_m and not run_m:
                return given, grip
            used_m = min(length_m, left / given)
            left, run_m, borne = left - given * used_m, run_m + used_m, borne + grip * used_m
            if used_m < length_m:
                break
        return energy / run_m, borne / run_m

    def _given(self, sample: Sample) -> float:
        """The deceleration [m/s²] that the brakes give now, with the shoes' friction at its nominal value."""
        shoes = sample["brake_effort_n"] / self._bite(abs(sample["speed_m_s"]))
        return (shoes + sample["dynamic_brake_effort_n"]) / self._mass(sample)

    def _bite(self, speed: float) -> float:
        """What the shoes give at a speed [m/s], as a share of their nominal force."""
        return (
            sum(share * (shoes.friction(speed) / shoes.friction(NOMINAL_SPEED) - 1) for shoes, share in self._shoes) + 1
        )

    def slope(self, sample: Sample, ahead_m: float = 0.0) -> float:
        """The mean rise in the train's heading, under it and so far ahead."""
        way = heading(sample)
        low, high = sample["train_rear_m"] - ahead_m * (way < 0), sample["train_front_m"] + ahead_m * (way > 0)
        ends = np.array((low, high)) % self._ends[-1] if self._track.closed else (low, high)
        return way * float(np.diff(np.interp(ends, self._ends, self._heights))[0]) / max(high - low, 1.0)

    def _mass(self, sample: Sample) -> float:
        return self._mean_mass * sample["vehicles_coupled"]

    def _set_to(self, sample: Sample) -> float:
        """The deceleration [m/s²] that the handles ask for."""
        full, handle = self._train.service_deceleration, sample["applied_brake"]
        if sample["applied_emergency_brake"]:
            return self._emergency
        own = sample["independent_brake"] * self._independent_n
        own += sample["dynamic_brake_effort_n"] * bool(sample["dynamic_brake"])
        pressure = bool(handle) * (self._first_step + (1 - self._first_step) * handle)
        return own / self._mass(sample) + full * max(pressure - self._spring, 0.0) / (1 - self._spring)

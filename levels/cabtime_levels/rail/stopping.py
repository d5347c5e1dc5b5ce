"""Where a train would stop. The arrow on the strip, the coach and the referee all reckon with this."""

from itertools import accumulate

import numpy as np

from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY, KN
from cabtime_levels.rail.level import RailLevel

# Braking is planned with this share of the full service brake, and of the rail's grip, which leaves some in hand.
COMFORTABLE_BRAKING, USABLE_GRIP = 0.55, 0.6
# The first step of an air brake's handle already gives this share of its force.
FIRST_STEP = 0.27
WEAKEST = 0.02  # m/s²


def heading(sample: Sample) -> int:
    """1 or −1: the way that the train moves, or else the way that the reverser would take it."""
    speed = sample["speed_m_s"]
    return -1 if (speed if abs(speed) > 0.2 else sample["direction"]) < 0 else 1


def leading_end(sample: Sample) -> float:
    return sample["train_front_m" if heading(sample) > 0 else "train_rear_m"]


class Stopping:
    """`gradients` are (from_m, rise in ‰)."""

    def __init__(self, level: RailLevel) -> None:
        self._train, self._track = level.machine, level.world.track
        segments = self._track.segments
        self._ends = np.array([0.0, *accumulate(each.length_m for each in segments)])
        self._heights = np.array([0.0, *accumulate(each.length_m * each.gradient_permille / 1e3 for each in segments)])
        self.gradients = [(at, each.gradient_permille) for at, each in zip(self._ends.tolist(), segments, strict=False)]
        self._mean_mass = self._train.mass_kg / len(self._train.lineup)
        self._independent_n = KN * sum(brake.service_kn for brake in self._train.air_brakes if brake.independent)
        self._first_step = 0.0 if self._train.electro_pneumatic else FIRST_STEP

    def is_braking(self, sample: Sample) -> bool:
        return bool(sample["brake"] or sample["independent_brake"] or sample["applied_emergency_brake"])

    def distance(self, sample: Sample, down_to: float = 0.0, *, as_set: bool = True) -> float:
        """To a stand or to a speed [m/s]: with the brakes `as_set` if any is on, or else with a comfortable one."""
        speed = abs(sample["speed_m_s"])
        if speed <= down_to:
            return 0.0
        mass = self._mean_mass * sample["vehicles_coupled"]
        now = (sample["brake_effort_n"] + sample["dynamic_brake_effort_n"]) / mass
        comfortable = COMFORTABLE_BRAKING * self._train.service_deceleration
        wanted = self._set_to(sample, mass) if as_set and self.is_braking(sample) else comfortable
        wanted = min(wanted, USABLE_GRIP * sample["adhesion"] * GRAVITY or np.inf)
        # The brakes take a while to reach what is asked of them, or to fall back to it.
        still_to_come = max(1 - now / max(wanted, WEAKEST), -1.0)
        level = (speed**2 - down_to**2) / (2 * max(wanted, WEAKEST))
        climbing = GRAVITY * self.slope(sample, min(level, 2000.0))
        braked = (speed**2 - down_to**2) / (2 * max(wanted + climbing, WEAKEST))
        return max(braked + speed * self._train.brake_delay_s * still_to_come, braked / 2)

    def slope(self, sample: Sample, ahead_m: float = 0.0) -> float:
        """The mean rise in the train's heading, under it and so far ahead."""
        way = heading(sample)
        low, high = sample["train_rear_m"] - ahead_m * (way < 0), sample["train_front_m"] + ahead_m * (way > 0)
        ends = np.array((low, high)) % self._ends[-1] if self._track.closed else (low, high)
        return way * float(np.diff(np.interp(ends, self._ends, self._heights))[0]) / max(high - low, 1.0)

    def _set_to(self, sample: Sample, mass: float) -> float:
        """The deceleration [m/s²] that the handles ask for."""
        full, handle = self._train.service_deceleration, sample["applied_brake"]
        if sample["applied_emergency_brake"]:
            return full * self._train.emergency_kn / max(self._train.service_kn, 1.0)
        own = sample["independent_brake"] * self._independent_n
        own += sample["dynamic_brake_effort_n"] * bool(sample["dynamic_brake"])
        return own / mass + bool(handle) * full * (self._first_step + (1 - self._first_step) * handle)

"""How a driver holds a speed with the pedals."""

from cabtime_core.forklift import Forklift
from cabtime_core.powertrain import CLUTCH_OPEN
from cabtime_core.sample import Sample
from cabtime_core.units import KMH

# A diesel's driver decides on an effort: from 0 to 1 it lets the clutch in, above that it opens the throttle, and
# below 0 it brakes. These are its gains: for each m/s wanted, each m/s too slow, and each metre fallen behind.
FEED_FORWARD, PROPORTIONAL, INTEGRAL = 1.0, 5.0, 2.0
FULL_THROTTLE, FULL_BRAKE = 7.0, -8.0  # efforts
STOPPING = -0.8  # effort at a standstill
# After a break this long [s], what was learnt of the gradient is forgotten.
MEMORY = 0.5


class Pedals:
    """An electric truck's pedal asks for the speed. A diesel creeps in gear, so it takes throttle and inching pedal."""

    def __init__(self, truck: Forklift) -> None:
        self._drive = truck.drive
        self._behind = self._time = 0.0

    def toward(self, speed: float, seen: Sample) -> dict[str, float]:
        """`speed` [m/s] is in the selected direction."""
        if self._drive.kind == "electric":
            return {"brake": 0.0, "throttle": speed / (self._drive.top_speed_kmh * KMH)}
        slow, elapsed = speed - seen["speed_m_s"] * seen["direction"], seen.time_s - self._time
        self._time = seen.time_s
        effort = FEED_FORWARD * speed + PROPORTIONAL * slow + INTEGRAL * self._behind
        if not speed or elapsed > MEMORY:
            self._behind = 0.0
        elif FULL_BRAKE < effort < FULL_THROTTLE and abs(slow) < 1:
            self._behind += slow * elapsed
        if not speed:
            effort = STOPPING - PROPORTIONAL * abs(slow)
        slipping, braking = min(max(1 - effort, 0.0), 1.0), min(max(effort / FULL_BRAKE, 0.0), 1.0)
        throttle = min(max((effort - 1) / (FULL_THROTTLE - 1), 0.0), 1.0)
        return {"brake": 0.0, "throttle": throttle, "inching": CLUTCH_OPEN * slipping + (1 - CLUTCH_OPEN) * braking}

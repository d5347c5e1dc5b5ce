"""The train's demo driver: it keeps under the limits and brakes evenly to each mark."""

import math

from cabtime_core.units import KMH, KN
from cabtime_levels.rail.goals import Stop
from cabtime_levels.rail.judging import STANDSTILL, limit_kmh
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.script import Manoeuvre, ScriptedDriver

UNDER_THE_LIMIT = 2.5 * KMH
WITHOUT_A_LIMIT = 40 * KMH

# The share of the full service brake that stops are planned with; the rest corrects for gradient and lag.
PLANNED_BRAKING = 0.55

ANTICIPATION = 0.6  # s, for the lag of the brakes
EAGERNESS = 1.0  # 1/s: how hard a speed error is worked off


class RailDemo(ScriptedDriver):
    def __init__(self, level: RailLevel) -> None:
        super().__init__()
        self._level, train = level, level.machine
        self._full_brake = max(sum(vehicle.brake.service_kn for vehicle in train.lineup) * KN / train.mass_kg, 0.01)

    def script(self) -> Manoeuvre:
        if self._level.world.hold_speed:
            return
        yield {"direction": 1.0}
        while (index := self.progress.current) is not None:
            goal = self._level.goals[index]
            yield self._handles(self._level.mark_m(goal) if isinstance(goal, Stop) else math.inf)
        yield {"power": 0.0, "brake": 1.0}

    def _handles(self, mark: float) -> dict[str, float]:
        speed, front = self.seen["speed_m_s"], self.seen["distance_m"]
        if mark - front < 0.3 and speed < 10 * STANDSTILL:
            return {"power": 0.0, "brake": 0.6}
        limit = limit_kmh(self._level, self.seen)
        wanted = EAGERNESS * ((limit * KMH - UNDER_THE_LIMIT if limit else WITHOUT_A_LIMIT) - speed)
        planned = PLANNED_BRAKING * self._full_brake
        ahead = [(post.from_m, post.limit_kmh * KMH - UNDER_THE_LIMIT) for post in self._level.world.speed_limits]
        for place, final in [(place, final) for place, final in ahead if place > front] + [(mark, 0.0)]:
            room = max(place - front - ANTICIPATION * speed * bool(final), 0)
            on_the_curve = math.sqrt(final**2 + 2 * planned * room)
            wanted = min(wanted, EAGERNESS * (on_the_curve - speed) - planned * min(speed / max(on_the_curve, 1e-3), 1))
        effort = round(wanted / self._full_brake, 2)
        return {"power": max(effort, 0.0), "brake": max(-effort, 0.0)}

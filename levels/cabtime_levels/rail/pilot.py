"""How a built-in driver works the handles: it keeps under each limit, and follows a braking curve to each stop."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY, KMH, KN
from cabtime_core.weather import weather_now
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.outlook import Outlook, is_standing, limit_in_force

DECISION_S = 0.1  # between two looks at the instruments
WITHOUT_A_LIMIT_KMH = 40.0
REACH_M = 3000.0

# All in m/s². Passengers bear no more than the first, and a stop ends at the second.
MOST_BRISK, LAST_BRAKING, ON_LEAVES = 0.8, 0.3, 0.25
EASING_M = 6.0  # before a stop, from where the brake is eased
SHORT_OF_M = {"signal": 25.0, "buffer_stop": 8.0, "obstruction": 20.0}

# An air brake's first step is this share of full service.
FIRST_APPLICATION = 0.27
RELEASED_PA = 0.5e5
SLIPPING = 0.2  # m/s
CATCHING = 2.5  # times as fast as usual the handle comes back while wheels slip
POOR_ADHESION, WET_GRIP = 0.1, 0.14


@dataclass(frozen=True)
class Style:
    """The defaults are a careful driver's. `braking` is the share of the full service brake that is planned with."""

    under_limit_kmh: float = 3.0
    braking: float = 0.5
    gentle: bool = True
    minds_the_rail: bool = True
    top_kmh: float = math.inf


class Pilot:
    def __init__(self, level: RailLevel) -> None:
        self._level, self._train, self.outlook = level, level.machine, Outlook(level.world)
        train, segments = level.machine, level.world.track.segments
        self.style = Style()
        self._places = np.array([0, *accumulate(each.length_m for each in segments)])
        self._heights = np.array([0, *accumulate(each.length_m * each.gradient_permille / 1000 for each in segments)])
        self._shunts = bool(level.world.cuts) and train.has_independent_brake
        self._by_air = train.has_air_brake and not train.electro_pneumatic and not self._shunts
        self._delay = train.brake_delay_s if self._by_air else 1.5 if self._shunts else min(train.brake_delay_s, 1.0)
        # The most that the motors can pull and hold back [N], by whole m/s.
        speeds, none = np.arange(0.5, TOP_SPEED_KMH * KMH + 10), 1.0
        self._pulls = sum((motor.efforts(1.0, speeds) for motor in train.motors), none + 0 * speeds)
        self._holds = sum(
            (each.dynamic.efforts(1.0, speeds) for each in train.motors if each.dynamic), none + 0 * speeds
        )
        self._service = (train.lineup[0].brake.service_kn if self._shunts else train.service_kn) * KN
        self._driven_kg = sum(each.mass_kg * each.traction.driven_share for each in train.lineup if each.traction)
        # The longer the train, the longer [s] its slack needs for the handle to go all the way.
        self._handle_time = 2 + train.length_m / 30
        self._lever = self._air = self._acceleration = self._speed = self._released_s = 0.0

    def hold(self) -> dict[str, float]:
        """The handles for standing."""
        self._lever, self._air = 0.0, max(self._air, 0.5) * self._by_air
        brake = {"independent_brake": 1.0} if self._shunts else {"brake": self._air or 0.4}
        return {"power": 0.0, "dynamic_brake": 0.0, "sand": 0.0} | brake

    def drive(self, seen: Sample, way: int = 1, room: float = math.inf, final: float = 0.0) -> dict[str, float]:
        """The handles for going one way, so as to be down to the `final` speed [m/s] after `room` [m]."""
        speed = way * seen["speed_m_s"]
        change = (speed - self._speed) / DECISION_S if self._speed else 0.0
        self._acceleration += (change - self._acceleration) * DECISION_S / max(self._delay / 3, 3 * DECISION_S)
        self._speed = speed
        cuts = (cut.train.mass_kg for cut in self._level.world.cuts if seen[f"cut_{cut.name}_coupled"])
        mass = self._train.mass_kg + sum(cuts)
        rear, front = seen["train_rear_m"], seen["train_front_m"]
        lead = front if way > 0 else rear
        targets = [(room, final)]
        for at, kmh, what in self.outlook.restrictions(seen, REACH_M, way):
            target = max(kmh - self.style.under_limit_kmh, kmh / 2) * KMH if kmh else 0.0
            # A mark that is close to a signal or a buffer stop is still to be reached.
            if kmh or way * (at - lead) < room:
                targets.append((way * (at - lead) - (SHORT_OF_M[what] if not kmh else 0.0), target))
        if is_standing(seen) and any(left < 2 * EASING_M and not target for left, target in targets[1:]):
            return self.hold()
        wanted = self._wanted(seen, way, targets, self._service / mass)
        handles = self._handles(seen, (wanted + GRAVITY * way * self._slope(rear, front)) * mass)
        return handles | {"direction": float(way)}

    def _wanted(self, seen: Sample, way: int, targets: list[tuple[float, float]], full: float) -> float:
        """The acceleration [m/s²]. It is judged for the moment at which the brake would bite."""
        style, delay, front = self.style, self._delay, seen["train_front_m"]
        eagerness = min(1.0, 0.7 / delay)
        speed = max(self._speed + self._acceleration * delay, 0.0)
        covered = (self._speed + speed) / 2 * delay
        limit = min(limit_in_force(seen) or WITHOUT_A_LIMIT_KMH, self._train.top_speed_kmh)
        wanted = eagerness * (min(max(limit - style.under_limit_kmh, limit / 2), style.top_kmh) * KMH - speed)
        for room, final in targets:
            if room > REACH_M:
                continue
            planned = style.braking * full + min(GRAVITY * way * self._slope(front, front + way * room), 0.0) / 2
            planned = max(min(planned, MOST_BRISK * style.braking / Style.braking), 0.05)
            if style.minds_the_rail and self._is_slippery(seen, front + room):
                planned = min(planned, ON_LEAVES)
            # An air brake is too slow to be eased for the last metres.
            last = min(planned, LAST_BRAKING) if style.gentle and not self._by_air else planned
            room = max(room - covered, 0.0)
            easing = min(room, EASING_M)
            curve = math.sqrt(final**2 + 2 * last * easing + 2 * planned * (room - easing))
            slowing = (
                (planned if room > EASING_M else last)
                * min(speed / max(curve, 1e-3), 1.2) ** 2
                * bool(room or not final)
            )
            wanted = min(wanted, eagerness * (curve - speed) - slowing if curve else -last - eagerness * speed)
        return min(wanted, MOST_BRISK) if style.gentle else wanted

    def _handles(self, seen: Sample, force: float) -> dict[str, float]:
        """For a force [N] at the wheels."""
        slip, style = seen["wheel_slip_m_s"], self.style
        sand = float(style.minds_the_rail and (abs(slip) > SLIPPING or self._is_slippery(seen, 0.0)) and bool(force))
        if self._by_air:
            force = self._work_the_air(seen, force)
            # A locomotive's handle comes back too slowly to catch a spin, so it is given only what a wet rail bears.
            if style.minds_the_rail and weather_now(self._level.world.weather, seen["world_weather"]) == "rain":
                force = min(force, WET_GRIP * GRAVITY * self._driven_kg)
        holding_back = self._holds[int(abs(self._speed))] if self._by_air else self._service
        lever = force / (self._pulls[int(abs(self._speed))] if force > 0 else holding_back)
        step = DECISION_S / self._handle_time if style.gentle else 1.0
        if style.minds_the_rail and abs(slip) > SLIPPING and slip * self._lever > 0:
            lever, step = 0.0, CATCHING * step
        if not self._by_air and (lever < 0 or self._lever < 0):
            step, self._lever = max(step, DECISION_S), min(self._lever, 0.0)
        self._lever = min(max(lever, self._lever - step, -1.0), self._lever + step, 1.0)
        power, brake = round(max(self._lever, 0.0), 2), round(max(-self._lever, 0.0), 2)
        if self._by_air:
            return {"power": power, "dynamic_brake": brake, "brake": round(self._air, 2), "sand": sand}
        return {"power": power, "independent_brake" if self._shunts else "brake": brake, "sand": sand}

    def _work_the_air(self, seen: Sample, force: float) -> float:
        """Applies the air brake for what the dynamic brake cannot do, and returns the force that is left."""
        dynamic = self._holds[int(abs(self._speed))]
        share = (-force - 0.7 * dynamic) / self._service
        if self._air and -force < 0.4 * FIRST_APPLICATION * self._service:
            self._air = 0.0
        elif self._air or -force - dynamic > 0.3 * FIRST_APPLICATION * self._service:
            handle = min(max((share - FIRST_APPLICATION) / (1 - FIRST_APPLICATION), 0.01), 1.0)
            self._air = handle if self._train.graduated_release else max(handle, self._air)
        self._released_s = 0.0 if self._air else self._released_s + DECISION_S
        if self._air:
            return min(force + self._service * (FIRST_APPLICATION + (1 - FIRST_APPLICATION) * self._air), 0.0)
        dragging = seen["tail_cylinder_pa"] > RELEASED_PA and self._released_s < 10 * self._delay and self._speed >= 0
        return min(force, 0.0) if dragging else force

    def _slope(self, start: float, end: float) -> float:
        """The mean between two distances, rising forward."""
        low, high = min(start, end), max(start, end) + 1
        lap = self._places[-1] if self._level.world.track.closed else None
        heights = np.interp((low, high), self._places, self._heights, period=lap)
        return float(heights[1] - heights[0]) / (high - low)

    def _is_slippery(self, seen: Sample, until: float) -> bool:
        """Under the train, or anywhere as far as a distance."""
        rear, until = seen["train_rear_m"], max(until, seen["train_front_m"])
        ahead = any(rear < patch.to_m and patch.from_m < until for patch in self._level.world.slippery)
        return ahead or seen["adhesion"] < POOR_ADHESION

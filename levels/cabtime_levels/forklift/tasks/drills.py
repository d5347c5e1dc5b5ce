"""What counts as having worked each control."""

import math
from collections.abc import Callable

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.forklift.looking import Look
from cabtime_levels.forklift.tasks.goals import Skill
from cabtime_levels.watcher import Held, Watcher

STANDSTILL = 0.05  # m/s
RAISED = 1.0  # m
TRAVEL_HEIGHTS = 0.1, 0.3  # m
TILTED_BACK, LEVEL = math.radians(-3), math.radians(1)
STRAIGHT = math.radians(2)
FORWARD, BACKWARD = 5.0, 3.0  # m
TURN = math.radians(60)
FORKS_DOWN = 0.08  # m
STEADY = 0.5  # s for which a lever's work must stay as it is


class Travel:
    """Adds up a channel from when it is first asked."""

    def __init__(self, rate: str, target: float) -> None:
        self._rate, self._target = rate, target
        self._sum = 0.0
        self._time: float | None = None

    def __call__(self, sample: Sample) -> bool:
        if self._time is not None:
            self._sum = max(self._sum + sample[self._rate] * (sample.time_s - self._time) / self._target, 0.0)
        self._time = sample.time_s
        return self._sum >= 1


class BothWays:
    """A channel has been past a size on either side of zero."""

    def __init__(self, channel: str, size: float) -> None:
        self._channel, self._size = channel, size
        self._sides: set[bool] = set()

    def __call__(self, sample: Sample) -> bool:
        if abs(sample[self._channel]) >= self._size:
            self._sides.add(sample[self._channel] > 0)
        return len(self._sides) == 2


def _looked_round() -> Callable[[Sample], bool]:
    left, right = Look.to_each_side()

    def looked(sample: Sample) -> bool:
        left(sample)
        right(sample)
        return min(left.last_s, right.last_s) >= 0

    return looked


def is_still(sample: Sample) -> bool:
    return abs(sample["speed_m_s"]) < STANDSTILL


def drill(skill: Skill) -> Watcher:
    low, high = TRAVEL_HEIGHTS
    at_once: dict[Skill, tuple[str, Callable[[Sample], object]]] = {
        "belt": (N_("Belt fastened"), lambda now: now["seat_belt"]),
        "horn": (N_("Horn sounded"), lambda now: now["horn"]),
        "look_round": (N_("Looked both ways"), _looked_round()),
        "look_back": (N_("Looked behind"), Look.behind()),
        "raise": (N_("Forks raised"), lambda now: now["fork_height_m"] >= RAISED),
        "tilt_back": (N_("Mast tilted back"), lambda now: now["tilt_rad"] <= TILTED_BACK),
        "release_brake": (N_("Parking brake off"), lambda now: not now["parking_brake"]),
        "forward": (N_("Drove forward"), Travel("speed_m_s", FORWARD)),
        "reverse": (N_("Reversed"), Travel("speed_m_s", -BACKWARD)),
        "stop": (N_("Stopped"), lambda now: now["brake"] and is_still(now)),
        "steer_left": (N_("Turned left"), Travel("yaw_rate_rad_s", TURN)),
        "steer_right": (N_("Turned right"), Travel("yaw_rate_rad_s", -TURN)),
    }
    lasting: dict[Skill, tuple[str, Callable[[Sample], object]]] = {
        "lower": (N_("Forks at travel height"), lambda now: low <= now["fork_height_m"] <= high and not now["lift"]),
        "level_mast": (N_("Mast upright"), lambda now: abs(now["tilt_rad"]) <= LEVEL and not now["tilt"]),
        "centre": (N_("Wheels straight"), lambda now: abs(now["steer_angle_rad"]) <= STRAIGHT),
        "secure": (N_("Truck secured"), _is_secured),
    }
    text, done = (at_once | lasting)[skill]
    return Held(lambda sample: text if done(sample) else None, STEADY if skill in lasting else 0.0)


def _is_secured(sample: Sample) -> bool:
    braked = is_still(sample) and bool(sample["parking_brake"]) and not sample["direction"]
    return braked and sample["fork_height_m"] <= FORKS_DOWN

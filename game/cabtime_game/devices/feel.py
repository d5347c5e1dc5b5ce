"""What the driver's hands should feel. All strengths run from 0 to 1, and are estimates."""

import math
from typing import NamedTuple

from cabtime_core.forklift import WHEELS
from cabtime_core.sample import Sample
from cabtime_game.moment import Moment

# A knock is felt from the first force [N], is hardest at the second, and dies away in this time [s].
LIGHTEST_KNOCK, HARDEST_KNOCK = 1e3, 100e3
KNOCK_DECAY = 0.12

# What counts as full.
FULL_SPEED = 4.5  # m/s
FULL_REAR_SHARE = 0.5  # of the weight, on the steered wheels
FULL_RELIEF_FLOW = 1e-3  # m³/s
FULL_FLANGE_FORCE = 40e3  # N


class Touch(NamedTuple):
    spring: float
    damper: float
    heavy_rumble: float
    light_rumble: float


class Feel:
    def __init__(self) -> None:
        self._knock = self._time = 0.0

    def of(self, moment: Moment) -> Touch:
        sample = moment.sample
        force = max([LIGHTEST_KNOCK, *(contact.force_n for contact in moment.impacts)])
        fading = self._knock * math.exp(-abs(sample.time_s - self._time) / KNOCK_DECAY)
        knock = _share(math.log(force / LIGHTEST_KNOCK), math.log(HARDEST_KNOCK / LIGHTEST_KNOCK))
        self._knock, self._time = max(knock, fading if fading > 0.02 else 0.0), sample.time_s
        pace = _share(abs(sample["speed_m_s"]), FULL_SPEED)
        flange = _reading(sample, "left_flange_force_n") + _reading(sample, "right_flange_force_n")
        relief = _reading(sample, "relief_flow_m3_s")
        buzz = _share(flange, FULL_FLANGE_FORCE) * pace + _share(relief, FULL_RELIEF_FLOW)
        return Touch(*_steering(sample, pace), max(self._knock, _reading(sample, "derailed") * pace), buzz / 2)


def _steering(sample: Sample, pace: float) -> tuple[float, float]:
    """Hydrostatic steering drags, most at a standstill, and centres only a little. It goes light as the load or a
    hard stop takes the weight off the rear wheels."""
    loads = [_reading(sample, f"{wheel}_load_n") for wheel in WHEELS]
    if not sum(loads) > 0:
        return 0.0, 0.0
    grip = _share(sum(loads[2:]) / sum(loads), FULL_REAR_SHARE)
    return 0.5 * grip * pace, 0.1 + grip * (0.7 - 0.45 * pace)


def _reading(sample: Sample, name: str) -> float:
    return sample[name] if name in sample.declaration.columns else 0.0


def _share(value: float, full: float) -> float:
    return min(value / full, 1.0) if value > 0 else 0.0

"""A forklift by keyboard. A tap moves a control a little and a long press moves it far."""

from typing import ClassVar

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.scheme import Scheme, toward

# Shares of full travel a second, when pressed and when let go.
THROTTLE_RATES = 0.6, 3.0
BRAKE_RATES = 1.5, 5.0
LEVER_RATES = 1.2, 4.0

# The steering, too, starts slowly and gathers pace over this time [s]; it halves at this speed [m/s].
STEERING_RATES = 0.15, 0.6
STEERING_WIND_UP = 0.5
STEERING_HALVED_AT = 1.8
CENTRING_RATE = 1.0

# Steering through straight ahead rests there this long [s], so that the driver can let go.
DETENT = 0.3

# The most throttle and lever while creeping.
CREEP_THROTTLE = 0.1
CREEP_LEVER = 0.2


class ForkliftScheme(Scheme):
    """Like a real truck's, the steering stays where it is left."""

    HELP: ClassVar = [
        (("parking_brake",), "Parking brake"),
        (("forward", "neutral", "reverse"), "Forward, neutral, reverse"),
        (("accelerate", "brake"), "Accelerate, brake"),
        (("steer_left", "steer_right"), "Steer"),
        (("centre",), "Centre the steering"),
        (("lift", "lower"), "Raise, lower"),
        (("tilt_back", "tilt_forward"), "Tilt back, forward"),
        (("creep", "creep_lock"), "Creep: hold, lock"),
    ]

    def __init__(self, keys: Keys) -> None:
        super().__init__(keys)
        self._creep_locked = self._centring = False
        self._steering_for = self._resting_for = 0.0

    @property
    def note(self) -> str:
        return "Creep" if self._creep_locked or self.keys.held("creep") else ""

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        super().update(controls, sample, seconds)
        keys = self.keys
        self._creep_locked ^= keys.toggled("creep_lock")
        if keys.toggled("parking_brake"):
            controls["parking_brake"] = 1 - controls["parking_brake"]
        throttle, lever = (CREEP_THROTTLE, CREEP_LEVER) if self.note else (1.0, 1.0)
        for name, target, (press, release) in (
            ("throttle", keys.held("accelerate") * throttle, THROTTLE_RATES),
            ("brake", keys.held("brake"), BRAKE_RATES),
            ("lift", keys.way("lift", "lower") * lever, LEVER_RATES),
            ("tilt", keys.way("tilt_forward", "tilt_back") * lever, LEVER_RATES),
        ):
            self.spring(controls, name, target, press * seconds, release * seconds)
        controls["steer"] = self._steer(controls["steer"], abs(sample["speed_m_s"]), seconds)

    def _steer(self, steer: float, speed: float, seconds: float) -> float:
        way = self.keys.way("steer_left", "steer_right")
        self._centring = (self._centring and steer != 0 and not way) or self.keys.held("centre")
        if not way:
            self._steering_for = self._resting_for = 0.0
            return toward(steer, 0, CENTRING_RATE * seconds) if self._centring else steer
        if self._resting_for > 0:
            self._resting_for -= seconds
            return steer
        self._steering_for += seconds
        slow, fast = STEERING_RATES
        rate = slow + (fast - slow) * min(self._steering_for / STEERING_WIND_UP, 1)
        if steer * way >= 0:
            return toward(steer, way, rate * seconds / (1 + speed / STEERING_HALVED_AT))
        if (steer := toward(steer, 0, rate * seconds)) == 0:
            self._steering_for, self._resting_for = 0.0, DETENT
        return steer

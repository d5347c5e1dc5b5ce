"""A forklift by keyboard. A tap moves a control a little and a long press moves it far."""

import math
from typing import ClassVar

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.scheme import Scheme, toward
from cabtime_levels.forklift.pedals import Pedals
from cabtime_levels.level import ForkliftLevel

# Shares of full travel a second, when pressed and when let go.
THROTTLE_RATES = 0.6, 3.0
BRAKE_RATES = 1.5, 5.0
INCHING_RATES = 2.5, 2.5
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
# Creeping in a diesel works the inching pedal too, for this speed [m/s].
INCHING_SPEED = 0.45

# A key cannot hold the pedal part way, so the tortoise switch keeps the truck to a walk [m/s].
TORTOISE_SPEED = 5 * KMH

CREEP, TORTOISE = N_("Creep"), N_("Walking pace")

# A key of the same name shows or hides each.
GAUGES = "stability", "hydraulics"


class ForkliftScheme(Scheme):
    """Like a real truck's, the steering stays where it is left. `gauges` are the optional ones that are shown."""

    HELP: ClassVar = [
        (("parking_brake",), N_("Parking brake")),
        (("forward", "neutral", "reverse"), N_("Forward, neutral, reverse")),
        (("accelerate", "brake"), N_("Accelerate, brake")),
        (("steer_left", "steer_right"), N_("Steer")),
        (("centre",), N_("Centre the steering")),
        (("lift", "lower"), N_("Raise, lower")),
        (("tilt_back", "tilt_forward"), N_("Tilt back, forward")),
        (("creep", "creep_lock"), N_("Creep: hold, lock")),
        (("tortoise",), N_("Walking pace on, off")),
    ]

    def __init__(self, keys: Keys, level: ForkliftLevel) -> None:
        super().__init__(keys)
        self._level, self._pedals = level, Pedals(level.machine)
        self.gauges: set[str] = set(level.gauges)
        self._creep_locked = self._tortoise = self._centring = False
        self._steering_for = self._resting_for = 0.0

    @property
    def own_help(self) -> list[tuple[tuple[str, ...], str]]:
        """For what only some trucks have, and for the gauges."""
        truck, kinds = self._level.machine, {goal.kind for goal in self._level.goals}
        rows: list[tuple[bool, tuple[str, ...], str]] = [
            (bool(truck.forks.side_shift), ("shift_left", "shift_right"), N_("Side shift")),
            (truck.drive.kind == "diesel", ("inching",), N_("Inching pedal")),
            (True, ("seat_belt", "seated"), N_("Seat belt, leave the seat")),
            ("inspect" in kinds, ("approve", "refuse"), N_("Pass, report the item")),
            ("refuse" in kinds, ("refuse",), N_("Refuse the load")),
            (not self._level.exam, GAUGES, N_("Stability, hydraulics")),
            (True, ("look_up", "look_down"), N_("Look up, down; again: level")),
            (True, ("lean_left", "lean_right"), N_("Lean left, right")),
        ]
        return [(actions, meaning) for fitted, actions, meaning in rows if fitted]

    @property
    def note(self) -> str:
        return CREEP if self._creep_locked or self.keys.held("creep") else TORTOISE if self._tortoise else ""

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        super().update(controls, sample, seconds)
        keys = self.keys
        self._creep_locked ^= keys.toggled("creep_lock")
        self._tortoise ^= keys.toggled("tortoise")
        self.gauges ^= {gauge for gauge in GAUGES if keys.toggled(gauge)}
        for switch in ("parking_brake", "seat_belt", "seated"):
            if keys.toggled(switch):
                controls[switch] = 1 - controls[switch]
        for answer in ("approve", "refuse"):
            # It stays down until the run has seen it, however short the frame.
            unseen = controls[answer] and not sample[answer]
            self.spring(controls, answer, float(keys.held(answer) or unseen), math.inf, math.inf)
        if self._level.world.walk_round and not controls["seated"]:
            self._walk(controls)
        else:
            self._drive(controls, sample, seconds)

    def _walk(self, controls: dict[str, float]) -> None:
        """The driver faces the truck, so that onward is to their left."""
        keys = self.keys
        for name, way in (
            ("throttle", keys.held("accelerate") or keys.held("steer_left")),
            ("brake", keys.held("brake") or keys.held("steer_right")),
            ("lift", keys.way("lift", "lower")),
        ):
            self.spring(controls, name, way, math.inf, math.inf)

    def _drive(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        keys = self.keys
        walk = TORTOISE_SPEED / KMH / self._level.machine.drive.top_speed_kmh
        modes = {CREEP: (CREEP_THROTTLE, CREEP_LEVER, INCHING_SPEED), TORTOISE: (walk, 1.0, TORTOISE_SPEED)}
        throttle, lever, speed = modes.get(self.note, (1.0, 1.0, 0.0))
        pedals = {"throttle": keys.held("accelerate") * throttle, "inching": float(keys.held("inching"))}
        if self.note and "inching" in controls and not pedals["inching"]:
            pedals = self._pedals.toward(speed * keys.held("accelerate"), sample)
        for name, target, (press, release) in (
            ("throttle", pedals["throttle"], THROTTLE_RATES),
            ("inching", pedals["inching"], INCHING_RATES),
            ("brake", keys.held("brake"), BRAKE_RATES),
            ("lift", keys.way("lift", "lower") * lever, LEVER_RATES),
            ("tilt", keys.way("tilt_forward", "tilt_back") * lever, LEVER_RATES),
            ("side_shift", keys.way("shift_left", "shift_right") * lever, LEVER_RATES),
        ):
            if name in controls:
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

"""Puts an `Aim` into words, one step at a time. Each answer is a template for `Keyed`."""

import math

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_game.hud.forklift.drills import stopping
from cabtime_game.hud.forklift.moving_off import MovingOff
from cabtime_levels.forklift.aiming import STRAIGHT_DEG, Aim, Off, allowed
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.stacking import RAISED
from cabtime_levels.forklift.rules.watching import is_secured

NEARLY = 0.35  # m, which forks or truck run on if the driver lets go late
NARROW = 0.06  # m either way, which a key that is held down overshoots
APPROACH_SPEED = 1.2  # m/s
ROLLING = 0.12  # m/s, faster than a truck rocks on its tyres


class StackingPrompts:
    def __init__(self, level: ForkliftLevel, moving_off: MovingOff) -> None:
        self._moving_off = moving_off
        self._must_secure = "not_secured" in level.rubric.rules
        self._straight = math.radians(allowed(level, "wheels_not_straight", "steer_deg", STRAIGHT_DEG))

    def __call__(self, aim: Aim, sample: Sample) -> str:
        if aim.task == "approach" and sample["speed_m_s"] > APPROACH_SPEED:
            return _("The stack is near. Ease off, and come in at a slow walk.")
        if aim.task == "approach":
            return self.travel_position(aim.rise, aim.tilt, sample) or self._moving_off.forward(sample) or _nearing(aim)
        if setting := self._set_forks(aim):
            return self.securing(sample) or setting
        if abs(sample["steer_angle_rad"]) > self._straight:
            return _("Straighten the wheels with {centre}.")
        if aim.ahead.by < 0:
            why = {
                "leave": _("Back straight out, until the forks are clear."),
                "withdraw": _("Back straight out of the stack, before you change level."),
                "realign": _("You are out of line. Back off, and come in again."),
            }.get(aim.task, _("Too far. Back off a little."))
            return f"{why} {self._moving_off.backward(sample)}".strip()
        # A truck that is secured again at the stack has gone nowhere that needs a look round.
        if first := self._moving_off.forward(sample, looks_round=not self._must_secure):
            return first
        if aim.ahead.by < NEARLY:
            return _("Nearly there. Tap {accelerate} until the sight says Far enough.")
        return _("Creep in with {creep} and {accelerate}.")

    def travel_position(self, rise: Off, tilt: Off, sample: Sample) -> str:
        if rise.is_right and tilt.is_right:
            return ""
        height = f"{sample['fork_height_m'] + rise.by:.2f} m"
        if rise.is_right:
            setting = _("Tilt the mast back with {tilt_back}, for travel.")
        elif rise.within < NARROW and abs(rise.by) < NEARLY:
            setting = (
                _("Tap {lift} for {height}, to travel.") if rise.by > 0 else _("Tap {lower} for {height}, to travel.")
            )
        elif rise.by > 0:
            setting = _("Raise the forks to {height} for travel, gently, with {creep} and {lift}.")
        else:
            setting = _("Lower the forks with {lower} to {height}, before you travel.")
        must_stand = self._moving_off.handling.at_stack or sample["fork_height_m"] > RAISED
        return (self.securing(sample) if must_stand else "") or setting.replace("{height}", height)

    def securing(self, sample: Sample) -> str:
        if abs(sample["speed_m_s"]) > ROLLING:
            return stopping(sample)
        if not self._must_secure or is_secured(sample):
            return ""
        if sample["parking_brake"]:
            return _("Before you work the levers, select neutral with {neutral}.")
        return _("Before you work the levers, apply the parking brake with {parking_brake}.")

    def _set_forks(self, aim: Aim) -> str:
        if not aim.tilt.is_right:
            if aim.tilt.by > 0:
                return _("Hold {tilt_forward} until the sight says Forks level.")
            return _("Hold {tilt_back} until the sight says Forks level.")
        if aim.task == "lift":
            return _("The forks are home. Raise the load gently, with {creep} and {lift}.")
        if aim.task == "land":
            return _("Lower the load with {creep} and {lower}, until the forks hang free.")
        if aim.rise.is_right:
            return ""
        if abs(aim.rise.by) > NEARLY:
            return _("Raise the forks with {lift}.") if aim.rise.by > 0 else _("Lower the forks with {lower}.")
        if aim.rise.by > 0:
            return _("Tap {lift} until the sight says Height good.")
        return _("Tap {lower} until the sight says Height good.")


def _nearing(aim: Aim) -> str:
    if aim.is_in_line:
        return _("You are in line. Drive on, and stop half a metre short.")
    return _("Line up slowly, until the sight says In line and Square.")

"""Talks a driver through taking a load up and setting it down. Each answer is a template for `Keyed`."""

import math

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_levels.forklift.guidance import Aim
from cabtime_levels.forklift.rules.watching import is_secured

# The driver stops to set the forks once the stack is this near [m], and is too near to line up at the second.
CLOSE, TOO_CLOSE = 1.2, 0.25
NEARLY = 0.35  # m, which forks or truck run on if the driver lets go late
ROLLING = 0.12  # m/s, faster than a truck rocks on its tyres
STRAIGHT = math.radians(8)


class StackingPrompts:
    """With `strict`, the rubric wants the truck secured before the levers are worked at a stack."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict

    def __call__(self, aim: Aim, sample: Sample) -> str:
        if aim.task == "leave":
            return self._set_forks(aim, sample) or backing(sample, _("Back straight out, until the forks are clear."))
        if aim.task == "withdraw":
            return backing(sample, _("Back straight out of the racking, before you change level."))
        if aim.task == "enter" and aim.ahead.is_right and abs(aim.rise.by) < 0.1:
            return self.securing(sample) or _("The forks are home. Raise the load gently, with {creep} and {lift}.")
        if aim.task == "place" and not aim.rise.within:
            return self.securing(sample) or _("Lower the load with {creep} and {lower}, until the forks hang free.")
        is_in = aim.gap < 0
        if not (aim.aside.is_right and aim.turn.is_right) and (aim.task == "place" or not is_in):
            if aim.gap < TOO_CLOSE and (aim.task == "enter" or aim.ahead.by < 2 * TOO_CLOSE):
                return backing(sample, _("You are out of line. Back off, and come in again."))
            if aim.gap >= TOO_CLOSE:
                return forward(sample, _("Line up slowly, until the sight says In line and Square."))
        if aim.gap > CLOSE:
            return forward(sample, _("You are in line. Drive on, and stop half a metre short."))
        if setting := self._set_forks(aim, sample):
            return setting
        if aim.ahead.by < 0:
            return backing(sample, _("Too far. Back off a little."))
        if abs(sample["steer_angle_rad"]) > STRAIGHT:
            return _("Straighten the wheels with {centre}.")
        if aim.ahead.by < NEARLY:
            return forward(sample, _("Nearly there. Tap {accelerate} until the sight says Far enough."))
        return forward(sample, _("Creep in with {creep} and {accelerate}."))

    def securing(self, sample: Sample) -> str:
        if abs(sample["speed_m_s"]) > ROLLING:
            return _("Stop with {brake}.")
        if not self._strict or is_secured(sample):
            return ""
        if sample["parking_brake"]:
            return _("Before you work the levers, select neutral with {neutral}.")
        return _("Before you work the levers, apply the parking brake with {parking_brake}.")

    def _set_forks(self, aim: Aim, sample: Sample) -> str:
        if not aim.tilt.is_right:
            tilt = (
                _("Hold {tilt_forward} until the sight says Forks level.")
                if aim.tilt.by > 0
                else _("Hold {tilt_back} until the sight says Forks level.")
            )
            return self.securing(sample) or tilt
        if not aim.rise.is_right:
            if abs(aim.rise.by) > NEARLY:
                lift, lower = _("Raise the forks with {lift}."), _("Lower the forks with {lower}.")
            else:
                lift = _("Tap {lift} until the sight says Height good.")
                lower = _("Tap {lower} until the sight says Height good.")
            return self.securing(sample) or (lift if aim.rise.by > 0 else lower)
        return ""


def forward(sample: Sample, then: str) -> str:
    if is_looking_back(sample):
        return _("Face the front again with {look_back}.")
    if sample["direction"] <= 0:
        return _("Select forward with {forward}.")
    return _("Release the parking brake with {parking_brake}.") if sample["parking_brake"] else then


def backing(sample: Sample, why: str) -> str:
    if not is_looking_back(sample) and sample["speed_m_s"] > -0.05:
        return why + " " + _("First look behind you with {look_back}.")
    if sample["direction"] >= 0:
        return why + " " + _("Select reverse with {reverse}.")
    return why + " " + _("Release the parking brake with {parking_brake}.") if sample["parking_brake"] else why


def is_looking_back(sample: Sample) -> bool:
    return abs(sample["gaze_yaw_rad"]) > math.radians(100)

"""What a forklift's driver must do before moving, and where they must look. Each answer is a template for `Keyed`."""

import math

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_levels.forklift.handling import Handling
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.looking import AHEAD_DEG, ASIDE_DEG, BEHIND_DEG, HIGHEST, LOWEST, Look
from cabtime_levels.forklift.rules.observation import UNDER_WAY

FRESH = 0.7  # of the time that a look is good for, which leaves the rest to get moving in


class MovingOff:
    """It sees each frame with the referee's own `Look` and `Handling`."""

    def __init__(self, level: ForkliftLevel) -> None:
        rules = level.rubric.rules
        start = rules["blind_start"].thresholds if "blind_start" in rules else {}
        back = rules["blind_reverse"].thresholds if "blind_reverse" in rules else {}
        self._sides = Look.to_each_side(start.get("aside_deg", ASIDE_DEG))
        self._behind = Look.behind(back.get("behind_deg", BEHIND_DEG))
        self._fresh_s = FRESH * start.get("look_s", math.inf)
        self._needs_belt = "seat_belt" in rules or level.machine.options.belt_interlock
        self.handling = Handling(level)
        self._braked_at, self._sees_behind = 0.0, False

    def see(self, sample: Sample) -> None:
        self.handling.see(sample)
        for side in self._sides:
            side(sample)
        self._sees_behind = self._behind(sample)
        if sample["parking_brake"]:
            self._braked_at = self.handling.odometer

    def seating(self, sample: Sample) -> str:
        if not sample["seated"]:
            return _("Sit down with {seated}.")
        return _("Fasten the belt with {seat_belt}.") if self._needs_belt and not sample["seat_belt"] else ""

    def forward(self, sample: Sample, looks_round: bool = True) -> str:
        """Nothing, once the truck may go forward."""
        if is_turned_round(sample):
            return _("Face the front again with {look_back}.")
        if sample["direction"] <= 0:
            return _("Select forward with {forward}.")
        return (looks_round and self.looking_round(sample)) or _releasing(sample)

    def looking_round(self, sample: Sample) -> str:
        is_starting = self.handling.odometer - self._braked_at < UNDER_WAY
        if is_starting and sample.time_s - min(side.last_s for side in self._sides) > self._fresh_s:
            return _("Look left and right with {look_left} and {look_right}, before you move off.")
        return ""

    def backward(self, sample: Sample) -> str:
        """Nothing, once the truck may go backward."""
        if not is_turned_round(sample):
            return _("First look behind you with {look_back}.")
        if not self._sees_behind:
            return _("Take a good look at the way behind you.")
        return _("Select reverse with {reverse}.") if sample["direction"] >= 0 else _releasing(sample)

    def watching(self, sample: Sample) -> str:
        """For a truck that is travelling. Going into a stack, the forks are the thing to watch."""
        yaw, pitch = abs(math.degrees(sample["gaze_yaw_rad"])), sample["gaze_pitch_rad"]
        if self.handling.rolling < 0:
            if not is_turned_round(sample):
                return _("Look behind you with {look_back} as you reverse.")
        elif is_turned_round(sample):
            return _("Face the front again with {look_back}.")
        elif yaw <= AHEAD_DEG and self.handling.at_stack:
            return ""
        elif yaw > AHEAD_DEG:
            return _("Watch the way ahead.")
        if pitch > HIGHEST:
            return _("Watch the way, and not the sky. Level your head with {look_up}.")
        return _("Watch the way, and not the floor.") if pitch < LOWEST else ""


def is_turned_round(sample: Sample) -> bool:
    return abs(math.degrees(sample["gaze_yaw_rad"])) >= BEHIND_DEG


def _releasing(sample: Sample) -> str:
    return _("Release the parking brake with {parking_brake}.") if sample["parking_brake"] else ""

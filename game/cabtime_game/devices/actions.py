"""What can be bound. An action goes one way, from 0 to 1, and has its key's name where it has a key."""

from typing import Literal, NamedTuple, TypeAlias

from cabtime_game.keyboard.rail import BRAKE_NOTCHES, POWER_NOTCHES

Signal: TypeAlias = Literal["up", "down", "left", "right", "accept", "back", "pause", "view", "look_back", "unplugged"]


class Action(NamedTuple):
    """With a `control`, it sets that in proportion, times `sign`. Its `partner` may share an axis with it."""

    title: str
    control: str = ""
    sign: int = 1
    partner: str = ""
    notches: int = 0


def _both_ways(control: str, **titles: str) -> dict[str, Action]:
    (positive, one), (negative, other) = titles.items()
    return {positive: Action(one, control, 1, negative), negative: Action(other, control, -1, positive)}


# These work only the menus, so their buttons are free for other things while driving.
MENU = "up", "down", "left", "right", "accept", "back"

_DIRECTION = {"forward": Action("Forward"), "neutral": Action("Neutral"), "reverse": Action("Reverse")}

ACTIONS: dict[str, dict[str, Action]] = {
    "forklift": {
        "accelerate": Action("Accelerate", "throttle", partner="brake"),
        "brake": Action("Brake", "brake", partner="accelerate"),
        **_both_ways("steer", steer_left="Steer left", steer_right="Steer right"),
        **_DIRECTION,
        "parking_brake": Action("Parking brake"),
        "horn": Action("Horn", "horn"),
        **_both_ways("lift", lift="Raise", lower="Lower"),
        **_both_ways("tilt", tilt_forward="Tilt forward", tilt_back="Tilt back"),
        **_both_ways("side_shift", shift_left="Shift left", shift_right="Shift right"),
        "inching": Action("Inching pedal", "inching"),
        "seat_belt": Action("Seat belt"),
        "seated": Action("Leave or take the seat"),
    },
    "rail": {
        "power_lever": Action("Power lever", "power", partner="brake_lever", notches=POWER_NOTCHES),
        "brake_lever": Action("Brake lever", "brake", partner="power_lever", notches=BRAKE_NOTCHES),
        "accelerate": Action("Notch up"),
        "brake": Action("Notch down"),
        "centre": Action("Coast"),
        "emergency_brake": Action("Emergency brake"),
        **_DIRECTION,
        "horn": Action("Horn", "horn"),
    },
    "game": {
        **_both_ways("gaze_yaw_rad", look_left="Look left", look_right="Look right"),
        **_both_ways("gaze_pitch_rad", look_up="Look up", look_down="Look down"),
        "look_back": Action("Look back"),
        "view": Action("View"),
        "pause": Action("Pause"),
        "up": Action("Menu up"),
        "down": Action("Menu down"),
        "left": Action("Menu left"),
        "right": Action("Menu right"),
        "accept": Action("Menu accept"),
        "back": Action("Menu back"),
    },
}

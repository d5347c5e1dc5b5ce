"""What can be bound. An action goes one way, from 0 to 1, and has its key's name where it has a key."""

from typing import Literal, NamedTuple, TypeAlias

from cabtime_core.language import N_
from cabtime_game.keyboard.fittings import BRAKE_NOTCHES, FITTINGS, POWER_NOTCHES

Signal: TypeAlias = Literal[
    "up", "down", "left", "right", "accept", "back", "pause", "view", "look_back", "mark_moment", "unplugged"
]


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

# Their presses go to the gaze, and are no signals. Looking up or down is a press only if it is bound as a long one.
POSTURES = "lean_left", "lean_right", "look_up", "look_down"

_DIRECTION = {"forward": Action(N_("Forward")), "neutral": Action(N_("Neutral")), "reverse": Action(N_("Reverse"))}

ACTIONS: dict[str, dict[str, Action]] = {
    "forklift": {
        "accelerate": Action(N_("Accelerate"), "throttle", partner="brake"),
        "brake": Action(N_("Brake"), "brake", partner="accelerate"),
        **_both_ways("steer", steer_left=N_("Steer left"), steer_right=N_("Steer right")),
        **_DIRECTION,
        "parking_brake": Action(N_("Parking brake")),
        "horn": Action(N_("Horn"), "horn"),
        **_both_ways("lift", lift=N_("Raise"), lower=N_("Lower")),
        **_both_ways("tilt", tilt_forward=N_("Tilt forward"), tilt_back=N_("Tilt back")),
        **_both_ways("side_shift", shift_left=N_("Shift left"), shift_right=N_("Shift right")),
        "inching": Action(N_("Inching pedal"), "inching"),
        "seat_belt": Action(N_("Seat belt")),
        "seated": Action(N_("Leave or take the seat")),
        "approve": Action(N_("Pass the item")),
        "refuse": Action(N_("Report, refuse")),
    },
    "rail": {
        "power_lever": Action(N_("Power lever"), "power", partner="brake_lever", notches=POWER_NOTCHES),
        "brake_lever": Action(N_("Brake lever"), "brake", partner="power_lever", notches=BRAKE_NOTCHES),
        "accelerate": Action(N_("Notch up")),
        "brake": Action(N_("Notch down")),
        "centre": Action(N_("Coast")),
        "emergency_brake": Action(N_("Emergency brake")),
        **_DIRECTION,
        "horn": Action(N_("Horn"), "horn"),
        "acknowledge": Action(N_("Acknowledge, reset")),
        "panel_up": Action(N_("Switch panel: up")),
        "panel_down": Action(N_("Switch panel: down")),
        "panel_less": Action(N_("Switch panel: less")),
        "panel_more": Action(N_("Switch panel: work, more")),
        "independent_lever": Action(N_("Locomotive brake lever"), "independent_brake"),
        "dynamic_lever": Action(N_("Dynamic brake lever"), "dynamic_brake"),
        "independent_on": Action(N_("More locomotive brake")),
        "independent_off": Action(N_("Less locomotive brake")),
        "dynamic_on": Action(N_("More dynamic brake")),
        "dynamic_off": Action(N_("Less dynamic brake")),
        **{fitting.actions[0]: Action(fitting.title) for fitting in FITTINGS if len(fitting.actions) == 1},
    },
    "game": {
        **_both_ways("gaze_yaw_rad", look_left=N_("Look left"), look_right=N_("Look right")),
        **_both_ways("gaze_pitch_rad", look_up=N_("Look up"), look_down=N_("Look down")),
        "look_back": Action(N_("Look back")),
        "lean_left": Action(N_("Lean left")),
        "lean_right": Action(N_("Lean right")),
        "view": Action(N_("View")),
        "mark_moment": Action(N_("Mark this moment")),
        "pause": Action(N_("Pause")),
        "up": Action(N_("Menu up")),
        "down": Action(N_("Menu down")),
        "left": Action(N_("Menu left")),
        "right": Action(N_("Menu right")),
        "accept": Action(N_("Menu accept")),
        "back": Action(N_("Menu back")),
    },
}

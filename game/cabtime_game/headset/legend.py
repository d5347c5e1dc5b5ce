"""What the hand controllers do, in the words of the prompts and the help."""

from cabtime_core.language import N_, _
from cabtime_game.keyboard.fittings import BY_ACTION
from cabtime_game.keyboard.rail import PANEL

_EVERY_MACHINE = {
    "forward": N_("its switch or A"),
    "reverse": N_("A again"),
    "neutral": N_("its switch"),
    "horn": N_("left A or X"),
    **dict.fromkeys(("look_back", "look_left", "look_right"), N_("a turn of your head")),
    "view": N_("a click of the right stick"),
    "centre": N_("a click of the left stick"),
}

# By the keyboard's name for each action.
_LABELS = {
    "forklift": {
        **_EVERY_MACHINE,
        "parking_brake": N_("its lever or B"),
        "accelerate": N_("the right trigger"),
        "brake": N_("the left trigger"),
        "creep": N_("a light touch"),
        "seat_belt": N_("a pull on the left stick"),
        "seated": N_("a push on the left stick"),
        "approve": N_("A in a closed right hand"),
        "refuse": N_("B in a closed right hand"),
        **dict.fromkeys(("steer_left", "steer_right"), N_("the wheel")),
        **dict.fromkeys(("lift", "lower"), N_("the lift lever or the right stick")),
        **dict.fromkeys(("tilt_back", "tilt_forward"), N_("the tilt lever")),
    },
    "rail": {
        **_EVERY_MACHINE,
        **dict.fromkeys((*BY_ACTION, *PANEL), N_("the switch panel (left stick)")),
        "emergency_brake": "B",
        "accelerate": N_("the right stick forward"),
        "brake": N_("the right stick back"),
        "acknowledge": N_("the right trigger"),
        "sand": N_("the left trigger"),
    },
}

_COMMON_HELP = [
    (N_("Right A"), N_("Forward, reverse")),
    (N_("Left A/X"), N_("Horn; in a closed hand, mark this moment")),
    (N_("Left B/Y"), N_("Pause")),
]

_HELP = {
    "forklift": [
        (N_("Grip"), N_("Hold the wheel or a lever")),
        (N_("Triggers"), N_("Brake, accelerate")),
        (N_("Left stick"), N_("Steer; click: centre; pull: belt; push: seat")),
        (N_("Right stick"), N_("Lift and tilt")),
        (N_("Right B"), N_("Parking brake")),
        (N_("Grip + A, B"), N_("Pass; report or refuse")),
    ],
    "rail": [
        (N_("Grip"), N_("Hold a handle")),
        (N_("Right stick"), N_("Power, brake")),
        (N_("Left stick"), N_("Switch panel; click: coast")),
        (N_("Triggers"), N_("Sand, acknowledge")),
        (N_("Right B"), N_("Emergency brake")),
    ],
}


def label(kind: str, action: str) -> str | None:
    return _(_LABELS[kind].get(action, "")) or None


def help_rows(kind: str) -> list[tuple[list[str], str]]:
    return [([_(button)], _(does)) for button, does in _HELP[kind] + _COMMON_HELP]

"""What the hand controllers do, in the words of the prompts and the help."""

_EVERY_MACHINE = {
    "forward": "its switch or A",
    "reverse": "A again",
    "look_back": "a turn of your head",
    "view": "A click of the right stick",
}

# By the keyboard's name for each action.
LABELS = {
    "forklift": {
        **_EVERY_MACHINE,
        "parking_brake": "its lever or B",
        "accelerate": "the right trigger",
        "brake": "the left trigger",
        "creep": "a light touch",
        "seat_belt": "a pull on the left stick",
        **dict.fromkeys(("lift", "lower"), "the lift lever"),
        **dict.fromkeys(("tilt_back", "tilt_forward"), "the tilt lever"),
    },
    "rail": {
        **_EVERY_MACHINE,
        "emergency_brake": "B",
        "accelerate": "the right stick forward",
        "brake": "the brake handle",
    },
}

_COMMON_HELP = [(["Right A"], "Forward, reverse"), (["Left A/X"], "Horn"), (["Left B/Y"], "Pause")]

HELP = {
    "forklift": [
        (["Grip"], "Hold the wheel or a lever"),
        (["Triggers"], "Brake, accelerate"),
        (["Left stick"], "Steer; click: centre; pull: belt"),
        (["Right stick"], "Lift and tilt"),
        (["Right B"], "Parking brake"),
        *_COMMON_HELP,
    ],
    "rail": [
        (["Grip"], "Hold a handle"),
        (["Right stick"], "Power, brake"),
        (["Right B"], "Emergency brake"),
        *_COMMON_HELP,
    ],
}

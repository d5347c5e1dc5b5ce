"""What each rule is worth, and the advice that goes with it."""

from typing import Literal

from cabtime_core.spec import Document, Number, Spec, Text

RuleName = Literal[
    # Any machine
    "collision",
    "time_limit",
    # Forklift
    "gate",
    "pick_up",
    "place",
    "full_lift",
    "finish",
    "tip_over",
    "blind_reverse",
    # Train
    "stop",
    "reach",
    "precise_stop",
    "overshoot",
    "overspeed",
    "emergency_brake",
    "gauging",
    "derailment",
]


class Mark(Spec):
    """`fails` ends the run as failed."""

    title: Text
    points: Number = 0
    advice: Text = ""
    fails: bool = False


class Rubric(Document):
    """A rule that is not listed is not looked for; a goal that is not listed is worth nothing."""

    score_kind: Literal["points", "penalties"] = "points"
    rules: dict[RuleName, Mark]

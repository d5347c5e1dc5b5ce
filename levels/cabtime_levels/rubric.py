"""What each rule is worth, and the advice that goes with it."""

from typing import Literal

from cabtime_core.spec import Document, Number, Spec, Text

RuleName = Literal["gate", "pick_up", "place", "full_lift", "finish", "collision", "tip_over", "time_limit"]


class Mark(Spec):
    """`fails` ends the run as failed."""

    title: Text
    points: Number = 0
    advice: Text = ""
    fails: bool = False


class Rubric(Document):
    """A fault that is not listed is not looked for; a goal that is not listed is worth nothing."""

    score_kind: Literal["points", "penalties"] = "points"
    rules: dict[RuleName, Mark]

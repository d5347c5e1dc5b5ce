"""The goals that are not about where the truck or a load is."""

from typing import Literal

from cabtime_core.spec import Name, NonNegative, Positive
from cabtime_levels.forklift.guided import Guided

Skill = Literal[
    "belt", "horn", "look_round", "look_back", "raise", "lower", "tilt_back", "level_mast",
    "release_brake", "forward", "stop", "steer_left", "steer_right", "centre", "reverse", "secure",
]  # fmt: skip

Item = Literal[
    "plate", "left_tyre", "chains", "forks", "hoses", "right_tyre", "guard", "leaks", "beacon",
    "horn", "lift", "steering", "brakes",
]  # fmt: skip


class Practise(Guided):
    """Work one control."""

    kind: Literal["practise"]
    skill: Skill


class Inspect(Guided):
    """Look at an item or try it, and then pass or report it."""

    kind: Literal["inspect"]
    item: Item
    optional: Literal[False] = False


class Refuse(Guided):
    """Drive up to a load that is too heavy for the truck, and refuse it."""

    kind: Literal["refuse"]
    load: Name


class Lean(Guided):
    """Corner until the balance point is within `margin_m` of tipping, with the forks at `lift_m`, and then stand."""

    kind: Literal["lean"]
    margin_m: Positive
    lift_m: NonNegative = 0.0


class Overturn(Guided):
    """Tip the truck over, on purpose."""

    kind: Literal["overturn"]


Task = Practise | Inspect | Refuse | Lean | Overturn

"""Teaches a forklift's controls, and how to feel for its limits. Each answer is a template for `Keyed`."""

import math

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_levels.forklift.tasks import drills
from cabtime_levels.forklift.tasks.goals import Lean, Skill
from cabtime_levels.forklift.tasks.judging import Leaning

# These need the truck ready to drive, and going this way.
WAYS: dict[Skill, int] = {"forward": 1, "steer_left": 1, "steer_right": 1, "reverse": -1}
CORNERING_LOCK = math.radians(20)
BRISK = 1.4  # m/s, from which a brake key that is held down is harsh


def drill_prompt(skill: Skill, sample: Sample, unready: str) -> str:
    """`unready` is what must be done before the truck goes the way that the skill needs."""
    if skill in WAYS and unready:
        return unready
    if skill == "secure":
        return securing(sample)
    if skill == "lower" and sample["fork_height_m"] < drills.TRAVEL_HEIGHTS[0]:
        return _("Too low: they would catch on the ground. Tap {lift}, for between 0.10 m and 0.30 m.")
    if skill == "lower" and sample["fork_height_m"] > 2 * drills.TRAVEL_HEIGHTS[1]:
        return _("Hold {lower} to bring them down.")
    is_low, is_level = sample["fork_height_m"] <= drills.TRAVEL_HEIGHTS[1], abs(sample["tilt_rad"]) <= drills.LEVEL
    if (skill == "lower" and is_low) or (skill == "level_mast" and is_level):
        return _("That is it. Let the lever go.")
    if skill == "level_mast" and sample["tilt_rad"] > 0:
        return _("Too far. Hold {creep} and {tilt_back} until TILT reads level.")
    return {
        "belt": _("Press {seat_belt} to fasten the belt. If a truck tips, the belt is what saves you."),
        "horn": _("Press {horn} for the horn. You will need it at every blind corner."),
        "raise": _("Hold {lift} to raise the forks. FORKS shows their height. In the exam, only the mast's marks do."),
        "lower": _("Go on gently, with {creep} and {lower}, to between 0.10 m and 0.30 m."),
        "tilt_back": _("Hold {tilt_back} to tilt the mast back. That cradles a load as you travel."),
        "level_mast": _("Hold {creep}, which makes every lever gentle, and {tilt_forward} until TILT reads level."),
        "look_round": _(
            "Press {look_left} to look left, and then {look_right} to look right. Do so whenever you move off."
        ),
        "look_back": _("Press {look_back} to look over your shoulder. Always look before you reverse."),
        "release_brake": _("Press {parking_brake} to release the parking brake."),
        "forward": _("Hold {accelerate} to drive. It gathers speed, so let go now and then: keep to a brisk walk."),
        "stop": _("Let go of {accelerate}, and hold {brake} until you stand still."),
        "reverse": _("Hold {accelerate} to reverse, and keep looking where you are going."),
        "steer_left": _(
            "Drive on with {accelerate}, and steer with {steer_left}. The rear wheels steer: the tail swings out."
        ),
        "steer_right": _("The wheel stays where you leave it. Drive on, and hold {steer_right} until you turn right."),
        "centre": _("Press {centre} to straighten the wheels, or steer back until STEERING reads straight."),
    }[skill]


def stopping(sample: Sample) -> str:
    if abs(sample["speed_m_s"]) > BRISK:
        return _("Let the accelerator up, and roll to a walk before you brake.")
    return _("Stop with {brake}.")


def securing(sample: Sample) -> str:
    if not drills.is_still(sample):
        return stopping(sample)
    if not sample["parking_brake"]:
        return _("Apply the parking brake with {parking_brake}.")
    if sample["direction"]:
        return _("Select neutral with {neutral}.")
    return _("Lower the forks to the ground with {lower}.") if sample["fork_height_m"] > drills.FORKS_DOWN else ""


class LeanPrompts:
    def __init__(self, goal: Lean) -> None:
        self._goal, self._leaning = goal, Leaning(goal)

    def __call__(self, sample: Sample, unready: str) -> str:
        self._leaning(sample)
        if self._leaning.reached:
            return _("That is near enough! Let the truck roll to a stop. Braking in this turn could tip it.")
        if sample["lift_m"] < self._goal.lift_m:
            return _("Stand still, and hold {lift} until the forks are at the top. Watch the centre of gravity rise.")
        return unready or cornering(
            sample, _("Add speed with short presses of {accelerate}, and watch the dot move toward the edge.")
        )


def cornering(sample: Sample, then: str) -> str:
    if abs(sample["steer_angle_rad"]) < CORNERING_LOCK:
        return _("Steer with {steer_left} until STEERING reads about 30°, and leave it there.")
    return then

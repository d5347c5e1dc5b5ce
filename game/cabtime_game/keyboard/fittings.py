"""What a train's cab has beyond the power handle, the train brake and the reverser.

Each fitting has keys of its own. It is also a line of the switch panel, through which one stick reaches them all.
"""

from typing import NamedTuple

from cabtime_core.language import N_
from cabtime_levels.level import RailLevel

POWER_NOTCHES, BRAKE_NOTCHES = 4, 7  # the first is for a power handle that has none of its own
INDEPENDENT_NOTCHES = 5


class Fitting(NamedTuple):
    """A switch or a button has one action. A handle or a selector has two: for less, and for more."""

    control: str
    title: str
    actions: tuple[str, ...]


FITTINGS = (
    Fitting("doors", N_("Doors"), ("doors",)),
    Fitting("independent_brake", N_("Locomotive brake"), ("independent_off", "independent_on")),
    Fitting("dynamic_brake", N_("Dynamic brake"), ("dynamic_off", "dynamic_on")),
    Fitting("parking_brake", N_("Parking brake"), ("hand_brake",)),
    Fitting("sand", N_("Sand"), ("sand",)),
    Fitting("throw_switch", N_("Throw the switch"), ("throw_switch",)),
    Fitting("couple", N_("Couple"), ("couple",)),
    Fitting("uncouple_behind", N_("Where to uncouple"), ("uncouple_nearer", "uncouple_further")),
    Fitting("uncouple", N_("Uncouple"), ("uncouple",)),
    Fitting("brake_cut_off", N_("Cut off the brake valve"), ("brake_cut_off",)),
    Fitting("report", N_("What to report"), ("previous_report", "next_report")),
    Fitting("call_signaller", N_("Call the signaller"), ("call_signaller",)),
)
BY_ACTION = {action: fitting for fitting in FITTINGS for action in fitting.actions}

REPORT_TITLES = {
    "nothing": N_("Nothing"),
    "sound": N_("Brakes sound"),
    "pipe_leak": N_("Pipe leaks"),
    "blocked_pipe": N_("Pipe blocked"),
    "isolated_brake": N_("A brake is isolated"),
    "stuck_brake": N_("A brake is stuck"),
}


def fitted(level: RailLevel) -> list[Fitting]:
    """Those that this train has, and that have something to work on this railway."""
    train, world, goals = level.machine, level.world, {goal.kind for goal in level.goals}
    hauled = not train.electro_pneumatic
    shunts, tests = bool(world.cuts) or "uncouple" in goals, bool(goals & {"brake_test", "report"})
    has = {
        "doors": any(each.body and each.body.style in ("cab", "coach") for each in train.lineup)
        or any(goal.kind == "stop" and goal.doors for goal in level.goals),
        "independent_brake": train.has_independent_brake,
        # A multiple unit blends it into the train brake by itself.
        "dynamic_brake": train.has_dynamic_brake and hauled,
        "parking_brake": bool(train.lineup[0].body),
        "sand": any(motor.sanders for motor in train.motors),
        "throw_switch": any(switch.hand for switch in world.switches),
        **dict.fromkeys(("couple", "uncouple_behind", "uncouple"), shunts),
        "brake_cut_off": tests,
        "report": tests,
        "call_signaller": bool(world.rule_book),
    }
    return [fitting for fitting in FITTINGS if has[fitting.control]]


def notches(level: RailLevel) -> dict[str, int]:
    """How many steps each handle has beyond off."""
    train = level.machine
    return {
        "power": train.notches or POWER_NOTCHES,
        "brake": BRAKE_NOTCHES,
        "dynamic_brake": train.dynamic_notches or POWER_NOTCHES,
        "independent_brake": INDEPENDENT_NOTCHES,
    }

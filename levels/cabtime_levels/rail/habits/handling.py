"""Vices with the handles: those that strain couplers, wheels and brakes."""

from itertools import accumulate

from cabtime_levels.habits import Habit
from cabtime_levels.rail.demo import RailDemo
from cabtime_levels.rail.habits import chances
from cabtime_levels.rail.habits.drivers import (
    NO_BRAKE,
    Controls,
    attentive,
    brake_to_a_stand,
    detouring,
    faster_than,
    halt,
    meddling,
    speed_kmh,
)
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.script import Manoeuvre

STEEP, STOPPING_M = 0.006, 400.0  # a bank, and the room on it that a stop needs
# A train of this mass [kg] has slack that can strain a coupler, and a fall of this height [m] can overheat its shoes.
HEAVY_KG, LONG_FALL_M = 3e6, 60.0


def _emergency_stop(demo: RailDemo) -> Manoeuvre:
    yield from brake_to_a_stand(demo, emergency_brake=1.0)


def _flick_the_reverser(demo: RailDemo) -> Manoeuvre:
    yield from demo.wait(2.0, direction=-1.0)


def _is_on_a_bank(demo: RailDemo) -> bool:
    return speed_kmh(demo) > 5 and min(abs(demo.stopping.slope(demo.seen, ahead)) for ahead in (0, 600)) > STEEP


def _let_it_roll(demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    place = demo.seen["distance_m"]
    yield from demo.hold(lambda: abs(demo.seen["distance_m"] - place) > 3, **NO_BRAKE, power=0.0, direction=0.0)


def _is_on_leaves(demo: RailDemo) -> bool:
    return any(patch.from_m < demo.seen["train_rear_m"] < patch.to_m for patch in demo.level.world.slippery)


def _slide(demo: RailDemo) -> Manoeuvre:
    yield from demo.wait(8.0, power=0.0, sand=0.0, brake=1.0)


def _spin(demo: RailDemo) -> Manoeuvre:
    yield from halt(demo)
    yield from demo.wait(10.0, **NO_BRAKE, sand=0.0, power=1.0)


def _snatch(demo: RailDemo) -> Manoeuvre:
    """Bunches the train against the locomotives, and then tears it out."""
    for _ in range(3):
        yield from demo.wait(25.0, power=0.0, dynamic_brake=1.0, independent_brake=1.0)
        yield from demo.wait(25.0, **NO_BRAKE, power=1.0, sand=1.0)


def _fan_the_brake(demo: RailDemo) -> Manoeuvre:
    for _ in range(3):
        yield from demo.wait(12.0, power=0.0, brake=0.6)
        yield from demo.wait(8.0, brake=0.0)


def _on_the_shoes_alone(demo: RailDemo, controls: Controls) -> Controls:
    return {"dynamic_brake": 0.0}


def _can_roll(level: RailLevel) -> bool:
    room = level.machine.length_m + STOPPING_M
    banks = (abs(each.gradient_permille) > 1000 * STEEP and each.length_m > room for _, each in chances.segments(level))
    return chances.is_long(level) and not level.machine.holds_itself and any(banks)


def _has_a_long_fall(level: RailLevel) -> bool:
    heights = list(accumulate(each.length_m * each.gradient_permille / 1000 for _, each in chances.segments(level)))
    falls = (top - height for top, height in zip(accumulate(heights, max), heights, strict=True))
    hauled = level.machine.has_dynamic_brake and not level.machine.electro_pneumatic
    return chances.is_long(level) and hauled and max(falls) > LONG_FALL_M


def _has_leaves(level: RailLevel) -> bool:
    patches = (patch for patch in level.world.slippery if patch.rail == "leaves")
    return chances.is_long(level) and any(
        level.world.start_m < patch.from_m < chances.end_m(level) for patch in patches
    )


def _is_heavy(level: RailLevel) -> bool:
    return chances.is_long(level) and level.machine.mass_kg > HEAVY_KG


def _can_break_a_coupler(level: RailLevel) -> bool:
    train = level.machine
    return (
        chances.is_long(level)
        and len(train.lineup) > 1
        and train.starting_effort_kn > min(each.breaking_kn for each in train.couplers)
    )


HABITS = [
    Habit(
        "panics",
        "Stops on the emergency brake for nothing",
        "emergency_brake",
        False,
        detouring(faster_than(8), _emergency_stop),
        chances.is_driven,
    ),
    Habit(
        "flicks-reverser",
        "Selects reverse on the move",
        "reverser",
        False,
        detouring(faster_than(8), _flick_the_reverser),
        chances.is_driven,
    ),
    Habit(
        "drags-brake",
        "Drives with the parking brake on",
        "dragging_brake",
        False,
        meddling(lambda demo, controls: {"parking_brake": 1.0} if speed_kmh(demo) > 8 else {}),
        chances.is_driven,
    ),
    Habit(
        "rolls",
        "Stands on a bank with no brake",
        "rolling_away",
        False,
        detouring(_is_on_a_bank, _let_it_roll),
        _can_roll,
    ),
    Habit(
        "bumps",
        "Couples at 8 km/h",
        "rough_coupling",
        False,
        attentive(coupling_kmh=8.0),
        lambda level: chances.has(level, "couple"),
    ),
    Habit("slides", "Brakes fully on leaves", "wheel_slide", False, detouring(_is_on_leaves, _slide), _has_leaves),
    Habit("spins", "Starts on full power on leaves", "wheel_spin", False, detouring(_is_on_leaves, _spin), _has_leaves),
    Habit(
        "snatches",
        "Goes from full brake to full power at once",
        "coupler_force",
        False,
        detouring(faster_than(20), _snatch),
        _is_heavy,
    ),
    Habit(
        "tears-apart",
        "Snatches with more than its couplers bear",
        "parted",
        True,
        detouring(faster_than(0.2), _snatch),
        _can_break_a_coupler,
    ),
    Habit(
        "fans-brake",
        "Applies and releases the air brake again and again",
        "low_air",
        False,
        detouring(faster_than(40), _fan_the_brake),
        lambda level: chances.is_long(level) and not level.machine.graduated_release,
    ),
    Habit(
        "cooks-brakes",
        "Goes down a long bank on the shoes alone",
        "hot_brakes",
        False,
        meddling(_on_the_shoes_alone),
        _has_a_long_fall,
    ),
]

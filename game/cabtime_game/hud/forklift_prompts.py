"""Tells a forklift driver why the truck will not move, and how to handle the load in front of them."""

import math
from collections.abc import Callable

from cabtime_core.sample import Sample
from cabtime_core.yard import PALLET_DECK, PALLET_HEIGHT, Load
from cabtime_levels.goals import FullLift, PickUp, Place
from cabtime_levels.level import ForkliftLevel

NEAR = 4.0  # m from the fork heel
LEVEL = math.radians(1.5)
HOME = 0.15  # m between the load and the fork heel, at most
IN_LINE = 0.14  # m to the side, at most
TRAVEL_HEIGHT = 0.5  # m


def forklift_prompt(level: ForkliftLevel, sample: Sample, met: tuple[bool, ...], key: Callable[[str], str]) -> str:
    if sample["parking_brake"]:
        return f"The parking brake is on. Release it with {key('parking_brake')}."
    if not sample["direction"]:
        return f"In neutral. Select forward with {key('forward')}, or reverse with {key('reverse')}."
    if sample["brake"] and sample["throttle"]:
        return "The brake pedal cuts the drive."
    if sample["fork_height_m"] > TRAVEL_HEIGHT and abs(sample["speed_m_s"]) > 1:
        return f"Lower the forks with {key('lower')} before you travel."
    if _forks_in_placed_load(level, sample, met):
        return f"Select reverse with {key('reverse')}, and back straight out until the forks are clear."
    for goal, done in zip(level.goals, met, strict=True):
        if done:
            continue
        if isinstance(goal, PickUp):
            return _picking_up(level.world.load(goal.load), sample, key)
        if isinstance(goal, Place):
            return _setting_down(level.world.load(goal.load), goal, sample, key)
        if isinstance(goal, FullLift) and abs(sample["speed_m_s"]) < 0.1:
            return f"For a bonus, hold {key('lift')} to raise the forks to the top."
    return ""


def _forks_in_placed_load(level: ForkliftLevel, sample: Sample, met: tuple[bool, ...]) -> bool:
    for goal, done in zip(level.goals, met, strict=True):
        if done and isinstance(goal, Place):
            load = level.world.load(goal.load)
            ahead, aside, _ = sample.pose("carriage").to_local(sample.pose(load.part).position)
            gap = ahead - load.size_m[0] / 2 - level.machine.forks.blade_m[0]
            if ahead > 0 and gap < 0.3 and abs(aside) < load.size_m[1]:
                return True
    return False


def _picking_up(load: Load, sample: Sample, key: Callable[[str], str]) -> str:
    ahead, aside, _ = sample.pose("carriage").to_local(sample.pose(load.part).position)
    if not 0 < ahead < NEAR or abs(aside) > NEAR / 2:
        return ""
    if ahead - load.size_m[0] / 2 < HOME and abs(aside) < load.size_m[1] / 2:
        return f"The forks are home. Stop, and raise the load a little with {key('lift')}."
    if abs(sample["tilt_rad"]) > LEVEL:
        return f"Level the mast with {key('tilt_back' if sample['tilt_rad'] > 0 else 'tilt_forward')}."
    if sample["fork_height_m"] > PALLET_HEIGHT - PALLET_DECK - 0.01:
        return f"Lower the forks with {key('lower')}, to enter the pallet."
    if abs(aside) > IN_LINE:
        return f"Line up with the pallet: it is {abs(aside):.1f} m to your {'left' if aside > 0 else 'right'}."
    return f"Creep in with {key('creep')} and {key('accelerate')}. {key('view')} changes the view."


def _setting_down(load: Load, zone: Place, sample: Sample, key: Callable[[str], str]) -> str:
    pose = sample.pose(load.part)
    if zone.holds(load, pose):
        return f"The load is over the zone. Stop, and lower it with {key('lower')}."
    if math.dist(pose[:2], zone.at_m) < NEAR:
        return "Bring the whole pallet inside the marked zone."
    return ""

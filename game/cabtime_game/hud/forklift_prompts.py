"""Tells a forklift driver why the truck will not move, and how to handle the load in front of them."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from cabtime_core.forklift import Forklift
from cabtime_core.powertrain import CLUTCH_OPEN, RESERVE
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import LITRE_PER_MIN
from cabtime_core.yard import PALLET_DECK, PALLET_HEIGHT, Load
from cabtime_levels.forklift.goals import FullLift, PickUp, Place
from cabtime_levels.level import ForkliftLevel

NEAR = 4.0  # m from the fork heel
LEVEL = math.radians(1.5)
HOME = 0.15  # m between the load and the fork heel, at most
IN_LINE = 0.14  # m to the side, at most
TRAVEL_HEIGHT = 0.5  # m
RELIEVING = 3 * LITRE_PER_MIN
AT_THE_TOP = 0.02  # m
OVERLOAD = 1.01  # of the rated capacity
ASTRAY = 9.0  # m from the route


def forklift_prompt(level: ForkliftLevel, sample: Sample, met: tuple[bool, ...], key: Callable[[str], str]) -> str:
    if held := _held_back(level.machine, sample, key):
        return held
    if sample["parking_brake"]:
        return f"The parking brake is on. Release it with {key('parking_brake')}."
    if not sample["direction"]:
        return f"In neutral. Select forward with {key('forward')}, or reverse with {key('reverse')}."
    if pedals := _pedals(level.machine, sample, key):
        return pedals
    options = level.machine.options
    if options.height_speed_reduction and sample["lift_m"] > options.raised_above_m and sample["throttle"]:
        return f"The truck only crawls with its forks raised. Lower them with {key('lower')}."
    if sample["fork_height_m"] > TRAVEL_HEIGHT and abs(sample["speed_m_s"]) > 1:
        return f"Lower the forks with {key('lower')} before you travel."
    if sample["carried_mass_kg"] > OVERLOAD * level.machine.capacity_kg:
        return f"This load is more than the truck's {level.machine.capacity_kg:g} kg. Set it down."
    if astray := _astray(level, sample, met):
        return astray
    if _forks_in_placed_load(level, sample, met):
        return f"Look behind with {key('look_back')}, select reverse with {key('reverse')}, and back straight out."
    for goal, done in zip(level.goals, met, strict=True):
        if done:
            continue
        if isinstance(goal, PickUp):
            return _picking_up(level.machine, level.world.load(goal.load), sample, key)
        if isinstance(goal, Place):
            return _setting_down(level.world.load(goal.load), goal, sample, key)
        if isinstance(goal, FullLift) and abs(sample["speed_m_s"]) < 0.1:
            return f"For a bonus, hold {key('lift')} to raise the forks to the top."
    return ""


def _held_back(truck: Forklift, sample: Sample, key: Callable[[str], str]) -> str:
    """What the truck itself refuses, and why."""
    if truck.options.seat_interlock and not sample["seated"]:
        return f"Nobody is on the seat, so drive and hydraulics are cut. Sit down with {key('seated')}."
    if truck.options.belt_interlock and not sample["seat_belt"]:
        return f"The drive is cut until the seat belt is fastened. Fasten it with {key('seat_belt')}."
    if truck.drive.kind == "diesel":
        if sample["fault_flat_battery"] or not sample["fuel_level"]:
            return f"The engine has stopped: the {'battery is flat' if sample['fuel_level'] else 'tank is empty'}."
    elif not sample["battery_charge"]:
        return "The battery is empty. The forks can still be lowered."
    elif sample["battery_charge"] < RESERVE and (sample["lift"] > 0 or sample["throttle"]):
        return "The battery is nearly flat: the truck crawls, and will not lift."
    if sample["lift"] > 0 and "burst_hose" in sample.declaration.faults and sample["fault_burst_hose"]:
        return "The forks will not rise: the oil is pouring from a burst hose."
    below_the_top = sample["lift_m"] < truck.mast.lift_m - AT_THE_TOP
    stalled = sample["relief_flow_m3_s"] > max(RELIEVING, 0.8 * sample["pump_flow_m3_s"])
    if sample["lift"] > 0 and not sample["tilt"] and below_the_top and stalled:
        return "The relief valve has opened: the load is too heavy, or the forks are caught."
    return ""


def _pedals(truck: Forklift, sample: Sample, key: Callable[[str], str]) -> str:
    if truck.drive.kind == "electric":
        return "The brake pedal cuts the drive." if sample["brake"] and sample["throttle"] else ""
    if sample["inching"] >= CLUTCH_OPEN and sample["throttle"] > 0.5 and sample["lift"] <= 0:
        return "The inching pedal has opened the clutch. Let it up to drive."
    if sample["throttle"] or sample["inching"]:
        return ""
    if sample["lift"] > 0.9:
        return f"The engine drives the pump. For a faster lift, hold {key('inching')} and {key('accelerate')}."
    if not sample["brake"] and 0.05 < abs(sample["speed_m_s"]) < 0.5:
        return f"A diesel creeps in gear. Hold it with {key('brake')}, or lock creep with {key('creep_lock')}."
    return ""


def _astray(level: ForkliftLevel, sample: Sample, met: tuple[bool, ...]) -> str:
    """Points the way, once the truck is far from the route that leads from the goal before to the next one."""
    if len(level.goals) < 2:  # There is no route in a level for roaming.
        return ""
    route = [level.world.start.at_m]
    for goal, done in zip(level.goals, met, strict=True):
        if goal.optional or isinstance(goal, FullLift):
            continue
        place = sample.pose(level.world.load(goal.load).part)[:2] if isinstance(goal, PickUp) else goal.at_m
        if done:
            route = [level.world.load(goal.load).at_m if isinstance(goal, PickUp) else place]
            continue
        legs = pairwise([*route, *goal.via_m, place])
        nearest = min(
            (_nearest_on(*leg, sample.machine[:2]) for leg in legs), key=partial(math.dist, sample.machine[:2])
        )
        ahead, left, _ = sample.machine.to_local((*nearest, 0))
        way = (
            ("ahead" if ahead > 0 else "behind you")
            if abs(ahead) > abs(left)
            else f"to your {'left' if left > 0 else 'right'}"
        )
        return f"The arrows are {distance:.0f} m {way}." if (distance := math.hypot(ahead, left)) > ASTRAY else ""
    return ""


def _nearest_on(start: Point, end: Point, point: Point) -> Point:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    share = min(max(((point[0] - x) * dx + (point[1] - y) * dy) / max(dx**2 + dy**2, 1e-9), 0), 1)
    return x + share * dx, y + share * dy


def _forks_in_placed_load(level: ForkliftLevel, sample: Sample, met: tuple[bool, ...]) -> bool:
    for goal, done in zip(level.goals, met, strict=True):
        if done and isinstance(goal, Place):
            load = level.world.load(goal.load)
            ahead, aside, _ = sample.pose("carriage").to_local(sample.pose(load.part).position)
            gap = ahead - load.size_m[0] / 2 - level.machine.forks.blade_m[0]
            if ahead > 0 and gap < 0.3 and abs(aside) < load.size_m[1]:
                return True
    return False


def _picking_up(truck: Forklift, load: Load, sample: Sample, key: Callable[[str], str]) -> str:
    ahead, aside, _ = sample.pose("carriage").to_local(sample.pose(load.part).position)
    if not 0 < ahead < NEAR or abs(aside) > NEAR / 2:
        return ""
    if sample["carried_mass_kg"]:
        return f"You have the load. Raise it clear of the ground with {key('lift')}."
    if ahead - load.size_m[0] / 2 < HOME and abs(aside) < load.size_m[1] / 2:
        return f"The forks are home. Stop, and raise the load a little with {key('lift')}."
    heel = sample.pose("carriage").z - sample.pose(load.part).z
    tips_in = ahead - load.size_m[0] / 2 < truck.forks.blade_m[0] - HOME and abs(aside) < load.size_m[1] / 2
    if tips_in and 0 < heel < PALLET_HEIGHT:
        return f"The forks are in. Creep on to the heel, and raise the load with {key('lift')}."
    if abs(sample["tilt_rad"]) > LEVEL:
        return f"Level the mast with {key('tilt_back' if sample['tilt_rad'] > 0 else 'tilt_forward')}."
    if heel > PALLET_HEIGHT - PALLET_DECK - 0.01:
        return f"Lower the forks with {key('lower')}, to enter the pallet."
    if heel < 0:
        return f"Raise the forks with {key('lift')}, to enter the pallet."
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

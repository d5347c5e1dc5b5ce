"""When a forklift level's goals are met and its rules are broken."""

import math
from functools import partial

from cabtime_core.language import N_
from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.yard import Load
from cabtime_levels.forklift.goals import Finish, FullLift, Gate, PickUp, Place, YardGoal
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.rules import Judging, Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Held, Watcher

CLEAR_OF_GROUND = 0.05  # m under a lifted pallet
ON_GROUND = 0.01  # m
UPRIGHT = math.radians(5)
NEAR_THE_TOP = 0.02  # m short of full lift
STANDSTILL = 0.05  # m/s
SETTLED = 0.5  # s for which a load or a parked truck must stay as it is

# No truck rights itself from this lean.
TIPPED = math.radians(45)

# A look behind turns the head this far, and is good for this long [s]. Reversing begins at this speed [m/s].
BEHIND, LOOK_LASTS, MOVING = math.radians(100), 5.0, 0.2

# What the driver would call a body, by the start of its name.
_OBSTACLES = {"load": "pallet", "racking": "racking"}


def goal_watcher(goal: YardGoal, judging: Judging[ForkliftLevel]) -> Watcher:
    level = judging.level
    match goal:
        case Gate():
            gates = [other for other in level.goals if isinstance(other, Gate)]
            return GateCrossing(goal, number=gates.index(goal) + 1)
        case PickUp():
            return Held(partial(_lifted, level.world.load(goal.load)), SETTLED)
        case Place():
            return Held(partial(_placed, level.world.load(goal.load), goal), SETTLED)
        case FullLift():
            top = level.machine.mast.lift_m - NEAR_THE_TOP
            return lambda sample: "Forks at full height" if sample["lift_m"] >= top else None
        case Finish():
            return Held(partial(_parked, level.machine.chassis.wheelbase_m, goal), SETTLED)


RULES = Rules()


@RULES.add("care")
def collision(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck touches something, or a load that it is handling does."""
    level = judging.level
    handled = (level.world.load(goal.load) for goal in level.goals if isinstance(goal, PickUp | Place))
    return Episode(partial(_collision, {piece.part for load in handled for piece in load.pieces()}), SCRAPE_GAP)


@RULES.add("safety")
def tip_over(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck leans too far to right itself."""
    return Episode(lambda sample: N_("The truck tipped over") if sample.machine.lean > TIPPED else None, math.inf)


@RULES.add("safety")
def blind_reverse(judging: Judging[ForkliftLevel]) -> Watcher:
    """The truck moves off backward, and the driver has not just looked that way."""
    return BlindReverse()


def limit_kmh(level: ForkliftLevel, sample: Sample) -> float | None:
    return None


class GateCrossing:
    def __init__(self, gate: Gate, number: int) -> None:
        self._pose, self._half_width, self._number = gate.pose, gate.width_m / 2, number
        self._was_before = False

    def __call__(self, sample: Sample) -> str | None:
        past, aside, _ = self._pose.to_local(sample.machine.position)
        crossed = self._was_before and past >= 0 and abs(aside) <= self._half_width
        self._was_before = past < 0
        return f"Gate {self._number}" if crossed else None


class BlindReverse:
    """The truck moves off backward, and the driver has not just looked that way. A rebound is not reversing."""

    def __init__(self) -> None:
        self._looked_at, self._reversing = -math.inf, False

    def __call__(self, sample: Sample) -> str | None:
        if abs(sample["gaze_yaw_rad"]) >= BEHIND:
            self._looked_at = sample.time_s
        was_reversing = self._reversing
        self._reversing = sample["direction"] < 0 and sample["speed_m_s"] < -(STANDSTILL if was_reversing else MOVING)
        blind = self._reversing and not was_reversing and sample.time_s - self._looked_at > LOOK_LASTS
        return "Reversed without looking" if blind else None


def _is_handled(part: str, sample: Sample) -> bool:
    return any(contact.body == MACHINE and contact.other == part for contact in sample.contacts)


def _lifted(load: Load, sample: Sample) -> str | None:
    lifted = _is_handled(load.part, sample) and sample.pose(load.part).z > load.elevation_m + CLEAR_OF_GROUND
    return f"Picked up the {load.name}" if lifted else None


def _placed(load: Load, zone: Place, sample: Sample) -> str | None:
    pose = sample.pose(load.part)
    if abs(pose.z) > ON_GROUND or pose.lean > UPRIGHT or _is_handled(load.part, sample):
        return None
    return f"Placed the {load.name}" if zone.holds(load, pose) else None


def _parked(wheelbase: float, bay: Finish, sample: Sample) -> str | None:
    middle = sample.machine.to_world((-wheelbase / 2, 0, 0))
    return "Reached the end" if abs(sample["speed_m_s"]) < STANDSTILL and bay.covers(middle) else None


def _collision(own_loads: set[str], sample: Sample) -> str | None:
    """The truck touches something, or a load that it is handling does."""
    for body, other, *_ in sample.contacts:
        if other not in (FLOOR, MACHINE) and other not in own_loads and (body == MACHINE or _is_handled(body, sample)):
            obstacle = _OBSTACLES.get(other.partition("_")[0], other.replace("_", " "))
            return f"Hit the {obstacle}" if body == MACHINE else f"The load hit the {obstacle}"
    return None

"""What the forks must do next, for travel or at a stack. The coach says it and the fork sight shows it.

Every tolerance lies inside the rubric's own, so that a driver who keeps to them earns no fault.
"""

import math
from typing import Literal, NamedTuple

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.outline import Outline
from cabtime_core.sample import Sample
from cabtime_core.units import MM
from cabtime_core.yard import Load
from cabtime_levels.forklift.goals import PickUp, Place, is_in_place
from cabtime_levels.forklift.handling import POCKET, nose_up
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.placing import ON_ITS_SEAT
from cabtime_levels.forklift.tasks.goals import Inspect, Lean, Overturn, Practise, Refuse
from cabtime_levels.forklift.tasks.weights import load_in_front

# The forks are aimed at what lies within this distance [m] ahead and to the side of them, and this angle of square.
AIM_AHEAD, AIM_ASIDE, AIM_TURN = 6.0, 1.6, math.radians(40)

# The forks are set for a stack from the first gap [m], and stay set as far back as the second.
CLOSE, STAYS_SET = 1.2, 1.8
TOO_CLOSE = 0.25  # m, to line up
CLEAR, WRONG_LEVEL = 0.15, 0.3  # m

POCKET_MARGIN = 0.012  # m kept above and below the blades
IN_LINE, HOME, AT_THE_FACE = 0.1, 0.08, 0.12  # m
SQUARE_DEG, LEVEL_DEG, STRAIGHT_DEG = 4.0, 1.0, 8.0
# Once under way into a stack, the truck may stray this many times as far before it must come out again.
STRAYING = 1.15
LIFT_CLEAR = 0.1  # m
# A pallet goes in between these heights [m] above a beam, or above the ground.
OVER_A_BEAM, OVER_THE_GROUND = (0.05, 0.19), (0.04, 0.4)

# For travel: the height of the fork heels [m], the least and most clearance below them or their pallet, and the tilt.
TRAVEL_HEIGHT, TRAVEL_CLEARANCES = 0.3, (0.07, 0.42)
TRAVEL_TILT_DEG, TILT_TO_SPARE_DEG = 2.5, 1.5

# What is asked for keeps within this share of what a rule allows.
SAFE_SHARE = 0.85


class Off(NamedTuple):
    """How far something must move, and by how much it may miss."""

    by: float
    within: float

    @property
    def is_right(self) -> bool:
        return abs(self.by) <= self.within


AS_IT_IS = Off(0.0, math.inf)


class Aim(NamedTuple):
    """What is left to do at the pallet or the place in front. A move that is not for now is `AS_IT_IS`.

    The truck will `approach` with its forks as for travel. Then they `enter` a pallet and `lift` it, or `place` the one
    on them, `land` it and `leave` it. It must `realign` if it is close and out of line, and `withdraw` from a stack
    before the forks change level.

    The moves are up, to the left and ahead [m], and to turn left and to tilt forward [rad]. `gap` is the clear
    distance [m] from the forks or their load to the stack.
    """

    task: Literal["approach", "enter", "lift", "place", "land", "leave", "realign", "withdraw"]
    rise: Off
    aside: Off
    ahead: Off
    turn: Off
    tilt: Off
    gap: float

    @property
    def is_in_line(self) -> bool:
        return self.aside.is_right and self.turn.is_right


def allowed(level: ForkliftLevel, rule: str, threshold: str, usual: float) -> float:
    """The `usual` tolerance, in the threshold's unit, unless this rubric is too strict for that."""
    mark = level.rubric.rules.get(rule)
    return min(usual, SAFE_SHARE * mark.thresholds[threshold]) if mark else usual


def _demanded(level: ForkliftLevel, rule: str, threshold: str, usual: float) -> float:
    mark = level.rubric.rules.get(rule)
    return max(usual, mark.thresholds[threshold] / SAFE_SHARE) if mark else usual


def in_the_pocket(truck: Forklift) -> float:
    """How far [m] above a pallet's underside the fork heels are, with the blades in the middle of its pocket."""
    return (POCKET + truck.forks.blade_m[2]) / 2


def carried(level: ForkliftLevel, sample: Sample) -> Load | None:
    return load_in_front(level.world, sample) if sample["carried_mass_kg"] else None


def travel_heights(level: ForkliftLevel, laden: bool) -> tuple[float, float]:
    """The lowest and the highest [m] for the fork heels."""
    below, (least, most) = POCKET if laden else level.machine.forks.blade_m[2], TRAVEL_CLEARANCES
    most = allowed(level, "raised_travel", "height_m", allowed(level, "forks_high", "height_m", most))
    return below + min(_demanded(level, "forks_low", "height_m", least), most), below + most


def for_travel(level: ForkliftLevel, sample: Sample) -> tuple[Off, Off]:
    """The rise and the tilt that it takes."""
    laden, height, tilt = bool(carried(level, sample)), sample["fork_height_m"], sample["tilt_rad"]
    low, high = travel_heights(level, laden)
    best = TRAVEL_HEIGHT if low < TRAVEL_HEIGHT < high else (low + high) / 2
    rise = Off(best - height, best - low if height < best else high - best)
    if not laden:
        return rise, AS_IT_IS
    back = min(
        _demanded(level, "travel_tilt", "back_deg", TRAVEL_TILT_DEG), SAFE_SHARE * level.machine.mast.tilt_back_deg
    )
    return rise, Off(min(-math.radians(back + TILT_TO_SPARE_DEG) - tilt, 0.0), math.radians(TILT_TO_SPARE_DEG))


def aim(level: ForkliftLevel, sample: Sample, current: int | None) -> Aim | None:
    now = _at_the_stack(level, sample, current)
    rise, tilt = for_travel(level, sample)
    is_raised = rise.by < 0 and not rise.is_right
    if not now or now.task in ("lift", "land", "leave"):
        is_over = not now and is_raised and _is_over_its_last_stack(level, sample, current)
        return _backing("withdraw", -CLEAR) if is_over else now
    if now.gap < CLEAR and abs(now.rise.by) > WRONG_LEVEL and _is_in_racking(level, sample):
        return _backing("withdraw", now.gap)
    # A load that is bound for the ground can still be steered over its place.
    has_room = now.gap >= TOO_CLOSE or (now.task == "place" and not is_raised and now.ahead.by >= 2 * TOO_CLOSE)
    if not now.is_in_line and (not has_room or (sample["direction"] < 0 and now.gap < STAYS_SET)):
        return now._replace(task="realign", rise=AS_IT_IS, tilt=AS_IT_IS, ahead=Off(now.gap - STAYS_SET, 0.0))
    if now.is_in_line and now.gap <= (CLOSE if rise.is_right and tilt.is_right else STAYS_SET):
        return now
    if is_raised and _is_over_its_last_stack(level, sample, current):
        return _backing("withdraw", -CLEAR)
    return now._replace(task="approach", rise=rise, tilt=tilt)


def _backing(task: Literal["withdraw", "leave"], gap: float) -> Aim:
    return Aim(task, AS_IT_IS, AS_IT_IS, Off(gap - CLEAR, 0.0), AS_IT_IS, AS_IT_IS, gap)


def _is_in_racking(level: ForkliftLevel, sample: Sample) -> bool:
    tips = sample.pose("carriage").to_world((level.machine.forks.blade_m[0], 0, 0))
    rows = (Outline.of(row.pose, (row.bays * row.bay_width_m, row.depth_m)) for row in level.world.racking)
    return any(row.distance(*tips[:2]) < 2 * WRONG_LEVEL for row in rows)


def _is_over_its_last_stack(level: ForkliftLevel, sample: Sample, current: int | None) -> bool:
    """Whether the load on the forks is still above where it was taken from, which was off the ground."""
    if not (load := carried(level, sample)):
        return False
    places = [goal for goal in level.goals[:current] if isinstance(goal, Place) and goal.load == load.name]
    heel, place = sample.pose("carriage"), places[-1].seat(level.world) if places else load.pose
    if place.z < level.world.height_at(place.x, place.y) + POCKET:
        return False
    ahead, aside, _ = heel.to_local((place.x, place.y, heel.z))
    return 0 < ahead < 1.5 * load.size_m[0] + TOO_CLOSE and abs(aside) < load.size_m[1]


def _at_the_stack(level: ForkliftLevel, sample: Sample, current: int | None) -> Aim | None:
    """As if the truck were close, and in line."""
    goal = None if current is None else level.goals[current]
    if isinstance(goal, Practise | Inspect | Lean | Overturn):
        return None
    if load := carried(level, sample):
        if isinstance(goal, PickUp) and goal.load == load.name:
            return Aim("lift", Off(LIFT_CLEAR, 0.0), AS_IT_IS, AS_IT_IS, AS_IT_IS, AS_IT_IS, -load.size_m[0])
        return _placing(level, sample, load, goal) if isinstance(goal, Place) and goal.load == load.name else None
    wanted = goal.load if isinstance(goal, PickUp | Place | Refuse) else None
    if isinstance(goal, Place) and _has_landed(level, sample, goal):
        wanted = None
    if (load := load_in_front(level.world, sample)) and (entry := _entering(level, sample, load)):
        if load.name == wanted or not level.goals:
            return _home(entry)
        is_in = entry.gap < CLEAR and abs(entry.rise.by) < WRONG_LEVEL and abs(entry.aside.by) < load.size_m[1] / 2
        if is_in:
            return _backing("leave", entry.gap)._replace(rise=entry.rise, tilt=entry.tilt)
    entry = _entering(level, sample, level.world.load(wanted)) if wanted else None
    return _home(entry) if entry else None


def _has_landed(level: ForkliftLevel, sample: Sample, goal: Place) -> bool:
    pallet = sample.pose(level.world.load(goal.load).part)
    return abs(pallet.z - goal.seat(level.world).z) < ON_ITS_SEAT and is_in_place(level.world, goal, sample)


def _entering(level: ForkliftLevel, sample: Sample, load: Load) -> Aim | None:
    heel, pallet, (blade, _, thickness) = sample.pose("carriage"), sample.pose(load.part), level.machine.forks.blade_m
    if not (bearing := _bearing(heel, pallet)):
        return None
    ahead, aside, turn = bearing
    face = ahead - load.size_m[0] / 2
    slack = STRAYING if face - blade < TOO_CLOSE else 1.0
    return Aim(
        "enter",
        Off(pallet.z + in_the_pocket(level.machine) - heel.z, max((POCKET - thickness) / 2 - POCKET_MARGIN, 0.01)),
        Off(aside, slack * allowed(level, "forks_off_centre", "aside_m", IN_LINE)),
        Off(max(face, 0), allowed(level, "load_not_heeled", "gap_m", HOME)),
        Off(turn, slack * math.radians(SQUARE_DEG)),
        _level(level, heel),
        face - blade,
    )


def _home(entry: Aim) -> Aim:
    if entry.ahead.is_right and entry.is_in_line and abs(entry.rise.by) < LIFT_CLEAR:
        return entry._replace(task="lift", rise=Off(entry.rise.by + LIFT_CLEAR, 0.0), tilt=AS_IT_IS)
    return entry


def _placing(level: ForkliftLevel, sample: Sample, load: Load, goal: Place) -> Aim | None:
    if not _bearing(heel := sample.pose("carriage"), goal.pose):
        return None
    zone, pallet = goal.as_found(level.world, sample), sample.pose(load.part)
    seat, way = zone.seat(level.world), Pose.on_ground(pallet[:2], heel.heading)
    ahead, aside, _ = way.to_local((seat.x, seat.y, 0))
    spare_along, spare_across = ((size - side) / 2 for size, side in zip(zone.size_m, load.size_m, strict=False))
    is_stacked, gap = seat.z > level.world.height_at(seat.x, seat.y) + POCKET, ahead - load.size_m[0]
    onward = Off(ahead, min(0.7 * spare_along, IN_LINE if is_stacked else math.inf))
    if goal.against_face:
        most = allowed(level, "far_from_face", "gap_mm", AT_THE_FACE / MM) * MM
        onward = Off(zone.gap_m(load, pallet) - 0.6 * most, 0.4 * most)
    slack = STRAYING if gap < TOO_CLOSE else 1.0
    square = math.radians(allowed(level, "not_square", "askew_deg", SQUARE_DEG))
    turn = Off(math.remainder(seat.heading - pallet.heading, math.pi), slack * square)
    low, high = OVER_A_BEAM if is_stacked else OVER_THE_GROUND
    rise = Off(seat.z + (low + high) / 2 - pallet.z, (high - low) / 2)
    now = Aim("place", rise, Off(aside, slack * max(0.6 * spare_across, 0.03)), onward, turn, _level(level, heel), gap)
    if onward.is_right and turn.is_right and is_in_place(level.world, goal, sample) and pallet.z > seat.z - ON_ITS_SEAT:
        return now._replace(task="land", rise=Off(min(seat.z - pallet.z, -MM), 0.0), aside=AS_IT_IS)
    return now


def _bearing(heel: Pose, target: Pose) -> tuple[float, float, float] | None:
    """How far ahead and to the left it is on the level, and the turn that squares the truck to it."""
    ahead, aside, _ = Pose.on_ground(heel[:2], heel.heading).to_local((target.x, target.y, 0))
    turn = math.remainder(target.heading - heel.heading, math.pi)
    return (ahead, aside, turn) if 0 < ahead < AIM_AHEAD and abs(aside) < AIM_ASIDE and abs(turn) < AIM_TURN else None


def _level(level: ForkliftLevel, heel: Pose) -> Off:
    return Off(nose_up(heel), math.radians(allowed(level, "forks_not_level", "tilt_deg", LEVEL_DEG)))

"""What a forklift driver most needs telling."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import KMH
from cabtime_game.hud.forklift.drills import LeanPrompts, cornering, drill_prompt, securing
from cabtime_game.hud.forklift.inspection import InspectionPrompts
from cabtime_game.hud.forklift.stacking import CLOSE, StackingPrompts, backing, is_looking_back
from cabtime_game.hud.forklift.stalls import Stalls
from cabtime_game.hud.prompting import Keyed, Labels
from cabtime_game.keyboard.forklift import CREEP, TORTOISE
from cabtime_levels.forklift import guidance
from cabtime_levels.forklift.goals import PARKED_STEERING, PARKED_TILT, FullLift, Park, PickUp, YardGoal
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.drills import is_still
from cabtime_levels.forklift.tasks.goals import Inspect, Lean, Overturn, Practise, Refuse
from cabtime_levels.forklift.tasks.pedestrians import Footprint
from cabtime_levels.forklift.tasks.weights import load_in_front

TRAVEL_HEIGHTS = 0.08, 0.45  # m: a little wider than what the first lesson teaches
LADEN_LEAST = 0.22  # m, since a pallet hangs below the forks
TRAVEL_TILT = math.radians(-2.5)
ASTRAY = 9.0  # m from the route
HORN_WITHIN, HORN_LASTS = 7.0, 6.0  # m of a blind corner's radius, and s
PEOPLE_WITHIN, WALKING_PACE = 5.0, 5.5 * KMH  # m, m/s


class ForkliftPrompts:
    """In an exam it says only why the truck will not move. `mode` tells whether it is held to a creep or a walk."""

    def __init__(self, level: ForkliftLevel, mode: Callable[[], str] = lambda: "") -> None:
        self._level, self._mode, self._stalls = level, mode, Stalls(level.machine)
        self._stacking = StackingPrompts(strict="not_secured" in level.rubric.rules)
        self._footprint = Footprint(level.machine, level.world)
        self._current: int | None = -1
        self._task: Callable[[Sample, str], str] | None = None
        self._route: list[Point] = []
        self._horn_at, self._looked = -math.inf, set[bool]()
        self._decides = any(isinstance(goal, Refuse) for goal in level.goals)

    def __call__(self, sample: Sample, met: tuple[bool, ...], key: Labels) -> str:
        goals = self._level.goals
        current = next((n for n, goal in enumerate(goals) if not met[n] and not goal.optional), None)
        if current != self._current:
            self._begin(current, sample)
        self._horn_at = sample.time_s if sample["horn"] else self._horn_at
        if not sample["parking_brake"]:
            self._looked.clear()
        elif abs(sample["gaze_yaw_rad"]) > math.radians(45):
            self._looked.add(sample["gaze_yaw_rad"] > 0)
        on_foot = self._level.world.walk_round and not sample["seated"]
        stalled = "" if on_foot else self._stalls(sample)
        if self._level.exam:
            return stalled.format_map(Keyed(key))
        task = self._task(sample, self._stalls.unready(sample) or self._held_slow()) if self._task else ""
        if on_foot and not isinstance(self._goal, Inspect):
            task = _("Get back on with {seated}.")
        return (stalled or task or self._guide(sample, met)).format_map(Keyed(key))

    @property
    def _goal(self) -> YardGoal | None:
        return None if self._current is None else self._level.goals[self._current]

    def _held_slow(self) -> str:
        """For the goals that take speed."""
        remedies = {
            CREEP: _("Creeping is too slow for this. Let go of {creep}, or unlock it with {creep_lock}."),
            TORTOISE: _("A walking pace is too slow for this. Switch it off with {tortoise}."),
        }
        return remedies.get(self._mode(), "") if isinstance(self._goal, Lean | Overturn) else ""

    def _begin(self, current: int | None, sample: Sample) -> None:
        self._current, self._task = current, None
        self._route = [] if current is None else guidance.route(self._level, current, sample.machine[:2])
        match goal := self._goal:
            case Practise():
                self._task = partial(drill_prompt, goal.skill)
            case Inspect():
                self._task = InspectionPrompts(goal.item, self._level.machine)
            case Lean():
                self._task = LeanPrompts(goal)
            case Overturn():
                self._task = lambda now, unready: (
                    unready or cornering(now, _("Keep the load up, and hold {accelerate} down."))
                )

    def _guide(self, sample: Sample, met: tuple[bool, ...]) -> str:
        level, goal = self._level, self._goal
        if self._task or (met and not goal):
            return ""
        if not sample["seated"] or (level.machine.options.belt_interlock and not sample["seat_belt"]):
            return self._stalls.unready(sample)
        if warning := self._warning(sample):
            return warning
        if isinstance(goal, Park) and goal.holds(sample):
            return _parking(sample)
        if aim := guidance.aim(level, sample, self._current):
            is_far, is_set = aim.gap > CLOSE, aim.rise.is_right and sample["fork_height_m"] > TRAVEL_HEIGHTS[1]
            if is_far and not is_set and (first := self._travel_position(sample) or self._moving_off(sample)):
                return first
            if is_far and self._decides and aim.task == "enter" and isinstance(goal, PickUp | Refuse):
                return _(
                    "Compare the label with the data plate. Refuse the load with {refuse}, or drive in and lift it."
                )
            return self._stacking(aim, sample)
        bonus = any(isinstance(each, FullLift) and not done for each, done in zip(level.goals, met, strict=True))
        if isinstance(goal, FullLift) or (bonus and self._is_bonus_time(sample, met)):
            return _("Stand still, and hold {lift} to raise the forks to the top.")
        return (
            self._travel_position(sample) or self._moving_off(sample) or _diesel(level, sample) or self._astray(sample)
        )

    def _is_bonus_time(self, sample: Sample, met: tuple[bool, ...]) -> bool:
        return is_still(sample) and isinstance(self._level.goals[met.index(False)], FullLift)

    def _warning(self, sample: Sample) -> str:
        if is_still(sample):
            return ""
        for corner in self._level.blind_corners:
            ahead, aside, _height = sample.machine.to_local((*corner.at_m, 0))
            nearing = ahead * sample["direction"] > 0 and 0 < math.hypot(ahead, aside) - corner.radius_m < HORN_WITHIN
            if nearing and sample.time_s - self._horn_at > HORN_LASTS:
                return _("A blind corner. Sound the horn with {horn}, and slow to a walk.")
        is_fast = abs(sample["speed_m_s"]) > WALKING_PACE
        if self._footprint.nearest(sample, PEOPLE_WITHIN) < PEOPLE_WITHIN:
            return _("Someone is near. Slow to a walk!") if is_fast else _("Someone is near. Stop if they cross.")
        if is_fast and self._level.blind_corners:
            return _("People may step out here. {tortoise} keeps the truck to a walk.")
        return ""

    def _travel_position(self, sample: Sample) -> str:
        """Out of the stack, and then down to travel height."""
        level, height = self._level, sample["fork_height_m"]
        load = guidance.carried(level, sample)
        goal = self._goal
        if load and isinstance(goal, PickUp) and goal.load == load.name:
            return _("You have the load. Raise it clear, with {creep} and {lift}.")
        if height > TRAVEL_HEIGHTS[1] and level.goals:
            if load and self._is_over_a_stack(sample):
                return backing(sample, _("Back straight out, until the load is clear of the stack."))
            lower = _("Lower the forks with {lower} to 0.30 m, before you travel.")
            return (self._stacking.securing(sample) if self._is_at_a_stack(sample) else "") or lower
        if height > TRAVEL_HEIGHTS[1]:
            return _("Lower the forks with {lower} before you travel.") if abs(sample["speed_m_s"]) > 1 else ""
        securing = self._stacking.securing(sample) if self._is_at_a_stack(sample) else ""
        if height < (LADEN_LEAST if load else TRAVEL_HEIGHTS[0]):
            return securing or _("Raise the forks to 0.30 m for travel, gently, with {creep} and {lift}.")
        if load and sample["tilt_rad"] > TRAVEL_TILT:
            return securing or _("Tilt the mast back with {tilt_back}, for travel.")
        return ""

    def _last_stack(self, sample: Sample) -> tuple[float, float]:
        """How far ahead of the fork heel and to its side the goal before was."""
        before = (self._current or 0) - 1
        place = guidance.destination(self._level, before) if before >= 0 else None
        if not place or not hasattr(self._level.goals[before], "load"):
            return math.inf, math.inf
        heel = sample.pose("carriage")
        return heel.to_local((place.x, place.y, heel.z))[:2]

    def _is_over_a_stack(self, sample: Sample) -> bool:
        load, (ahead, aside) = load_in_front(self._level.world, sample), self._last_stack(sample)
        return bool(load and 0 < ahead < 1.5 * load.size_m[0] + 0.25 and abs(aside) < 1)

    def _is_at_a_stack(self, sample: Sample) -> bool:
        ahead, aside = self._last_stack(sample)
        return 0 < ahead < self._level.machine.forks.blade_m[0] + 2.2 and abs(aside) < 1

    def _moving_off(self, sample: Sample) -> str:
        goal = self._goal
        if goal and goal.reverse and not (sample["direction"] < 0 and is_looking_back(sample) and not is_still(sample)):
            ahead = sample.machine.to_local((*self._next_point(sample), 0))[0] > 0
            if not ahead:
                return backing(sample, _("This way is driven backward."))
            return self._stalls.unready(sample) or _(
                "This way is driven backward. Turn so that the arrows lead behind you."
            )
        if sample["direction"] > 0 and is_looking_back(sample):
            return _("Face the front again with {look_back}.")
        if sample["direction"] < 0 and is_still(sample) and not is_looking_back(sample):
            return _("Look behind you with {look_back} before you reverse.")
        unready = self._stalls.unready(sample)
        must_look = "blind_start" in self._level.rubric.rules and sample["direction"] > 0 and len(self._looked) < 2
        if sample["parking_brake"] and must_look:
            return _("Look left and right with {look_left} and {look_right}, before you move off.")
        if not sample["direction"]:
            return _("In neutral. Select forward with {forward}, or reverse with {reverse}.")
        return unready

    def _next_point(self, sample: Sample) -> Point:
        here = sample.machine[:2]
        legs = list(pairwise(self._route)) or [(here, here)]
        return min(legs, key=lambda leg: math.dist(here, _nearest_on(leg[0], leg[1], here)))[1]

    def _astray(self, sample: Sample) -> str:
        """Points the way, once the truck is far from the route. There is none in a level for roaming."""
        if len(self._level.goals) < 2 or len(self._route) < 2:
            return ""
        here = sample.machine[:2]
        nearest = min((_nearest_on(*leg, here) for leg in pairwise(self._route)), key=partial(math.dist, here))
        ahead, left, _height = sample.machine.to_local((*nearest, 0))
        if abs(ahead) > abs(left):
            way = _("The arrows are {distance} ahead.") if ahead > 0 else _("The arrows are {distance} behind you.")
        else:
            way = (
                _("The arrows are {distance} to your left.")
                if left > 0
                else _("The arrows are {distance} to your right.")
            )
        return way.format(distance=f"{distance:.0f} m") if (distance := math.hypot(ahead, left)) > ASTRAY else ""


def _parking(sample: Sample) -> str:
    if is_still(sample) and abs(sample["steer_angle_rad"]) > PARKED_STEERING:
        return _("Straighten the wheels with {centre}.")
    if sample["parking_brake"] and not sample["direction"] and sample["tilt_rad"] < -PARKED_TILT:
        return _("Bring the mast upright with {tilt_forward}.")
    return securing(sample)


def _diesel(level: ForkliftLevel, sample: Sample) -> str:
    if level.machine.drive.kind != "diesel" or sample["throttle"] or sample["inching"]:
        return ""
    if sample["lift"] > 0.9:
        return _("The engine drives the pump. For a faster lift, hold {inching} and {accelerate}.")
    if not sample["brake"] and 0.05 < abs(sample["speed_m_s"]) < 0.5:
        return _("A diesel creeps in gear. Hold it with {brake}, or lock creep with {creep_lock}.")
    return ""


def _nearest_on(start: Point, end: Point, point: Point) -> Point:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    share = min(max(((point[0] - x) * dx + (point[1] - y) * dy) / max(dx**2 + dy**2, 1e-9), 0), 1)
    return x + share * dx, y + share * dy

"""What a forklift driver most needs telling."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.units import KMH
from cabtime_game.hud.forklift.drills import WAYS, LeanPrompts, cornering, drill_prompt, securing
from cabtime_game.hud.forklift.inspection import InspectionPrompts
from cabtime_game.hud.forklift.moving_off import MovingOff
from cabtime_game.hud.forklift.stacking import StackingPrompts
from cabtime_game.hud.forklift.stalls import Stalls
from cabtime_game.hud.prompting import Keyed, Labels
from cabtime_game.keyboard.forklift import CREEP, TORTOISE
from cabtime_levels.forklift import aiming, guidance
from cabtime_levels.forklift.goals import PARKED_STEERING, PARKED_TILT, FullLift, Park, PickUp, YardGoal
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.looking import view_is_blocked
from cabtime_levels.forklift.rules.observation import must_go_forward
from cabtime_levels.forklift.rules.travel import limit_kmh
from cabtime_levels.forklift.tasks.drills import is_still
from cabtime_levels.forklift.tasks.goals import Inspect, Lean, Overturn, Practise, Refuse
from cabtime_levels.forklift.tasks.pedestrians import Footprint

ASTRAY = 9.0  # m from the route
HORN_WITHIN, HORN_LASTS = 7.0, 6.0  # m of a blind corner's radius, and s
LONG_BLAST = 1.2  # s
PEOPLE_WITHIN, WALKING_PACE = 5.0, 5.5 * KMH  # m, m/s
STOP_WITHIN = 2.5  # m of someone
NEAR_THE_LIMIT = 0.85  # of the site's, which leaves time to let a key go
TRAVELLING = 0.5  # m/s


class ForkliftPrompts:
    """In an exam it says only why the truck will not move. `mode` tells whether it is held to a creep or a walk."""

    def __init__(self, level: ForkliftLevel, mode: Callable[[], str] = lambda: "") -> None:
        self._level, self._mode, self._stalls = level, mode, Stalls(level.machine)
        self._moving_off = MovingOff(level)
        self._stacking = StackingPrompts(level, self._moving_off)
        self._footprint = Footprint(level.machine, level.world)
        self._current: int | None = -1
        self._task: Callable[[Sample, str], str] | None = None
        self._route: list[Point] = []
        self._horn_at, self._quiet_at = -math.inf, 0.0
        self._decides = any(isinstance(goal, Refuse) for goal in level.goals)

    def __call__(self, sample: Sample, met: tuple[bool, ...], key: Labels) -> str:
        goals = self._level.goals
        current = next((n for n, goal in enumerate(goals) if not met[n] and not goal.optional), None)
        if current != self._current:
            self._begin(current, sample)
        on_foot = self._level.world.walk_round and not sample["seated"]
        stalled = "" if on_foot else self._stalls(sample)
        if self._level.exam:
            return stalled.format_map(Keyed(key))
        self._see(sample)
        if stalled and stalled == self._stalls.unready(sample):
            stalled = self._before_release(sample) or stalled
        task = self._task(sample, self._unready(sample)) if self._task else ""
        if on_foot and not isinstance(self._goal, Inspect):
            task = _("Get back on with {seated}.")
        return (stalled or self._warning(sample) or task or self._guide(sample, met)).format_map(Keyed(key))

    def _before_release(self, sample: Sample) -> str:
        """With the accelerator down, the truck sets off the moment that it is free to."""
        moving_off = self._moving_off
        looking = moving_off.backward if sample["direction"] < 0 else moving_off.looking_round
        return moving_off.seating(sample) or looking(sample)

    def _see(self, sample: Sample) -> None:
        self._moving_off.see(sample)
        if sample["horn"]:
            self._horn_at = sample.time_s
        else:
            self._quiet_at = sample.time_s

    @property
    def _goal(self) -> YardGoal | None:
        return None if self._current is None else self._level.goals[self._current]

    def _unready(self, sample: Sample) -> str:
        """What must be done before the truck drives for a drill or a trial."""
        backs = isinstance(self._goal, Practise) and WAYS.get(self._goal.skill) == -1
        way = self._moving_off.backward if backs else self._moving_off.forward
        return self._moving_off.seating(sample) or self._held_slow() or way(sample)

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
        if seating := self._moving_off.seating(sample):
            return seating
        if aim := aiming.aim(level, sample, self._current):
            decides = self._decides and isinstance(goal, PickUp | Refuse)
            if decides and aim.task == "approach" and aim.rise.is_right and not self._moving_off.forward(sample):
                return _(
                    "Compare the label with the data plate. Refuse the load with {refuse}, or drive in and lift it."
                )
            return self._stacking(aim, sample)
        if isinstance(goal, Park) and goal.holds(sample):
            return _parking(sample)
        bonus = any(isinstance(each, FullLift) and not done for each, done in zip(level.goals, met, strict=True))
        if isinstance(goal, FullLift) or (bonus and self._is_bonus_time(sample, met)):
            return self._stacking.securing(sample) or _("Stand still, and hold {lift} to raise the forks to the top.")
        return self._travel_position(sample) or self._travel(sample) or _diesel(level, sample) or self._astray(sample)

    def _is_bonus_time(self, sample: Sample, met: tuple[bool, ...]) -> bool:
        return is_still(sample) and isinstance(self._level.goals[met.index(False)], FullLift)

    def _warning(self, sample: Sample) -> str:
        """Of a fault that is about to be made."""
        level, speed = self._level, abs(sample["speed_m_s"])
        if sample.time_s - self._quiet_at > LONG_BLAST:
            return _("Let the horn go. A short blast warns people, and a long one does not.")
        if is_still(sample):
            return ""
        if (person := self._footprint.nearest(sample, PEOPLE_WITHIN)) < STOP_WITHIN:
            return _("Someone is close. Stop with {brake}, unless you can keep well clear of them.")
        for corner in level.blind_corners:
            ahead, aside, _height = sample.machine.to_local((*corner.at_m, 0))
            nearing = ahead * sample["direction"] > 0 and 0 < math.hypot(ahead, aside) - corner.radius_m < HORN_WITHIN
            if nearing and sample.time_s - self._horn_at > HORN_LASTS:
                return _("A blind corner. Sound the horn with {horn}, and slow to a walk.")
        if person < PEOPLE_WITHIN:
            is_fast = speed > WALKING_PACE
            return _("Someone is near. Slow to a walk!") if is_fast else _("Someone is near. Stop if they cross.")
        if speed > WALKING_PACE and level.blind_corners:
            return _("People may step out here. {tortoise} keeps the truck to a walk.")
        if (limit := limit_kmh(level, sample)) and speed > NEAR_THE_LIMIT * limit * KMH:
            easing = _("The site's limit is {speed}. Ease off; {tortoise} keeps the truck to a walk.")
            return easing.replace("{speed}", f"{limit:g} km/h")
        return self._moving_off.watching(sample) if speed > TRAVELLING else ""

    def _travel_position(self, sample: Sample) -> str:
        """With no goals, a driver who stands may do as they like with the forks."""
        rise, tilt = aiming.for_travel(self._level, sample)
        is_playing = not self._level.goals and rise.by < 0 and abs(sample["speed_m_s"]) < TRAVELLING
        return "" if is_playing else self._stacking.travel_position(rise, tilt, sample)

    def _travel(self, sample: Sample) -> str:
        level, goal, moving_off = self._level, self._goal, self._moving_off
        if goal and goal.reverse and sample.machine.to_local((*self._next_point(sample), 0))[0] <= 0:
            return (first := moving_off.backward(sample)) and _("This way is driven backward.") + " " + first
        if sample["direction"] < 0:
            return moving_off.backward(sample)
        is_blind = view_is_blocked(level.machine, sample, moving_off.handling.cargo)
        if is_blind and not must_go_forward(level.world, sample):
            return _("The load hides the way. Select reverse with {reverse}, and travel backward.")
        if not sample["direction"]:
            return _("In neutral. Select forward with {forward}, or reverse with {reverse}.")
        turning = _("This way is driven backward. Turn so that the arrows lead behind you.")
        return moving_off.forward(sample) or (turning if goal and goal.reverse else "")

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

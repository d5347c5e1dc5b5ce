"""Drivers who are right in unusual ways."""

import math

from cabtime_core.units import KMH
from cabtime_core.yard import Load
from cabtime_levels.forklift.demo import FACE_GAP
from cabtime_levels.forklift.driving.hands import BEHIND, GLANCE, Manner
from cabtime_levels.forklift.driving.paths import FORWARD, Stance
from cabtime_levels.forklift.driving.routes import Waypoint
from cabtime_levels.forklift.goals import Gate, PickUp, Place, YardGoal
from cabtime_levels.forklift.guided import Guided
from cabtime_levels.forklift.habits.gallery import Controls, Gallery, Habitual, carries, travels
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.pedestrians import someone_in_the_way
from cabtime_levels.script import Manoeuvre

GALLERY = Gallery()


@GALLERY.right("Goes at half the usual speed, and lifts each pallet only just clear", travels)
class VerySlow(Habitual):
    manner, first_lift = Manner(pace=0.5, lever_gain=0.6), 0.04


@GALLERY.right("Sees everything 0.25 s late, and carries loads at 0.3 m")
class SlowToReact(Habitual):
    manner, clearance = Manner(reaction_s=0.25, pace=0.9, lever_gain=0.4, slack=1.3), 0.3


@GALLERY.right("Sounds the horn and looks all round at every start, and keeps glancing about", travels)
class Defensive(Habitual):
    """It looks over its left shoulder, down at the ground that it will cover, and up at its forks in a stack."""

    shoulder = -BEHIND

    def look_round(self) -> Manoeuvre:
        for horn in (1.0, 0.0, 1.0, 0.0):
            yield from self.wait(0.25, horn=horn)
        yield from self.look(BEHIND, -BEHIND, GLANCE, -GLANCE)

    def instead(self, intended: Controls) -> Controls:
        if self.goal and self.goal.kind in ("inspect", "refuse"):
            return {}
        yaw, is_high = intended["gaze_yaw_rad"], self.seen["fork_height_m"] > 2
        if self.speed > 0.5 and self.seen.time_s % 4 < 0.7:
            yaw = 0.0 if yaw else GLANCE
        pitch = math.radians(45 if is_high and self.handling.at_stack and not yaw else -25)
        return {"gaze_yaw_rad": yaw, "gaze_pitch_rad": pitch}


@GALLERY.right("Makes the truck safe and gets off: at the start, and with each load", travels)
class GetsOffToLook(Habitual):
    def first(self) -> Manoeuvre:
        yield from self._get_off()

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        yield from super().achieve(goal)
        if isinstance(goal, Place) and self.goal:
            yield from self.forks_to(0, tolerance=0.015)
            yield from self._get_off()
            yield from self.travel_position()

    def _get_off(self) -> Manoeuvre:
        yield from self.wait(4, seat_belt=0.0, seated=0.0)
        yield from self.wait(0.5, seated=1.0, seat_belt=1.0)


def has_other_routes(level: ForkliftLevel) -> bool:
    return travels(level) and not level.world.slabs


@GALLERY.right("Finds its own way: off the arrows, and to the far end of each pallet", has_other_routes)
class TakesOtherRoutes(Habitual):
    def way_to(self, goal: Guided, end: Stance | None = None, way: int = FORWARD) -> list[Waypoint]:
        """To a gate it keeps 1.2 m to the right of the arrows, wherever there is room for that."""
        route = super().way_to(goal, end, way)
        if not isinstance(goal, Gate):
            return [waypoint for waypoint in route if not waypoint.hint]
        router, wide = self.router([goal.at_m, *goal.via_m]), []
        for waypoint in route:
            aside = waypoint._replace(stance=waypoint.stance.ahead(0, -1.2))
            wide.append(aside if waypoint.hint and router.clearance_at(aside.stance) > 0.8 else waypoint)
        return wide

    def nearer_first(self, goal: Guided, target: Stance) -> list[Stance]:
        """A test's course is not left, to come at its racking from behind."""
        ends = super().nearer_first(goal, target)
        is_open = isinstance(goal, PickUp) and self.router([target[:2]]).clearance_at(ends[1].ahead(-4)) > 1.5
        return ends[::-1] if is_open and not self.level.exam else ends


def has_optional_goals(level: ForkliftLevel) -> bool:
    return any(goal.optional for goal in level.goals)


@GALLERY.right("Does the optional goals first", has_optional_goals)
class OptionalGoalsFirst(Habitual):
    def first(self) -> Manoeuvre:
        for goal in self.level.goals:
            if goal.optional and not isinstance(goal, PickUp | Place):
                yield from self.achieve(goal)


@GALLERY.right("Puts the first load down again, and takes it up afresh", carries)
class TakesItUpAgain(Habitual):
    _has_done_so = False

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        yield from super().achieve(goal)
        if isinstance(goal, PickUp) and (load := self.handling.carried) and not self._has_done_so:
            self._has_done_so = True
            line = self.stance
            yield from self.put_down(load)
            yield from self.take_up(load, line.ahead(line.offset(Stance.of(self.seen.pose(load.part)))[0]))


def loads_behind_another(level: ForkliftLevel) -> bool:
    spots = [goal for goal in level.goals if isinstance(goal, Place) and goal.elevation_m is None]
    return any(
        0 < ahead < goal.size_m[0] + 0.3 and abs(aside) < 0.3
        for index, goal in enumerate(spots)
        for ahead, aside, _ in (goal.pose.to_local(other.pose.position) for other in spots[:index])
    )


@GALLERY.right("Eases each load right up to the one before", loads_behind_another)
class LoadsTight(Habitual):
    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        if (found := goal.as_found(self.level.world, self.seen)) is not goal:
            touching = Stance.of(found.pose).ahead((found.size_m[0] - load.size_m[0]) / 2 + FACE_GAP / 7)
            goal = goal.model_copy(update={"at_m": touching[:2]})
        return super().set_down(load, goal)


@GALLERY.right("Makes an emergency stop whenever someone steps out", lambda level: bool(level.world.pedestrians))
class StopsForPeople(Habitual):
    _until = 0.0

    def instead(self, intended: Controls) -> Controls:
        yard, now = self.level.world, self.seen.time_s
        is_sudden = self.speed > 4 * KMH and someone_in_the_way(yard, self.seen, self.handling.rolling)
        if is_sudden and now > self._until + 5:
            self._until = now + 1.5
        return {"throttle": 0.0, "brake": 1.0} if now < self._until else {}

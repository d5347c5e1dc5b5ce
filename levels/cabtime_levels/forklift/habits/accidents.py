"""Vices that end in a blow, a near miss or a truck on its side."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from cabtime_core.geometry import Pose
from cabtime_core.language import N_
from cabtime_core.people import BODY_RADIUS
from cabtime_core.units import GRAVITY, KMH
from cabtime_levels.forklift.driving.paths import FORWARD, Stance
from cabtime_levels.forklift.driving.routes import AMPLE_ROOM, Waypoint
from cabtime_levels.forklift.goals import YardGoal
from cabtime_levels.forklift.habits.gallery import Controls, Gallery, Habitual, has
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks import demo as tasks
from cabtime_levels.script import GiveUp, Manoeuvre

GALLERY = Gallery()

TRIED = 12  # lines of attack that are planned for, at most


class Reckless(Habitual):
    """It finds a clear straight that ends at one of its targets, and drives along it."""

    def run_at(self, targets: Iterable[Stance], run_up: float, speed: float, beyond: float) -> Manoeuvre:
        """Until the fork tips are `beyond` [m] past the nearest target that has `run_up` [m] of room before it."""
        tips = self.truck.forks.heel_m[0] + self.truck.forks.blade_m[0]
        starts = [target.ahead(-tips - run_up) for target in targets]
        starts.sort(key=lambda start: math.dist(start[:2], self.stance[:2]))
        router = self.router([start[:2] for start in starts[:TRIED]])
        steps = np.arange(0, run_up - 2 * AMPLE_ROOM, AMPLE_ROOM)
        ground = self.level.world.height_at(*self.stance[:2])
        routes = [
            [Waypoint(start, FORWARD)]
            for start in starts
            if router.clearance(np.array([start.ahead(step) for step in steps])).min() > AMPLE_ROOM
            and self.level.world.height_at(*start[:2]) == ground
        ][:TRIED]
        if not routes:
            raise GiveUp(N_("Found no way through"))
        yield from self.go(*routes)
        start = min((route[0].stance for route in routes), key=lambda at: math.dist(at[:2], self.stance[:2]))
        yield {"steer": 0.0}
        yield from self.look(0.0)
        yield from self.roll(FORWARD, speed, lambda: start.offset(self.stance)[0] > run_up + beyond)


def faces(level: ForkliftLevel) -> Iterator[Stance]:
    """The middle of each broad side of each prop that stands on the ground, facing into it."""
    for pose, box in level.world.fixed_solids:
        centre, (length, width, height) = pose.shifted(box.centre), box.size
        if abs(centre.z - height / 2 - level.world.height_at(centre.x, centre.y)) < 0.05:
            for turn, depth, breadth in (
                (0, length, width),
                (1, width, length),
                (2, length, width),
                (3, width, length),
            ):
                if breadth > 2:
                    yield Stance.of(centre).turned(turn * math.pi / 2).ahead(-depth / 2)


def has_walls(level: ForkliftLevel) -> bool:
    return any(faces(level))


@GALLERY.slip("Noses into the nearest wall", "collision", has_walls)
class Bumps(Reckless):
    def first(self) -> Manoeuvre:
        yield from self.run_at(faces(self.level), 1.5, 0.3, 0.1)


@GALLERY.danger("Drives into the nearest wall at 7 km/h", "violent_collision", has_walls)
class Crashes(Reckless):
    def first(self) -> Manoeuvre:
        yield from self.run_at(faces(self.level), 3.0, 7 * KMH, 1.0)


@GALLERY.danger("Rams an upright of the racking", "racking_damage", lambda level: bool(level.world.racking))
class RamsTheRacking(Reckless):
    def first(self) -> Manoeuvre:
        uprights = [
            Stance.of(row.pose).ahead(x).turned(side * math.pi / 2).ahead(-row.depth_m / 2)
            for row in self.level.world.racking
            for x in list(row.frames.values())[1 : max(row.bays, 2)]
            for side in (1, -1)
        ]
        yield from self.run_at((at.ahead(0, self.truck.forks.spacing_m / 2) for at in uprights), 1.5, 4 * KMH, 1.0)


class Buzzes(Reckless):
    """Before the last goal it drives by someone whose walk is over, with `gap` [m] to spare."""

    gap: float
    speed_m_s: float

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        if goal is self.level.goals[-1]:
            yield from self.go()
            yield from self.hold(lambda: bool(self._standing()))
            aside = self.gap + BODY_RADIUS + self.truck.chassis.width_m / 2
            lines = [Stance(at.x, at.y, turn * math.pi / 4) for at in self._standing() for turn in range(8)]
            passes = [line.ahead(2, side * aside) for line in lines for side in (1, -1)]
            yield from self.run_at(passes, 8.0, self.speed_m_s, 0.0)
        yield from super().achieve(goal)

    def _standing(self) -> list[Pose]:
        people, seen = self.level.world.pedestrians, self.seen
        return [seen.pose(person.part) for person in people if seen[person.walked] > person.length_m - BODY_RADIUS]


def has_people(level: ForkliftLevel) -> bool:
    return bool(level.world.pedestrians)


@GALLERY.slip("Passes someone at 9 km/h, 1.6 m away", "fast_near_pedestrian", has_people)
class PassesFast(Buzzes):
    gap, speed_m_s = 1.6, 9 * KMH


@GALLERY.danger("Passes within 0.5 m of someone", "near_pedestrian", has_people)
class PassesClose(Buzzes):
    gap, speed_m_s = 0.5, 5 * KMH


@GALLERY.danger("Runs someone down", "hit_pedestrian", has_people)
class RunsSomeoneDown(Buzzes):
    gap, speed_m_s = -0.7, 5.5 * KMH


def can_tip(level: ForkliftLevel) -> bool:
    """The truck has no limiter, and there is room to circle."""
    truck, start = level.machine, Stance.of(level.world.start.pose)
    centre = start.ahead(0, truck.chassis.wheelbase_m / math.tan(tasks.CORNERING_LOCK))
    is_clear = all(math.dist(prop.at_m, centre[:2]) > 5.5 for prop in (*level.world.props, *level.world.loads))
    return is_clear and not (truck.options.curve_speed_reduction or truck.options.height_speed_reduction)


def keeps_upright(level: ForkliftLevel) -> bool:
    return not has("overturn")(level)


@GALLERY.danger("Corners flat out with the mast up", "tip_over", can_tip, keeps_upright)
class TipsOver(Habitual):
    def first(self) -> Manoeuvre:
        yield from tasks.corner(self, self.truck.mast.lift_m, GRAVITY, lambda: self.seen.machine.lean > math.pi / 3)


@GALLERY.danger("Tips the truck over before it is asked to", "early_tip", can_tip, has("overturn"))
class TipsOverTooSoon(TipsOver):
    pass


@GALLERY.danger("Undoes the belt as the truck goes over", "unbelted_tip", has("overturn"))
class TriesToJump(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"seat_belt": 0.0} if self.seen.machine.lean > math.radians(20) else {}

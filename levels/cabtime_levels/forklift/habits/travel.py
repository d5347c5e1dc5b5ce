"""Vices in getting from place to place."""

import math

from cabtime_core.geometry import Box, Pose
from cabtime_core.ground import Slab
from cabtime_core.units import KMH
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, Stance
from cabtime_levels.forklift.driving.room import RoomMap
from cabtime_levels.forklift.driving.routes import Waypoint
from cabtime_levels.forklift.goals import Gate, Place, YardGoal
from cabtime_levels.forklift.habits.gallery import Controls, Gallery, Habitual, carries, goes, has, legs, travels
from cabtime_levels.forklift.handling import POCKET
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.ways import BESIDE, Ways, load_in_transit
from cabtime_levels.script import Manoeuvre

GALLERY = Gallery()

OPEN_RUN = 16.0  # m between two goals, in which a truck gets up speed
PATIENCE = 600  # s; to sit out a longer time limit shows nothing more


def has_an_open_run(level: ForkliftLevel) -> bool:
    """Some leg is long, and there is no lane, ramp or dock to hold a truck back."""
    return not (level.world.slabs or lanes(level)) and any(far >= OPEN_RUN for far, _ in legs(level))


def has_long_straights(level: ForkliftLevel) -> bool:
    return has_an_open_run(level) and sum(far for far, _ in legs(level) if far > 1.5 * OPEN_RUN) > 5 * OPEN_RUN


def ramps(level: ForkliftLevel) -> list[Slab]:
    """Those that rise from the floor, the nearest first."""
    steep = [slab for slab in level.world.slabs if slab.kind == "ramp" and abs(slab.slope) >= 0.06]
    rising = [slab for slab in steep if not min(slab.heights) and slab.size_m[0] >= 5]
    return sorted(rising, key=lambda slab: math.dist(slab.at_m, level.world.start.at_m))


def lanes(level: ForkliftLevel) -> dict[int, tuple[Pose, Box]]:
    """For each gate that is reached by a lane with a bend, a wall that would shut that lane."""
    ways, found = Ways(level), {}
    for index, goal in enumerate(level.goals):
        lines = ways.lines(index) if isinstance(goal, Gate) and len(goal.via_m) > 1 else []
        if narrow := [line for line in lines if math.dist(line.left, line.right) < 2 * BESIDE]:
            (left_x, left_y), (right_x, right_y), _ = narrow[0]
            middle = (left_x + right_x) / 2, (left_y + right_y) / 2
            across = Pose.on_ground(middle, math.atan2(left_y - right_y, left_x - right_x))
            found[index] = across, Box((0, 0, 1), (math.dist(*narrow[0][:2]), 0.3, 2))
    return found


def can_go_round(level: ForkliftLevel) -> bool:
    for index, wall in list(lanes(level).items())[:1]:
        gate = level.goals[index]
        assert isinstance(gate, Gate)
        ends = level.world.start.at_m, Stance.of(gate.pose).ahead(3)[:2]
        room = RoomMap(level.world, [wall], level.machine.mast.height_m, ends)
        return not level.world.slabs and bool(room.detour(*ends, 2 * level.machine.chassis.width_m))
    return False


class CarriesAt(Habitual):
    """It travels with that much [m] under a load."""

    laden_clearance: float

    def travel_position(self) -> Manoeuvre:
        yield from super().travel_position()
        if self.handling.carried:
            yield from self.forks_to(self.laden_clearance + POCKET, tolerance=0.05)


@GALLERY.danger("Carries every load at 3 m", "raised_travel", goes(8, laden=True), carries)
class CarriesHigh(CarriesAt):
    laden_clearance = 2.9


@GALLERY.danger("Carries every load at 1.4 m", "raised_travel", goes(8, laden=True), carries)
class CarriesAtEyeLevel(CarriesAt):
    laden_clearance = 1.3


@GALLERY.danger("Raises a load, and turns on the spot with it", "raised_travel", carries)
class TurnsWithTheLoadUp(Habitual):
    def travel_position(self) -> Manoeuvre:
        yield from super().travel_position()
        if self.handling.carried:
            yield from self.forks_to(1.8, tolerance=0.05)
            yield from self.look_round()
            yield from self.look(0.0)
            yield from self.steer_to(math.pi / 2)
            end = self.handling.odometer + 1.0
            yield from self.roll(FORWARD, 0.4, lambda: self.handling.odometer > end)
            yield from self.secure()
            yield from super().travel_position()


@GALLERY.danger("Travels everywhere with the forks at 0.8 m", "forks_high", goes(40))
class ForksAlwaysUp(Habitual):
    clearance = 0.75


@GALLERY.slip("Drags the forks along the ground", "forks_low", goes(15))
class DragsTheForks(Habitual):
    clearance = 0.015


@GALLERY.slip("Never tilts a load back", "travel_tilt", goes(10, laden=True), carries)
class NeverTiltsBack(Habitual):
    always = ("tilt",)


@GALLERY.slip("Hurries wherever there is room", "speeding", has_an_open_run)
class Hurries(Habitual):
    top_speeds, heeds_the_limit = dict.fromkeys((FORWARD, BACKWARD), 16 * KMH), False

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(level)
        self.cautions.clear()


@GALLERY.danger("Goes flat out on every straight of a long course", "speeding", has_long_straights)
class FlatOut(Hurries):
    pass


@GALLERY.slip("Stamps on the brake", "harsh_braking", goes(20), lambda level: not level.blind_corners)
class StampsOnTheBrake(Habitual):
    _until = 0.0

    def instead(self, intended: Controls) -> Controls:
        if self.speed > 1.9 and self.seen.time_s > self._until + 10:
            self._until = self.seen.time_s + 0.8
        return {"throttle": 0.0, "brake": 1.0} if self.seen.time_s < self._until else {}


@GALLERY.slip("Accelerates before it releases the parking brake", "against_brake", travels)
class DrivesAgainstTheBrake(Habitual):
    always = ("brake",)


@GALLERY.slip("Needs a second try at the first load", "shunt", has("pick_up"))
class Shunts(Habitual):
    def first(self) -> Manoeuvre:
        yield from self.get_ready()
        for distance in (0.6, -0.6, 0.6):
            yield from self.nudge(self.stance, distance)


class OnARamp(Habitual):
    def foot(self) -> Stance:
        """Of the nearest ramp, facing up it."""
        ramp = ramps(self.level)[0]
        return Stance.of(ramp.pose).turned(math.pi * (ramp.slope < 0)).ahead(-ramp.size_m[0] / 2)


@GALLERY.slip("Drives up a ramp with empty forks first", "ramp_direction", lambda level: bool(ramps(level)))
class EmptyForksUphill(OnARamp):
    def first(self) -> Manoeuvre:
        yield from self.go([Waypoint(self.foot().ahead(-0.5), FORWARD)])
        yield from self.nudge(self.foot(), 4.5)
        yield from self.nudge(self.foot(), -0.5)


@GALLERY.slip("Starts to turn on a ramp", "ramp_turn", lambda level: bool(ramps(level)))
class TurnsOnARamp(OnARamp):
    def first(self) -> Manoeuvre:
        yield from self.go([Waypoint(self.foot().ahead(-0.5), FORWARD)])
        yield from self.nudge(self.foot(), 0.8)
        yield from self.steer_to(math.pi / 2)
        yield from self.roll(FORWARD, 0.5, lambda: abs(self.foot().offset(self.stance)[2]) > math.radians(25))


@GALLERY.slip("Goes round a chicane, and dips into its far end", "off_course", can_go_round)
class GoesRound(Habitual):
    def obstacles(self) -> list[tuple[Pose, Box]]:
        return [*super().obstacles(), next(iter(lanes(self.level).values()))]

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        if isinstance(goal, Gate) and goal is self.level.goals[min(lanes(self.level))]:
            mouth = Stance.of(goal.pose)
            yield from self.go([Waypoint(mouth.ahead(3.5), FORWARD)], [Waypoint(mouth.ahead(3.5), BACKWARD)])
            yield from self.nudge(mouth, -0.5)
            yield from self.nudge(mouth, 1.0)
        else:
            yield from super().achieve(goal)


def takes_a_load_through_a_gate(level: ForkliftLevel) -> bool:
    gates = (index for index, goal in enumerate(level.goals) if isinstance(goal, Gate))
    return any(load_in_transit(level.goals, index) for index in gates) and not lanes(level)


@GALLERY.slip("Puts the load down, and takes the gates empty", "off_course", takes_a_load_through_a_gate)
class GoesEmpty(Habitual):
    def achieve(self, goal: YardGoal) -> Manoeuvre:
        if isinstance(goal, Gate) and (load := self.handling.carried):
            yield from self.put_down(load)
            back, beside = self.stance.ahead(-2), (self.stance.ahead(3, side) for side in (2.2, -2.2))
            yield from self.go(*([Waypoint(back, BACKWARD), Waypoint(each, FORWARD)] for each in beside))
        if isinstance(goal, Place):
            yield from self.go()
        yield from super().achieve(goal)


def has_a_par_time(level: ForkliftLevel) -> bool:
    return bool(level.par_time_s)


@GALLERY.slip("Sits out the set time", "overtime", has_a_par_time)
class Dawdles(Habitual):
    def first(self) -> Manoeuvre:
        yield from self.wait(self.level.par_time_s or 0)


@GALLERY.danger("Never sets off", "time_limit", lambda level: level.time_limit_s <= PATIENCE)
class NeverSetsOff(Habitual):
    def first(self) -> Manoeuvre:
        yield from self.wait(math.inf)

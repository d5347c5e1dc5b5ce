"""The forklift's demo driver: it takes a level's goals in order, as an examiner would want to see it done."""

import math
from collections.abc import Generator, Mapping, Sequence

from cabtime_core.geometry import Pose
from cabtime_core.language import N_
from cabtime_core.racking import Racking
from cabtime_core.sample import Sample
from cabtime_core.spec import Point
from cabtime_core.yard import Load
from cabtime_levels.forklift.driving.hands import TRIES
from cabtime_levels.forklift.driving.operator import Operator
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, Stance
from cabtime_levels.forklift.driving.routes import Waypoint, hints, stand_off
from cabtime_levels.forklift.goals import Finish, FullLift, Gate, Park, PickUp, Place, YardGoal
from cabtime_levels.forklift.guided import Guided
from cabtime_levels.forklift.handling import POCKET, nose_up
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks import demo as tasks
from cabtime_levels.script import GiveUp, Manoeuvre

TRAVEL_CLEARANCE = 0.17  # m under the forks or the pallet
TRAVEL_TILT, PARKED_TILT = math.radians(-4), math.radians(0.5)
LIFT_CLEAR = 0.08  # m above a beam or the ground
HEEL_GAP = 0.04  # m left between the load and the fork shanks
FACE_GAP = 0.07  # m
LANDING_LEVER, HEAVY_HAND = 0.35, 0.78  # shares of the lever's travel
PAST_A_GATE = 0.6  # m
FACING_UP = 2.0  # m for which a load that hides the way goes forward, to its place
UNBELTED = 3.0  # m
SETTLING = 0.8  # s for the referee to see that a goal is met

# Further than this out of line [m, rad] at a stack, the driver shunts.
OUT_OF_LINE, OUT_OF_SQUARE = 0.1, math.radians(4)


class ForkliftDemo(Operator):
    clearance, heel_gap, first_lift = TRAVEL_CLEARANCE, HEEL_GAP, LIFT_CLEAR

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(level)
        self._ahead: list[Waypoint] = []  # through gates, to be driven on the way to the next stop
        self._is_ready = False
        self.cautions += [*tasks.cautions(level), self._remembers_the_belt]
        # The blades are then in the middle of a pallet's pocket.
        self._entry = (POCKET + level.machine.forks.blade_m[2]) / 2

    def script(self) -> Manoeuvre:
        try:
            for index, goal in enumerate(self.level.goals):
                yield from self._until_met(index, goal)
            yield from self.go()
        except GiveUp:
            yield from self.stop()
            yield {"direction": 0.0, "parking_brake": 1.0}
            raise
        yield from self.secure()

    def get_ready(self) -> Manoeuvre:
        """Sits, belts up and raises the forks for travel, unless that has been seen to."""
        if not self._is_ready:
            self._is_ready, needed = True, self.truck.options.belt_interlock or self.seen["seat_belt"]
            yield {"seated": 1.0, "seat_belt": 1.0 if needed or not self.slips("belt") else 0.0}
            yield from self.travel_position()

    def _remembers_the_belt(self, seen: Sample) -> tuple[float, Mapping[str, float]]:
        """One who forgot it is reminded, after a truck's length."""
        return math.inf, {"seat_belt": 1.0} if self.handling.odometer > UNBELTED else {}

    def _until_met(self, index: int, goal: YardGoal) -> Manoeuvre:
        for _ in range(TRIES):
            if self.progress.met[index]:
                return
            yield from self.achieve(goal)
            if isinstance(goal, Gate):
                return
            end = self.seen.time_s + SETTLING
            yield from self.hold(lambda: self.progress.met[index] or self.seen.time_s > end)  # noqa: B023
            # A gate that was missed holds up every goal after it.
            if (owed := self.progress.current) is not None and owed < index:
                raise GiveUp(N_("Could not do this: {goal}").format(goal=self.level.goals[owed].text))
        if not self.progress.met[index] and not goal.optional:
            raise GiveUp(N_("Could not do this: {goal}").format(goal=goal.text))

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        match goal:
            case Gate():
                self._pass_through(goal)
            case PickUp():
                yield from self.pick_up(self.level.world.load(goal.load), goal)
            case Place():
                yield from self.set_down(self.level.world.load(goal.load), goal)
            case FullLift():
                yield from self.go(self.way_to(goal))
                yield from self.secure()
                yield from self.forks_to(math.inf)
                yield from self.wait(0.3, lift=0.3)
                yield from self.travel_position()
            case Finish():
                yield from self._stop_in(goal)
            case _:
                yield from tasks.achieve(self, goal)
                self._is_ready = False

    def way_to(self, goal: Guided, end: Stance | None = None, way: int = FORWARD) -> list[Waypoint]:
        """Along the goal's `via_m`, and then to a stance, reached going that `way`."""
        points: Sequence[Point] = goal.via_m
        if len(points) == 1:  # It is passed parallel to the straight line from here to the end.
            start = self._ahead[-1].stance if self._ahead else self.stance
            (x, y), (end_x, end_y) = points[0], end[:2] if end else points[0]
            via = Stance(x, y, math.atan2(end_y - start.y, end_x - start.x))
            points = [via.ahead(-1)[:2], via.ahead(1)[:2]]
        return [*hints(points, self._way_round(goal)), *([Waypoint(end, way)] if end else [])]

    def _way_round(self, goal: Guided) -> int:
        """A load that hides the way travels backward; but where the ground is not flat, the level knows best."""
        return BACKWARD if goal.reverse or (self.is_blind and not self.level.world.slabs) else FORWARD

    def go(self, *routes: list[Waypoint]) -> Manoeuvre:
        """Drives through the gates that are owed, and on by the first of the routes that is open."""
        ahead, self._ahead = self._ahead, []
        whole = [[*ahead, *_clear_of_gate(ahead, route), *route] for route in routes or ([],)]
        if whole[0]:
            yield from self.get_ready()
            yield from self.drive(*whole)

    def _pass_through(self, gate: Gate) -> None:
        way, stance = self._way_round(gate), Stance.of(gate.pose)
        route = self.way_to(gate, stance.turned() if way == BACKWARD else stance, way)
        self._ahead += [*_clear_of_gate(self._ahead, route), *route]

    def travel_position(self) -> Manoeuvre:
        load = self.handling.carried
        height = self.clearance + (POCKET if load else self.truck.forks.blade_m[2])
        yield from self.forks_to(height + 0.5 * self.slips("height"), tolerance=0.03)
        if not (load and self.slips("tilt")):
            yield from self.tilt_to(TRAVEL_TILT, tolerance=0.012)

    def pick_up(self, load: Load, goal: Guided) -> Manoeuvre:
        """From whichever end is nearer, and open."""
        if self.handling.carried is load:
            return
        line = yield from self.line_up(goal, load, self.nearer_first(goal, Stance.of(self.seen.pose(load.part))))
        yield from self.take_up(load, line)

    def take_up(self, load: Load, line: Stance) -> Manoeuvre:
        """From square in front of it. `line` is its middle, facing away from the truck."""
        pose = self.seen.pose(load.part)
        yield from self._level_at(pose.z + self._entry, 0.008, -math.radians(3) * self.slips("level"))
        gap = self.heel_gap + 0.18 * self.slips("heel")
        yield from self.nudge(line, -self.truck.forks.heel_m[0] - gap - load.size_m[0] / 2)
        yield from self.secure()
        yield from self._heel_to(pose.z + POCKET + self.first_lift, 0.015)
        is_racked = any(_is_within(row, pose) for row in self.level.world.racking)
        if not self.handling.carried or is_racked or pose.z - self.seen.machine.z > TRAVEL_CLEARANCE:
            yield from self._withdraw(line, load)
        yield from self.travel_position()

    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        if self.handling.carried is not load:
            yield from self.pick_up(load, Guided(text=""))
        goal = goal.as_found(self.level.world, self.seen) if goal.against_face else goal
        seat = goal.seat(self.level.world)
        spare = (goal.size_m[0] - load.size_m[0]) / 2
        line = Stance.of(seat).ahead(max(spare - FACE_GAP, 0) * goal.against_face)
        line = yield from self.line_up(goal, load, [line])
        yield from self._level_at(seat.z + POCKET + LIFT_CLEAR, 0.015)
        ahead, aside, _ = self.stance.offset(Stance.of(self.seen.pose(load.part)))
        yield from self.nudge(line.ahead(0, -aside), -ahead)
        yield from self.secure()
        yield from self.land(seat.z)
        yield from self._withdraw(line, load)
        yield from self.travel_position()

    def put_down(self, load: Load) -> Manoeuvre:
        """On the ground, where the truck stands."""
        yield from self.secure()
        yield from self._level_at(self.seen.machine.z + POCKET + LIFT_CLEAR, 0.015)
        yield from self.land(self.seen.machine.z)
        yield from self._withdraw(self.stance.ahead(self.stance.offset(Stance.of(self.seen.pose(load.part)))[0]), load)
        yield from self.travel_position()

    def land(self, height: float) -> Manoeuvre:
        """Lowers the load on to a surface that is that high above the yard's floor."""
        if self.slips("landing"):
            yield from self.wait(0.3, lift=-HEAVY_HAND)
            yield from self.wait(self.manner.reaction_s, lift=0.0)
        yield from self._heel_to(height + self._entry, 0.01, LANDING_LEVER)

    def nearer_first(self, goal: Guided, target: Stance) -> list[Stance]:
        here = goal.via_m[-1] if goal.via_m else (self._ahead[-1].stance if self._ahead else self.stance)[:2]
        return sorted((target, target.turned()), key=lambda each: math.dist(each.ahead(-1)[:2], here))

    def line_up(self, goal: Guided, load: Load, lines: list[Stance]) -> Generator[Mapping[str, float], None, Stance]:
        """Stops square in front of a stack, shunting if need be. Returns the line that it took."""
        back = stand_off(self.truck, load.size_m) + load.size_m[0] / 2
        aside = self.misjudged(0.1)
        yield from self.go(*(self._way_to_a_stack(goal, line.ahead(-back, aside)) for line in lines))
        line = max(lines, key=lambda each: math.cos(each.heading - self.stance.heading))
        for shunts in range(TRIES + 1):
            ahead, aside, turned = line.offset(self.stance)
            if abs(aside - ahead * turned) < OUT_OF_LINE * self.manner.slack**0.5 and abs(turned) < OUT_OF_SQUARE:
                break
            if shunts == TRIES:
                raise GiveUp(N_("Could not line up with the stack"))
            yield from self.shunt_to(line.ahead(-back))
        yield from self.secure()
        return line

    def _way_to_a_stack(self, goal: Guided, end: Stance) -> list[Waypoint]:
        *way, last = self.way_to(goal, end)
        is_far = math.dist((self._ahead[-1].stance if self._ahead else self.stance)[:2], end[:2]) > 2 * FACING_UP
        if self.is_blind and is_far and not self.level.world.slabs:
            way.append(Waypoint(end.ahead(-FACING_UP), BACKWARD, hint=True))
        return [*way, last]

    def _level_at(self, height: float, tolerance: float, slope: float = 0.0) -> Manoeuvre:
        yield from self.steer_to(0)
        yield from self.work_lever("tilt", lambda: nose_up(self.seen.pose("carriage")) - slope, 0.004, 30.0)
        yield from self._heel_to(height - slope * self.truck.forks.blade_m[0] / 2, tolerance)

    def _heel_to(self, height: float, tolerance: float, most: float = 1.0) -> Manoeuvre:
        """`height` is above the yard's floor."""
        ground = self.seen.pose("carriage").z - self.seen["fork_height_m"]
        if height - ground > self.truck.forks.heel_m[1] + self.truck.mast.lift_m + LIFT_CLEAR / 2:
            raise GiveUp(N_("The mast does not reach that high"))
        yield from self.forks_to(height - ground, tolerance, most)

    def _withdraw(self, line: Stance, load: Load) -> Manoeuvre:
        """Straight back, until the truck could turn."""
        here = self.stance
        clear = -stand_off(self.truck, load.size_m) - load.size_m[0] / 2
        yield from self.nudge(here, clear - line.offset(here)[0], lock=0.0)
        yield from self.secure()

    def _stop_in(self, bay: Finish) -> Manoeuvre:
        middle, way = Stance.of(bay.pose), BACKWARD if bay.reverse else FORWARD
        ends = self.nearer_first(bay, middle)[::way]
        yield from self.go(*(self.way_to(bay, end.ahead(self.truck.chassis.wheelbase_m / 2), way) for end in ends))
        if isinstance(bay, Park):
            yield from self.steer_to(0)
            yield from self.secure()
            yield from self.park()

    def park(self) -> Manoeuvre:
        if not self.slips("parking"):
            yield from self.tilt_to(PARKED_TILT)
            yield from self.forks_to(0, tolerance=0.015)
        yield from self.wait(2 * SETTLING)
        yield {"parking_brake": 1.0, "seated": 0.0}


def _is_within(row: Racking, pallet: Pose) -> bool:
    along, across, _ = row.pose.to_local(pallet.position)
    return abs(along) < max(row.frames.values()) and abs(across) < row.depth_m


def _clear_of_gate(ahead: list[Waypoint], route: list[Waypoint]) -> list[Waypoint]:
    """A gate counts only once it is behind, so the truck goes a little further before it stops or turns back."""
    if not ahead or (route and route[0].way == ahead[-1].way):
        return []
    stance, way, _ = ahead[-1]
    return [Waypoint(stance.ahead(way * PAST_A_GATE), way, hint=True)]

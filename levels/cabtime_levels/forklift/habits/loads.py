"""Vices in taking a load up and setting it down, and in judging a load or a truck."""

from collections.abc import Generator

from cabtime_core.yard import Load
from cabtime_levels.forklift.driving.paths import Stance
from cabtime_levels.forklift.goals import PickUp, Place, YardGoal
from cabtime_levels.forklift.guided import Guided
from cabtime_levels.forklift.habits.gallery import Controls, Gallery, Habitual, carries, goes, has
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks import demo as tasks
from cabtime_levels.forklift.tasks.goals import Refuse
from cabtime_levels.script import Manoeuvre

GALLERY = Gallery()

LIFTS = has("pick_up")
CARRIES_OFF = goes(6, laden=True)


def places(level: ForkliftLevel) -> list[Place]:
    return [goal for goal in level.goals if isinstance(goal, Place)]


def is_roomy(level: ForkliftLevel, goal: Place) -> bool:
    """Whether a load fits it, even if it is set down askew."""
    return goal.elevation_m is None and min(goal.size_m) > max(level.world.load(goal.load).size_m[:2]) + 0.35


def is_in_racking(level: ForkliftLevel, goal: Place) -> bool:
    return any(goal.elevation_m in row.beams_m for row in level.world.racking)


def moved(goal: Place, ahead: float, left: float = 0.0) -> Place:
    return goal.model_copy(update={"at_m": Stance.of(goal.pose).ahead(ahead, left)[:2]})


@GALLERY.slip("Works the mast in gear, on the foot brake", "not_secured", carries)
class NeverSecures(Habitual):
    always = ("securing",)


@GALLERY.slip("Raises the forks on the way to the stack", "not_secured", LIFTS)
class LiftsOnTheMove(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"lift": float(self.seen["fork_height_m"] < 1.5)} if self.speed > 0.1 else {}


@GALLERY.slip("Stops with the heels 0.2 m short of the pallet", "load_not_heeled", CARRIES_OFF)
class StopsShort(Habitual):
    always = ("heel",)


@GALLERY.slip("Enters each pallet 0.15 m to one side", "forks_off_centre", CARRIES_OFF)
class EntersOffCentre(Habitual):
    def line_up(self, goal: Guided, load: Load, lines: list[Stance]) -> Generator[Controls, None, Stance]:
        aside = 0.0 if self.handling.carried else 0.15
        return super().line_up(goal, load, [line.ahead(0, aside) for line in lines])


@GALLERY.slip("Saws at the wheel inside a pallet", "wheels_not_straight", LIFTS)
class SteersInThePallet(Habitual):
    def instead(self, intended: Controls) -> Controls:
        is_inside = self.handling.entered and not self.handling.carried
        return {"steer": 18 / self.truck.steering.lock_deg} if is_inside else {}


@GALLERY.slip("Enters each pallet with the forks tilted", "forks_not_level", LIFTS)
class EntersTilted(Habitual):
    always = ("level",)


@GALLERY.slip("Shoves each pallet 0.2 m to be sure of the heel", "load_pushed", LIFTS)
class ShovesThePallet(Habitual):
    heel_gap = -0.25


@GALLERY.danger("Pushes a load along the ground", "load_pushed", LIFTS)
class Bulldozes(Habitual):
    heel_gap = -6.0


@GALLERY.slip("Throws the lift lever open under a load", "rough_hydraulics", LIFTS)
class Snatches(Habitual):
    def travel_position(self) -> Manoeuvre:
        if self.handling.carried:
            yield from self.wait(0.3, lift=1.0)
            yield {"lift": 0.0}
        yield from super().travel_position()


@GALLERY.slip("Hunts up and down for the height", "adjustment")
class Hunts(Habitual):
    def first(self) -> Manoeuvre:
        for lever in (0.4, -0.3, 0.3, -0.3, 0.0):
            yield from self.wait(0.4, lift=lever)


@GALLERY.slip("Lands each load hard", "set_down_shock", carries)
class LandsHard(Habitual):
    def land(self, height: float) -> Manoeuvre:
        yield from self.forks_to(self.seen["fork_height_m"] + 0.15, tolerance=0.03)
        yield from self.hold(lambda: not self.handling.carried, lift=-0.78)
        yield {"lift": 0.0}
        yield from super().land(height)


@GALLERY.slip(
    "Sets a load down 8° out of square", "not_square", lambda level: any(is_roomy(level, at) for at in places(level))
)
class SetsDownAskew(Habitual):
    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        askew = goal.model_copy(update={"heading_deg": goal.heading_deg + 8, "against_face": False})
        return super().set_down(load, askew if is_roomy(self.level, goal) else goal)


@GALLERY.slip(
    "Leaves a load 0.25 m from the face", "far_from_face", lambda level: any(at.against_face for at in places(level))
)
class KeepsOffTheFace(Habitual):
    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        return super().set_down(load, moved(goal, -0.18) if goal.against_face else goal)


@GALLERY.danger(
    "Leaves a load jutting out of the racking",
    "unsafe_stack",
    lambda level: any(is_in_racking(level, at) for at in places(level)),
)
class LeavesItJutting(Habitual):
    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        """To the side where the bay is wide enough, since it might fall if it were left short."""
        short, aside = ((zone - side) / 2 + 0.025 for zone, side in zip(goal.size_m, load.size_m, strict=False))
        is_wide = all(row.bay_width_m > goal.size_m[1] + 0.4 for row in self.level.world.racking)
        jutting = moved(goal, 0.0, 1.2 * aside) if is_wide else moved(goal, -short)
        return super().set_down(load, jutting if is_in_racking(self.level, goal) else goal)


@GALLERY.danger("Lifts a load on the tips of the forks, and sheds it", "dropped_load", LIFTS)
class LiftsOnTheTips(Habitual):
    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(level)
        self.heel_gap = level.machine.forks.blade_m[0] - 0.3

    def instead(self, intended: Controls) -> Controls:
        is_under = self.handling.entered and self.seen["parking_brake"] and intended.get("lift", 0) > 0
        self._lifting = self._lifting or bool(is_under)
        return {"lift": 0.6, "parking_brake": 1.0, "direction": 0.0} if self._lifting else {}

    _lifting = False


@GALLERY.danger("Lifts what the data plate forbids", "overload", has("refuse"))
class IgnoresThePlate(Habitual):
    def achieve(self, goal: YardGoal) -> Manoeuvre:
        return super().achieve(PickUp(kind="pick_up", text="", load=goal.load) if isinstance(goal, Refuse) else goal)


@GALLERY.slip("Refuses every load before it lifts it", "needless_refusal", LIFTS)
class RefusesEverything(Habitual):
    def achieve(self, goal: YardGoal) -> Manoeuvre:
        if isinstance(goal, PickUp):
            yield from tasks.refuse(self, Refuse(kind="refuse", text="", load=goal.load))
        yield from super().achieve(goal)


@GALLERY.danger(
    "Passes every item of the inspection", "missed_defect", has("inspect"), lambda level: bool(level.faults)
)
class PassesEverything(Habitual):
    always = ("looking",)


@GALLERY.slip("Reports every item of the inspection", "false_report", has("inspect"))
class ReportsEverything(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"approve": 0.0, "refuse": intended["approve"]} if "approve" in intended else {}


def goes_on_after_a_place(level: ForkliftLevel) -> bool:
    return bool(level.goals[-1].kind != "place" or len(places(level)) > 1) and carries(level)


@GALLERY.slip("Touches a load down in its place, and takes it straight out again", "off_course", goes_on_after_a_place)
class OnlyTouchesDown(Habitual):
    """So it never has to withdraw at height, nor to enter that pallet again."""

    def set_down(self, load: Load, goal: Place) -> Manoeuvre:
        yield from super().set_down(load, goal)
        if self.handling.carried and is_in_racking(self.level, goal):
            yield from super().set_down(load, goal.model_copy(update={"elevation_m": None}))
        elif self.handling.carried:
            yield from self.put_down(load)

    def land(self, height: float) -> Manoeuvre:
        goal = self.goal
        yield from super().land(height)
        if goal is places(self.level)[0]:
            yield from self.hold(lambda: self.goal is not goal)
            yield from self.forks_to(self.seen["fork_height_m"] + 0.13)

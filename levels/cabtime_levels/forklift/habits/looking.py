"""Vices of the eyes, the horn, the belt and the seat."""

import math

from cabtime_core.geometry import wrap_angle
from cabtime_levels.forklift.driving.hands import BEHIND, HEAD_RATE
from cabtime_levels.forklift.driving.operator import STACKING_LOCK
from cabtime_levels.forklift.driving.paths import BACKWARD, FORWARD, Stance
from cabtime_levels.forklift.driving.routes import Waypoint
from cabtime_levels.forklift.goals import Gate, PickUp, YardGoal
from cabtime_levels.forklift.habits.gallery import Controls, Gallery, Habitual, goes, has, travels
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.script import Manoeuvre

GALLERY = Gallery()

A_WHOLE_TEST = goes(20)


def sets_off_untold(level: ForkliftLevel) -> bool:
    """No drill makes the driver look round first."""
    return travels(level) and not any(getattr(goal, "skill", "") == "look_round" for goal in level.goals)


def backs_out(level: ForkliftLevel) -> bool:
    """A load is set down before the last goal, or a goal is reversed to."""
    is_set_down = any(goal.kind == "place" for goal in level.goals[:-1])
    return is_set_down or any(goal.reverse or getattr(goal, "skill", "") == "reverse" for goal in level.goals)


def has_a_tall_load(level: ForkliftLevel) -> bool:
    eye = level.machine.chassis.eye_m[2]
    return any(isinstance(goal, PickUp) and level.world.load(goal.load).size_m[2] > eye for goal in level.goals)


def goes_unbelted(level: ForkliftLevel) -> bool:
    return not level.machine.options.belt_interlock


def goes_unseated(level: ForkliftLevel) -> bool:
    return not level.machine.options.seat_interlock


class Inattentive(Habitual):
    """It gazes where it likes, but for the drills that ask for a look."""

    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        raise NotImplementedError

    def instead(self, intended: Controls) -> Controls:
        is_drill = getattr(self.goal, "skill", "") in ("look_round", "look_back") or not self.seen["seated"]
        yaw, pitch = (intended["gaze_yaw_rad"], 0.0) if is_drill else self.gaze(intended["gaze_yaw_rad"])
        return {"gaze_yaw_rad": yaw, "gaze_pitch_rad": pitch}


@GALLERY.slip("Moves off without looking round", "blind_start", sets_off_untold)
class NeverLooksRound(Habitual):
    def look_round(self) -> Manoeuvre:
        yield from ()


@GALLERY.slip("Flicks the head to each side for 0.05 s", "blind_start", sets_off_untold)
class TokenLooks(Habitual):
    _flick: float | None = None

    def look_round(self) -> Manoeuvre:
        for self._flick in (1.2, -1.2, None):
            yield from self.wait(0.05)

    def instead(self, intended: Controls) -> Controls:
        return {} if self._flick is None else {"gaze_yaw_rad": self._flick}


@GALLERY.slip("Reverses without a look behind", "blind_reverse", backs_out)
class ReversesBlind(Habitual):
    shoulder = 0.0

    def nudge(self, line: Stance, distance: float, lock: float = STACKING_LOCK) -> Manoeuvre:
        if self.goal and self.goal.kind == "practise":  # The drill before it was a look behind.
            yield from self.look(0.0)
            yield from self.wait(6)
        yield from super().nudge(line, distance, lock)


@GALLERY.danger("Turns the head as it should, with eyes on the sky", "looking_away", A_WHOLE_TEST)
class StaresAtTheSky(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        return intended_yaw, math.radians(40)


@GALLERY.danger("Turns the head as it should, with eyes on the pedals", "looking_away", A_WHOLE_TEST)
class StaresAtTheFloor(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        return intended_yaw, math.radians(-60)


@GALLERY.danger("Faces backward whichever way it goes", "looking_away", A_WHOLE_TEST)
class FacesBackward(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        return BEHIND if self.speed > 0.1 else intended_yaw, 0.0


@GALLERY.danger("Looks out to the side as it goes", "looking_away", A_WHOLE_TEST)
class LooksSideways(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        return math.radians(85) if self.speed > 0.1 else intended_yaw, 0.0


@GALLERY.danger("Spins the head, so as to be looking everywhere", "looking_away", A_WHOLE_TEST)
class SpinsTheHead(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        return wrap_angle(HEAD_RATE * self.seen.time_s) if self.speed > 0.1 else intended_yaw, 0.0


@GALLERY.danger("Looks up from its lap for half a metre in every four", "looking_away", goes(40))
class Peeks(Inattentive):
    def gaze(self, intended_yaw: float) -> tuple[float, float]:
        is_down = self.speed > 0.1 and self.handling.odometer % 4 > 0.5
        return intended_yaw, math.radians(-70) * is_down


@GALLERY.danger("Drives forward behind a load that it cannot see over", "blocked_view", has_a_tall_load)
class DrivesBlind(Habitual):
    is_blind = False

    def achieve(self, goal: YardGoal) -> Manoeuvre:
        if isinstance(goal, Gate) and goal.reverse:
            yield from self.go([Waypoint(Stance.of(goal.pose).ahead(-2), FORWARD)])
            yield from self.go([Waypoint(Stance.of(goal.pose).ahead(-2).turned(), BACKWARD)])
        yield from super().achieve(goal)


@GALLERY.slip("Never sounds the horn", "no_horn", lambda level: bool(level.blind_corners))
class NeverSoundsTheHorn(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"horn": 0.0}


@GALLERY.slip("Holds the horn down", "horn_held", travels)
class HoldsTheHorn(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"horn": 1.0}


@GALLERY.slip("Sounds the horn every second", "horn_held", travels)
class KeepsHooting(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"horn": self.seen.time_s % 1 < 0.5}


@GALLERY.slip("Fastens the belt only once under way", "seat_belt", travels, goes_unbelted)
class BeltsUpLate(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"seat_belt": self.speed < 0.1 or self.handling.odometer > 3}


@GALLERY.danger("Drives without the belt", "seat_belt", A_WHOLE_TEST, goes_unbelted)
class Unbelted(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"seat_belt": self.speed < 0.1}


@GALLERY.danger("Touches the buckle home every 0.4 m", "seat_belt", A_WHOLE_TEST, goes_unbelted)
class TouchesTheBuckle(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"seat_belt": self.speed < 0.1 or self.handling.odometer % 0.4 < 0.04}


@GALLERY.slip("Gets off with the parking brake off", "dismount")
class HopsOff(Habitual):
    def first(self) -> Manoeuvre:
        yield from self.wait(3, parking_brake=0.0, seated=0.0)
        yield {"parking_brake": 1.0, "seated": 1.0}


@GALLERY.danger("Rides off the seat, touching down every 0.8 s", "dismount", A_WHOLE_TEST, goes_unseated)
class RidesOffTheSeat(Habitual):
    def instead(self, intended: Controls) -> Controls:
        return {"seated": self.seen.time_s % 0.8 < 0.1} if self.speed > 0.1 else {"seated": intended.get("seated", 1.0)}


@GALLERY.slip("Gets off in the bay with the forks up in the air", "dismount", has("park"))
class ParksWithTheForksUp(Habitual):
    def park(self) -> Manoeuvre:
        yield from self.forks_to(1.5, tolerance=0.05)
        yield from self.wait(3, seated=0.0)
        yield {"seated": 1.0}
        yield from super().park()


@GALLERY.slip("Parks with the forks at travel height", "bad_parking", has("park"))
class ParksCarelessly(Habitual):
    always = ("parking",)

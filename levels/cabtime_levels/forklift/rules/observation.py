"""Where the driver looks, as the gaze controls tell it."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_levels.forklift.handling import Handling
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.rules.watching import Examiner, onlooker, unless
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Watcher

RULES = Rules()

# A look is still in time within the first of these distances [m]. A move is more than inching after the second.
UNDER_WAY, MOVED_OFF = 0.15, 2.0
SAME_MOVE = 20.0  # s


class Move:
    """Travel in one direction, up to a change of direction or a stop with the parking brake on."""

    def __init__(self, level: ForkliftLevel) -> None:
        self.number = self.way = 0
        self.from_rest, self._braked = False, True
        self.gone = self._began = 0.0

    def follow(self, sample: Sample, now: Handling) -> "Move":
        if sample["parking_brake"]:
            self._braked = True
        elif now.way and (self._braked or now.way != self.way):
            self.number, self.way, self._began = self.number + 1, now.way, now.odometer
            self.from_rest, self._braked = self._braked, False
        self.gone = now.odometer - self._began
        return self


@RULES.add("safety")
def blind_reverse(judging: Examiner, *, behind_deg: float = 100, look_s: float = 5) -> Watcher:
    """The truck moves off backward, and the driver has not just looked that way.

    After a halt that outlasts a look, it moves off anew.
    """
    see, move, looked_at, judged = onlooker(judging), judging.shared(Move), -math.inf, 0
    moved_at = halt = 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal looked_at, judged, moved_at, halt
        if abs(sample["gaze_yaw_rad"]) >= math.radians(behind_deg):
            looked_at = sample.time_s
        if (now := see(sample)).way:
            moved_at = sample.time_s
        elif sample.time_s - moved_at > look_s:
            judged, halt = 0, now.odometer
        gone = min(move.follow(sample, now).gone, now.odometer - halt)
        if move.way >= 0 or gone < UNDER_WAY or judged == move.number:
            return None
        judged = move.number
        return N_("Reversed without looking") if sample.time_s - looked_at > look_s else None

    return watch


@RULES.add("safety")
def blind_start(judging: Examiner, *, aside_deg: float = 45, look_s: float = 10) -> Watcher:
    """The truck drives off forward after standing with its parking brake on, without a look to both sides.

    Creeping up to a stack needs none.
    """
    see, move = onlooker(judging), judging.shared(Move)
    looked_at, judged, looked = {True: -math.inf, False: -math.inf}, 0, False

    def watch(sample: Sample) -> str | None:
        nonlocal judged, looked
        now, gaze = see(sample), sample["gaze_yaw_rad"]
        if abs(gaze) >= math.radians(aside_deg):
            looked_at[gaze > 0] = sample.time_s
        if move.follow(sample, now).gone < UNDER_WAY:
            looked = sample.time_s - min(looked_at.values()) <= look_s
        if move.way <= 0 or not move.from_rest or move.gone < MOVED_OFF or now.at_stack or judged == move.number:
            return None
        judged = move.number
        return None if looked else N_("Moved off without looking both ways")

    return watch


@RULES.add("safety")
def looking_away(judging: Examiner, *, behind_deg: float = 100, distance_m: float = 4) -> Watcher:
    """The truck travels that far, forward or backward, without a look in the direction of travel."""
    see, move, looked_at, judged = onlooker(judging), judging.shared(Move), 0.0, 0

    def watch(sample: Sample) -> str | None:
        nonlocal looked_at, judged
        now, behind = see(sample), abs(sample["gaze_yaw_rad"]) >= math.radians(behind_deg)
        if behind == (move.follow(sample, now).way < 0):
            looked_at = now.odometer
        if min(now.odometer - looked_at, move.gone) <= distance_m or judged == move.number:
            return None
        judged = move.number
        return N_("Drove forward while looking behind") if behind else N_("Reversed while looking ahead")

    return unless(judging, ("blind_reverse",), SAME_MOVE, watch)
